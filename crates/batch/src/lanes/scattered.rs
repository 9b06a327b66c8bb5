//! Short runs of words at eight places in a list, for one check of all the places.

use super::backend::{LANES, Lanes};
use super::numbers::{Floats, Ints};

/// The word at each place. It panics if one is out of range.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn gather_word<L: Lanes>(words: &[f32], places: Ints<L>) -> Ints<L> {
    let places = Places::new(places, 1, words.len());
    Ints::from_fn(
        #[inline(always)]
        // SAFETY: `new` checked that a word is there.
        |lane| unsafe { words.get_unchecked(places.get(lane)).to_bits() },
    )
}

/// The four words from each place on, as columns. It panics if any is out of range.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn gather_four<L: Lanes>(words: &[f32], places: Ints<L>) -> [Floats<L>; 4] {
    let places = Places::new(places, 4, words.len());
    let mut rows = [[0.0; 4]; LANES];
    for lane in 0..LANES {
        // SAFETY: `new` checked that four words are there, and an array is aligned as they are.
        rows[lane] = unsafe { words.as_ptr().add(places.get(lane)).cast::<[f32; 4]>().read() };
    }
    Floats::to_columns(rows)
}

/// Writes the first `len` columns from each place on. It panics if any word is out of range.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn scatter<L: Lanes>(words: &mut [f32], places: Ints<L>, columns: [Floats<L>; 4], len: usize) {
    let (places, rows) = (Places::new(places, len, words.len()), Floats::to_rows(columns));
    for lane in 0..LANES {
        let place = places.get(lane);
        // SAFETY: `new` checked that `len` words are there.
        unsafe { words.get_unchecked_mut(place..place + len) }.copy_from_slice(&rows[lane][..len]);
    }
}

struct Places([u32; LANES]);

impl Places {
    /// Checks that a run of `len` from each place is within so many `words`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new<L: Lanes>(places: Ints<L>, len: usize, words: usize) -> Self {
        let limit = u32::try_from((words + 1).saturating_sub(len)).unwrap_or(u32::MAX);
        assert!(places.lesser(limit).eq(limit).bits() == 0, "a place is out of range");
        Self(places.to_array())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn get(&self, lane: usize) -> usize {
        // SAFETY: it is read through a reference. A volatile read stays a load, which costs less than
        // taking the checked lanes apart.
        unsafe { core::ptr::read_volatile(&self.0[lane]) as usize }
    }
}
