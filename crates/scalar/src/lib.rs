//! The reference queries of collide8: one pair at a time, written to be read.
//!
//! This crate says what is right, and the batch crate is tested against it. It is also the quickest
//! way to ask a single question. `collide8` re-exports it as `collide8::scalar`.
//!
//! Shapes are closed sets, so touching counts. The first argument is A and the second is B; normals
//! point from A to B, and in a cast A is what gets hit.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod aabb;
pub mod ball;
pub mod broad;
pub mod closest;
mod convex;
pub mod moving;
pub mod planar;
mod precise;
pub mod ray;
pub mod solid;

pub use convex::{
    Dim, Dimension, cast_ray, cast_shape, deep_penetration, distance, distance_traced,
    distance_with, manifold, overlap, penetration, shallow_penetration, time_of_impact,
};

/// What the sibling crates need and users do not. Nothing here is part of the API promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::convex::manifold_from_contact;
}
