//! What the world needs and users do not. Nothing here is part of the API promise.

pub use crate::buffer::{at_least, clear_and_reserve, reserve_ahead, room};
pub use crate::bvh::{HilbertSorter, PackedTree, Target};
pub use crate::jobs::{Joiner, concatenate, plain_workers, share, side_by_side, threads_for};
pub use crate::lanes::set_bits;
pub use crate::narrow::dispatch;
#[cfg(all(feature = "check-invariants", feature = "std"))]
pub use crate::narrow::fallbacks::fallbacks_on_this_thread;
pub use crate::saved::prepare_saved;
pub use crate::sort::{Buckets, Sorter};
