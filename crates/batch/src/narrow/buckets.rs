//! Sorting a job's pairs by the kinds of their shapes, with a counting sort.

use arrayvec::ArrayVec;

use super::class::Kind;
use super::pairs::{HALF, JOB_SIZE};
use crate::lanes::{Ints, LANES, Lanes};

/// How many pairs of kinds there can be.
const BUCKETS: usize = Kind::COUNT * Kind::COUNT;

const LOW_HALF: u32 = (1 << HALF) - 1;
/// Up to this many pairs are sorted sooner than all the buckets are counted.
const FEW: usize = 2 * LANES;

/// The runs of pairs that have the same two kinds, in either order.
pub struct Buckets {
    /// The bucket of each run, and where the run ends.
    runs: ArrayVec<(u16, u16), { Kind::COUNT * (Kind::COUNT + 1) / 2 }>,
}

impl Buckets {
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(BUCKETS <= 1 << HALF) };
        Self { runs: ArrayVec::new() }
    }

    /// Replaces the first `len` keys with the tags of their pairs, run after run.
    #[inline(never)]
    pub fn sort<L: Lanes>(&mut self, keys: &mut [u32], len: usize) {
        let Some(&last) = keys[..len].last() else { return };
        let padded = &mut keys[..len.next_multiple_of(LANES)];
        padded[len..].fill(last);
        match tag_pairs::<L>(padded.as_chunks_mut().0) {
            Some(bucket) => self.runs.push((bucket as u16, len as u16)),
            None if len <= FEW => self.sort_few(&mut keys[..len]),
            None => self.count_and_place(&mut keys[..len]),
        }
    }

    /// Takes words with a bucket above a tag, and leaves the tags in the order of their buckets.
    #[inline(never)]
    fn count_and_place(&mut self, words: &mut [u32]) {
        let bucket = |word: u32| (word >> HALF) as usize % BUCKETS;
        let mut places = [0_u32; BUCKETS];
        for &word in &*words {
            places[bucket(word)] += 1;
        }
        let mut end = 0;
        for (bucket, place) in places.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            (*place, end) = (end, end + *place);
            self.runs.push((bucket as u16, end as u16));
        }
        let mut tags = [0_u16; JOB_SIZE];
        for &word in &*words {
            let place = &mut places[bucket(word)];
            tags[*place as usize % JOB_SIZE] = word as u16;
            *place += 1;
        }
        words.iter_mut().zip(&tags).for_each(|(word, &tag)| *word = tag.into());
    }

    /// The same by insertion.
    #[inline(never)]
    fn sort_few(&mut self, words: &mut [u32]) {
        words.sort_unstable();
        let mut end = 0;
        for run in words.chunk_by(|one, next| one >> HALF == next >> HALF) {
            end += run.len() as u16;
            self.runs.push(((run[0] >> HALF) as u16, end));
        }
        words.iter_mut().for_each(|word| *word &= LOW_HALF);
    }

    /// The kinds of each run, the later first, and its part of the sorted `tags`.
    pub fn iter<'t>(&self, tags: &'t [u32]) -> impl Iterator<Item = ([Kind; 2], &'t [u32])> {
        self.runs.iter().scan(0, move |start, &(bucket, end)| {
            let (bucket, end) = (usize::from(bucket), usize::from(end));
            let kinds = [bucket / Kind::COUNT, bucket % Kind::COUNT].map(|kind| Kind(kind as u8));
            Some((kinds, &tags[core::mem::replace(start, end)..end]))
        })
    }
}

/// Replaces each key with its pair's bucket above its tag. If all share one bucket, it returns that
/// and leaves the tags alone, which are then sorted already.
fn tag_pairs<L: Lanes>(blocks: &mut [[u32; LANES]]) -> Option<u32> {
    L::enter(
        #[inline(always)]
        || {
            let (mut any, mut all) = (Ints::<L>::splat(0), Ints::splat(u32::MAX));
            for (block, keys) in blocks.iter_mut().enumerate() {
                let (a, b) = (Ints::<L>::new(*keys) >> HALF, Ints::<L>::new(*keys) & LOW_HALF);
                let earlier = a.lesser(b);
                let bucket = (a ^ b ^ earlier) * Kind::COUNT as u32 + earlier;
                let is_flipped = !earlier.eq(b);
                let tag = (Ints::counting_from((block * LANES) as u32) << 1).tally(is_flipped);
                *keys = (bucket << HALF | tag).to_array();
                (any, all) = (any | bucket, all & bucket);
            }
            if (any.eq(all) & any.eq(any.lane(0))).bits() != u8::MAX {
                return None;
            }
            for words in blocks {
                *words = (Ints::<L>::new(*words) & LOW_HALF).to_array();
            }
            Some(any.lane(0))
        },
    )
}
