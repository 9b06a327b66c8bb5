//! The pairs of one job, and where they come from.

use super::shape::Shape;
use crate::lanes::{LANES, StackList, prefetch, set_bits};

/// The most pairs in a job: enough to fill lanes from a mix of kinds, and few enough for the stack.
pub const JOB_SIZE: usize = 1024;

/// The bits in each half of a key.
pub const HALF: u32 = 16;

/// A shape and where it is: a pose, or a sweep.
pub type Collider<'a, const D: usize, P> = (&'a Shape<D>, &'a P);

/// A and B.
pub type Placed<'a, const D: usize, P> = [Collider<'a, D, P>; 2];

/// Up to `N` pairs, which are known by their positions.
pub trait PairSource<const D: usize, P, const N: usize = JOB_SIZE> {
    /// How many pairs there are.
    fn count(&self) -> usize;

    /// The pair at a position; `None` if it names a collider that does not exist.
    fn get(&self, position: usize) -> Option<Placed<'_, D, P>>;

    /// How many shapes the pairs draw on.
    fn shape_count(&self) -> usize {
        0
    }

    /// Looks up all the pairs for one dynamic call. It fails if [`get`](Self::get) does.
    fn load<'a>(&'a self, pairs: &mut LoadedPairs<'a, D, P, N>) -> Option<()> {
        pairs.fill(
            self.count(),
            #[inline(always)]
            |position| self.get(position),
        )
    }
}

/// The most pairs in a short list.
pub const MAX_SHORT: usize = 128;

/// A few pairs that are at hand.
pub struct ShortList<'p, 'a, const D: usize, P>(pub &'p [Placed<'a, D, P>]);

impl<const D: usize, P> PairSource<D, P, MAX_SHORT> for ShortList<'_, '_, D, P> {
    fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, P>> {
        Some(self.0[position])
    }
}

/// Pairs that have been looked up.
pub struct LoadedPairs<'a, const D: usize, P, const N: usize = JOB_SIZE> {
    pub(super) pairs: StackList<Placed<'a, D, P>, N>,
    /// For each pair, the kind of its A above that of its B. Zeros fill the last block.
    pub(super) keys: StackList<u32, N>,
}

impl<'a, const D: usize, P, const N: usize> LoadedPairs<'a, D, P, N> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new() -> Self {
        Self { pairs: StackList::new(), keys: StackList::new() }
    }

    /// Becomes the `len` pairs that `pair` gives, unless it fails.
    #[inline(always)]
    pub fn fill(
        &mut self,
        len: usize,
        pair: impl Fn(usize) -> Option<Placed<'a, D, P>>,
    ) -> Option<()> {
        self.pairs.fill(
            len,
            #[inline(always)]
            move |position| {
                let [a, b] = pair(position)?;
                // The lanes' long chains of arithmetic would hide these loads from the processor.
                prefetch(a.1);
                prefetch(b.1);
                Some([a, b])
            },
        )?;
        let key = |[a, b]: &Placed<'a, D, P>| u32::from(a.0.kind.0) << HALF | u32::from(b.0.kind.0);
        let pairs = &self.pairs[..];
        self.keys
            .fill(len.next_multiple_of(LANES), |position| Some(pairs.get(position).map_or(0, key)))
    }
}

/// Some of the positions in a job.
#[derive(Default)]
pub struct Positions([u64; JOB_SIZE / 64]);

impl Positions {
    #[inline]
    pub fn insert(&mut self, position: usize) {
        self.0[position / 64] |= 1 << (position % 64);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// The pairs of `source` at these positions, in order.
    pub fn pairs_of<'a, const D: usize, P, const N: usize>(
        &self,
        source: &'a dyn PairSource<D, P, N>,
    ) -> impl Iterator<Item = (usize, Placed<'a, D, P>)> {
        let words = self.0.iter().enumerate();
        let positions =
            words.flat_map(|(word, &bits)| set_bits(bits).map(move |bit| 64 * word + bit));
        positions.filter_map(move |position| Some((position, source.get(position)?)))
    }
}
