//! parry in 3D.

#[path = "broad.rs"]
pub mod broad;

use parry3d as parry;

const D: usize = 3;
