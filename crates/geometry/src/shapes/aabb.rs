//! Axis-aligned boxes.

use core::array::from_fn;

use crate::layout::layout;
use crate::lines::DrawLine;
use crate::math::real::Real;
use crate::math::vector::{Vector, resized};

/// An axis-aligned box. It may be flat, a single point, or infinite.
///
/// ```
/// # use collide8_geometry::Aabb;
/// let tile = Aabb::from_center([1.0, 1.0], [0.5, 0.5]);
/// assert_eq!(tile, Aabb::new([0.5, 0.5], [1.5, 1.5]));
/// assert!(!Aabb::new([1.0, 0.0], [0.0, 1.0]).is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Aabb<const D: usize> {
    min: Vector<D>,
    max: Vector<D>,
}

layout!(Aabb: min, max);

impl<const D: usize> Aabb<D> {
    /// The box that holds nothing. It is not valid, so it overlaps nothing.
    pub const EMPTY: Self =
        Self { min: Vector([f32::INFINITY; D]), max: Vector([f32::NEG_INFINITY; D]) };

    /// The box between two corners, taken as they are.
    #[inline]
    pub fn new(min: impl Into<[f32; D]>, max: impl Into<[f32; D]>) -> Self {
        Self { min: Vector(min.into()), max: Vector(max.into()) }
    }

    /// The box that reaches `half_extents` each way from `center`.
    #[inline]
    pub fn from_center(center: impl Into<[f32; D]>, half_extents: impl Into<[f32; D]>) -> Self {
        let (center, half) = (Vector(center.into()), Vector(half_extents.into()));
        Self { min: center - half, max: center + half }
    }

    /// The smallest box that holds `points`; [`EMPTY`](Self::EMPTY) if there are none or one is NaN.
    pub fn from_points(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        let grow = |bounds: Self, point: [f32; D]| {
            (!point.iter().any(|x| x.is_nan())).then(|| bounds.union(&Self::new(point, point)))
        };
        points.into_iter().map(Into::into).try_fold(Self::EMPTY, grow).unwrap_or(Self::EMPTY)
    }

    /// The lowest corner.
    #[inline]
    pub fn min(&self) -> [f32; D] {
        self.min.0
    }

    /// The highest corner.
    #[inline]
    pub fn max(&self) -> [f32; D] {
        self.max.0
    }

    /// The middle of a finite box.
    #[inline]
    pub fn center(&self) -> [f32; D] {
        (self.min * 0.5 + self.max * 0.5).0
    }

    /// Half the size along each axis.
    #[inline]
    pub fn half_extents(&self) -> [f32; D] {
        (self.max * 0.5 - self.min * 0.5).0
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: self.min.zip(other.min, f32::lesser),
            max: self.max.zip(other.max, f32::greater),
        }
    }

    /// This box with each side moved out by `margin`.
    #[inline]
    #[must_use]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min.map(|x| x - margin), max: self.max.map(|x| x + margin) }
    }

    /// Whether `min <= max` on every axis, which rules out NaN.
    #[inline]
    pub fn is_valid(&self) -> bool {
        (0..D).all(|k| self.min[k] <= self.max[k])
    }
}

/// The same box, for code that knows what `D` is.
#[inline(always)]
pub fn resized_box<const N: usize, const D: usize>(aabb: &Aabb<N>) -> Aabb<D> {
    Aabb::new(resized(aabb.min()), resized(aabb.max()))
}

/// Draws the edges of a box.
pub fn box_edges<const D: usize>(aabb: &Aabb<D>, draw: &mut DrawLine<'_, D>) {
    let corner = |bits: usize| from_fn(|k| [aabb.min(), aabb.max()][bits >> k & 1][k]);
    for bits in 0..1 << D {
        for axis in (0..D).filter(|k| bits >> k & 1 == 0) {
            draw(corner(bits), corner(bits | 1 << axis));
        }
    }
}
