//! The C library. `include/collide8.h` is made from these items, and says what holds for all of them.

#![allow(non_camel_case_types, reason = "the names are those of the header")]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once")]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each only passes on the caller's promise that its pointers are valid"
)]

mod bodies;
mod characters;
mod colliders;
mod contacts;
mod dimension;
mod executor;
mod levels;
mod memory;
mod queries;
mod shapes;
mod status;
mod sweep;
mod values;
mod world;

pub use bodies::*;
pub use characters::*;
pub use colliders::*;
pub use contacts::*;
pub use executor::c8Executor;
pub use levels::*;
pub use memory::{c8Output, c8Strided};
pub use queries::*;
pub use shapes::*;
pub use status::{c8_last_error, c8Status};
pub use sweep::*;
pub use values::*;
pub use world::*;

/// The version of this header: 1,000,000 times the major one, 1,000 times the minor one, and the patch.
pub const C8_VERSION: u32 = 1000;

/// The version of the library. It serves any program whose `C8_VERSION` is no higher.
#[unsafe(no_mangle)]
pub extern "C" fn c8_version() -> u32 {
    C8_VERSION
}
