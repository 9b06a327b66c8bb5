//! Turning the result for two pieces into that for their shapes.

use crate::math::vector::Vector;
use crate::part::Part;

/// How two pieces belong to their shapes.
#[derive(Clone, Copy, Debug)]
pub struct Placing<const D: usize> {
    /// The position of A.
    pub origin: Vector<D>,
    /// From there to the position of A's piece.
    pub shift: Vector<D, f64>,
    /// The pieces of A and B.
    pub parts: [Part; 2],
}

/// A result whose points are offsets from A's position.
pub trait Moved<const D: usize> {
    /// The same result for the whole shapes.
    fn moved(self, placing: Placing<D>) -> Self;
}
