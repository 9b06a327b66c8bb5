//! Queries on meshes, height fields, chains and compounds.
//!
//! A `scene` holds two shapes, and hands out each `piece` in a frame that they share. A convex query
//! answers for two pieces, and one of the `folds` gathers those answers into one. It asks `seams`
//! which contacts are ghosts of a neighbour's edge, and `reduce` merges each `patch` that is left into
//! a few `manifolds`.
//!
//! This crate tries `every_pair` of pieces. The batch crate finds them with a tree and answers
//! them in lanes, and then uses the same folds.

pub mod every_pair;
pub mod folds;
pub mod impact;
pub mod manifolds;
mod patch;
pub mod piece;
pub mod ray;
mod reduce;
pub mod scene;
mod seams;
