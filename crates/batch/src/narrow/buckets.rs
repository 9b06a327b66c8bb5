//! Taking a job's pairs by the kinds of their shapes. A job has few kinds, so a pass in lanes for each
//! beats a sort.

use super::class::Kind;
use super::job::Queue;
use super::pairs::HALF;
use crate::buffer::first_lanes;
use crate::lanes::{Ints, LANES, Lanes, Mask};

const LOW_HALF: u32 = (1 << HALF) - 1;
/// Fills the last block.
const NO_PAIR: u32 = 1 << 31;

/// The pairs that have the same two kinds, in either order, are a bucket.
pub struct Buckets<'w> {
    /// For each pair, its bucket above its tag.
    words: &'w [[u32; LANES]],
    /// The least of those in the buckets that are left.
    next: u32,
}

impl<'w> Buckets<'w> {
    /// Those of the first `len` keys, which it writes over.
    #[inline(never)]
    pub fn new<L: Lanes>(keys: &'w mut [u32], len: usize) -> Self {
        const { assert!(Kind::COUNT * Kind::COUNT <= (NO_PAIR >> HALF) as usize) };
        let words = keys[..len.next_multiple_of(LANES)].as_chunks_mut().0;
        let next = L::enter(
            #[inline(always)]
            || {
                let mut least = Ints::<L>::splat(NO_PAIR);
                for (block, keys) in words.iter_mut().enumerate() {
                    let (a, b) = (Ints::<L>::new(*keys) >> HALF, Ints::<L>::new(*keys) & LOW_HALF);
                    let earlier = a.lesser(b);
                    let bucket = (a ^ b ^ earlier) * Kind::COUNT as u32 + earlier;
                    let is_flipped = !earlier.eq(b);
                    let tag = (Ints::counting_from((block * LANES) as u32) << 1).tally(is_flipped);
                    let is_pair = Mask::from_bits(first_lanes(len - block * LANES));
                    let words = is_pair.select_ints(bucket << HALF | tag, NO_PAIR);
                    (*keys, least) = (words.to_array(), least.lesser(words));
                }
                least.least()
            },
        );
        Self { words, next }
    }

    /// Adds the tags of the next bucket to `queue`, and gives its kinds, the later first.
    #[inline(never)]
    pub fn take_next<L: Lanes>(&mut self, queue: &mut Queue) -> Option<[Kind; 2]> {
        let (bucket, words) = ((self.next < NO_PAIR).then_some(self.next >> HALF)?, self.words);
        let end = (bucket + 1) << HALF;
        // Counted from the bucket's end, those of earlier buckets wrap round to be the greatest.
        let least = L::enter(
            #[inline(always)]
            || {
                let mut least = Ints::<L>::splat(NO_PAIR - end);
                queue.extend(
                    words.len(),
                    #[inline(always)]
                    |block| {
                        let words = Ints::<L>::new(words[block]);
                        least = least.lesser(words - end);
                        (words & LOW_HALF, (words >> HALF).eq(bucket).bits())
                    },
                );
                least.least()
            },
        );
        self.next = end + least;
        let bucket = bucket as usize;
        Some([Kind((bucket / Kind::COUNT) as u8), Kind((bucket % Kind::COUNT) as u8)])
    }
}
