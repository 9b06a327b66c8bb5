//! The tables of the scoreboard, with their targets.

pub mod broad;
mod circles;
mod frames;
#[cfg(feature = "kernels")]
pub mod kernels;
mod levels;
pub mod narrow;
mod pair_cases;
pub mod rays;
pub mod scalar;
pub mod scaling;
pub mod threads;

const SEED: u64 = 1;
