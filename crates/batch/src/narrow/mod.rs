//! Queries on any two shapes, a pair to a lane.
//!
//! `colliders` cuts a list into jobs of `pairs`, and `dispatch` answers one job. For that, `convex`
//! sorts the pairs into `buckets` by the kinds of their shapes, which decide their `route`.
//! A `job` takes each bucket through the
//! stages of one of the `queries`, eight pairs to a `block`.
//! Between stages the pairs that are left are packed together again, so lanes stay full.
//!
//! The stages find the nearest points of two `cores` (`search`), their best separating axis (`axes`
//! and `hull_axes`), or their `manifold`. They work in `f32`, and check their own answers: a lane
//! that cannot prove its result to the tolerance leaves the pair to the scalar crate.
//!
//! A `composite` pair becomes pairs of convex pieces, which take the same way.

mod axes;
mod block;
mod buckets;
mod class;
mod colliders;
mod composite;
mod convex;
mod cores;
pub mod dispatch;
mod hull_axes;
mod job;
mod manifold;
mod manifold_list;
mod pair_list;
mod pairs;
mod polytope;
mod queries;
mod query;
mod route;
mod search;
mod shape;
mod shape_access;
mod shape_parts;
mod shape_rays;
mod table;

pub use colliders::{Answers, Colliders};
pub use manifold_list::PairManifold;
pub use pair_list::PairList;
pub use shape::Shape;
