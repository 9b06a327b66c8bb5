//! Shapes of many convex pieces: three kinds of surface, compounds, and voxel grids.
//!
//! They are checked when they are made, so they are always valid.

pub mod chain;
pub mod compound;
mod encoding;
pub mod height_field;
mod input;
pub mod interior;
pub mod leaf;
mod materials;
pub mod mesh;
pub mod pieces;
pub mod voxels;
