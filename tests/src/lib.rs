//! What the suite, the soak and the check on real data share: the `f64` oracle, seeded generators,
//! and the checks that use them.

pub mod allocations;
pub mod characters;
pub mod convex;
pub mod far;
pub mod hard_cases;
pub mod leaks;
pub mod levels;
pub mod threads;

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../crates/README.md")]
#[doc = include_str!("../../docs/getting-started.md")]
#[doc = include_str!("../../docs/choosing.md")]
#[doc = include_str!("../../docs/migrating.md")]
#[doc = include_str!("../../docs/adding-a-shape.md")]
#[doc = include_str!("../../docs/batches.md")]
#[doc = include_str!("../../docs/bvh.md")]
#[doc = include_str!("../../docs/characters.md")]
#[doc = include_str!("../../docs/determinism.md")]
#[doc = include_str!("../../docs/grids.md")]
#[doc = include_str!("../../docs/large-worlds.md")]
#[doc = include_str!("../../docs/levels.md")]
#[doc = include_str!("../../docs/queries.md")]
#[doc = include_str!("../../docs/routines.md")]
#[doc = include_str!("../../docs/shapes.md")]
#[doc = include_str!("../../docs/world.md")]
struct Manual;
