//! Eight results in lanes, as structs with the fields of the geometry crate's own.
//!
//! Each field goes to the offset that it has there, which is looked up by name when this is compiled.
//! A field that is renamed, resized or left out does not compile.

use core::marker::PhantomData;

use bytemuck::Zeroable;
use collide8_geometry::internal::results::Layout;
use collide8_geometry::{Aabb, Contact, Distance, Hit, Manifold, Part, Penetration};

use super::backend::{LANES, Lanes};
use super::numbers::{Floats, Ints};
use super::record::{Fields, MAX_FIELDS};
use super::vectors::Vectors;
use crate::buffer::array_at;

const MAX_WORDS: usize = 32;

/// A word of eight results in each register.
type Words<L> = [Floats<L>; MAX_WORDS];

/// A struct of nothing but 32-bit numbers.
///
/// # Safety
///
/// It must be `repr(C)`, without padding, and safe to use whatever its numbers hold.
pub unsafe trait Plain: Layout + Copy {}

/// Declares structs in lanes, each for a [`Plain`] result.
macro_rules! lane_results {
    ($($(#[$doc:meta])* $name:ident for $result:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        pub struct $name<L: Lanes, const D: usize> {
            $(pub $field: $type,)*
        }

        // SAFETY: the geometry crate, whose version is pinned, declares it `repr(C)` over `f32`s,
        // `u32`s and arrays of them, and has no `unsafe` code that could rely on their values.
        unsafe impl<const D: usize> Plain for $result<D> {}

        impl<L: Lanes, const D: usize> LaneResult<L> for $name<L, D> {
            type Result = $result<D>;

            #[cfg_attr(not(unoptimised), inline(always))]
            fn words(&self) -> Words<L> {
                const { assert!(4 * (0 $(+ <$type as Field<L>>::WORDS)*) == size_of::<$result<D>>()) };
                let mut words: Words<L> = Zeroable::zeroed();
                $(
                    let first = const {
                        first_word::<$result<D>>(stringify!($field), <$type as Field<L>>::WORDS)
                    };
                    self.$field.write(&mut words, first);
                )*
                words
            }
        }
    )*};
}

lane_results! {
    /// Eight [`Aabb`]s.
    LaneAabbs for Aabb { min: Vectors<L, D>, max: Vectors<L, D> }

    /// Eight [`Contact`]s.
    LaneContacts for Contact {
        normal: Vectors<L, D>,
        separation: Floats<L>,
        origin: Vectors<L, D>,
        offset: Vectors<L, D>,
    }

    /// Eight [`Hit`]s.
    LaneHits for Hit {
        normal: Vectors<L, D>,
        fraction: Floats<L>,
        origin: Vectors<L, D>,
        offset: Vectors<L, D>,
        part: Whole,
    }

    /// Eight [`Distance`]s.
    LaneDistances for Distance {
        normal: Vectors<L, D>,
        distance: Floats<L>,
        origin: Vectors<L, D>,
        offset_a: Vectors<L, D>,
        offset_b: Vectors<L, D>,
        iterations: Ints<L>,
        parts: [Whole; 2],
    }

    /// Eight [`Penetration`]s.
    LanePenetrations for Penetration {
        normal: Vectors<L, D>,
        depth: Floats<L>,
        origin: Vectors<L, D>,
        offset_a: Vectors<L, D>,
        offset_b: Vectors<L, D>,
        parts: [Whole; 2],
    }

    /// Eight [`Manifold`]s.
    LaneManifolds for Manifold {
        normal: Vectors<L, D>,
        origin: Vectors<L, D>,
        len: Ints<L>,
        offsets: [Vectors<L, D>; 4],
        separations: [Floats<L>; 4],
        ids: [Ints<L>; 4],
        parts: [Whole; 2],
    }
}

/// Eight results.
pub trait LaneResult<L: Lanes> {
    type Result: Plain;

    /// Those past the result's own are zero.
    fn words(&self) -> Words<L>;

    /// The words that columns store.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_fields(&self) -> Fields<L> {
        *array_at::<_, MAX_FIELDS>(&self.words(), 0)
    }

    /// The results one by one. Transposing them beats storing each number alone.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn transposed(&self) -> Transposed<Self::Result> {
        const { assert!(size_of::<Self::Result>() <= 4 * MAX_WORDS) };
        let (words, mut rows) = (self.words(), [[[0.0; 4]; MAX_WORDS / 4]; LANES]);
        for group in 0..size_of::<Self::Result>().div_ceil(16) {
            let quads = Floats::to_rows(words.as_chunks().0[group]);
            for lane in 0..LANES {
                rows[lane][group] = quads[lane];
            }
        }
        Transposed { rows, result: PhantomData }
    }
}

/// Eight `T`s.
pub struct Transposed<T> {
    rows: [[[f32; 4]; MAX_WORDS / 4]; LANES],
    result: PhantomData<T>,
}

impl<T: Plain> Transposed<T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn get(&self, lane: usize) -> T {
        // SAFETY: making this checked that a row is large enough, and any numbers make a `Plain`.
        unsafe { core::mem::transmute_copy(&self.rows[lane % LANES]) }
    }
}

/// The first word of a field of `T`, which must exist and have so many words.
const fn first_word<T: Layout>(name: &str, words: usize) -> usize {
    let mut index = 0;
    while !T::OFFSETS[index].0.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
        index += 1;
    }
    let start = T::OFFSETS[index].1;
    let end = if index + 1 < T::OFFSETS.len() { T::OFFSETS[index + 1].1 } else { size_of::<T>() };
    assert!(end - start == 4 * words, "a field has another size than in the geometry crate");
    start / 4
}

/// A field of eight results.
trait Field<L: Lanes> {
    const WORDS: usize;

    fn write(&self, words: &mut Words<L>, first: usize);
}

/// [`Part::WHOLE`] in every lane, which is zeros.
pub struct Whole;

impl<L: Lanes> Field<L> for Whole {
    const WORDS: usize = size_of::<Part>() / 4;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, _: &mut Words<L>, _: usize) {}
}

impl<L: Lanes> Field<L> for Floats<L> {
    const WORDS: usize = 1;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, words: &mut Words<L>, first: usize) {
        words[first] = *self;
    }
}

impl<L: Lanes> Field<L> for Ints<L> {
    const WORDS: usize = 1;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, words: &mut Words<L>, first: usize) {
        words[first] = self.as_floats();
    }
}

impl<L: Lanes, const D: usize> Field<L> for Vectors<L, D> {
    const WORDS: usize = D;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, words: &mut Words<L>, first: usize) {
        (words[first], words[first + 1], words[first + D - 1]) = (self[0], self[1], self[D - 1]);
    }
}

impl<L: Lanes, F: Field<L>, const N: usize> Field<L> for [F; N] {
    const WORDS: usize = N * F::WORDS;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, words: &mut Words<L>, first: usize) {
        for i in 0..N {
            self[i].write(words, first + i * F::WORDS);
        }
    }
}
