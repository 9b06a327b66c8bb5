//! Proof of the convex queries: an f64 oracle, hard cases for it, and the checks that hold every
//! backend to its answers.

pub mod backend;
pub mod backends;
pub mod batch;
pub mod case;
pub mod checks;
pub mod findings;
pub mod generate;
pub mod model;
pub mod oracle;
pub mod random;
pub mod space;
