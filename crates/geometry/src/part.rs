//! Names for the pieces of composite shapes.

use core::fmt;

/// Which triangle, segment or child of a composite shape a result is about, and its material.
///
/// A convex shape has one part, [`WHOLE`](Self::WHOLE).
///
/// ```
/// # use collide8_geometry::Part;
/// assert_eq!((Part::WHOLE.child(), Part::WHOLE.triangle()), (None, None));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Part([u32; 2]);

/// From the top, a part's bits are its piece and its child, each plus one, and its material.
const CHILD_BITS: u32 = 20;
const MATERIAL_BITS: u32 = 16;

/// The most triangles or segments that a part can tell apart.
pub const MAX_PIECES: usize = (1 << (64 - CHILD_BITS - MATERIAL_BITS)) - 1;
/// The most children that a part can tell apart.
pub const MAX_CHILDREN: usize = (1 << CHILD_BITS) - 1;

impl Part {
    /// All of a convex shape.
    pub const WHOLE: Self = Self([0; 2]);

    #[inline]
    pub(crate) fn new(piece: u32, child: Option<u32>, material: u16) -> Self {
        let child = child.map_or(0, |child| child + 1);
        let bits = (u64::from(piece + 1) << CHILD_BITS | u64::from(child)) << MATERIAL_BITS
            | u64::from(material);
        Self([(bits >> 32) as u32, bits as u32])
    }

    /// The number of the convex piece. That is the [`triangle`](Self::triangle) of a surface. In a
    /// compound it counts convex shapes depth first, through any nested compounds.
    #[inline]
    pub fn piece(self) -> Option<u32> {
        ((self.bits() >> (CHILD_BITS + MATERIAL_BITS)) as u32).checked_sub(1)
    }

    /// The child of a compound, as it was listed in the outermost one.
    #[inline]
    pub fn child(self) -> Option<u32> {
        ((self.bits() >> MATERIAL_BITS) as u32 & MAX_CHILDREN as u32).checked_sub(1)
    }

    /// The triangle of a mesh or a height field, or the segment of a chain. For a grid it is a number
    /// that [`VoxelGrid::cell_of`](crate::VoxelGrid::cell_of) turns into a cell.
    #[inline]
    pub fn triangle(self) -> Option<u32> {
        self.piece().filter(|_| self.child().is_none())
    }

    /// The material: 0 where none was given.
    #[inline]
    pub fn material(self) -> u16 {
        self.0[1] as u16
    }

    #[inline]
    fn bits(self) -> u64 {
        u64::from(self.0[0]) << 32 | u64::from(self.0[1])
    }
}

/// A part as two words.
#[inline]
pub fn part_words(part: Part) -> [u32; 2] {
    part.0
}

/// The part with these words.
#[inline]
pub fn part_of_words(words: [u32; 2]) -> Part {
    Part(words)
}

impl fmt::Debug for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Part");
        fields.field("piece", &self.piece()).field("child", &self.child());
        fields.field("material", &self.material()).finish()
    }
}
