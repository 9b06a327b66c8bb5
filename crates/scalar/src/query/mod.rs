//! The queries on any two shapes. Each hands two convex shapes to `convex`, a pair with a half-space
//! to `half_space`, and the rest to `composite`.

pub mod contact;
pub mod distance;
pub mod motion;
pub mod signed_distance;
