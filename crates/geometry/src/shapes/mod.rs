//! The shapes. All are closed sets: they include their surface.

pub mod aabb;
pub mod ball;
pub mod capsule;
pub mod convex;
pub mod cuboid;
pub mod cylinder;
pub mod hull;
pub mod large;
pub mod plane;
pub mod point_cloud;
pub mod shape_ref;
pub mod sides;
pub mod support;
pub mod triangle;
