//! parry in 2D.

#[path = "broad.rs"]
pub mod broad;

use parry2d as parry;

const D: usize = 2;
