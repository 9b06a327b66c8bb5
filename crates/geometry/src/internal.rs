//! What the sibling crates need and users do not. Nothing here is part of the API promise.

pub use crate::math::is_length;
pub use crate::math::real::Real;
pub use crate::math::rotation::{Matrix, Rotation};
pub use crate::math::vector::Vector;
pub use crate::pose::rotation_of;
pub use crate::results::contact::contact;
pub use crate::results::hit::{hit, hit_at_start};
