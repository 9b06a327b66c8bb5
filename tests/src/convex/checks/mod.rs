//! The properties that answers must have.

pub mod hull;
