//! The queries on any two shapes. Each hands convex shapes to `convex`, and others to `composite`.

pub mod contact;
pub mod distance;
pub mod motion;
pub mod signed_distance;
