//! Right answers by brute force in f64: every separating axis and every pair of features.
//!
//! It shares no code with the library. Plane shapes lie in z = 0.

mod features;
mod point;
mod separation;
mod solid;

pub use point::{Point, Turn, UP};
pub use separation::{Separation, distance_to_point, gap_along, separation};
pub use solid::Solid;
