//! What the tests share: the f64 oracle and seeded generators.
pub mod convex;
