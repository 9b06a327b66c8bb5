//! Sorting a job's pairs by the kinds of their shapes.

use arrayvec::ArrayVec;

use super::block::JOB_SIZE;
use super::shape::Kind;
use crate::lanes::{Ints, LANES, Lanes};

/// How many pairs of kinds there can be.
const BUCKETS: usize = 256;

/// The kinds of a pair's A and B.
#[inline(always)]
pub fn key(a: Kind, b: Kind) -> u32 {
    u32::from(a.0) << 4 | u32::from(b.0)
}

/// The tags of a job's pairs, in runs of one key, whose later kind comes first.
pub struct Buckets {
    tags: [u32; JOB_SIZE],
    /// The key of each run, and where it ends.
    runs: ArrayVec<(u8, u16), BUCKETS>,
}

impl Buckets {
    #[inline(always)]
    pub fn new() -> Self {
        Self { tags: [0; JOB_SIZE], runs: ArrayVec::new() }
    }

    /// Takes the pairs of the first `len` keys, and spoils those.
    pub fn sort<L: Lanes>(&mut self, keys: &mut [u32; JOB_SIZE], len: usize) {
        let Some(&last) = keys[..len].last() else { return };
        keys[len..len.next_multiple_of(LANES)].fill(last);
        let are_alike = L::enter(
            #[inline(always)]
            || {
                let (mut any, mut all) = (Ints::<L>::splat(0), Ints::splat(u32::MAX));
                let blocks = keys.as_chunks_mut().0.iter_mut().zip(self.tags.as_chunks_mut().0);
                for (block, (keys, tags)) in blocks.take(len.div_ceil(LANES)).enumerate() {
                    let (a, b) = (Ints::<L>::new(*keys) >> 4, Ints::<L>::new(*keys) & 15);
                    let earlier = a.lesser(b);
                    let key = (a ^ b ^ earlier) << 4 | earlier;
                    let tag =
                        (Ints::counting_from((block * LANES) as u32) << 1).tally(!earlier.eq(b));
                    (*keys, *tags) = ((tag << 8 | key).to_array(), tag.to_array());
                    (any, all) = (any | key, all & key);
                }
                (any.eq(all) & any.eq(any.lane(0))).bits() == u8::MAX
            },
        );
        if are_alike {
            self.runs.push((keys[0] as u8, len as u16));
        } else {
            self.count_and_place(&keys[..len]);
        }
    }

    /// A counting sort, of keys that have their tags above them.
    fn count_and_place(&mut self, keys: &[u32]) {
        let mut places = [0_u32; BUCKETS];
        for &key in keys {
            places[usize::from(key as u8)] += 1;
        }
        let mut end = 0;
        for (key, place) in places.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            (*place, end) = (end, end + *place);
            self.runs.push((key as u8, end as u16));
        }
        for &key in keys {
            let place = &mut places[usize::from(key as u8)];
            self.tags[*place as usize % JOB_SIZE] = key >> 8;
            *place += 1;
        }
    }

    /// The kinds and the tags of each run.
    pub fn iter(&self) -> impl Iterator<Item = ([Kind; 2], &[u32])> {
        self.runs.iter().scan(0, |start, &(key, end)| {
            let tags = &self.tags[core::mem::replace(start, end.into())..end.into()];
            Some(([Kind(key >> 4), Kind(key & 15)], tags))
        })
    }
}
