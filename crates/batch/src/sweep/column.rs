//! Sorting the boxes of a column along its axis.

use alloc::vec::Vec;

use super::cell::{Members, intervals};
use super::entry::{self, Entry};
use super::scale::Scales;
use super::span::spans;
use crate::buffer::{array_at_mut, reserved};
use crate::kernels::Boxes;
use crate::lanes::{Ints, LANES, Lanes, Rows};

/// How far past the last box a scan may read.
const PADDING: usize = 4 * LANES;

/// The boxes of one set in one column, in order of the bucket that they start in.
#[derive(Clone, Copy)]
pub struct Column<'a, const D: usize> {
    pub len: usize,
    pub entries: &'a [Entry],
    /// Each box's span on the axes across the sweep. In 2D the two are the same.
    pub spans: [&'a [u32]; 2],
    /// The bucket that each box starts in, and the one that it ends in.
    pub first_buckets: &'a [u32],
    pub last_buckets: &'a [u32],
    /// Where each bucket's boxes start, and lastly where they all end.
    pub bucket_starts: &'a [u32],
}

/// The memory behind a [`Column`].
#[derive(Default)]
pub struct Sorter<const D: usize> {
    entries: Vec<Entry>,
    words: Vec<u32>,
}

impl<const D: usize> Sorter<D> {
    /// Reserves space for any column of up to `len` boxes, since lengths vary from frame to frame.
    pub fn reserve(&mut self, len: usize) {
        self.entries.reserve_exact((len + LANES).saturating_sub(self.entries.len()));
        self.entries.resize((len + LANES).max(self.entries.len()), Entry::default());
        let words = (D + 3) * stride(len);
        self.words.reserve_exact(words.saturating_sub(self.words.len()));
        self.words.resize(words.max(self.words.len()), 0);
    }

    /// `caller_indices` holds the caller's index for each of the boxes that `members` refers to, if it differs.
    pub fn sort<L: Lanes>(
        &mut self,
        members: &Members<'_, D>,
        (set, caller_indices): (usize, Option<&[u32]>),
        scales: &Scales<D>,
    ) -> Column<'_, D> {
        let Members { boxes, blocks, len } = *members;
        let entries = reserved(&mut self.entries, blocks.len() * LANES);
        let Scales { axes, scales } = *scales;
        let stride = stride(len);
        let words = reserved(&mut self.words, (D + 2) * stride + scales[0].steps + 2);
        let (order, words) = words.split_at_mut(stride);
        let (first_buckets, words) = words.split_at_mut(stride);
        let (last_buckets, words) = words.split_at_mut(stride);
        let (across, bucket_starts) = words.split_at_mut((D - 1) * stride);

        L::enter(
            #[inline(always)]
            || {
                let (axes, scales) = (axes, scales);
                for (indices, first) in blocks.iter().zip(first_buckets.as_chunks_mut().0) {
                    *first = scales[0].of(intervals::<L, D>(boxes, indices, axes[0]).0).to_array();
                }
                counting_sort(blocks.as_flattened(), &first_buckets[..len], bucket_starts, order);
                *array_at_mut(order, len) = [0; LANES];

                let sorted = order.as_chunks().0.iter().zip(entries.as_chunks_mut().0);
                for (block, (indices, eight)) in sorted.enumerate() {
                    let first = block * LANES;
                    let boxes @ Boxes { min, max } =
                        Boxes::<L, D>::read(&Rows::of::<L, _>(boxes, indices).fields());
                    let indices = match caller_indices {
                        Some(all) => Ints::from_fn(
                            #[inline(always)]
                            |lane| all[indices[lane] as usize],
                        ),
                        None => Ints::new(*indices),
                    };
                    *eight = entry::entries(boxes, indices, set);
                    *array_at_mut(first_buckets, first) = scales[0].of(min[axes[0]]).to_array();
                    *array_at_mut(last_buckets, first) = scales[0].of(max[axes[0]]).to_array();
                    for k in 1..D {
                        let spans = spans(scales[k].of(min[axes[k]]), scales[k].of(max[axes[k]]));
                        *array_at_mut(across, (k - 1) * stride + first) = spans.to_array();
                    }
                }
            },
        );
        let spans = [&across[..stride], &across[(D - 2) * stride..]];
        Column { len, entries, spans, first_buckets, last_buckets, bucket_starts }
    }
}

/// The distance between a column's arrays: an odd count of cache lines, so that they share no sets.
fn stride(len: usize) -> usize {
    16 * ((len + PADDING).div_ceil(16) | 1)
}

/// Orders `values` by `keys`, and leaves where each key's run begins in `starts`.
#[inline(always)]
fn counting_sort(values: &[u32], keys: &[u32], starts: &mut [u32], sorted: &mut [u32]) {
    // Counting two places up and placing one place up leaves each start at its own key.
    starts.fill(0);
    let counts = &mut starts[2..];
    for &key in keys {
        counts[key as usize] += 1;
    }
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
    let next = &mut starts[1..];
    let mut place = |key: u32| {
        let next = &mut next[key as usize];
        core::mem::replace(next, *next + 1) as usize
    };
    // Loads wait behind a store whose address is late, so four places are found before any is written.
    let (fours, rest) = keys.as_chunks();
    for (&[a, b, c, d], &four) in fours.iter().zip(values.as_chunks::<4>().0) {
        let places = [place(a), place(b), place(c), place(d)];
        [sorted[places[0]], sorted[places[1]], sorted[places[2]], sorted[places[3]]] = four;
    }
    for (&key, &value) in rest.iter().zip(&values[4 * fours.len()..]) {
        sorted[place(key)] = value;
    }
}
