//! Plain broad phases, as cross-checks and baselines for the batch crate's sweep.
//!
//! Each gives every overlapping pair once, and within one list with `a < b`. Touching counts, and a
//! NaN or inverted box pairs with nothing.

mod bit_grid;
mod brute_force;
mod cell;
mod grid;
mod one_axis;
mod traversal;
mod tree;

pub use bit_grid::bit_grid;
pub use brute_force::{brute_force, brute_force_between};
pub use cell::GridError;
pub use grid::uniform_grid;
pub use one_axis::one_axis_sweep;
pub use traversal::cells_on_segment;
pub use tree::{orthant_tree, orthant_tree_of_balls};
