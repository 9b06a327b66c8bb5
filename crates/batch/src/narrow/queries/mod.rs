//! The stages that each query takes its pairs through.

mod advance;
mod capsules;
mod cast;
mod contact;
mod distance;
mod impact;
mod linear;
mod overlap;

pub use cast::{CastRays, CastShapes};
pub use contact::{ManifoldAnswer, Manifolds, Penetrations};
pub use distance::{Distances, DistancesWith};
pub use impact::Impacts;
pub use overlap::Overlaps;
