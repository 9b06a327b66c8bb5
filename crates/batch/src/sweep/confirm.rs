//! The exact test of the boxes whose spans meet.

use collide8_geometry::Pair;

use super::cell::Corner;
use super::entry::{self, Entry};
use super::report::{LimitReached, Reporter};
use crate::buffer::{array_at, array_at_mut, first_lanes};
use crate::lanes::{Ints, LANES, Lanes, Pairs, Rows, Vectors};

/// Masks are confirmed once there are this many, until a quarter are left.
const CAPACITY: usize = 512;

/// What a scan has found. Each mask says which of a round of other boxes one box may overlap.
pub struct HitMasks {
    /// The position of the box in its column.
    own: [u32; Self::SIZE],
    /// The position in their column of the first of the others.
    starts: [u32; Self::SIZE],
    /// A bit for each of the others that it meets, one at least.
    hits: [u32; Self::SIZE],
    candidates: Candidates,
}

/// Pairs of boxes on their way through the exact test.
struct Candidates {
    blocks: [Block; HitMasks::SIZE / LANES],
    pairs: [Pair; HitMasks::SIZE],
}

/// Eight pairs of positions, which the test replaces with the caller's indices.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Block {
    own: [u32; LANES],
    others: [u32; LANES],
    /// The lanes that hold a pair.
    bits: u8,
}

impl HitMasks {
    const SIZE: usize = CAPACITY + 2 * LANES;

    /// Stores the lanes that have any hits after the first `len` masks, and counts them in.
    #[inline(always)]
    fn write<L: Lanes>(&mut self, len: usize, [own, starts, hits]: [Ints<L>; 3]) -> usize {
        let bits = !hits.eq(0).bits();
        *array_at_mut(&mut self.own, len) = own.packed(bits).to_array();
        *array_at_mut(&mut self.starts, len) = starts.packed(bits).to_array();
        *array_at_mut(&mut self.hits, len) = hits.packed(bits).to_array();
        len + bits.count_ones() as usize
    }

    /// Makes a candidate of the first hit of each mask, and counts the masks that have more.
    /// So every lane is busy, and no branch depends on how many hits a mask has.
    fn take_one_of_each<L: Lanes>(&mut self, len: usize) -> usize {
        *array_at_mut(&mut self.own, len) = [0; LANES];
        *array_at_mut(&mut self.starts, len) = [0; LANES];
        *array_at_mut(&mut self.hits, len) = [1; LANES];
        L::enter(
            #[inline(always)]
            move || {
                let mut kept = 0;
                for block in 0..len.div_ceil(LANES) {
                    let first = block * LANES;
                    let own = Ints::<L>::new(*array_at(&self.own, first));
                    let starts = Ints::<L>::new(*array_at(&self.starts, first));
                    let hits = Ints::<L>::new(*array_at(&self.hits, first));
                    let rest = hits & (hits - 1);
                    // The exponent of a power of two is the place of its bit.
                    let others = starts + ((hits ^ rest).to_floats().to_bits() >> 23) - 127;
                    self.candidates.blocks[block] = Block {
                        own: own.to_array(),
                        others: others.to_array(),
                        bits: first_lanes(len - first),
                    };
                    // Writing in place only ever covers what has been read.
                    kept = self.write(kept, [own, starts, rest]);
                }
                kept
            },
        )
    }
}

impl Default for HitMasks {
    fn default() -> Self {
        Self {
            own: [0; _],
            starts: [0; _],
            hits: [0; _],
            candidates: Candidates { blocks: [Block::default(); _], pairs: [Pair::new(0, 0); _] },
        }
    }
}

/// The boxes that masks refer to, and where their pairs go.
pub struct Context<'a, 'r, const D: usize> {
    pub own: &'a [Entry],
    pub others: &'a [Entry],
    pub corner: Corner<D>,
    pub reporter: &'a mut Reporter<'r>,
}

/// Takes the masks of one scan, and reports the true pairs among them.
pub struct Confirmer<'a, 'r, const D: usize> {
    masks: &'a mut HitMasks,
    len: usize,
    context: &'a mut Context<'a, 'r, D>,
}

impl<'a, 'r, const D: usize> Confirmer<'a, 'r, D> {
    #[inline(always)]
    pub fn new(masks: &'a mut HitMasks, context: &'a mut Context<'a, 'r, D>) -> Self {
        Self { masks, len: 0, context }
    }

    #[inline(always)]
    pub fn add_eight<L: Lanes>(
        &mut self,
        own: Ints<L>,
        starts: Ints<L>,
        hits: Ints<L>,
    ) -> Result<(), LimitReached> {
        self.len = self.masks.write(self.len, [own, starts, hits]);
        self.flush_if_full::<L>()
    }

    #[inline(always)]
    pub fn add_one<L: Lanes>(
        &mut self,
        own: u32,
        start: u32,
        hits: u32,
    ) -> Result<(), LimitReached> {
        let (masks, len) = (&mut *self.masks, self.len);
        (masks.own[len], masks.starts[len], masks.hits[len]) = (own, start, hits);
        self.len += usize::from(hits != 0);
        self.flush_if_full::<L>()
    }

    #[inline(always)]
    pub fn finish<L: Lanes>(&mut self) -> Result<(), LimitReached> {
        self.context.flush::<L>(self.masks, self.len, 0).map(|_| ())
    }

    #[inline(always)]
    fn flush_if_full<L: Lanes>(&mut self) -> Result<(), LimitReached> {
        if self.len >= CAPACITY {
            self.len = self.context.flush::<L>(self.masks, self.len, CAPACITY / 4)?;
        }
        Ok(())
    }
}

impl<const D: usize> Context<'_, '_, D> {
    /// Confirms the first `len` masks until no more than `keep` are left, and counts those.
    #[cold]
    fn flush<L: Lanes>(
        &mut self,
        masks: &mut HitMasks,
        mut len: usize,
        keep: usize,
    ) -> Result<usize, LimitReached> {
        while len > keep {
            let count = len;
            len = masks.take_one_of_each::<L>(len);
            let found = self.confirm::<L>(&mut masks.candidates, count);
            self.reporter.report(&mut masks.candidates.pairs[..found])?;
        }
        Ok(len)
    }

    /// Makes pairs of those of the first `len` candidates that overlap, and counts them.
    fn confirm<L: Lanes>(&self, candidates: &mut Candidates, len: usize) -> usize {
        let Self { own, others, corner, .. } = *self;
        let Candidates { blocks, pairs } = candidates;
        let blocks = &mut blocks[..len.div_ceil(LANES)];
        L::enter(
            #[inline(always)]
            move || {
                // Two short loops let the processor overlap more blocks than one long one.
                for block in &mut *blocks {
                    let (own, others) = (
                        Rows::of::<L, _>(own, &block.own),
                        Rows::of::<L, _>(others, &block.others),
                    );
                    let (overlap, Pairs { a, b }) = entry::overlaps::<L, D>(own, others);
                    // An overlap that starts below this cell belongs to an earlier one.
                    let is_here = Vectors::splat(corner.0).all_le(overlap.min);
                    block.bits &= (overlap.is_valid() & is_here).bits();
                    (block.own, block.others) = (a.to_array(), b.to_array());
                }
                let mut count = 0;
                for &mut Block { own, others, bits } in blocks {
                    let found = Pairs::<L> { a: Ints::new(own), b: Ints::new(others) };
                    *array_at_mut(pairs, count) = found.packed(bits).to_array();
                    count += bits.count_ones() as usize;
                }
                count
            },
        )
    }
}
