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
mod large;
pub mod moving;
pub mod planar;
mod precise;
mod query;
pub mod ray;
pub mod solid;

pub use convex::{Dim, Dimension, deep_penetration, distance_traced, shallow_penetration};
pub use large::manifolds::{Manifolds, ManifoldsIntoIter};
pub use query::contact::{manifold, manifolds, penetration};
pub use query::distance::{distance, distance_with, overlap};
pub use query::motion::{cast_ray, cast_shape, time_of_impact};

/// What the sibling crates need and users do not. Nothing here is part of the API promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::convex::ball_manifold;
    pub use crate::convex::{
        find_distance_with, find_impact, find_manifold, find_overlap, find_penetration,
        find_ray_hit, find_shape_hit,
    };
    pub use crate::large::folds::{
        AnyOverlap, Contacts, FirstHit, Fold, LeastGap, deepest_overlap,
    };
    pub use crate::large::impact::{VisitPair, earliest_impact};
    pub use crate::large::piece::{Form, Piece};
    pub use crate::large::ray::{LocalRay, earlier, ray_at_facet, ray_at_piece};
    pub use crate::large::scene::{Body, Neighbours, Scene};
}
