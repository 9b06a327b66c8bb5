//! The standard workloads: seeded scenes for the broad phase, and shape pairs for the narrow phase.
//!
//! The benchmarks, the scoreboard and the tests all draw on them.

pub mod kernels;
pub mod levels;
pub mod narrow;
pub mod pairs;
pub mod props;
mod random;
pub mod rays;
mod reference;
pub mod replay;
mod scenes;
pub mod worlds;

pub use random::Random;
pub use reference::reference_pairs;
pub use scenes::{Layout, Scene};
