//! The eight-wide bounding volume hierarchy.
//!
//! A build halves the boxes again and again (`split`) down to groups of eight, and then picks the
//! halves that become nodes (`outline`). A `tree` of `node`s is searched by `walk`s, each of which
//! tests all of a node's children with one `probe`. Many rays go through it together in a `flight`.

mod api;
mod check;
mod flight;
mod hilbert;
mod node;
mod outline;
mod packed;
mod pairs;
mod probe;
mod rays;
mod search;
mod split;
mod tree;
mod waiting;
mod walk;

pub use api::Bvh;
pub use flight::{cast_many, share_rays};
pub use hilbert::HilbertSorter;
pub use node::{Link, Node};
pub use packed::PackedTree;
pub use probe::Region;
pub use rays::{Best, BvhHit, CastGoal, Found, RayTarget};
pub use search::{Leaves, Search, Target, Visit};
pub use tree::{Groups, Tree};
