//! The exact test of the boxes whose spans meet.

use collide8_geometry::Pair;

use super::cell::Corner;
use super::column::Entry;
use super::report::{LimitReached, Reporter};
use crate::buffer::{first_lanes, window, window_mut};
use crate::kernels::Boxes;
use crate::lanes::{Ints, LANES, Lanes, Mask, Pairs, Rows, Vectors};

/// Leads are followed once there are this many, and until a quarter are left.
const CAPACITY: usize = 512;

/// Boxes that may overlap. Each lead is one box, and some of a round of others.
pub struct Leads {
    /// The position of the box in its column.
    own: [u32; Self::ROOM],
    /// The position in their column of the first of the others.
    starts: [u32; Self::ROOM],
    /// A bit for each of the others that it meets, one at least.
    meetings: [u32; Self::ROOM],
    candidates: Candidates,
}

/// Pairs of boxes on their way through the exact test.
struct Candidates {
    blocks: [Block; Leads::ROOM / LANES],
    pairs: [Pair; Leads::ROOM],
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

impl Leads {
    const ROOM: usize = CAPACITY + 2 * LANES;

    /// Stores the lanes that have any meetings after the first `len` leads, and counts them in.
    #[inline(always)]
    fn write<L: Lanes>(&mut self, len: usize, [own, starts, meetings]: [Ints<L>; 3]) -> usize {
        let bits = !meetings.eq(0).bits();
        *window_mut(&mut self.own, len) = own.packed(bits).to_array();
        *window_mut(&mut self.starts, len) = starts.packed(bits).to_array();
        *window_mut(&mut self.meetings, len) = meetings.packed(bits).to_array();
        len + bits.count_ones() as usize
    }

    /// Makes a candidate of the first meeting of each lead, and counts the leads that have more.
    /// So every lane is busy, and no branch depends on how many meetings a lead has.
    fn take_one_of_each<L: Lanes>(&mut self, len: usize) -> usize {
        *window_mut(&mut self.own, len) = [0; LANES];
        *window_mut(&mut self.starts, len) = [0; LANES];
        *window_mut(&mut self.meetings, len) = [1; LANES];
        L::enter(
            #[inline(always)]
            move || {
                let mut kept = 0;
                for block in 0..len.div_ceil(LANES) {
                    let first = block * LANES;
                    let own = Ints::<L>::new(*window(&self.own, first));
                    let starts = Ints::<L>::new(*window(&self.starts, first));
                    let meetings = Ints::<L>::new(*window(&self.meetings, first));
                    let rest = meetings & (meetings - 1);
                    // The exponent of a power of two is the place of its bit.
                    let others = starts + ((meetings ^ rest).to_floats().to_bits() >> 23) - 127;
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

impl Default for Leads {
    fn default() -> Self {
        Self {
            own: [0; _],
            starts: [0; _],
            meetings: [0; _],
            candidates: Candidates { blocks: [Block::default(); _], pairs: [Pair::new(0, 0); _] },
        }
    }
}

/// The boxes that leads refer to, and where their pairs go.
pub struct Context<'a, 'r, const D: usize> {
    pub own: &'a [Entry<D>],
    pub others: &'a [Entry<D>],
    /// Whether the lead's own box is the `b` of its pairs.
    pub is_swapped: bool,
    pub corner: Corner<D>,
    pub reporter: &'a mut Reporter<'r>,
}

/// Takes the leads of one scan, and reports the true pairs among them.
pub struct Confirmer<'a, 'r, const D: usize> {
    leads: &'a mut Leads,
    len: usize,
    context: &'a mut Context<'a, 'r, D>,
}

impl<'a, 'r, const D: usize> Confirmer<'a, 'r, D> {
    #[inline(always)]
    pub fn new(leads: &'a mut Leads, context: &'a mut Context<'a, 'r, D>) -> Self {
        Self { leads, len: 0, context }
    }

    #[inline(always)]
    pub fn add_eight<L: Lanes>(
        &mut self,
        own: Ints<L>,
        starts: Ints<L>,
        meetings: Ints<L>,
    ) -> Result<(), LimitReached> {
        self.len = self.leads.write(self.len, [own, starts, meetings]);
        self.make_room::<L>()
    }

    #[inline(always)]
    pub fn add_one<L: Lanes>(
        &mut self,
        own: u32,
        start: u32,
        meetings: u32,
    ) -> Result<(), LimitReached> {
        let (leads, len) = (&mut *self.leads, self.len);
        (leads.own[len], leads.starts[len], leads.meetings[len]) = (own, start, meetings);
        self.len += usize::from(meetings != 0);
        self.make_room::<L>()
    }

    #[inline(always)]
    pub fn finish<L: Lanes>(&mut self) -> Result<(), LimitReached> {
        self.context.follow::<L>(self.leads, self.len, 0).map(|_| ())
    }

    #[inline(always)]
    fn make_room<L: Lanes>(&mut self) -> Result<(), LimitReached> {
        if self.len >= CAPACITY {
            self.len = self.context.follow::<L>(self.leads, self.len, CAPACITY / 4)?;
        }
        Ok(())
    }
}

impl<const D: usize> Context<'_, '_, D> {
    /// Follows the first `len` leads until no more than `keep` are left, and counts those.
    #[cold]
    fn follow<L: Lanes>(
        &mut self,
        leads: &mut Leads,
        mut len: usize,
        keep: usize,
    ) -> Result<usize, LimitReached> {
        while len > keep {
            let count = len;
            len = leads.take_one_of_each::<L>(len);
            let found = self.confirm::<L>(&mut leads.candidates, count);
            self.reporter.report(&mut leads.candidates.pairs[..found])?;
        }
        Ok(len)
    }

    /// Makes pairs of those of the first `len` candidates that overlap, and counts them.
    fn confirm<L: Lanes>(&self, candidates: &mut Candidates, len: usize) -> usize {
        let Self { own, others, corner, is_swapped, .. } = *self;
        let within_one_set = self.reporter.rules.within_one_set;
        let Candidates { blocks, pairs } = candidates;
        let blocks = &mut blocks[..len.div_ceil(LANES)];
        L::enter(
            #[inline(always)]
            move || {
                // Two short loops keep more blocks in flight than one long one.
                for block in &mut *blocks {
                    let a = Rows::of::<L, _>(own, &block.own).fields::<L>();
                    let b = Rows::of::<L, _>(others, &block.others).fields::<L>();
                    block.bits &= is_pair(Boxes::read(&a), Boxes::read(&b), &corner).bits();
                    (block.own, block.others) =
                        (a[2 * D].to_bits().to_array(), b[2 * D].to_bits().to_array());
                }
                let mut count = 0;
                for &mut Block { own, others, bits } in blocks {
                    let (own, others) = (Ints::<L>::new(own), Ints::<L>::new(others));
                    let a = if within_one_set {
                        own.lesser(others)
                    } else if is_swapped {
                        others
                    } else {
                        own
                    };
                    *window_mut(pairs, count) =
                        Pairs { a, b: own ^ others ^ a }.packed(bits).to_array();
                    count += bits.count_ones() as usize;
                }
                count
            },
        )
    }
}

/// Where two boxes overlap, and the lowest corner of the overlap is in this cell and no earlier one.
#[inline(always)]
fn is_pair<L: Lanes, const D: usize>(
    a: Boxes<L, D>,
    b: Boxes<L, D>,
    corner: &Corner<D>,
) -> Mask<L> {
    let lowest = a.min.greater(b.min);
    lowest.all_le(a.max.lesser(b.max)) & Vectors::splat(corner.0).all_le(lowest)
}
