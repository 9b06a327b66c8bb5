//! The convex queries: they check their input, run a search and turn its answer to world axes.
//!
//! The `find_` functions take `ShapeRef`s, so they are compiled once for each dimension and not once
//! for each pair of argument types.

pub mod cast;
pub mod distance;
pub mod impact;
pub mod manifold;
pub mod penetration;
