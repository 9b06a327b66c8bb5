//! The reference queries: one pair at a time, written to be read.
//!
//! They say what is right, and the batches are tested against them. They are also the quickest way to
//! ask a single question about convex shapes. They try every piece of a mesh or another large shape, so ask
//! [`prepared`](crate::prepared) about those.
//!
//! Shapes are closed sets, so touching counts. The first argument is A and the second is B; normals
//! point from A to B, and in a cast A is what gets hit.

pub use collide8_scalar::{
    Dim, Dimension, Manifolds, ManifoldsIntoIter, aabb, ball, broad, cast_ray, cast_shape, closest,
    deep_penetration, distance, distance_traced, distance_with, manifold, manifolds, moving,
    overlap, penetration, planar, ray, shallow_penetration, signed_distance, solid, time_of_impact,
};
