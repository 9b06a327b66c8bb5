//! The public functions: they check their input, run a search and turn its answer to world axes.

pub mod cast;
pub mod distance;
pub mod impact;
pub mod manifold;
pub mod penetration;
