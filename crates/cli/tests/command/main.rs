//! `collide8 pairs` and `collide8 demo`, end to end.

mod demo;
mod meshes;
mod pairs;
mod run;
mod tables;
