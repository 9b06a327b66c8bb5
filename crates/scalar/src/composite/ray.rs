//! Rays at composite shapes.
//!
//! A ray is taken into the shape's frame once. Facets that share an edge then see the same ray and
//! the same corners, so it cannot pass between them.

use collide8_geometry::internal::math::{self, Matrix, Real, Vector, rotation_of};
use collide8_geometry::internal::results::{self, require};
use collide8_geometry::internal::shapes::{Cell, LocalPiece, ShapeView};
use collide8_geometry::{Hit, Pose, QueryError, Ray, Sides, Triangle};

use super::inside::encloses_by_all;
use crate::convex::{Dim, Dimension, find_ray_hit};
use crate::precise::vector::{cross, wide};
use crate::ray;

/// A ray in the frame of a shape.
pub struct LocalRay<const D: usize> {
    /// The ray.
    pub ray: Ray<D>,
    /// `None` if the shape is not turned.
    frame: Option<Matrix<D, f64>>,
    origin: Vector<D>,
}

impl<const D: usize> LocalRay<D> {
    /// Checks the ray and the shape's pose.
    #[inline]
    pub fn new(pose: &Pose<D>, ray: &Ray<D>) -> Result<Self, QueryError> {
        require(ray.is_valid(), QueryError::InvalidRay)?;
        require(pose.is_valid(), QueryError::InvalidPoseA)?;
        let (rotation, origin) = (rotation_of(pose), Vector(pose.position()));
        let frame = (rotation != math::Rotation::IDENTITY).then(|| rotation.matrix());
        Self { ray: *ray, frame, origin }.with_ray(ray)
    }

    /// Another ray in the same frame.
    #[inline(always)]
    pub fn with_ray(&self, ray: &Ray<D>) -> Result<Self, QueryError> {
        let Self { frame, origin, .. } = *self;
        let local = match &frame {
            None => Ray::new((Vector(ray.origin()) - origin).0, ray.translation()),
            Some(frame) => Ray::new(
                frame.unrotate(wide(ray.origin()) - origin.widened()).narrowed().0,
                frame.unrotate(wide(ray.translation())).narrowed().0,
            ),
        };
        require(ray.is_valid() && local.is_valid(), QueryError::InvalidRay)?;
        Ok(Self { ray: local.with_max_fraction(ray.max_fraction()), frame, origin })
    }

    /// The hit of a ray that starts inside a solid, in the shape's frame.
    #[inline]
    pub fn hit_at_start(&self) -> Hit<D> {
        results::hit_at_start(Vector::ZERO, Vector(self.ray.origin()))
    }

    /// A hit of this ray, in world axes.
    #[inline(always)]
    pub fn report(&self, hit: Hit<D>) -> Hit<D> {
        let (mut normal, mut offset) =
            (Vector(hit.normal().unwrap_or([0.0; D])), Vector(hit.point()));
        if let Some(frame) = &self.frame {
            offset = frame.rotate(offset.widened()).narrowed();
            if !hit.started_in_overlap() {
                normal = frame.rotate(normal.widened()).narrowed();
            }
        }
        results::hit_on(results::hit(normal, hit.fraction(), self.origin, offset), hit.part())
    }
}

/// Where a ray in a shape's frame first touches one of its pieces.
#[inline]
pub fn ray_at_piece<const D: usize>(
    large: ShapeView<'_, D>,
    index: u32,
    ray: &Ray<D>,
) -> Result<Option<Hit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let hit = match large.piece(index) {
        None => None,
        Some(LocalPiece::Leaf(leaf)) => {
            find_ray_hit(leaf.shape.view().into_ref(), &leaf.pose, ray)?
        }
        Some(LocalPiece::Cell(cell)) => ray_at_cell(&cell, ray),
        Some(LocalPiece::Facet(corners)) => {
            ray_at_facet(corners, large.sides().unwrap_or_default(), ray)
        }
    };
    Ok(hit.map(|hit| results::hit_on(hit, large.part(index))))
}

/// Where a ray first touches a triangle, or a segment that has its last end twice.
#[inline]
pub fn ray_at_facet<const D: usize>(
    [a, b, c]: [[f32; D]; 3],
    sides: Sides,
    ray: &Ray<D>,
) -> Option<Hit<D>> {
    let meets_front = || {
        let last: Vector<3, f64> =
            if D == 2 { Vector::along(2, 1.0) } else { (wide(c) - wide(a)).resized() };
        cross((wide(b) - wide(a)).resized::<3>(), last).dot(wide(ray.translation()).resized())
            <= 0.0
    };
    ray::triangle(&Triangle::new(a, b, c), ray).filter(|_| sides == Sides::Both || meets_front())
}

/// Where a ray first touches a cell, by the slab method. There is no hit on a face that a neighbour covers,
/// as that neighbour is touched no later.
pub fn ray_at_cell<const D: usize>(cell: &Cell<'_, D>, ray: &Ray<D>) -> Option<Hit<D>> {
    let ([low, high], start, step) = (cell.corners(), wide(ray.origin()), wide(ray.translation()));
    let (mut entries, mut exit) = ([f64::NEG_INFINITY; D], f64::INFINITY);
    for k in 0..D {
        if step[k] != 0.0 {
            let [a, b] = [low[k], high[k]].map(|side| (side - start[k]) / step[k]);
            (entries[k], exit) = (a.lesser(b), exit.lesser(a.greater(b)));
        } else if !(low[k]..=high[k]).contains(&start[k]) {
            return None;
        }
    }
    let entry = entries.into_iter().fold(0.0, f64::greater);
    if entry > exit || entry as f32 > ray.max_fraction().lesser(f32::MAX) {
        return None;
    } else if entry == 0.0 {
        return Some(results::hit_at_start(Vector::ZERO, Vector(ray.origin())));
    }
    let axis = (0..D).find(|&k| entries[k] == entry && cell.is_open(k, step[k] < 0.0))?;
    let mut point = start + step * entry;
    point[axis] = if step[axis] < 0.0 { high[axis] } else { low[axis] };
    let normal = Vector::along(axis, if step[axis] < 0.0 { 1.0 } else { -1.0 });
    Some(results::hit(normal, entry as f32, Vector::ZERO, point.narrowed()))
}

/// The earlier of two hits; at a tie, that on the piece of the lower number.
#[inline]
pub fn earlier<const D: usize>(first: Option<Hit<D>>, hit: Option<Hit<D>>) -> Option<Hit<D>> {
    let rank = |hit: Hit<D>| (hit.fraction(), hit.part());
    hit.filter(|&hit| first.is_none_or(|first| rank(hit) < rank(first))).or(first)
}

/// The first hit on any piece.
pub fn ray_at_every_piece<const D: usize>(
    large: ShapeView<'_, D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
) -> Result<Option<Hit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (local, mut first) = (LocalRay::new(pose, ray)?, None);
    if encloses_by_all(large, wide(local.ray.origin())) {
        return Ok(Some(local.report(local.hit_at_start())));
    }
    for index in large.numbers() {
        first = earlier(first, ray_at_piece(large, index, &local.ray)?);
    }
    Ok(first.map(|hit| local.report(hit)))
}
