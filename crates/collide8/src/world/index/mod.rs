//! Where the colliders were at the last update.
//!
//! The shape of the trees depends on a world's history, so no result may depend on it.

mod forest;
mod places;
mod welded;

pub use forest::{Index, Planting, TREES};
