//! What the tests share: the f64 oracle and seeded generators.
pub mod allocations;
pub mod convex;
pub mod hard_cases;
