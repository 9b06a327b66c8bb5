//! What all closed-form casts share: the path, the first contact, and Cyrus-Beck clipping by
//! half-spaces.

use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::results;
use collide8_geometry::{Hit, Ray};

use super::vector::{Wide, unit, wide};

/// The points `start + fraction * step`, for fractions from 0 on.
#[derive(Clone, Copy)]
pub struct Path<const D: usize> {
    pub start: Wide<D>,
    pub step: Wide<D>,
}

impl<const D: usize> Path<D> {
    /// The path of a ray, if that is valid.
    #[inline]
    pub fn of(ray: &Ray<D>) -> Option<Self> {
        ray.is_valid().then(|| Self { start: wide(ray.origin()), step: wide(ray.translation()) })
    }

    /// The path that has covered a segment at fraction 1.
    #[inline]
    pub fn between([start, end]: [Wide<D>; 2]) -> Self {
        Self { start, step: end - start }
    }

    #[inline]
    pub fn at(self, fraction: f64) -> Wide<D> {
        self.start + self.step * fraction
    }

    /// This path as seen from `origin`.
    #[inline]
    pub fn seen_from(self, origin: Wide<D>) -> Self {
        Self { start: self.start - origin, ..self }
    }

    #[inline]
    pub fn resized<const N: usize>(self) -> Path<N> {
        Path { start: self.start.resized(), step: self.step.resized() }
    }
}

/// Where a path first touches a shape.
#[derive(Clone, Copy)]
pub struct Entry<const D: usize> {
    pub fraction: f64,
    /// Of unit length and out of the shape, or zero for a start in overlap.
    pub normal: Wide<D>,
}

impl<const D: usize> Entry<D> {
    /// A start in or on the shape.
    pub const START: Self = Self { fraction: 0.0, normal: Wide::ZERO };

    #[inline]
    pub fn is_start(&self) -> bool {
        self.normal == Wide::ZERO
    }

    #[inline]
    pub fn resized<const N: usize>(self) -> Entry<N> {
        Entry { fraction: self.fraction, normal: self.normal.resized() }
    }

    /// Whether the fraction, as it will be reported, is finite and at most `max_fraction`.
    #[inline]
    pub fn is_within(&self, max_fraction: f32) -> bool {
        self.fraction as f32 <= f32::MAX.lesser(max_fraction)
    }

    /// The hit at `origin + offset`, if it comes by `max_fraction`.
    #[inline]
    pub fn hit(self, max_fraction: f32, origin: Wide<D>, offset: Wide<D>) -> Option<Hit<D>> {
        let (normal, fraction) = (self.normal.narrowed(), self.fraction as f32);
        self.is_within(max_fraction)
            .then(|| results::hit(normal, fraction, origin.narrowed(), offset.narrowed()))
    }
}

/// The entry with the least fraction; of equals, the first.
#[inline]
pub fn earliest<const D: usize>(entries: impl IntoIterator<Item = Entry<D>>) -> Option<Entry<D>> {
    entries.into_iter().reduce(|a, b| if b.fraction < a.fraction { b } else { a })
}

/// The stretch of a path that is inside every half-space so far.
pub struct Clip<const D: usize> {
    entry: Entry<D>,
    exit: f64,
}

impl<const D: usize> Clip<D> {
    /// All of the path.
    pub const WHOLE: Self = Self { entry: Entry::START, exit: f64::MAX };

    /// Keeps the fractions at which `gap + fraction * rate <= 0`. `normal` points out of that
    /// half-space, and may have any length.
    #[inline]
    pub fn half_space(&mut self, normal: Wide<D>, gap: f64, rate: f64) {
        if rate < 0.0 {
            self.enter(-gap / rate, normal);
        } else if rate > 0.0 {
            self.leave(-gap / rate);
        } else if gap > 0.0 {
            self.leave(-1.0);
        }
    }

    /// Keeps the fractions at which `low <= fraction * rate <= high`, as measured along `axis`.
    #[inline]
    pub fn slab(&mut self, axis: Wide<D>, [low, high]: [f64; 2], rate: f64) {
        self.half_space(Wide::ZERO - axis, low, -rate);
        self.half_space(axis, -high, rate);
    }

    /// Drops what comes before `fraction`.
    #[inline]
    pub fn enter(&mut self, fraction: f64, normal: Wide<D>) {
        if fraction > self.entry.fraction {
            self.entry = Entry { fraction, normal };
        }
    }

    /// Drops what comes after `fraction`.
    #[inline]
    pub fn leave(&mut self, fraction: f64) {
        self.exit = fraction.lesser(self.exit);
    }

    /// Where the stretch begins, if any is left.
    #[inline]
    pub fn entry(self) -> Option<Entry<D>> {
        let Entry { fraction, normal } = self.entry;
        let unit_normal = || unit(normal).unwrap_or(Wide::ZERO);
        (fraction <= self.exit).then(|| Entry { fraction, normal: unit_normal() })
    }
}
