//! Borrowed points, standing for their convex hull.

use core::hint::select_unpredictable;

use super::convex::ConvexShape;
use super::feature::{SupportEdge, flattest};
use super::hull::Hull;
use crate::codec::Sink;
use crate::lines::{self, DrawLine};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, cross, magnitude, wide};

/// The convex hull of borrowed points, grown by a radius. Nothing is built, so the points may change
/// every frame. They may repeat, or lie in a plane or on a line, and one is enough.
///
/// ```
/// # use collide8_geometry::PointCloud;
/// assert!(PointCloud::new(&[[0.0, 0.0], [1.0, 0.0]]).with_radius(0.5).is_valid());
/// assert!(!PointCloud::<2>::new(&[]).is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointCloud<'a, const D: usize> {
    points: &'a [[f32; D]],
    radius: f32,
}

impl<'a, const D: usize> PointCloud<'a, D> {
    /// The set that `points` span.
    #[inline]
    pub fn new(points: &'a [[f32; D]]) -> Self {
        Self { points, radius: 0.0 }
    }

    /// This set grown by `radius` all round.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The points, as given.
    #[inline]
    pub fn points(&self) -> &'a [[f32; D]] {
        self.points
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether there are from 1 to `u32::MAX` points, the radius is not negative and all is within
    /// [`MAX_LENGTH`](crate::MAX_LENGTH). This reads every point.
    #[inline]
    pub fn is_valid(&self) -> bool {
        u32::try_from(self.points.len()).is_ok_and(|count| count > 0)
            && is_length(self.radius)
            && self.points.iter().all(|&point| Vector(point).is_in_range())
    }
}

impl<const D: usize> ConvexShape<D> for PointCloud<'_, D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        lines::rounded_ring(self.points, self.radius, draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let hull = Hull::new(self.points.iter().copied()).map_err(|_| MassError::TooManyPoints)?;
        Ok(hull.with_radius(self.radius).unit_mass())
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius]);
        sink.points(self.points);
    }
}

/// The first of some points, one at least, that is farthest along `direction`.
#[inline(always)]
pub fn support<const D: usize>(points: &[[f32; D]], direction: Wide<D>) -> (u32, Wide<D>) {
    let (mut best, mut best_height) = (0, f64::NEG_INFINITY);
    for (index, &point) in points.iter().enumerate() {
        let height = Vector(point).widened().dot(direction);
        best = select_unpredictable(height > best_height, index, best);
        best_height = height.greater(best_height);
    }
    (best as u32, Vector(points[best]).widened())
}

/// How far some points reach along `direction`.
#[inline]
pub fn extent<const D: usize>(points: &[[f32; D]], direction: Wide<D>) -> f64 {
    points.iter().map(|&point| wide(point).dot(direction)).fold(f64::NEG_INFINITY, f64::greater)
}

/// The support edge of points with no stored edges: it tries the way to every other point.
pub fn support_edge<const D: usize>(points: &[[f32; D]], direction: Wide<D>) -> SupportEdge<D> {
    let (top, top_point) = support(points, direction);
    let offset = |i: u32| Vector(points[i as usize]).widened() - top_point;
    let count = points.len() as u32;
    let along = offset(flattest(0..count, offset, direction).unwrap_or(top));
    // Points may lie along the edge, and the farthest one may be among them.
    let on_line = |&i: &u32| {
        let slack = 4.0
            * f64::from(f32::EPSILON)
            * (magnitude(offset(i)) + magnitude(top_point))
            * magnitude(along);
        magnitude(cross(offset(i), along)) <= slack
    };
    let end = |sign: f64| {
        let farther =
            |best, i| if (offset(i) - offset(best)).dot(along) * sign > 0.0 { i } else { best };
        (0..count).filter(on_line).fold(top, farther)
    };
    let (first, second) = (end(-1.0), end(1.0));
    let (low, high) = (first.min(second), first.max(second));
    // Edges between neighbours in the list are numbered as a polygon's are, and the rest after those.
    let edge = match high - low {
        0 | 1 => low,
        apart if apart == count - 1 => high,
        _ => count.wrapping_mul(low + 1).wrapping_add(high),
    };
    SupportEdge::between(points, [low, high], edge)
}
