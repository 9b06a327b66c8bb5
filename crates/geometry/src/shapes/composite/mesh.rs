//! Triangle meshes.

use alloc::sync::Arc;

use super::encoding::{read_materials, read_solidity, write_materials, write_solidity};
use super::input::{check_count, checked_vertices, collect_up_to, promises_more};
use super::interior::{Interior, Solidity, check_closed};
use super::materials::Materials;
use super::pieces::{CompositeShape, LocalPiece};
use crate::codec::{Fault, Sink, Source};
use crate::mass::moments::Moments;
use crate::mass::{MassError, MassProperties};
use crate::math::MAX_LENGTH;
use crate::math::vector::Vector;
use crate::math::wide::wide;
use crate::part::{MAX_PIECES, Part};
use crate::shapes::aabb::{Aabb, resized_box};
use crate::shapes::error::ShapeError;
use crate::shapes::sides::Sides;
use crate::shapes::triangle::Triangle;

/// A surface of triangles. It has no inside unless it is made [`solid`](Self::solid).
///
/// Any soup will do: degenerate and duplicate triangles, unwelded vertices, T-junctions and edges of
/// many triangles all work, and triangles keep their numbers. Clones share their data.
///
/// ```
/// # use collide8_geometry::TriangleMesh;
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
/// let tile = TriangleMesh::new(corners, [[0, 1, 2], [0, 2, 3]])?.with_materials([7, 8])?;
/// let hall = tile.clone().with_scale([20.0, 1.0, 5.0])?;
/// assert_eq!(hall.local_bounds().max(), [20.0, 0.0, 5.0]);
/// assert_eq!(hall.part(1).material(), 8);
/// # Ok::<(), collide8_geometry::ShapeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh {
    vertices: Arc<[[f32; 3]]>,
    indices: Arc<[[u32; 3]]>,
    materials: Materials,
    /// Before scaling.
    bounds: Aabb<3>,
    scale: Vector<3>,
    is_mirrored: bool,
    sides: Sides,
    interior: Option<Interior>,
}

impl TriangleMesh {
    /// The most triangles in a mesh.
    pub const MAX_TRIANGLES: usize = MAX_PIECES;

