//! The manifolds of small compounds, with each other and with convex shapes, all in `f32`.
//!
//! The `queue` takes the pieces of each `side` that are near through the convex lanes, for many pairs
//! together. A contact can only be a ghost where two pieces of one shape meet. Most are away from such
//! seams, so `select` has only to drop those that a deeper one covers. It leaves the other pairs to the
//! general filter.

mod queue;
mod select;
mod side;

pub use queue::ChildQueue;
