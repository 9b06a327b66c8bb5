//! Proof of the convex queries: an f64 oracle, hard cases for it, and the checks that hold the
//! library to its answers.

pub mod checks;
pub mod findings;
pub mod oracle;
pub mod random;
