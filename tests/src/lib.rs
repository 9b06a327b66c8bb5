//! What the tests share: the f64 oracle and seeded generators.
pub mod allocations;
pub mod convex;
pub mod hard_cases;
pub mod leaks;
pub mod levels;

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/batches.md")]
#[doc = include_str!("../../docs/bvh.md")]
#[doc = include_str!("../../docs/queries.md")]
struct Manual;
