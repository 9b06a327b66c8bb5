//! The narrow phase: queries on any two shapes, a pair to a lane.
//!
//! `colliders` cuts a list into jobs of `pairs`, and `dispatch` answers one job. For that, `convex`
//! sorts the pairs into `buckets` by the `class` of each shape, which decide their `route`. A `job`
//! takes each bucket through the stages of one of the `queries`, eight pairs to a `block`. Between
//! stages the pairs that are left are packed together again, so lanes stay full.
//!
//! A convex shape is one of the `cores` plus a radius. The stages find the `nearest` points of two
//! cores, their best separating axis (`sat`), or their `manifold`. They work in `f32` and check their
//! own answers: a lane that cannot prove its result to the tolerance falls back to the scalar crate.
//!
//! A `composite` pair becomes pairs of convex pieces, which take the same way. Pairs that a
//! world has `kept` may need no query at all. The candidates of its queries come in `short_lists`, and
//! `single` answers one pair.

mod block;
mod buckets;
mod class;
mod colliders;
mod composite;
mod convex;
mod cores;
pub mod dispatch;
#[cfg(all(feature = "check-invariants", feature = "std"))]
pub mod fallbacks;
mod job;
pub mod kept;
mod manifold;
mod manifold_list;
mod nearest;
mod pair_list;
mod pairs;
mod polytope;
mod proxies;
mod queries;
mod query;
mod rays;
mod rims;
mod route;
mod sat;
mod shape;
mod shape_access;
mod shape_edits;
mod shape_parts;
mod shape_rays;
pub mod short_lists;
mod signed;
pub mod single;
mod table;

pub use colliders::{Answers, Colliders};
pub use manifold_list::PairManifold;
pub use pair_list::PairList;
pub use shape::Shape;
pub use shape_edits::edit_shape;
