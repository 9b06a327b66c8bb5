//! What queries return.
//!
//! A point is kept as an offset from A's position, which stays accurate far from the world origin.
//! An [`Aabb`](crate::Aabb) is given in world coordinates, so its position is the world origin.

pub mod closest;
pub mod contact;
pub mod distance;
pub mod feature;
pub mod hit;
pub mod impact;
pub mod manifold;
pub mod moved;
pub mod penetration;
pub mod shape_hit;
pub mod signed_distance;
pub mod simplex;
