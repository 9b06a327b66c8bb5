//! What an engine builds on collide8, through the public API alone. The programs are in `bin`.

pub mod particles;
pub mod robot;
pub mod solver;
pub mod walker;
