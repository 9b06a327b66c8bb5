//! The eight-wide bounding volume hierarchy.
//!
//! - **Build.** `split` halves the boxes by the surface area heuristic down to groups of eight, and
//!   `build_tree` collapses that binary tree into a `tree` of wide `node`s. A `dynamic` tree is built
//!   faster, in `hilbert` order, and takes boxes in and out one by one.
//! - **Search.** `search` is the front end to both. It `walk`s the tree, and tests all of a node's
//!   children with one `probe`. A `seeker` goes through several trees, alone or in a `wavefront`.
//! - **Rays.** Many go through a tree together as a `stream`.

mod api;
mod build_tree;
mod check;
mod dynamic;
mod hilbert;
mod node;
mod pairs;
mod probe;
mod rays;
mod refit;
mod search;
mod seeker;
mod short_stack;
mod split;
mod stream;
mod tree;
mod walk;
mod wavefront;

pub use api::Bvh;
pub use dynamic::{BuildScratch, DynamicTree};
pub use node::{Link, Node, Planes, Slot};
pub use seeker::{Candidate, Seeker, search_alone};
pub use wavefront::search_together;

pub use probe::{Path, Probe, Region, SLACK};
pub use rays::{Best, BvhHit, CastGoal, Found, RayTarget};
pub use search::{Leaves, Search, Target, Visit};
pub use stream::{cast_many, share_rays};
pub use tree::{Groups, Tree};
pub use walk::STACK_SIZE;
