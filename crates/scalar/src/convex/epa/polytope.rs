//! What the growing polygon and the growing polyhedron have in common.

use collide8_geometry::internal::math::Vector;

use crate::precise::vector::Wide;

/// The most vertices that a polytope holds.
pub const MAX_VERTICES: usize = 512;

/// A side of a polytope.
#[derive(Clone, Copy)]
pub struct Facet<const D: usize> {
    /// Indices of vertices, counter-clockwise.
    pub corners: [u16; D],
    /// Outward, of unit length.
    pub normal: Wide<D>,
    /// How far behind the facet the origin is; infinite once it has been removed.
    pub offset: f64,
}

impl<const D: usize> Facet<D> {
    #[inline]
    pub fn new(corners: [u16; D], points: &[Wide<D>]) -> Self {
        let point = |i: usize| points[usize::from(corners[i])];
        let second_side =
            if D == 2 { Vector::along(2, 1.0) } else { (point(D - 1) - point(0)).resized() };
        let normal = (point(1) - point(0)).resized::<3>().cross(second_side).resized();
        let normal = normal * (1.0 / normal.length());
        Self { corners, normal, offset: normal.dot(point(0)) }
    }

    /// Whether `point` is in front of the facet by more than `slack`.
    #[inline]
    pub fn faces(&self, point: Wide<D>, slack: f64) -> bool {
        self.normal.dot(point) - self.offset > slack
    }
}

/// A convex polygon or polyhedron that can grow.
pub trait Polytope<const D: usize> {
    /// One with no facets.
    fn empty() -> Self;

    /// Becomes the simplex of `D + 1` positively oriented vertices.
    fn start(&mut self, points: &[Wide<D>]);

    /// The offset of each facet.
    fn offsets(&self) -> impl Iterator<Item = f64>;

    fn facet(&self, index: usize, points: &[Wide<D>]) -> Facet<D>;

    /// Takes in the last of `points`, which is in front of facet `seen`. Changes nothing and
    /// returns false if rounding would leave the result broken.
    fn grow(&mut self, points: &[Wide<D>], seen: usize, slack: f64) -> bool;
}
