//! The shapes. All are closed sets: they include their surface.
//!
//! Each has one file, with its data, checks, support, features, mass, outline and encoding. `any` lists them.

pub mod aabb;
pub mod any;
pub mod ball;
mod bounds;
mod cap;
pub mod capsule;
pub mod composite;
pub mod cone;
pub mod convex;
pub mod cuboid;
pub mod cylinder;
pub mod edit;
pub mod ellipsoid;
pub mod error;
mod face_normal;
pub mod feature;
pub mod flat_face;
mod growing;
pub mod half_space;
pub mod hull;
pub mod kind;
pub mod plane;
pub mod point_cloud;
pub mod quick_bounds;
mod scaling;
pub mod shape_ref;
pub mod sides;
pub mod solid;
pub mod support;
pub mod triangle;
mod view;
