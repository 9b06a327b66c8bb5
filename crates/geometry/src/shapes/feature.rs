//! The support edge and the support face: the features of a core that best face a direction.
//!
//! A manifold is the intersection of two such features, seen along the normal.

use core::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, cross, magnitude, wide};
use crate::results::feature::Feature;

/// The cosine of the steepest tilt at which an edge or a face can still rest on another.
pub const MIN_FACING: f64 = 0.5;

/// Of the edges at the support vertex, the one most nearly at right angles to the direction.
///
/// If a whole edge is farthest, this is it; if a face is, this is one of its edges. A core without
/// edges has a support edge of no length.
#[derive(Clone, Copy)]
pub struct SupportEdge<const D: usize> {
    /// Where its vertices are.
    pub ends: [Wide<D>; 2],
    /// Their numbers in feature ids.
    pub vertices: [u32; 2],
    /// Its own number.
    pub edge: u32,
}

impl<const D: usize> SupportEdge<D> {
    /// The edge between two of `points`.
    #[inline(always)]
    pub(super) fn between(points: &[[f32; D]], vertices: [u32; 2], edge: u32) -> Self {
        let ends = [wide(points[vertices[0] as usize]), wide(points[vertices[1] as usize])];
        Self { ends, vertices, edge }
    }

    /// From its first end to its second.
    #[inline(always)]
    pub fn vector(&self) -> Wide<D> {
        self.ends[1] - self.ends[0]
    }

    /// The size of the edge.
    #[inline(always)]
    pub fn span(&self) -> f64 {
        magnitude(self.vector())
    }

    /// Whether the edge has a length, and is not too steep to rest on.
    #[inline(always)]
    pub fn is_facing(&self, normal: Wide<D>) -> bool {
        let along = self.vector();
        let rise = along.dot(normal);
        rise * rise < (1.0 - MIN_FACING * MIN_FACING) * along.length_squared()
    }

    /// The feature that holds `point`, to within `tolerance`: an end, the edge, or else `face`.
    #[inline(always)]
    pub fn feature_at(&self, point: Wide<D>, tolerance: f64, face: Option<u32>) -> Feature {
        let (along, offset) = (self.vector(), point - self.ends[0]);
        let (from_start, from_end) = (magnitude(offset), magnitude(offset - along));
        let inside = match face {
            Some(face) if magnitude(cross(offset, along)) > tolerance * magnitude(along) => {
                Feature::Face(face)
            }
            _ => Feature::Edge(self.edge),
        };
        let end = Feature::Vertex(self.vertices[usize::from(from_end < from_start)]);
        select_unpredictable(
            (from_start.lesser(from_end) <= tolerance) | (along == Vector::ZERO),
            end,
            inside,
        )
    }
}

/// The first of `edges` that slopes least along `direction`, leaving out those of no length.
#[inline(always)]
pub fn flattest<const D: usize>(
    edges: impl Iterator<Item = u32>,
    vector_of: impl Fn(u32) -> Wide<D>,
    direction: Wide<D>,
) -> Option<u32> {
    let mut best = (None, f64::INFINITY);
    for edge in edges {
        let along = vector_of(edge);
        let rise = along.dot(direction);
        let slope = rise * rise / along.length_squared();
        best = select_unpredictable(slope < best.1, (Some(edge), slope), best);
    }
    best.0
}

/// A corner of a face, and the edge that leads on from it.
#[derive(Clone, Copy)]
pub struct Corner {
    /// Where it is.
    pub point: Wide<3>,
    /// Its number in feature ids.
    pub vertex: u32,
    /// The number of the edge.
    pub edge: u32,
}

/// A convex polygon on a 3D core. It is large, so it is filled in place.
pub struct SupportFace {
    /// `None` if every face of the core is too steep.
    pub index: Option<u32>,
    /// Outward, of any length.
    pub normal: Wide<3>,
    /// Counter-clockwise from outside.
    pub corners: ArrayVec<Corner, { SupportFace::MAX_CORNERS }>,
}

impl SupportFace {
    /// A face with more corners than this is stood in for by some of them, evenly spread.
    pub const MAX_CORNERS: usize = 64;

    /// No face.
    #[inline(always)]
    pub fn none() -> Self {
        Self { index: None, normal: Vector::ZERO, corners: ArrayVec::new() }
    }

    /// The size of the face, if there is one.
    #[inline(always)]
    pub fn span(&self) -> Option<f64> {
        let first = self.corners.first()?.point;
        Some(
            self.corners
                .iter()
                .fold(0.0, |span, corner| magnitude(corner.point - first).greater(span)),
        )
    }

    /// Each corner, with the point at the other end of its edge.
    #[inline(always)]
    pub fn edges(&self) -> impl Iterator<Item = (&Corner, Wide<3>)> {
        let corners = &self.corners;
        corners
            .iter()
            .enumerate()
            .map(|(i, corner)| (corner, corners.get(i + 1).unwrap_or(&corners[0]).point))
    }
}

/// A round, flat face of a 3D core.
#[derive(Clone, Copy)]
pub struct Disc {
    /// Its number as a face.
    pub index: u32,
    /// Its centre.
    pub center: Wide<3>,
    /// Two radii at right angles, whose cross product points outward.
    pub radii: [Wide<3>; 2],
}
