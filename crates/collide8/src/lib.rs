//! 2D and 3D collision detection, eight pairs at a time.

#![no_std]
#![forbid(unsafe_code)]

pub use collide8_batch::*;
pub use collide8_geometry::*;
#[doc(inline)]
pub use collide8_scalar as scalar;
