//! Sharing a shape, and looking inside it.

use super::shape::Shape;

/// A clone, so that what takes any shape takes a reference to a prepared one too.
impl<const D: usize> From<&Shape<D>> for Shape<D> {
    #[inline]
    fn from(shape: &Self) -> Self {
        shape.clone()
    }
}
