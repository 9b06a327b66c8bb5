//! The closed forms in `f64` behind `closest`, `moving`, `planar`, `ray` and `solid`.
//!
//! They take valid input in any one frame, and subtract positions before they multiply. Widening an
//! `f32` is exact, and so is the product of two, so shapes that touch exactly test as touching.

pub mod cast;
pub mod cuboid;
pub mod curved;
pub mod hull;
pub mod nearest;
pub mod polygon;
pub mod polygon_pair;
pub mod round;
pub mod triangle;
pub mod vector;
