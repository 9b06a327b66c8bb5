//! The first touch of two shapes that move in straight lines, in closed form.
//!
//! Both shapes may move. Each function looks as far as `max_fraction`, which may be infinite.
//! Grazing counts. Shapes that start in overlap or touching hit at fraction 0, at a point that they
//! share, with no normal; shapes that move together hit in no other way. The normal points out of
//! the first shape, and a hit's offset is from the world origin. Invalid input misses.
//!
//! Two boxes are in [`aabb::cast`](crate::aabb::cast), and two balls in
//! [`ball::cast`](crate::ball::cast).

mod balls;
mod motion;
mod polygons;

pub use balls::{aabb_ball, polygon_ball, triangle_ball};
pub use polygons::polygons;
