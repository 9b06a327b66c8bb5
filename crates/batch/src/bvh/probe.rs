//! Testing a box or a ray against the eight boxes of a node.
//!
//! A probe may see the boxes through a scale. Rounding a product keeps order, so the scaled box of
//! some vertices is exactly the box of the scaled vertices, and one tree serves every scale.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Aabb, Moving, Ray};

use super::node::Planes;
use crate::kernels::Boxes;
use crate::lanes::{Floats, Lanes, Mask, Vectors};

/// More than the relative error of a difference, a reciprocal, two products and the scalar test's quotient.
const SLACK: f32 = 4.0 * f32::EPSILON;

/// A search for what comes first by some measure.
pub trait Probe<L: Lanes, const D: usize> {
    /// For each box a measure that nothing in it is below; and the boxes
    /// that are not empty and may hold something within `limit`, which is finite.
    fn measure(&self, planes: &Planes<D>, limit: f32) -> (Floats<L>, Mask<L>);
}

/// A box at rest, whose measure is distance.
#[derive(Clone, Copy)]
pub struct Region<L: Lanes, const D: usize> {
    own: Boxes<L, D>,
    scale: [f32; D],
}

impl<L: Lanes, const D: usize> Region<L, D> {
    /// The box must be valid.
    #[inline(always)]
    pub fn new(aabb: &Aabb<D>, scale: [f32; D]) -> Self {
        let own = Boxes { min: Vectors::splat(aabb.min()), max: Vectors::splat(aabb.max()) };
        Self { own, scale }
    }

    /// For boxes that are seen as they are.
    #[inline(always)]
    pub fn unscaled(aabb: &Aabb<D>) -> Self {
        Self::new(aabb, [1.0; D])
    }

    /// A bit for each box that shares a point with this one.
    #[inline(always)]
    pub fn meets(&self, planes: &Planes<D>) -> u8 {
        let boxes = self.scaled(planes);
        (boxes.meets(self.own) & boxes.min[0].le(boxes.max[0])).bits()
    }

    #[inline(always)]
    fn scaled(&self, planes: &Planes<D>) -> Boxes<L, D> {
        let mut boxes = self.own;
        for k in 0..D {
            let low = usize::from(self.scale[k] < 0.0);
            boxes.min[k] = Floats::new(planes[k][low]) * self.scale[k];
            boxes.max[k] = Floats::new(planes[k][low ^ 1]) * self.scale[k];
        }
        boxes
    }
}

impl<L: Lanes, const D: usize> Probe<L, D> for Region<L, D> {
    #[inline(always)]
    fn measure(&self, planes: &Planes<D>, limit: f32) -> (Floats<L>, Mask<L>) {
        let boxes = self.scaled(planes);
        let beyond = (self.own.min - boxes.max).greater(Vectors::zero());
        let gaps = (boxes.min - self.own.max).greater(beyond);
        // Where the squares overflow or underflow, the widest gap is still a lower bound.
        let squared = gaps.length_squared();
        let is_sound = squared.ge(f32::MIN_POSITIVE / f32::EPSILON) & squared.le(f32::MAX);
        let distance = is_sound.select(squared.sqrt(), gaps.largest_component()) * (1.0 - SLACK);
        (distance, distance.le(limit) & boxes.min[0].le(boxes.max[0]))
    }
}

/// A point or a box on the move, whose measure is the fraction at which it enters.
///
/// This is the slab test. On each axis the path is between a box's planes from the fraction
/// `(near - front) / step` to `(far - back) / step`, and it hits if those intervals share a fraction.
///
/// It multiplies by reciprocals that are a little too small on the way in and a little too large on
/// the way out, so rounding can only widen the stretch that it finds in a box.
pub struct Path<const D: usize> {
    /// Which of each axis's planes it meets first.
    near_side: [bool; D],
    front: [f32; D],
    back: [f32; D],
    entry_rate: [f32; D],
    exit_rate: [f32; D],
    scale: Option<[f32; D]>,
}

impl<const D: usize> Path<D> {
    /// The ray must be valid.
    #[inline(always)]
    pub fn of_ray(ray: &Ray<D>, scale: Option<[f32; D]>) -> Self {
        Self::new([ray.origin(); 2], ray.translation(), scale)
    }

    /// There is none for an invalid box or translation.
    #[inline(always)]
    pub fn of_box(moving: &Moving<Aabb<D>, D>, scale: Option<[f32; D]>) -> Option<Self> {
        let (aabb, translation) = (moving.shape(), moving.translation());
        if !(aabb.is_valid() && Vector(translation).is_in_range()) {
            return None;
        }
        let finite = |corner| Vector(corner).map(|x: f32| x.clamped(f32::MIN, f32::MAX)).0;
        Some(Self::new([finite(aabb.min()), finite(aabb.max())], translation, scale))
    }

    #[inline(always)]
    fn new(corners: [[f32; D]; 2], translation: [f32; D], scale: Option<[f32; D]>) -> Self {
        let [front, back, entry_rate, exit_rate] = [[0.0; D]; 4];
        let mut path = Self { near_side: [false; D], front, back, entry_rate, exit_rate, scale };
        for k in 0..D {
            let (step, backwards) = (translation[k], translation[k].is_sign_negative());
            path.near_side[k] = backwards != scale.is_some_and(|scale| scale[k] < 0.0);
            path.front[k] = if backwards { corners[0][k] } else { corners[1][k] };
            path.back[k] = if backwards { corners[1][k] } else { corners[0][k] };
            // The reciprocal of a subnormal step overflows, but such a path does get somewhere.
            let (rate, most) = (1.0 / step, if step == 0.0 { f32::INFINITY } else { f32::MAX });
            path.entry_rate[k] = rate.clamped(-most, most) * (1.0 - SLACK);
            path.exit_rate[k] = rate * (1.0 + SLACK);
        }
        path
    }
}

impl<L: Lanes, const D: usize> Probe<L, D> for Path<D> {
    #[inline(always)]
    fn measure(&self, planes: &Planes<D>, limit: f32) -> (Floats<L>, Mask<L>) {
        let (mut near, mut far) = (Vectors::<L, D>::zero(), Vectors::<L, D>::zero());
        for k in 0..D {
            near[k] = Floats::new(planes[k][usize::from(self.near_side[k])]);
            far[k] = Floats::new(planes[k][usize::from(!self.near_side[k])]);
        }
        if let Some(scale) = &self.scale {
            for k in 0..D {
                (near[k], far[k]) = (near[k] * scale[k], far[k] * scale[k]);
            }
        }
        // The scalar test takes an exit that underflows to -0 for a touch at the start.
        let (mut entry, mut exit) = (Floats::splat(-f32::MIN_POSITIVE), Floats::splat(limit));
        for k in 0..D {
            // A path in a plane gives zero times infinity, which in this order limits nothing.
            entry = ((near[k] - self.front[k]) * self.entry_rate[k]).greater(entry);
            exit = ((far[k] - self.back[k]) * self.exit_rate[k]).lesser(exit);
        }
        (entry, entry.le(exit))
    }
}
