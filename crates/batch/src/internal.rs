//! What the world needs and users do not. Nothing here is part of the API promise.

#[cfg(all(feature = "check-invariants", feature = "std"))]
pub use crate::narrow::fallbacks::fallbacks_on_this_thread;
pub use crate::narrow::{dispatch, edit_shape, kept, short_lists, single};

/// Lists and bit sets that are reused from frame to frame.
pub mod buffer {
    pub use crate::buffer::{at_least, clear_and_reserve, reserve_ahead, reserved, with_scratch};
    pub use crate::lanes::{prefetch_item, set_bits};
}

/// Work on the caller's thread pool, with results that do not depend on the pool.
pub mod jobs {
    pub use crate::executor::{DEFAULT, OneThread, SharedExecutor};
    pub use crate::jobs::{Joiner, concatenate, plain_workers, share, side_by_side, threads_for};
}

/// Shapes that were read from a snapshot.
pub mod saved {
    pub use crate::saved::prepare_saved;
}

/// The parallel radix sort.
pub mod sort {
    pub use crate::sort::{Buckets, Sorter};
}

/// The tree for boxes that move.
pub mod trees {
    pub use crate::bvh::{BuildScratch, Candidate, DynamicTree, Seeker, Target};
}
