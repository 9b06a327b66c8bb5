//! The manifolds of a convex body on a voxel grid.
//!
//! The filled cells near the body are covered by a few blocks: boxes that are as large as they can be, and
//! may overlap. A floor is one, however many cells it has. The `cover` finds them, the `queue` takes them
//! through the convex lanes for many bodies together, and `select` keeps the contacts that no deeper one
//! covers. The grid itself tells whether a normal is admissible. A body with a contact that is neither
//! admissible nor covered is left to the general filter.

mod cover;
mod queue;
mod select;

pub use queue::{BlockQueue, OnGrid};
