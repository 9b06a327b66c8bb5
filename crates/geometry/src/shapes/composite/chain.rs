//! Chains of segments in the plane.

use alloc::sync::Arc;

use super::encoding::{read_materials, read_solidity, write_materials, write_solidity};
use super::input::{check_count, checked_vertices};
use super::interior::{Interior, Solidity};
use super::materials::Materials;
use super::pieces::{CompositeShape, LocalPiece};
use crate::codec::{Fault, Sink, Source};
use crate::mass::moments::Moments;
use crate::mass::{MassError, MassProperties};
use crate::math::vector::resized;
use crate::math::wide::wide;
use crate::part::{MAX_PIECES, Part};
use crate::shapes::aabb::{Aabb, resized_box};
use crate::shapes::error::ShapeError;
use crate::shapes::sides::Sides;

/// A line of segments, from each vertex to the next. It has no inside unless it is made
/// [`solid`](Self::solid).
///
/// Its front is on the right, which is the outside of a counter-clockwise loop. It may repeat
/// vertices and cross itself. Clones share their data.
///
/// ```
/// # use collide8_geometry::Chain;
/// let pen = Chain::closed([[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]])?;
/// assert!(pen.is_closed());
/// assert_eq!(pen.segment(2), Some([[4.0, 3.0], [0.0, 0.0]]));
/// # Ok::<(), collide8_geometry::ShapeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    vertices: Arc<[[f32; 2]]>,
    materials: Materials,
    segment_count: u32,
    bounds: Aabb<2>,
    sides: Sides,
    interior: Option<Interior>,
}

impl Chain {
    /// The most segments in a chain.
    pub const MAX_SEGMENTS: usize = MAX_PIECES;

    const TOO_LONG: ShapeError = ShapeError::TooManyPieces { limit: Self::MAX_SEGMENTS };

    /// The two-sided chain from the first of `vertices` to the last.
    ///
    /// # Errors
    ///
    /// If a vertex is out of range, or there are fewer than two or too many.
    pub fn open(
        vertices: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Self, ShapeError> {
        Self::new(checked_vertices(vertices, Self::MAX_SEGMENTS + 1, Self::TOO_LONG)?, false)
    }

    /// As [`open`](Self::open), with one more segment back to the first vertex.
    pub fn closed(
        vertices: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Self, ShapeError> {
        Self::new(checked_vertices(vertices, Self::MAX_SEGMENTS, Self::TOO_LONG)?, true)
    }

    fn new(vertices: Arc<[[f32; 2]]>, is_closed: bool) -> Result<Self, ShapeError> {
        let count = match vertices.len() {
            0 | 1 => 0,
            len if is_closed => len,
            len => len - 1,
        };
        check_count(count, Self::MAX_SEGMENTS)?;
        let (bounds, materials) =
            (Aabb::from_points(vertices.iter().copied()), Materials::default());
        Ok(Self {
            vertices,
            materials,
            segment_count: count as u32,
            bounds,
            sides: Sides::Both,
            interior: None,
        })
    }

    /// The same chain with a material for each segment. Any other number of them is an error.
    pub fn with_materials(
        self,
        materials: impl IntoIterator<Item = u16>,
    ) -> Result<Self, ShapeError> {
        Ok(Self { materials: Materials::new(materials, self.segment_count as usize)?, ..self })
    }

    /// The same chain, solid from these sides and with no inside.
    #[must_use]
    pub fn with_sides(self, sides: Sides) -> Self {
        Self { sides, interior: None, ..self }
    }

    /// The same chain, solid inside. What is in it overlaps it, and is led out to the outline, which
    /// may run either way round but should not cross itself.
    ///
    /// # Errors
    ///
    /// If it does not end where it starts.
    pub fn solid(self) -> Result<Self, ShapeError> {
        let (first, last) = (self.vertices[0], self.vertices.len() - 1);
        if !self.is_closed() && self.vertices[last] != first {
            return Err(ShapeError::OpenChain { last });
        }
        let corner = |vertex: [f32; 2]| wide(vertex) - wide(first);
        let areas = self.vertices.windows(2).map(|ends| corner(ends[0]).cross(corner(ends[1])));
        Ok(Self { sides: Sides::Both, interior: Some(Interior::of_volume(areas.sum())), ..self })
    }

    /// The vertices, as given.
    #[inline]
    pub fn vertices(&self) -> &[[f32; 2]] {
        &self.vertices
    }

    /// Whether it was made [`closed`](Self::closed).
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.segment_count as usize == self.vertices.len()
    }

    /// Whether it was made [`solid`](Self::solid).
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.interior.is_some()
    }

