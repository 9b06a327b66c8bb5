//! Values as 32-bit words: what snapshots hold, and what checksums are taken of.

mod read_shape;
mod sink;
mod source;
mod write_shape;

pub use read_shape::{SavedShape, read_shape};
pub use sink::Sink;
pub use source::{Fault, Source, ensure};
pub use write_shape::{digest_of, key_of, write_shape};