    /// The two-sided mesh of `triangles`, which index `vertices`.
    ///
    /// # Errors
    ///
    /// If a vertex or an index is out of range, or there are no triangles or too many.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let (triangles, limit) = (triangles.into_iter(), Self::MAX_TRIANGLES);
        if promises_more(&triangles, limit) {
            return Err(ShapeError::TooManyPieces { limit });
        }
        let most = u32::MAX as usize;
        let vertices =
            checked_vertices(vertices, most, ShapeError::TooManyVertices { limit: most })?;
        let indices = collect_up_to(triangles, limit).ok_or(ShapeError::TooManyPieces { limit })?;
        check_count(indices.len(), Self::MAX_TRIANGLES)?;
        let mut bounds = Aabb::EMPTY;
        for (corner, &vertex) in indices.as_flattened().iter().enumerate() {
            let Some(&point) = vertices.get(vertex as usize) else {
                let (triangle, len) = (corner / 3, vertices.len());
                return Err(ShapeError::VertexOutOfRange { triangle, vertex, len });
            };
            bounds = bounds.union(&Aabb::new(point, point));
        }
        let (materials, scale, sides) = (Materials::default(), Vector([1.0; 3]), Sides::Both);
        Ok(Self {
            vertices,
            indices,
            materials,
            bounds,
            scale,
            is_mirrored: false,
            sides,
            interior: None,
        })
    }

    /// The same mesh with a material for each triangle. Any other number of them is an error.
    pub fn with_materials(
        self,
        materials: impl IntoIterator<Item = u16>,
    ) -> Result<Self, ShapeError> {
        Ok(Self { materials: Materials::new(materials, self.indices.len())?, ..self })
    }

    /// The same mesh with its vertices, as first given, multiplied by `scale`. A negative scale
    /// mirrors it, and the front of a closed mesh stays outside. A zero scale is an error.
    pub fn with_scale(self, scale: impl Into<[f32; 3]>) -> Result<Self, ShapeError> {
        let scale = Vector(scale.into());
        let fits = |axis: usize| {
            let ends = [self.bounds.min()[axis], self.bounds.max()[axis]];
            scale[axis].is_normal() && ends.iter().all(|x| (x * scale[axis]).abs() <= MAX_LENGTH)
        };
        if let Some(axis) = (0..3).find(|&axis| !fits(axis)) {
            return Err(ShapeError::InvalidScale { axis });
        }
        let is_mirrored = scale.0.iter().filter(|&&x| x < 0.0).count() % 2 == 1;
        Ok(Self { scale, is_mirrored, ..self })
    }

    /// The same mesh, solid from these sides and with no inside.
    #[must_use]
    pub fn with_sides(self, sides: Sides) -> Self {
        Self { sides, interior: None, ..self }
    }

    /// The same mesh, solid inside. What is in it overlaps it, and is led out to the surface.
    ///
    /// # Errors
    ///
    /// If it is not closed, with the first edge at which it is open. Vertices in one place count as one.
    /// The triangles may all wind either way.
    ///
    /// ```
    /// # use collide8_geometry::TriangleMesh;
    /// let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let sides = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    /// assert!(TriangleMesh::new(corners, sides)?.solid()?.is_solid());
    /// assert!(TriangleMesh::new(corners, sides.into_iter().take(3))?.solid().is_err());
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn solid(self) -> Result<Self, ShapeError> {
        check_closed(&self.vertices, &self.indices)?;
        let corner = |vertex: u32| wide(self.vertices[vertex as usize]) - wide(self.bounds.min());
        let volumes =
            self.indices.iter().map(|&[a, b, c]| corner(a).cross(corner(b)).dot(corner(c)));
        Ok(Self { sides: Sides::Both, interior: Some(Interior::of_volume(volumes.sum())), ..self })
    }

    /// The vertices as given, before scaling.
    #[inline]
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    /// The vertices of each triangle, as given.
    #[inline]
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.indices
    }

    /// The scale along each axis.
    #[inline]
    pub fn scale(&self) -> [f32; 3] {
        self.scale.0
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

    /// How many triangles there are.
    #[inline]
    pub fn triangle_count(&self) -> u32 {
        self.indices.len() as u32
    }

    /// A triangle, scaled, if there is one of this number. Mirroring swaps its last two vertices.
    #[inline]
    pub fn triangle(&self, index: u32) -> Option<Triangle<3>> {
        let [a, b, c] = *self.indices.get(index as usize)?;
        let [b, c] = if self.is_mirrored { [c, b] } else { [b, c] };
        let vertex = |index: u32| self.scaled(self.vertices[index as usize]);
        Some(Triangle::new(vertex(a), vertex(b), vertex(c)))
    }

    /// How results name a triangle.
    #[inline]
    pub fn part(&self, triangle: u32) -> Part {
        Part::new(triangle % MAX_PIECES as u32, None, self.materials.get(triangle))
    }

    /// The smallest box around the scaled triangles.
    #[inline]
    pub fn local_bounds(&self) -> Aabb<3> {
        Aabb::from_points([self.scaled(self.bounds.min()), self.scaled(self.bounds.max())])
    }

    #[inline]
    fn scaled(&self, point: [f32; 3]) -> [f32; 3] {
        Vector(point).zip(self.scale, |x, scale| x * scale).0
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let (solidity, scale) = (read_solidity(source)?, source.floats::<3>()?);
        let mesh = Self::new(source.list(Source::floats::<3>)?, source.list(Source::words)?);
        let mesh = mesh.and_then(|mesh| mesh.with_solidity(solidity)?.with_scale(scale));
        read_materials(source, mesh, Self::with_materials, "a mesh is not valid")
    }
}

impl<const D: usize> CompositeShape<D> for TriangleMesh {
    #[inline]
    fn piece_count(&self) -> u32 {
        self.triangle_count()
    }

    #[inline(always)]
    fn piece(&self, index: u32) -> Option<LocalPiece<'_, D>> {
        self.triangle(index).map(LocalPiece::of_triangle)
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
        let origin = wide(self.local_bounds().center());
        let triangles = (0..self.triangle_count()).filter_map(|index| self.triangle(index));
        let facets = triangles.map(|triangle| triangle.vertices().map(|it| wide(it) - origin));
        Ok(facets.map(Moments::under_facet).sum::<Moments>().solid(origin.resized()))
    }

    fn encode(&self, sink: &mut impl Sink) {
        write_solidity(sink, self.solidity());
        sink.floats(&self.scale.0);
        sink.points(&self.vertices);
        sink.word(self.triangle_count());
        sink.words(self.indices.as_flattened());
        write_materials(sink, (0..self.triangle_count()).map(|triangle| self.part(triangle)));
    }
}
