//! Rays and segments against single shapes, in closed form.
//!
//! Shapes are closed, so a ray that grazes one or ends on it hits. A ray that starts in or on one
//! hits at fraction 0 with no normal, and a ray of no length is a point query. Invalid input
//! misses. A shape that comes without a pose is in world coordinates, and a hit's offset is then
//! from the world origin.
//!
//! Boxes and solid balls are in [`aabb::cast_ray`](crate::aabb::cast_ray) and
//! [`ball::cast_ray`](crate::ball::cast_ray).

mod flat;
mod frame;
mod polytope;
pub(crate) mod posed;
mod round;

pub use flat::{line_triangle, polygon, triangle};
pub use polytope::{cuboid, hull};
pub use round::{capsule, cylinder, hollow_ball};
