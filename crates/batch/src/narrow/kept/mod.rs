//! Pairs that a world keeps from one update to the next, and the tests that spare them a query.
//!
//! Each is an `entry`, and one with manifolds has a `record` of them. `cull` finds the pairs that need
//! a look, and `reuse` moves the manifolds of those that have barely drifted along with their `anchors`.

mod anchors;
mod cull;
mod entry;
pub mod record;
mod reuse;

pub use anchors::Member;
pub use cull::{PairSet, Verdicts, cull};
pub use entry::Entry;
pub use reuse::{Reuse, reuse};
