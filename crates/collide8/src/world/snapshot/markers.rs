//! The flags and section numbers that the writer and the reader share.

use collide8_geometry::internal::codec::Source;

/// Beside a slot's tag, that it has changed since the last update.
pub const CHANGED: u32 = 1 << 8;
/// Beside a live slot's tag, that its shape is a ball about its position.
pub const IS_RADIUS: u32 = 1 << 9;
/// Beside the tag of a slot that is in use, that it is welded. It came with version 2.
pub const WELDED: u32 = 1 << 10;
/// Beside [`CHANGED`], that only its pose has. It came with version 2.
pub const ONLY_MOVED: u32 = 1 << 11;
/// Beside a live slot's tag, that it has a position in `f64`. It came with version 2.
pub const FAR: u32 = 1 << 12;

/// The first word of each section that may follow the events, which came with version 2. A section
/// is left out if it would be empty.
pub const SWEPT_HITS: u32 = 1;
pub const REUSE_DISTANCE: u32 = 2;
pub const RULES: u32 = 3;
pub const BODIES: u32 = 4;
pub const PASSAGES: u32 = 5;
pub const ORIGIN: u32 = 6;
pub const HISTORY: u32 = 7;

/// The bits of an event.
pub const IS_END: u32 = 1;
pub const IS_SENSOR: u32 = 1 << 1;
pub const HAS_HIT: u32 = 1 << 2;

/// Reads the next word if it is this one.
pub fn takes(source: &mut Source<'_>, word: u32) -> bool {
    source.0.strip_prefix(&word.to_le_bytes()).map(|rest| source.0 = rest).is_some()
}
