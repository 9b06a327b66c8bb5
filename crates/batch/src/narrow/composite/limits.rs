//! The bounds on one body's work, which the filters share.

use collide8_scalar::internal;

/// Each accepted contact takes a pass over the candidates, and a bit of their marks.
pub const MAX_ACCEPTED: usize = 31;
/// Each ghost takes a few searches. After this many, only faces are judged.
pub const MAX_GHOSTS: usize = 32;
/// Enough pushes for the three sides of an inner corner, and for curved ones to be met twice.
pub const MAX_PUSHES: usize = 6;
/// A way out must be this many tolerances wide, which the seam between two flush solids is not.
pub const CLEARANCE: f32 = 2.0;
/// Up to this share of a body's size, a correction is compared with those of the pieces around.
pub const SHALLOW: f32 = 0.05;
/// By this share of a body's size, a point may be farther from a shape than half its depth.
pub const POINT_SLACK: f32 = internal::POINT_SLACK as f32;
/// Depths within this many tolerances tie.
pub const TIE: f32 = 0.5;
/// The general filter's `FAR_SIDE` and `RIM_DEPTH`, as shares of a body's reach. Its span is at most twice that.
pub const FAR_SIDE: f32 = 2.0 * internal::FAR_SIDE as f32;
pub const RIM_DEPTH: f32 = 2.0 * internal::RIM_DEPTH as f32;
/// Lengths up to this can be raised to the fourth power in `f32`, and so can their inverses.
pub const LONGEST: f32 = 1e6;
/// The most pairs of children or blocks that go through the lanes in one call.
pub const MAX_PIECE_PAIRS: usize = 256;
