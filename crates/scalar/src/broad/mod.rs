//! Plain broad phases, as cross-checks and baselines for the batch crate's sweep.
//!
//! Each gives every overlapping pair once, with `a < b`. Touching counts, and a NaN or inverted box
//! pairs with nothing.

mod brute_force;
mod one_axis;

pub use brute_force::{brute_force, brute_force_between};
pub use one_axis::one_axis_sweep;
