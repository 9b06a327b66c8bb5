//! The tests on boxes, balls and rays, which equal the scalar crate's bit for bit.
//!
//! `boxes` and `balls` hold the mathematics, in the scalar crate's order of operations. `run` takes
//! a kernel from its `input` to its `output`, and `batch` is what users call.

mod balls;
mod batch;
mod boxes;
mod input;
mod kernel;
mod output;
mod run;

pub use balls::{Balls, BoundBalls, enter_ball};
pub use batch::{Batch, Meets};
pub use boxes::Boxes;
pub use kernel::{Kernel, Touch};
pub use run::by_index;
