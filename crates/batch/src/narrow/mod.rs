//! Queries on any two shapes, a pair to a lane.
//!
//! `ask` cuts a list of pairs into jobs. A `job` sorts its pairs by the classes of their
//! shapes, and takes each class through the stages of one of the `queries`, eight pairs to a `block`.
//! Between stages the pairs that are left are packed together again, so lanes stay full.
//!
//! The stages find the nearest points of two `cores` (`search`), their best separating axis (`axes`
//! and `hull_axes`), or their `manifold`. They work in `f32`, and check their own answers: a lane
//! that cannot prove its result to the tolerance leaves the pair to the scalar crate.
//!
//! A pair with a large shape becomes pairs of convex `pieces`, which take the same way.

mod ask;
mod axes;
mod block;
mod buckets;
mod colliders;
mod cores;
mod hull_axes;
mod job;
pub mod listed;
mod manifold;
mod manifold_list;
mod pair_list;
mod pieces;
mod polytope;
mod queries;
mod search;
mod shape;
mod shape_access;
mod shape_parts;
mod shape_rays;

pub use colliders::{Answers, Colliders};
pub use manifold_list::PairManifold;
pub use pair_list::PairList;
pub use shape::Shape;
