//! parry and Rapier. Their 2D and 3D crates have the same API under different types, so `d2` and `d3` each
//! compile `broad`, `input`, `narrow` and `rapier` against their own.

#![allow(clippy::duplicate_mod)]

pub mod d2;
pub mod d3;
pub mod on_mesh;
pub mod parallel;
#[cfg(feature = "queries")]
pub mod queries;
