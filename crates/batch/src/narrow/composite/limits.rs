//! The bounds on one body's work, which the general filter and that on triangles share.

/// Each accepted contact takes a pass over the candidates, and a bit of their marks.
pub const MAX_ACCEPTED: usize = 31;
/// Each ghost takes a few searches. After this many, only faces are judged.
pub const MAX_GHOSTS: usize = 32;
/// Enough pushes for the three sides of an inner corner, and for curved ones to be met twice.
pub const MAX_PUSHES: usize = 6;
