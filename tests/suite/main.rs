//! The integration tests: a module for each crate, and three for what both the scalar and the batch
//! crate must do.

mod batch;
mod convex;
mod geometry;
mod levels;
mod scalar;
mod shapes;
mod world;
