//! The properties that answers must have. Each check runs on every backend.

pub mod hull;
pub mod moving;
pub mod resting;
mod run;
