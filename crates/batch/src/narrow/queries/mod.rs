//! The stages that each query takes its pairs through.

mod advancement;
mod capsule_cast;
mod cast;
mod contact;
mod contact_stages;
mod distance;
mod impact;
mod overlap;
mod shape_cast;

pub use cast::{CastRays, CastShapes};
pub use contact::{ManifoldAnswer, Manifolds, ManifoldsOrClearances, Penetrations};
pub use distance::{Distances, DistancesWith};
pub use impact::Impacts;
pub use overlap::Overlaps;
