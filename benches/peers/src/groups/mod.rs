//! The tables of the scoreboard, with their targets.

pub mod broad;
#[cfg(feature = "characters")]
pub mod characters;
mod circles;
mod crowd;
pub mod curved;
mod edits;
pub mod filters;
mod frames;
pub mod hosts;
pub mod hulls;
pub mod kernels;
pub mod levels;
mod movers;
pub mod narrow;
mod pair_cases;
#[cfg(feature = "queries")]
pub mod queries;
pub mod rays;
pub mod replay;
pub mod robot;
pub mod rollback;
pub mod scalar;
pub mod scaling;
#[cfg(feature = "world")]
pub mod small;
#[cfg(feature = "world")]
pub mod stages;
pub mod threads;
pub mod tracing;
pub mod voxels;
#[cfg(feature = "world")]
pub mod world;

const SEED: u64 = 1;
