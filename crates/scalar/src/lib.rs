//! The reference queries of collide8: one pair at a time, written to be read.
//!
//! This crate says what is right, and the batch crate is tested against it. It is also the quickest
//! way to ask a single question about convex shapes. `collide8` re-exports it as `collide8::scalar`.
//! It tries every piece of a mesh or another large shape, so ask `collide8::prepared` about those.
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
mod composite;
mod convex;
mod half_space;
pub mod moving;
pub mod planar;
mod precise;
mod query;
pub mod ray;
pub mod solid;

pub use composite::manifolds::{Manifolds, ManifoldsIntoIter};
pub use convex::{Dim, Dimension, deep_penetration, distance_traced, shallow_penetration};
pub use query::contact::{manifold, manifolds, penetration};
pub use query::distance::{distance, distance_with, overlap};
pub use query::motion::{cast_ray, cast_shape, time_of_impact};
pub use query::signed_distance::signed_distance;

/// What the sibling crates need and users do not. Nothing here is part of the API promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::composite::hit::{is_same_touch, stops_at_any_touch, sunk_by};
    pub use crate::composite::impact::{ImpactSearch, SweptPiece, earliest_impact};
    pub use crate::composite::inside::{Buried, encloses};
    pub use crate::composite::manifolds::{deepest_overlap, push_manifold};
    pub use crate::composite::pair::{
        Contact, POINT_SLACK, PiecePair, contact_id, neighbour_reach, ranked_id, vertex_id,
    };
    pub use crate::composite::piece::{Form, Piece};
    pub use crate::composite::pinch::{FAR_SIDE, OPPOSED, RIM_DEPTH};
    pub use crate::composite::push::least_push;
    pub use crate::composite::ray::{LocalRay, ray_at_cell, ray_at_facet};
    pub use crate::composite::reduce::{CROWDED, Heading, Output, PARALLEL, Reducer, SKEW};
    pub use crate::composite::scene::{Placed, Scene};
    pub use crate::composite::wedge::Wedge;
    pub use crate::convex::{
        ContactPoint, KnownContact, ball_manifold, find_distance_with, find_impact, find_manifold,
        find_overlap, find_penetration, find_ray_hit, find_shape_hit, find_signed_distance,
        manifold_about,
    };
    pub use crate::half_space::{HalfSpacePair, impact_on_half_space};
    pub use crate::precise::nearest::on_triangle as nearest_on_triangle;
    pub use crate::query::signed_distance::signed_distance_of_parts;
    pub use crate::ray::posed::ray_in_closed_form;
}