    pub(crate) fn solidity(&self) -> Solidity {
        if self.is_solid() { Solidity::Solid } else { self.sides.into() }
    }

    pub(crate) fn with_solidity(self, solidity: Solidity) -> Result<Self, ShapeError> {
        if solidity == Solidity::Solid {
            self.solid()
        } else {
            Ok(self.with_sides(solidity.sides()))
        }
    }

    /// The sides from which it is solid.
    #[inline]
    pub fn sides(&self) -> Sides {
        self.sides
    }

    /// How many segments there are.
    #[inline]
    pub fn segment_count(&self) -> u32 {
        self.segment_count
    }

    /// The ends of a segment, if there is one of this number.
    #[inline]
    pub fn segment(&self, index: u32) -> Option<[[f32; 2]; 2]> {
        let (vertices, start) = (&self.vertices, index as usize);
        (index < self.segment_count)
            .then(|| [vertices[start], *vertices.get(start + 1).unwrap_or(&vertices[0])])
    }

    /// How results name a segment.
    #[inline]
    pub fn part(&self, segment: u32) -> Part {
        Part::new(segment % MAX_PIECES as u32, None, self.materials.get(segment))
    }

    /// The smallest box around the vertices.
    #[inline]
    pub fn local_bounds(&self) -> Aabb<2> {
        self.bounds
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let (solidity, is_closed, vertices) =
            (read_solidity(source)?, source.flag()?, source.list(Source::floats::<2>)?);
        let chain = if is_closed { Self::closed(vertices) } else { Self::open(vertices) };
        read_materials(
            source,
            chain.and_then(|it| it.with_solidity(solidity)),
            Self::with_materials,
            "a chain is not valid",
        )
    }
}

impl<const D: usize> CompositeShape<D> for Chain {
    #[inline]
    fn piece_count(&self) -> u32 {
        self.segment_count
    }

    #[inline(always)]
    fn piece(&self, index: u32) -> Option<LocalPiece<'_, D>> {
        self.segment(index).map(|[a, b]| LocalPiece::Facet([a, b, b].map(resized)))
    }

    #[inline]
    fn has_materials(&self) -> bool {
        self.materials.are_given()
    }

    #[inline]
    fn solid_sides(&self) -> Option<Sides> {
        Some(self.sides)
    }

    #[inline]
    fn interior(&self) -> Option<Interior> {
        self.interior
    }

    #[inline]
    fn bounds(&self) -> Aabb<D> {
        resized_box(&self.local_bounds())
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        self.interior.ok_or(MassError::NotSolid)?;
        let origin = wide(self.bounds.center());
        let segments = (0..self.segment_count).filter_map(|index| self.segment(index));
        let sides = segments.map(|ends| ends.map(|end| (wide(end) - origin).resized()));
        Ok(sides.map(Moments::under_side).sum::<Moments>().solid(origin.resized()))
    }

    fn encode(&self, sink: &mut impl Sink) {
        write_solidity(sink, self.solidity());
        sink.word(self.is_closed().into());
        sink.points(&self.vertices);
        write_materials(sink, (0..self.segment_count).map(|segment| self.part(segment)));
    }
}
