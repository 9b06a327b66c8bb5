//! Convex hulls of point clouds.
//!
//! Building one takes four steps. The points are snapped to an integer `grid`, so that every
//! decision about sides is exact. `quickhull` wraps them in triangles. `prune` drops the vertices
//! that only rounding pushed out of a face or an edge, and the rest are wrapped again. Last, `merge`
//! joins the triangles into convex faces. A flat cloud needs only its `planar` hull.
//!
//! A hull that is built or loaded then finds its `bases`, and a large one its `support_map`.

pub mod bases;
mod build;
mod features;
mod grid;
mod inscribed;
mod mass;
mod merge;
mod planar;
mod prune;
mod quickhull;
mod restore;
mod rows;
#[cfg(feature = "serde")]
mod serde_form;
mod simplify;
pub mod support_map;
pub mod topology;

use alloc::boxed::Box;
use alloc::vec::Vec;

use self::bases::{Base, Bases};
use self::restore::{Face, hull_of_faces};
use self::support_map::SupportMap;
use self::topology::{HullEdge, HullFace, Topology};
use super::convex::ConvexShape;
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x, wide};

/// The convex hull of some points: a polygon or a polyhedron, which may be rounded.
///
/// It is convex whatever the points are, so the dents of an outline or a model are filled in. To keep
/// them, use [`Compound::from_outline`](crate::Compound::from_outline) or a compound of convex parts.
///
/// Repeated, collinear and coplanar points give what they span. The vertices are some of the
/// points, unchanged. A point is left out if it is inside, or if it is within 2 `f32` epsilons of
/// the hull's size from what remains; faces are planar to the same tolerance. The size is the
/// diagonal of the points' bounds or their reach from the origin, whichever is less.
///
/// ```
/// # use collide8_geometry::Hull;
/// let base = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 0.0, 2.0], [0.0, 0.0, 2.0]];
/// let pyramid = Hull::new(base.into_iter().chain([[1.0, 0.5, 1.0], [1.0, 1.0, 1.0]]))?;
/// assert_eq!((pyramid.vertices().len(), pyramid.edges().len(), pyramid.faces().len()), (5, 8, 5));
/// # Ok::<(), collide8_geometry::HullError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Hull<const D: usize> {
    vertices: Box<[[f32; D]]>,
    radius: f32,
    /// Empty in 2D.
    topology: Topology,
    bases: Bases,
    support_map: Option<Box<SupportMap>>,
}

/// A convex polygon. `Polygon::new` takes the **convex hull** of its points, in any order, and so fills
/// in a concave outline. [`Compound::from_outline`](crate::Compound::from_outline) keeps its shape.
pub type Polygon = Hull<2>;

/// Why some points have no [`Hull`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HullError {
    /// There were no points.
    #[error("a hull needs at least one point")]
    Empty,
    /// A coordinate was NaN, infinite or beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("point {index} has a coordinate that is not a number between -1e18 and 1e18")]
    #[non_exhaustive]
    InvalidPoint {
        /// The first such point, counted from 0.
        index: usize,
    },
    /// There were more than [`Hull::MAX_POINTS`] points.
    #[error("a hull takes at most {limit} points")]
    #[non_exhaustive]
    TooManyPoints {
        /// The most points that a hull takes.
        limit: usize,
    },
    /// A hull was to be [simplified](Hull::simplified) to fewer vertices than a simplex has.
    #[error("a simplified hull needs at least {least} vertices")]
    #[non_exhaustive]
    TooFewVertices {
        /// The fewest that can enclose a solid.
        least: usize,
    },
    /// A [simplified](Hull::simplified) hull would reach beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("the simplified hull would have a coordinate beyond 1e18")]
    TooLarge,
}

impl<const D: usize> Hull<D> {
    /// The most points that [`Hull::new`] takes.
    pub const MAX_POINTS: usize = 1 << 18;

