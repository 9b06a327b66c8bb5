//! `collide8 pairs` and `collide8 demo`, end to end.

mod demo;
mod obj;
mod pairs;
mod run;
mod tables;
