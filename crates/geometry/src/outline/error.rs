//! Why an outline encloses no solid.

use core::fmt;

/// Why an outline and its holes enclose no solid. Points and holes are counted from 0, and a `hole`
/// of `None` is the outline itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum OutlineError {
    /// A coordinate is NaN, infinite or beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error(
        "point {point} of {} has a coordinate that is not a number between -1e18 and 1e18",
        Ring(*hole)
    )]
    #[non_exhaustive]
    InvalidPoint { hole: Option<usize>, point: usize },
    /// There are not enough points to enclose anything.
    #[error("{} has fewer than three different points", Ring(*hole))]
    #[non_exhaustive]
    TooFewPoints { hole: Option<usize> },
    /// There are more than [`Compound::MAX_OUTLINE_POINTS`](crate::Compound::MAX_OUTLINE_POINTS).
    #[error("an outline and its holes take at most {limit} points")]
    #[non_exhaustive]
    TooManyPoints { limit: usize },
    /// Two edges have a point in common, beside the corner between one edge and the next.
    #[error("{} crosses or touches {}", edges[0], edges[1])]
    #[non_exhaustive]
    Crossing { edges: [OutlineEdge; 2] },
    /// A hole is not in the solid.
    #[error("hole {hole} is outside the outline, or inside another hole")]
    #[non_exhaustive]
    StrayHole { hole: usize },
}

/// An edge of an outline or of one of its holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OutlineEdge {
    pub(super) hole: Option<usize>,
    pub(super) index: usize,
}

impl OutlineEdge {
    /// The hole that it is on; `None` for the outline.
    pub fn hole(&self) -> Option<usize> {
        self.hole
    }

    /// It runs from the point of this number, as they were given, to the next.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl fmt::Display for OutlineEdge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "edge {} of {}", self.index, Ring(self.hole))
    }
}

/// Names a hole or the outline.
struct Ring(Option<usize>);

impl fmt::Display for Ring {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(hole) => write!(formatter, "hole {hole}"),
            None => formatter.write_str("the outline"),
        }
    }
}
