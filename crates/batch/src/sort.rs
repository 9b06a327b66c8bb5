//! A parallel radix sort of 64-bit keys.
//!
//! One pass on the most significant bits puts each chunk of the input into buckets. Each run of
//! buckets is then one job, which is sorted from the least significant digit up while it is in cache.

use alloc::vec::Vec;
use core::ops::Range;

use crate::buffer::{at_least, reserved};
use crate::executor::Executor;
use crate::jobs::{share, threads_for};

const KEYS_IN_A_CHUNK: usize = 8192;
const KEYS_WORTH_A_THREAD: usize = 2048;
/// More chunks than this would make the table of starts larger than it is worth.
const MOST_CHUNKS: usize = 64;
const MOST_DIGIT_BITS: u32 = 11;
/// Fewer keys than this are sorted by comparison.
const FEWEST_FOR_RADIX: usize = 128;

/// Keys, grouped by their high bits within each of the chunks that they came in.
#[derive(Default)]
pub struct Buckets {
    keys: Vec<u64>,
    len: usize,
    count: usize,
    shift: u32,
    /// For each chunk, where each bucket starts in `keys`, and where the last ends.
    starts: Vec<u32>,
    unsorted: Vec<Vec<u64>>,
    /// How many keys come before each bucket, in all the chunks.
    before: Vec<u32>,
}

impl Buckets {
    /// Becomes `count` empty buckets. A key's bucket is its bits from `shift` up.
    pub fn reset(&mut self, count: usize, shift: u32) {
        (self.len, self.count, self.shift) = (0, count, shift);
        self.starts.clear();
        self.before.clear();
        self.before.resize(count + 1, 0);
    }

    /// How many keys there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a key for each item. `make_keys` turns a run of them into as many keys.
    pub fn add<T: Sync>(
        &mut self,
        executor: &dyn Executor,
        items: &[T],
        make_keys: impl Fn(&[T], &mut [u64]) + Sync,
    ) {
        let (first, shift, width) = (self.len, self.shift, self.count + 1);
        let threads = threads_for(executor, items.len(), KEYS_WORTH_A_THREAD);
        let shared = items.len().div_ceil(threads).clamp(1, KEYS_IN_A_CHUNK);
        let size = items.len().div_ceil(MOST_CHUNKS).max(shared);
        let known = self.starts.len();
        self.starts.resize(known + items.len().div_ceil(size) * width, 0);
        self.len += items.len();

        let keys = reserved(&mut self.keys, self.len)[first..].chunks_mut(size);
        let chunks = items.chunks(size).zip(keys).zip(self.starts[known..].chunks_mut(width));
        let workers = at_least(&mut self.unsorted, threads);
        share(
            executor,
            workers,
            chunks.enumerate(),
            |unsorted, (chunk, ((items, keys), starts))| {
                let unsorted = reserved(unsorted, items.len());
                make_keys(items, unsorted);
                distribute(unsorted, keys, &mut starts[1..], |key| (key >> shift) as usize);
                starts.iter_mut().for_each(|start| *start += (first + chunk * size) as u32);
            },
        );
        for starts in self.starts[known..].chunks(width) {
            self.before.iter_mut().zip(starts).for_each(|(sum, start)| *sum += start - starts[0]);
        }
    }

    /// How many keys there are in some buckets.
    pub fn len_of(&self, buckets: Range<usize>) -> usize {
        (self.before[buckets.end] - self.before[buckets.start]) as usize
    }

    /// Lists runs of buckets, each of which is about `work` of keys and `other_work`. Buckets with
    /// neither may be left out.
    pub fn cut(
        &self,
        work: usize,
        other_work: impl Fn(usize) -> usize,
        runs: &mut Vec<Range<usize>>,
    ) {
        runs.clear();
        runs.reserve(self.count);
        let mut gathered = work;
        for bucket in 0..self.count {
            let own = self.len_of(bucket..bucket + 1) + other_work(bucket);
            match runs.last_mut() {
                _ if own == 0 => {}
                Some(run) if gathered < work => (run.end, gathered) = (bucket + 1, gathered + own),
                _ => {
                    runs.push(bucket..bucket + 1);
                    gathered = own;
                }
            }
        }
    }
}

/// One thread's memory for sorting.
#[derive(Default)]
pub struct Sorter {
    lists: [Vec<u64>; 2],
}

impl Sorter {
    /// The keys of some buckets, in the order of their bits from `low_bit` up.
    pub fn sorted(&mut self, buckets: &Buckets, run: Range<usize>, low_bit: u32) -> &mut [u64] {
        let len = buckets.len_of(run.clone());
        let [mut keys, mut spare] = self.lists.each_mut().map(|list| reserved(list, len));
        let mut filled = 0;
        for starts in buckets.starts.chunks(buckets.count + 1) {
            let part = &buckets.keys[starts[run.start] as usize..starts[run.end] as usize];
            keys[filled..filled + part.len()].copy_from_slice(part);
            filled += part.len();
        }
        if len < FEWEST_FOR_RADIX {
            keys.sort_unstable();
            return keys;
        }

        let least = (run.start as u64) << buckets.shift;
        let bits = (((run.len() as u64) << buckets.shift) - 1).checked_ilog2().unwrap_or(0) + 1;
        let bits = bits.saturating_sub(low_bit).max(1);
        let digit_bits = bits.div_ceil(bits.div_ceil(len.ilog2().min(MOST_DIGIT_BITS)));
        let mut table = [0; 1 << MOST_DIGIT_BITS];
        let counts = &mut table[..1 << digit_bits];
        for shift in (low_bit..low_bit + bits).step_by(digit_bits as usize) {
            let mask = counts.len() - 1;
            distribute(keys, spare, counts, |key| ((key - least) >> shift) as usize & mask);
            counts.fill(0);
            (keys, spare) = (spare, keys);
        }
        keys
    }
}

/// A counting sort. `ends` comes as zeros, and leaves with the end of each digit's keys.
#[inline(always)]
fn distribute(from: &[u64], to: &mut [u64], ends: &mut [u32], digit: impl Fn(u64) -> usize) {
    from.iter().for_each(|&key| ends[digit(key)] += 1);
    let mut total = 0;
    for end in ends.iter_mut() {
        total += core::mem::replace(end, total);
    }
    let mut place = |key: u64| {
        let next = &mut ends[digit(key)];
        core::mem::replace(next, *next + 1) as usize
    };
    // Loads wait behind a store whose address is late, so four places are found before any is written.
    let (fours, rest) = from.as_chunks();
    for &[a, b, c, d] in fours {
        let places = [place(a), place(b), place(c), place(d)];
        (to[places[0]], to[places[1]], to[places[2]], to[places[3]]) = (a, b, c, d);
    }
    rest.iter().for_each(|&key| to[place(key)] = key);
}