    /// The convex hull of `points`, which may come in any order. They are not an outline: a point at a
    /// concave corner is inside the hull, and is left out.
    ///
    /// # Errors
    ///
    /// If there are no points or more than [`Hull::MAX_POINTS`], or if one is out of range.
    ///
    /// ```
    /// # use collide8_geometry::{HullError, Polygon};
    /// let segment = Polygon::new([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])?;
    /// assert_eq!(segment.vertices(), [[0.0, 0.0], [2.0, 2.0]]);
    /// let refused = Polygon::new([[0.0, f32::NAN]]);
    /// assert!(matches!(refused, Err(HullError::InvalidPoint { index: 0, .. })));
    /// # Ok::<(), HullError>(())
    /// ```
    pub fn new(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Result<Self, HullError> {
        const { assert!(D == 2 || D == 3, "the dimension must be 2 or 3") };
        let too_many = HullError::TooManyPoints { limit: Self::MAX_POINTS };
        let points = points.into_iter();
        if points.size_hint().0 > Self::MAX_POINTS {
            return Err(too_many);
        }
        let mut cloud = Vec::with_capacity(points.size_hint().0);
        for (index, point) in points.enumerate() {
            let point = Vector(point.into());
            if index == Self::MAX_POINTS {
                return Err(too_many);
            } else if !point.is_in_range() {
                return Err(HullError::InvalidPoint { index });
            }
            cloud.push(point.resized::<3>());
        }
        if cloud.is_empty() {
            return Err(HullError::Empty);
        }
        let (vertices, topology) = match D {
            2 => (build::polygon(&cloud), Topology::default()),
            _ => build::polyhedron(&cloud),
        };
        Ok(Self::of_parts(&vertices, topology))
    }

    fn of_parts(vertices: &[Vector<3>], topology: Topology) -> Self {
        let bases = Bases::new(vertices, &topology);
        let vertices = vertices.iter().map(|vertex| vertex.resized().0).collect();
        let mut hull = Self { vertices, radius: 0.0, topology, bases, support_map: None };
        let (count, topology) = (hull.vertices.len(), &hull.topology);
        let normals = || hull.sides().map(|(normal, _)| normal.narrowed().resized()).collect();
        let map = match D {
            2 => SupportMap::new::<D, _>(count, normals, |it| {
                [it, (it + count - 1) % count].into_iter()
            }),
            _ => SupportMap::new::<D, _>(count, normals, |vertex| topology.vertex_faces(vertex)),
        };
        hull.support_map = map.map(Box::new);
        hull
    }

    /// The mean of the vertices.
    fn middle(&self) -> Wide<D> {
        let sum = self.vertices.iter().fold(Vector::ZERO, |sum, &vertex| sum + wide(vertex));
        sum / self.vertices.len() as f64
    }

    /// How far rounding can move a vertex.
    pub(super) fn rounding(&self) -> f64 {
        let reach = self.vertices.iter().map(|&it| wide(it).length()).fold(0.0, f64::greater);
        f64::from(f32::EPSILON) * reach + f64::from(f32::from_bits(1))
    }

    /// The outward unit normal of an edge of a polygon.
    fn edge_normal(&self, edge: usize) -> Wide<2> {
        let end = self.vertices.get(edge + 1).unwrap_or(&self.vertices[0]);
        unit_or_x((wide(self.vertices[edge]) - wide(*end)).resized::<2>().perpendicular())
    }

    /// This hull grown by `radius` all round.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The corners: one for a point and two for a segment. In 2D they run counter-clockwise, and
    /// no three are collinear.
    #[inline]
    pub fn vertices(&self) -> &[[f32; D]] {
        &self.vertices
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the radius is from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH). The vertices always are
    /// in range.
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius)
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let radius = source.float()?;
        let vertices = source.list(Source::floats)?;
        let faces = source.list(|source| {
            Ok(Face { normal: source.floats()?, vertices: source.list(Source::word)? })
        })?;
        let hull = hull_of_faces(vertices, &faces).ok_or("a hull is not closed and convex")?;
        Ok(hull.with_radius(radius))
    }

    fn draw_edges(&self, draw: &mut DrawLine<'_, D>) {
        for corners in (0..faces_of(self).len()).map(|face| face_vertices_of(self, face)) {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            // Each edge is in two faces, once each way.
            for (&from, &to) in sides.filter(|(from, to)| from < to) {
                draw(self.vertices[from as usize], self.vertices[to as usize]);
            }
        }
    }
}

impl<const D: usize> ConvexShape<D> for Hull<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        if faces_of(self).is_empty() {
            lines::rounded_ring(&self.vertices, self.radius, draw);
        } else {
            lines::rounded(&self.vertices, self.radius, |draw| self.draw_edges(draw), draw);
        }
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        Ok(self.unit_mass())
    }

    /// The faces go along, as building the hull again could number them differently.
    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius]);
        sink.points(&self.vertices);
        sink.list(faces_of(self).iter().enumerate(), |sink, (index, face)| {
            sink.floats(&face.normal());
            sink.list(face_vertices_of(self, index).iter().copied(), Sink::word);
        });
    }
}

impl Hull<3> {
    /// The faces, each a convex polygon. A flat hull has two, back to back; a segment or a point
    /// has none.
    #[inline]
    pub fn faces(&self) -> &[HullFace] {
        &self.topology.faces
    }

    /// The edges, each between two faces. A segment or a point has none.
    #[inline]
    pub fn edges(&self) -> &[HullEdge] {
        &self.topology.edges
    }

    /// The vertices of a face, counter-clockwise from outside. Empty if there is no such face.
    #[inline]
    pub fn face_vertices(&self, face: u32) -> &[u32] {
        self.topology.ring(face as usize).0
    }

    /// The edges of a face: edge `i` joins its vertices `i` and `i + 1`. Empty if there is no such
    /// face.
    #[inline]
    pub fn face_edges(&self, face: u32) -> &[u32] {
        self.topology.ring(face as usize).1
    }

    /// The edges that end at a vertex. Empty if there is no such vertex.
    #[inline]
    pub fn vertex_edges(&self, vertex: u32) -> &[u32] {
        self.topology.vertex_edges(vertex as usize)
    }
}

/// The faces of a hull in either dimension: none in 2D.
#[inline]
pub fn faces_of<const D: usize>(hull: &Hull<D>) -> &[HullFace] {
    &hull.topology.faces
}

/// The vertices of a face of a hull in either dimension.
#[inline]
pub fn face_vertices_of<const D: usize>(hull: &Hull<D>, face: usize) -> &[u32] {
    hull.topology.face_vertices(face)
}

/// The vertices and the edges of a face.
#[inline(always)]
pub fn ring_of(hull: &Hull<3>, face: u32) -> (&[u32], &[u32]) {
    hull.topology.ring(face as usize)
}

/// The base that a face is part of, if there is one.
#[inline(always)]
pub fn base_of(hull: &Hull<3>, face: u32) -> Option<Base<'_>> {
    hull.bases.of_face(face, hull.topology.faces.len())
}

/// The support map of a large hull.
#[inline]
pub fn support_map_of<const D: usize>(hull: &Hull<D>) -> Option<&SupportMap> {
    hull.support_map.as_deref()
}
