//! Telling which parts of two worlds are alike, so that a rollback and a checksum can skip them.
//!
//! None of this decides a result: a part that is not known to be alike is only copied or hashed again.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU32, AtomicUsize};

use collide8_batch::internal::buffer::set_bits;

/// A number that is given out once in a process. The default one is like no other.
#[derive(Clone, Copy, Default)]
pub struct Stamp(usize);

impl Stamp {
    /// Once the numbers run out, it is the default.
    pub fn fresh() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        Self(NEXT.fetch_update(Relaxed, Relaxed, |next| next.checked_add(1)).unwrap_or(0))
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub fn is_like(self, other: Self) -> bool {
        self.is_known() && self.0 == other.0
    }
}

/// The stamp of some content, and its hash once that has been asked for.
#[derive(Default)]
pub struct Version {
    pub stamp: Stamp,
    /// Threads can only write the same halves. One that is zero is missing.
    hash: [AtomicU32; 2],
}

impl Version {
    #[inline]
    pub fn new(stamp: Stamp) -> Self {
        Self { stamp, ..Self::default() }
    }

    #[inline]
    pub fn hash(&self, compute: impl FnOnce() -> u64) -> u64 {
        let [low, high] = self.hash.each_ref().map(|half| half.load(Relaxed));
        if low != 0 && high != 0 {
            return u64::from(high) << 32 | u64::from(low);
        }
        let hash = compute();
        self.hash[0].store(hash as u32, Relaxed);
        self.hash[1].store((hash >> 32) as u32, Relaxed);
        hash
    }
}

impl Clone for Version {
    fn clone(&self) -> Self {
        Self { stamp: self.stamp, hash: self.hash.each_ref().map(|half| half.load(Relaxed).into()) }
    }
}

/// The slots in chunks of 64, each with a bit for its active slots and a version of the others.
///
/// Active slots, and those that have changed since the last update, may change under one version. So
/// the movers among a level cost no more than they do apart from it.
#[derive(Clone, Default)]
pub struct Chunks {
    pub active: Vec<u64>,
    pub versions: Vec<Version>,
}

impl Chunks {
    pub fn reserve_slots(&mut self, slots: usize) {
        self.active.resize(slots.div_ceil(64), 0);
        self.versions.resize_with(self.active.len(), Version::default);
    }

    /// Takes in the slots that an update has `changed`. `will_move` guesses whether one changes again.
    pub fn follow(&mut self, changed: &[u64], stamp: Stamp, will_move: impl Fn(usize) -> bool) {
        const RUN: usize = 64;
        for (run, changed) in changed.chunks(RUN).enumerate() {
            if *changed == self.active[run * RUN..][..changed.len()] {
                continue;
            }
            for (chunk, &changed) in (run * RUN..).zip(changed) {
                let active = &mut self.active[chunk];
                if changed & !*active != 0 || active.count_ones() > 2 * changed.count_ones() {
                    let moving = set_bits(changed).filter(|bit| will_move(64 * chunk + bit));
                    *active = moving.fold(0, |all, bit| all | 1 << bit);
                    self.versions[chunk] = Version::new(stamp);
                }
            }
        }
    }

    /// Notes a change to a slot that no update will see.
    pub fn renew(&mut self, slot: usize) {
        self.versions[slot / 64] = Version::new(Stamp::fresh());
    }

    pub fn renew_all(&mut self) {
        self.versions.fill(Version::new(Stamp::fresh()));
    }

    /// Becomes `source`, and lists the slots in which the two may have differed. `changed` and
    /// `changed_in_source` have a bit for each slot that has changed since that world's last update.
    pub fn roll_back(
        &mut self,
        changed: &[u64],
        (source, changed_in_source): (&Self, &[u64]),
        differences: &mut Differences,
    ) {
        differences.runs.clear();
        self.reserve_slots(64 * source.active.len());
        for (chunk, version) in source.versions.iter().enumerate() {
            let mut differing = u64::MAX;
            if self.versions[chunk].stamp.is_like(version.stamp) {
                differing = source.active[chunk] | changed[chunk] | changed_in_source[chunk];
            } else {
                (self.active[chunk], self.versions[chunk]) =
                    (source.active[chunk], version.clone());
            }
            differences.add(64 * chunk, differing);
        }
    }
}

/// The slots in which two worlds may differ.
#[derive(Default)]
pub struct Differences {
    runs: Vec<Range<usize>>,
}

impl Differences {
    fn add(&mut self, first: usize, mut bits: u64) {
        while bits != 0 {
            let start = bits.trailing_zeros() as usize;
            let end = start + (bits >> start).trailing_ones() as usize;
            match self.runs.last_mut() {
                Some(last) if last.end == first + start => last.end = first + end,
                _ => self.runs.push(first + start..first + end),
            }
            bits &= u64::MAX.checked_shl(end as u32).unwrap_or(0);
        }
    }

    pub fn count(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    /// Some may be past the last slot of either world.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().cloned().flatten()
    }

    /// Makes a column, which may stop short of the last slot, equal to its `source`.
    pub fn copy<T: Copy>(&self, column: &mut Vec<T>, source: &[T]) {
        column.truncate(source.len());
        let known = column.len();
        for run in self.runs.iter().take_while(|run| run.start < known) {
            match run.start..run.end.min(known) {
                run if run.len() == 1 => column[run.start] = source[run.start],
                run => column[run.clone()].copy_from_slice(&source[run]),
            }
        }
        column.extend_from_slice(&source[known..]);
    }
}
