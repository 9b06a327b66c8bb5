//! Values as 32-bit words: what snapshots hold, and what checksums are taken of.
//!
//! The manual's page on determinism has the layout.

mod sink;
mod source;

pub use sink::Sink;
pub use source::{Fault, Source, ensure};
