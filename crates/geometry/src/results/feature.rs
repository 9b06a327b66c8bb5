//! Names for the parts of shapes that touch.

use core::fmt;

/// A vertex, an edge or a face of a shape's core, by its index. The sides of a 2D shape are edges.
///
/// | Shape | Vertices | Edges | Faces |
/// | --- | --- | --- | --- |
/// | ball, capsule | 0; 0 and 1 | 0 | |
/// | triangle, polygon | as stored | `i` runs from vertex `i` to the next | 0 in 3D |
/// | 3D hull | as stored | as stored | as stored |
/// | box | bit `k` is set on the positive side of axis `k` | in 3D, along axis `k`: `4 * k`, plus 1 and 2 on the positive sides of the next two axes; in 2D as faces | across axis `k`: `2 * k`, plus 1 on the positive side |
///
/// The numbers of other shapes are stable but not specified. The indices of a shape with
/// many thousands of features may wrap, so that two of them share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// A vertex.
    Vertex(u32),
    /// An edge.
    Edge(u32),
    /// A face.
    Face(u32),
}

impl Feature {
    const INDEX_BITS: u32 = 14;
    const INDEX_MASK: u32 = (1 << Self::INDEX_BITS) - 1;

    #[inline]
    fn packed(self) -> u32 {
        let (kind, index) = match self {
            Self::Vertex(index) => (0, index),
            Self::Edge(index) => (1, index),
            Self::Face(index) => (2, index),
        };
        kind << Self::INDEX_BITS | index & Self::INDEX_MASK
    }

    #[inline]
    fn unpacked(bits: u32) -> Self {
        let index = bits & Self::INDEX_MASK;
        match bits >> Self::INDEX_BITS & 3 {
            0 => Self::Vertex(index),
            1 => Self::Edge(index),
            _ => Self::Face(index),
        }
    }
}

/// The feature of A and the feature of B that meet at a point of a manifold. It stays the same
/// while they do, so a solver can carry impulses over from the last frame.
///
/// ```
/// # use collide8_geometry::{Feature, FeatureId};
/// let id = FeatureId::new(Feature::Face(3), Feature::Vertex(5));
/// assert_eq!((id.a(), id.b()), (Feature::Face(3), Feature::Vertex(5)));
/// assert_eq!(id.flipped().a(), Feature::Vertex(5));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct FeatureId(u32);

impl FeatureId {
    /// The id of a feature of A and one of B.
    #[inline]
    pub fn new(a: Feature, b: Feature) -> Self {
        Self(a.packed() << 16 | b.packed())
    }

    /// The feature of A.
    #[inline]
    pub fn a(self) -> Feature {
        Feature::unpacked(self.0 >> 16)
    }

    /// The feature of B.
    #[inline]
    pub fn b(self) -> Feature {
        Feature::unpacked(self.0)
    }

    /// The id with A and B exchanged.
    #[inline]
    #[must_use]
    pub fn flipped(self) -> Self {
        Self(self.0.rotate_left(16))
    }

    /// The id as a number, to use as a key.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.into()
    }
}

impl fmt::Debug for FeatureId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("FeatureId").field(&self.a()).field(&self.b()).finish()
    }
}

/// The bits that [`feature_id`] takes.
#[inline]
pub fn feature_word(id: FeatureId) -> u32 {
    id.0
}

/// The id with these bits: A's feature in the high half, and in each half the kind (0 for a vertex,
/// 1 for an edge, 2 for a face) above 14 bits of index.
#[inline]
pub fn feature_id(bits: u32) -> FeatureId {
    FeatureId(bits)
}
