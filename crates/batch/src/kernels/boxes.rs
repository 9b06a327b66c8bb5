//! Axis-aligned boxes. `collide8_scalar::aabb` explains each test.

use collide8_geometry::{Aabb, Moving, Ray};

use super::kernel::{Cast, CastRay, Kernel, Overlap, Rays, Touch, contacts, hits_at, yes_or_no};
use crate::lanes::{Fields, Floats, Lanes, Mask, Vectors};

/// Eight [`Aabb`]s.
#[derive(Clone, Copy)]
pub struct Boxes<L: Lanes, const D: usize> {
    pub min: Vectors<L, D>,
    pub max: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> Boxes<L, D> {
    #[inline(always)]
    pub fn read(fields: &Fields<L>) -> Self {
        Self { min: Vectors::read(fields), max: Vectors::read(&fields[D..]) }
    }

    #[inline(always)]
    pub fn is_valid(self) -> Mask<L> {
        self.min.all_le(self.max)
    }

    /// Lanes where two valid boxes touch. Every comparison accepts, so NaN misses.
    #[inline(always)]
    pub fn meets(self, other: Self) -> Mask<L> {
        self.min.all_le(other.max) & other.min.all_le(self.max)
    }

    #[inline(always)]
    fn overlaps(self, other: Self) -> Mask<L> {
        self.meets(other) & self.is_valid() & other.is_valid()
    }

    #[inline(always)]
    fn finite(self) -> Self {
        let (low, high) = (Vectors::splat([f32::MIN; D]), Vectors::splat([f32::MAX; D]));
        Self { min: self.min.clamped(low, high), max: self.max.clamped(low, high) }
    }

    #[inline(always)]
    fn moved(self, by: Vectors<L, D>) -> Self {
        Self { min: self.min + by, max: self.max + by }.finite()
    }

    #[inline(always)]
    fn middle_of_overlap(self, other: Self) -> Vectors<L, D> {
        self.min.greater(other.min) * 0.5 + self.max.lesser(other.max) * 0.5
    }
}

impl<const D: usize> Kernel<Aabb<D>, Aabb<D>> for Overlap {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        yes_or_no(Boxes::<L, D>::read(a).overlaps(Boxes::read(b)))
    }
}

impl<const D: usize> Kernel<Aabb<D>, Aabb<D>> for Touch {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (a, b) = (Boxes::<L, D>::read(a), Boxes::read(b));
        let touches = a.overlaps(b);
        let (a, b) = (a.finite(), b.finite());
        let (mut separation, mut normal) = (Floats::splat(f32::MIN), Vectors::along(0, 1.0));
        for k in 0..D {
            let (above, below) = (b.min[k] - a.max[k], a.min[k] - b.max[k]);
            let gap = below.greater(above);
            let outward = Vectors::along(k, below.gt(above).select(-1.0, 1.0));
            normal = Vectors::select(gap.gt(separation), outward, normal);
            separation = gap.greater(separation);
        }
        (touches, contacts(normal, separation, Vectors::zero(), a.middle_of_overlap(b)))
    }
}

impl<const D: usize> Kernel<Aabb<D>, Ray<D>> for CastRay {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (aabb, ray) = (Boxes::<L, D>::read(a), Rays::read(b));
        let (low, high) = (aabb.min - ray.origin, aabb.max - ray.origin);
        let (hits, entry, normal) = pass_slabs(low, high, ray.translation, ray.max_fraction);
        let point = (ray.origin + ray.translation * entry).clamped(aabb.min, aabb.max);
        (hits & aabb.is_valid() & ray.is_valid(), hits_at(normal, entry, Vectors::zero(), point))
    }
}

impl<const D: usize> Kernel<Moving<Aabb<D>, D>, Moving<Aabb<D>, D>> for Cast {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (move_a, move_b) = (Vectors::read(&a[2 * D..]), Vectors::read(&b[2 * D..]));
        let (a, b) = (Boxes::<L, D>::read(a), Boxes::read(b));
        let valid = a.is_valid() & b.is_valid() & move_a.is_in_range() & move_b.is_in_range();
        let (a, b) = (a.finite(), b.finite());
        let (hits, entry, normal) =
            pass_slabs(a.min - b.max, a.max - b.min, move_b - move_a, self.max_fraction.into());
        let point = a.moved(move_a * entry).middle_of_overlap(b.moved(move_b * entry));
        (hits & valid, hits_at(normal, entry, Vectors::zero(), point))
    }
}

/// Whether rays from the origin pass between `low` and `high`, with their entries and normals.
#[inline(always)]
fn pass_slabs<L: Lanes, const D: usize>(
    low: Vectors<L, D>,
    high: Vectors<L, D>,
    translation: Vectors<L, D>,
    max_fraction: Floats<L>,
) -> (Mask<L>, Floats<L>, Vectors<L, D>) {
    let (mut entry, mut exit) = (Floats::zero(), Floats::splat(f32::MAX).lesser(max_fraction));
    let mut normal = Vectors::zero();
    for k in 0..D {
        let backwards = translation[k].lt(0.0);
        let (near, far) = (backwards.select(-high[k], low[k]), backwards.select(-low[k], high[k]));
        let speed = translation[k].abs();
        let (enters, leaves) = (near / speed, far / speed);
        let outward = Vectors::along(k, backwards.select(1.0, -1.0));
        normal = Vectors::select(enters.gt(entry), outward, normal);
        (entry, exit) = (enters.greater(entry), leaves.lesser(exit));
    }
    (entry.le(exit), entry, normal)
}
