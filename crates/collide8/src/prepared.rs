//! One question about prepared [`Shape`](crate::Shape)s, answered through their trees.
//!
//! Each function has the rules of its namesake in [`scalar`](crate::scalar), which tries every piece of
//! a mesh, a height field, a chain or a compound. For convex shapes the two are the same.
//!
//! ```
//! use collide8::{Ball, HeightField, Pose, Shape, prepared};
//!
//! let ground = Shape::from(HeightField::new([[0.0; 200]; 200], [1.0, 1.0])?); // make it once
//! let ball = Shape::from(Ball::from_radius(0.5));
//! let gap = prepared::distance(&ground, &Pose::IDENTITY, &ball, &Pose::at([70.2, 2.0, 30.4]))?;
//! assert!((gap.distance() - 1.5).abs() < 1e-5);
//! let contact = prepared::manifold(&ground, &Pose::IDENTITY, &ball, &Pose::at([70.2, 0.25, 30.4]), 0.0)?;
//! assert!((contact.unwrap().separation() + 0.25).abs() < 1e-5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use collide8_batch::internal::single::{
    cast_ray, cast_shape, distance, distance_with, manifold, manifolds, overlap, penetration,
    signed_distance, time_of_impact,
};
