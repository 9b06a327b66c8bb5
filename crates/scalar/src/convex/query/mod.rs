//! The public functions: they check their input, run a search and turn its answer to world axes.
//!
//! Each hands its `ShapeRef`s to a `find_` function, which is thus compiled once for each dimension
//! and not once for each pair of argument types.

pub mod cast;
pub mod distance;
pub mod impact;
pub mod manifold;
pub mod penetration;
