//! Getting plain structs out of lanes.

use core::marker::PhantomData;

use collide8_geometry::{Aabb, Distance, Manifold, Part, Penetration};

use super::backend::{LANES, Lanes};
use super::numbers::Floats;
use super::vectors::Vectors;

const MAX_WORDS: usize = 32;

/// A struct of nothing but 32-bit numbers.
///
/// # Safety
///
/// It must be `repr(C)`, without padding, and safe to use whatever its numbers hold.
pub unsafe trait Plain: Copy {
    const WORDS: usize = {
        assert!(size_of::<Self>() <= 4 * MAX_WORDS);
        size_of::<Self>() / 4
    };
}

// SAFETY: the geometry crate, whose version is pinned, declares each of these `repr(C)` over `f32`s,
// `u32`s and arrays of them, and has no `unsafe` code that could rely on their values.
unsafe impl<const D: usize> Plain for Distance<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Plain for Aabb<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Plain for Penetration<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Plain for Manifold<D> {}

/// The fields of eight `T`s, added in their order. Transposing them beats storing each number alone.
pub struct Words<L: Lanes, T> {
    words: [Floats<L>; MAX_WORDS],
    len: usize,
    record: PhantomData<T>,
}

impl<L: Lanes, T: Plain> Words<L, T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { words: [Floats::zero(); MAX_WORDS], len: 0, record: PhantomData }
    }

    #[inline(always)]
    pub fn number(&mut self, number: Floats<L>) -> &mut Self {
        self.words[self.len] = number;
        self.len += 1;
        self
    }

    #[inline(always)]
    pub fn vector<const D: usize>(&mut self, vector: Vectors<L, D>) -> &mut Self {
        for k in 0..D {
            self.number(vector[k]);
        }
        self
    }

    /// The parts that every result ends with, which for two convex shapes are zeros.
    #[inline(always)]
    pub fn whole_parts(&mut self) -> &mut Self {
        self.len += 2 * size_of::<Part>() / 4;
        self
    }

    #[inline(always)]
    pub fn transposed(&self) -> Transposed<T> {
        assert!(self.len == T::WORDS, "every field must be given");
        let mut rows = [[[0.0; 4]; MAX_WORDS / 4]; LANES];
        for group in 0..T::WORDS.div_ceil(4) {
            let quads = Floats::to_rows(self.words.as_chunks().0[group]);
            for lane in 0..LANES {
                rows[lane][group] = quads[lane];
            }
        }
        Transposed { rows, record: PhantomData }
    }
}

/// Eight `T`s.
pub struct Transposed<T> {
    rows: [[[f32; 4]; MAX_WORDS / 4]; LANES],
    record: PhantomData<T>,
}

impl<T: Plain> Transposed<T> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> T {
        // SAFETY: `WORDS`, which making this has evaluated, checks that a row is large enough. Any
        // numbers make a `Plain`.
        unsafe { core::mem::transmute_copy(&self.rows[lane % LANES]) }
    }
}
