//! What each fuzz target does with its bytes. They share this crate, so the lanes are compiled once.

mod c_calls;
mod draw;
mod hulls;
mod queries;
mod readers;
mod snapshots;
mod worlds;

// The command is no library, and the tests' one would bring every query with it.
#[allow(dead_code, unused_imports)]
#[path = "../../tests/src/convex"]
mod convex {
    pub mod findings;
    pub mod oracle;
    pub mod checks {
        pub mod hull;
    }
}
#[allow(dead_code, unused_imports)]
#[path = "../../crates/cli/src"]
mod command {
    pub mod failure;
    pub mod input;
    pub mod query;
    pub mod words;
}

pub use c_calls::c_calls;
use command::{failure, input, words};
pub use hulls::hull;
pub use readers::{mesh, query, table};
pub use snapshots::snapshot;
pub use worlds::world;
