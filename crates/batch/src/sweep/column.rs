//! Sorting the boxes of a column along its axis.

use alloc::vec::Vec;

use super::cell::{Corner, Members, intervals};
use super::plan::Buckets;
use crate::buffer::{room, window_mut};
use crate::kernels::Boxes;
use crate::lanes::{Ints, LANES, Lanes, Rows};

/// A tag is a box's index, under a bit for each axis on which it started in an earlier cell.
pub const INDEX_BITS: u32 = 29;
pub const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

/// How far past the last box a scan may read.
pub const PADDING: usize = 4 * LANES + 4;

/// The boxes of one set in one column, in order of the bucket that they start in.
#[derive(Clone, Copy)]
pub struct Column<'a, const D: usize> {
    pub len: u32,
    /// NaN in the padding, so that it meets nothing.
    pub min: [&'a [f32]; D],
    pub max: [&'a [f32]; D],
    pub tags: &'a [u32],
    /// The bucket that each box starts in, and the one that it ends in.
    pub first_buckets: &'a [u32],
    pub last_buckets: &'a [u32],
    /// Where each bucket's boxes start, and lastly where they all end.
    pub bucket_starts: &'a [u32],
}

impl<const D: usize> Column<'_, D> {
    /// The same column with every array cut to one length, so that a scan needs few bounds checks.
    #[inline(always)]
    pub fn trimmed(self) -> Self {
        self.cut(0, self.len as usize + PADDING)
    }

    /// The part from `first` on that a short scan can reach.
    #[inline(always)]
    pub fn part(self, first: usize) -> Self {
        self.cut(first, PADDING)
    }

    #[inline(always)]
    fn cut(mut self, first: usize, len: usize) -> Self {
        let range = first..first + len;
        for k in 0..D {
            (self.min[k], self.max[k]) = (&self.min[k][range.clone()], &self.max[k][range.clone()]);
        }
        (self.tags, self.first_buckets) =
            (&self.tags[range.clone()], &self.first_buckets[range.clone()]);
        self.last_buckets = &self.last_buckets[range];
        self
    }
}

/// The memory behind a [`Column`].
#[derive(Default)]
pub struct Sorter {
    bounds: Vec<f32>,
    integers: Vec<u32>,
    bucket_starts: Vec<u32>,
}

impl Sorter {
    /// Makes room ahead for any column of up to `len` boxes, since lengths vary from frame to frame.
    pub fn reserve<const D: usize>(&mut self, len: usize) {
        room(&mut self.bounds, 2 * D * stride(len));
        room(&mut self.integers, 3 * stride(len));
        room(&mut self.bucket_starts, len + 2);
    }

    /// `names` holds the caller's index for each box.
    pub fn sort<L: Lanes, const D: usize>(
        &mut self,
        members: &Members<'_, D>,
        names: &[u32],
        buckets: &Buckets,
        corner: &Corner<D>,
    ) -> Column<'_, D> {
        let (len, stride) = (members.len, stride(members.len));
        let bounds = room(&mut self.bounds, 2 * D * stride);
        let (tags, rest) = room(&mut self.integers, 3 * stride).split_at_mut(stride);
        let (first_buckets, last_buckets) = rest.split_at_mut(stride);
        let bucket_starts = room(&mut self.bucket_starts, buckets.count + 2);

        L::enter(
            #[inline(always)]
            || {
                let (boxes, buckets, corner) = (members.boxes, *buckets, *corner);
                for (indices, keys) in members.blocks.iter().zip(first_buckets.as_chunks_mut().0) {
                    *keys =
                        buckets.of(intervals::<L, D>(boxes, indices, buckets.axis).0).to_array();
                }
                counting_sort(
                    members.blocks.as_flattened(),
                    &first_buckets[..len],
                    bucket_starts,
                    tags,
                );
                *window_mut(tags, len) = [0; LANES];

                for (block, tags) in
                    tags.as_chunks_mut().0[..len.div_ceil(LANES)].iter_mut().enumerate()
                {
                    let first = block * LANES;
                    let Boxes { min, max } =
                        Boxes::<L, D>::read(&Rows::of::<L, _>(boxes, tags).fields());
                    let mut tagged = Ints::<L>::from_fn(
                        #[inline(always)]
                        |lane| names[tags[lane] as usize],
                    );
                    for k in 0..D {
                        *window_mut(bounds, k * stride + first) = min[k].to_array();
                        *window_mut(bounds, (D + k) * stride + first) = max[k].to_array();
                        let started_earlier = Ints::splat(1 << (INDEX_BITS + k as u32));
                        tagged = tagged | started_earlier.only(min[k].lt(corner.0[k]));
                        if k == buckets.axis {
                            *window_mut(first_buckets, first) = buckets.of(min[k]).to_array();
                            *window_mut(last_buckets, first) = buckets.of(max[k]).to_array();
                        }
                    }
                    *tags = tagged.to_array();
                }
            },
        );
        *window_mut(bounds, len) = [f32::NAN; PADDING];
        *window_mut(first_buckets, len) = [u32::MAX; PADDING];

        let bound = |field: usize| &bounds[field * stride..][..len + PADDING];
        Column {
            len: len as u32,
            min: core::array::from_fn(bound),
            max: core::array::from_fn(|k| bound(D + k)),
            tags,
            first_buckets,
            last_buckets,
            bucket_starts,
        }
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
    for (&key, &value) in keys.iter().zip(values) {
        let position = next[key as usize];
        next[key as usize] = position + 1;
        sorted[position as usize] = value;
    }
}
