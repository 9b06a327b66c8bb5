//! Testing a box or a ray against the eight boxes of a node.
//!
//! A probe may see the boxes through a scale. Rounding a product keeps order, so the scaled box of
//! some vertices is exactly the box of the scaled vertices, and one tree serves every scale.

use core::cell::Cell;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Aabb, Moving, Ray};

use super::node::Planes;
use crate::kernels::Boxes;
use crate::lanes::{Floats, Lanes, Mask, Vectors};

/// More than the relative error of a difference, a reciprocal, two products and the scalar test's quotient.
pub const SLACK: f32 = 4.0 * f32::EPSILON;
/// A sum of squares below this has lost digits to underflow.
const LEAST_SQUARE: f32 = f32::MIN_POSITIVE / f32::EPSILON;

/// A search for what comes first by some measure.
pub trait Probe<L: Lanes, const D: usize> {
    /// For each box a measure that nothing in it is below; and the boxes
    /// that are not empty and may hold something within `limit`, which is finite.
    fn measure(&self, planes: &Planes<D>, limit: f32) -> (Floats<L>, Mask<L>);

    /// Asks for a leaf that may soon be visited to be brought into cache.
    #[inline(always)]
    fn prefetch(&self, _leaf: u32) {}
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
        let is_sound = squared.ge(LEAST_SQUARE) & squared.le(f32::MAX);
        let distance = is_sound.select(squared.sqrt(), gaps.largest_component()) * (1.0 - SLACK);
        (distance, distance.le(limit) & boxes.min[0].le(boxes.max[0]))
    }
}

/// The measure that a [`Region`] gives a valid box, bit for bit.
#[inline]
pub fn distance_between<const D: usize>(own: &Aabb<D>, other: &Aabb<D>) -> f32 {
    let beyond = (Vector(own.min()) - Vector(other.max())).map(|gap| gap.greater(0.0));
    let gaps = (Vector(other.min()) - Vector(own.max())).zip(beyond, f32::greater);
    let (squared, widest) = (gaps.length_squared(), gaps.0.into_iter().fold(0.0, f32::greater));
    let is_sound = (LEAST_SQUARE..=f32::MAX).contains(&squared);
    (if is_sound { squared.root() } else { widest }) * (1.0 - SLACK)
}

/// A point or a box on the move, whose measure is the fraction at which it enters.
///
/// This is the slab test. On each axis the path is between a box's planes from the fraction
/// `(near - front) / step` to `(far - back) / step`, and it hits if those intervals share a fraction.
///
/// It multiplies by reciprocals that are a little too small on the way in and a little too large on
/// the way out, so rounding can only widen the stretch that it finds in a box.
#[derive(Clone, Copy)]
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
    /// A stand-in that is never measured with.
    pub const NONE: Self = Self {
        near_side: [false; D],
        front: [0.0; D],
        back: [0.0; D],
        entry_rate: [0.0; D],
        exit_rate: [0.0; D],
        scale: None,
    };

    /// The ray must be valid.
    #[inline(always)]
    pub fn of_ray(ray: &Ray<D>, scale: Option<[f32; D]>) -> Self {
        Self::new([ray.origin(); 2], ray.translation(), scale)
    }

    /// There is none for an invalid box or translation.
    #[inline(always)]
    pub fn of_box(moving: &Moving<Aabb<D>, D>, scale: Option<[f32; D]>) -> Option<Self> {
        let is_valid = moving.shape().is_valid() && Vector(moving.translation()).is_in_range();
        is_valid.then(|| Self::of_valid_box(moving, scale))
    }

    #[inline(always)]
    pub fn of_valid_box(moving: &Moving<Aabb<D>, D>, scale: Option<[f32; D]>) -> Self {
        let finite = |corner| Vector(corner).map(|x: f32| x.clamped(f32::MIN, f32::MAX)).0;
        let corners = [finite(moving.shape().min()), finite(moving.shape().max())];
        Self::new(corners, moving.translation(), scale)
    }

    /// One that meets all that any ray from `origin` does, and no later, if on each axis the ray's step
    /// is between the `shortest` and the `longest`, which have one sign.
    #[inline(always)]
    pub fn of_frustum(
        origin: [f32; D],
        [shortest, longest]: [[f32; D]; 2],
        scale: Option<[f32; D]>,
    ) -> Self {
        let exit_rate = Self::new([origin; 2], shortest, scale).exit_rate;
        Self { exit_rate, ..Self::new([origin; 2], longest, scale) }
    }

    /// The same path, known to have no scale.
    #[inline(always)]
    pub fn unscaled(&self) -> Self {
        Self { scale: None, ..*self }
    }

    /// The measure of one box without a scale, bit for bit, if the path meets it by `limit`.
    #[inline]
    pub fn entry_into(&self, aabb: &Aabb<D>, limit: f32) -> Option<f32> {
        let (mut entry, mut exit) = (-f32::MIN_POSITIVE, limit);
        for k in 0..D {
            let (planes, side) = ([aabb.min()[k], aabb.max()[k]], usize::from(self.near_side[k]));
            entry = ((planes[side] - self.front[k]) * self.entry_rate[k]).greater(entry);
            exit = ((planes[1 - side] - self.back[k]) * self.exit_rate[k]).lesser(exit);
        }
        (entry <= exit).then_some(entry)
    }

    #[inline(always)]
    fn new(corners: [[f32; D]; 2], translation: [f32; D], scale: Option<[f32; D]>) -> Self {
        let mut path = Self { scale, ..Self::NONE };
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

/// A probe that counts the nodes that it measures.
pub struct Counting<'a, P> {
    pub probe: &'a P,
    pub count: Cell<u32>,
}

impl<L: Lanes, const D: usize, P: Probe<L, D>> Probe<L, D> for Counting<'_, P> {
    #[inline(always)]
    fn measure(&self, planes: &Planes<D>, limit: f32) -> (Floats<L>, Mask<L>) {
        self.count.set(self.count.get().wrapping_add(1));
        self.probe.measure(planes, limit)
    }
}
