//! Meshes, height fields, chains, compounds and voxel grids.

mod agreement;
mod bad_input;
pub mod both;
mod encroaching;
mod features;
pub mod floors;
mod gaps;
mod ghosts;
mod inside;
mod landings;
pub mod meshes;
mod one_sided;
mod places;
mod prepared;
pub mod routes;
mod situations;
mod sliders;
mod solid;
mod support;
mod voxels;
mod welded;
