//! The tables of the scoreboard, with their targets.

pub mod broad;
mod circles;
mod frames;
#[cfg(feature = "kernels")]
pub mod kernels;
pub mod scaling;
pub mod threads;

const SEED: u64 = 1;
