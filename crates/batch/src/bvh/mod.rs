//! The eight-wide bounding volume hierarchy.
//!
//! - **Build.** `split` halves the boxes by the surface area heuristic down to groups of eight, and
//!   `build_tree` collapses that binary tree into a `tree` of wide `node`s. A `packed` tree is built
//!   faster, in `hilbert` order, and changes in place.
//! - **Search.** `search` is the front end to both. It `walk`s the tree, and tests all of a node's
//!   children with one `probe`.
//! - **Rays.** Many go through a tree together as a `stream`.

mod api;
mod build_tree;
mod check;
mod hilbert;
mod node;
mod packed;
mod pairs;
mod probe;
mod rays;
mod refit;
mod search;
mod short_stack;
mod split;
mod stream;
mod tree;
mod walk;

pub use api::Bvh;
pub use hilbert::HilbertSorter;
pub use node::{Link, Node};
pub use packed::PackedTree;
pub use probe::Region;
pub use rays::{Best, BvhHit, CastGoal, Found, RayTarget};
pub use search::{Leaves, Search, Target, Visit};
pub use stream::{cast_many, share_rays};
pub use tree::{Groups, Tree};
