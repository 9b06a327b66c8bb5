//! Filtering, counting and storing the pairs that are found.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};

use collide8_geometry::{Filter, Pair};

use crate::buffer::reserve_tightly;

/// All threads share the count of pairs, so a job adds to it only once it has more than this.
const MOST_UNCOUNTED: usize = 8192;

/// More pairs overlap than are allowed.
pub struct LimitReached;

/// What all the jobs of one call report by.
pub struct Rules<'a> {
    /// Whether both boxes of a pair are from one set, so that the lower index goes first.
    pub within_one_set: bool,
    /// The filters that `a` and `b` index.
    pub filters: Option<[&'a [Filter]; 2]>,
    pub limit: usize,
    pub reported: AtomicUsize,
}

impl Rules<'_> {
    pub fn check_limit(&self) -> Result<(), LimitReached> {
        if self.reported.load(Ordering::Relaxed) > self.limit { Err(LimitReached) } else { Ok(()) }
    }
}

/// One job's way to report.
pub struct Reporter<'a> {
    pub rules: &'a Rules<'a>,
    pairs: &'a mut Vec<Pair>,
    /// The pairs that the rules have not yet been told of.
    uncounted: usize,
}

impl<'a> Reporter<'a> {
    pub fn new(rules: &'a Rules<'a>, pairs: &'a mut Vec<Pair>) -> Self {
        Self { rules, pairs, uncounted: 0 }
    }

    /// Counts this job's pairs toward the limit. A job must end with it.
    pub fn count(&mut self) -> Result<(), LimitReached> {
        self.rules.reported.fetch_add(core::mem::take(&mut self.uncounted), Ordering::Relaxed);
        self.rules.check_limit()
    }

    pub fn report(&mut self, found: &mut [Pair]) -> Result<(), LimitReached> {
        let len = self.rules.filters.map_or(found.len(), |filters| keep_matching(found, filters));
        self.uncounted += len;
        if self.uncounted > MOST_UNCOUNTED {
            self.count()?;
        }
        reserve_tightly(self.pairs, len);
        self.pairs.extend_from_slice(&found[..len]);
        Ok(())
    }
}

/// Moves the pairs whose filters match to the front, and counts them.
fn keep_matching(pairs: &mut [Pair], [first, second]: [&[Filter]; 2]) -> usize {
    let mut kept = 0;
    for i in 0..pairs.len() {
        let pair = pairs[i];
        pairs[kept] = pair;
        kept += usize::from(first[pair.a as usize].matches(&second[pair.b as usize]));
    }
    kept
}
