//! The eight-wide bounding volume hierarchy.
//!
//! A build halves the boxes again and again (`split`) down to groups of eight, and then picks the
//! halves that become nodes (`outline`). A `tree` of `node`s is searched by `walk`s, each of which
//! tests all of a node's children with one `probe`.

mod api;
mod node;
mod outline;
mod pairs;
mod probe;
mod rays;
mod search;
mod split;
mod tree;
mod walk;

pub use api::Bvh;
pub use node::{Link, Node};
pub use probe::Path;
pub use rays::{Best, CastRays, RayGoal, RayTarget};
pub use search::{Leaves, Search, Target, Visit};
pub use tree::{Groups, Tree};
