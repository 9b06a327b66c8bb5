//! Queries on meshes, height fields, chains, compounds and voxel grids.
//!
//! A `scene` holds two shapes, and hands out each `piece` in a frame that they share. The larger
//! shape is called the level, and the smaller the body. A convex query answers for a `pair` of
//! pieces. The `filter` removes the contacts that only the seams between pieces cause, and `reduce`
//! merges the rest into a few `manifolds`.
//!
//! The batch crate has a filter of its own. It shares the geometry that knows no neighbours:
//! `features`, `pair`, `wedge`, `pinch`, `push`, `hit` and `reduce`.

mod features;
pub mod filter;
pub mod gap;
pub mod hit;
pub mod impact;
pub mod inside;
pub mod manifolds;
pub mod pair;
pub mod piece;
pub mod pinch;
pub mod push;
pub mod ray;
pub mod reduce;
pub mod scene;
pub mod wedge;
