//! Finding the kept pairs that need a look, eight at a time.
//!
//! A collider's travel bounds how far any point of it has moved since the last update. The gap of a
//! pair shrinks by no more than the sum of two travels, so, as in conservative advancement, a pair
//! needs no query while its clearance lasts.

use alloc::vec::Vec;
use core::array::from_fn;

use collide8_geometry::Aabb;

use super::entry::Entry;
use super::record::single_len;
use crate::buffer::{first_lanes, reserved};
use crate::kernels::Boxes;
use crate::lanes::{
    Floats, InstructionSet, Ints, LANES, Lanes, Mask, Rows, Task, Vectors, fields_of, set_bits,
};

/// A clearance shrinks by this factor too, which covers the rounding of what is taken from it.
const SHRINK: f32 = 1.0 - 8.0 * f32::EPSILON;

/// A bit for each pair of a list.
#[derive(Default)]
pub struct PairSet {
    bytes: Vec<u8>,
    /// A multiple of eight.
    len: usize,
}

impl PairSet {
    /// Whether it has the pair at a position.
    #[inline]
    pub fn has(&self, position: usize) -> bool {
        self.bytes[position / 8] >> (position % 8) & 1 == 1
    }

    /// Adds the pair at a position.
    #[inline]
    pub fn add(&mut self, position: usize) {
        self.bytes[position / 8] |= 1 << (position % 8);
    }

    /// Takes out the pair at a position.
    #[inline]
    pub fn remove(&mut self, position: usize) {
        self.bytes[position / 8] &= !(1 << (position % 8));
    }

    /// Takes out all the pairs of `other`.
    #[inline]
    pub fn remove_all(&mut self, other: &Self) {
        self.bytes[..self.len].iter_mut().zip(&other.bytes).for_each(|(own, bits)| *own &= !bits);
    }

    /// How many pairs it has.
    #[inline]
    pub fn count(&self) -> usize {
        self.words().map(|word| word.count_ones() as usize).sum()
    }

    /// Visits their positions, in order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (number, word) in self.words().enumerate() {
            for bit in set_bits(word) {
                visit(64 * number + bit);
            }
        }
    }

    #[inline(always)]
    fn words(&self) -> impl Iterator<Item = u64> {
        self.bytes[..self.len].as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes))
    }

    /// Becomes empty, and gives a byte for every eight of so many pairs.
    #[inline]
    fn reset(&mut self, pairs: usize) -> &mut [u8] {
        self.len = 8 * pairs.div_ceil(64);
        let bytes = reserved(&mut self.bytes, self.len);
        bytes.fill(0);
        bytes
    }
}

/// What [`cull`] has made of a list of pairs.
#[derive(Default)]
pub struct Verdicts {
    /// One collider has changed, and their bounds meet.
    pub candidates: PairSet,
    /// The entry may be out of date.
    pub due: PairSet,
    /// The candidates that may have anchors, and whose colliders have only moved.
    pub reusable: PairSet,
}

impl Verdicts {
    /// Makes room for those of so many pairs.
    pub fn reserve(&mut self, pairs: usize) {
        for set in [&mut self.candidates, &mut self.due, &mut self.reusable] {
            set.reset(pairs);
        }
    }
}

/// Sorts out some pairs, and takes their travels from their clearances. It says whether any collider
/// has changed.
///
/// A travel is zero for a collider that has not changed, and infinite for one whose pairs are all due.
/// It is negated for one that has been through the broad phase, whose pairs are lost unless found again.
pub fn cull<const D: usize>(
    set: InstructionSet,
    entries: &mut [Entry],
    (bounds, travels): (&[Aabb<D>], &[f32]),
    verdicts: &mut Verdicts,
) -> bool {
    set.run(Cull { entries, bounds, travels, verdicts })
}

struct Cull<'a, const D: usize> {
    entries: &'a mut [Entry],
    bounds: &'a [Aabb<D>],
    travels: &'a [f32],
    verdicts: &'a mut Verdicts,
}

impl<const D: usize> Task for Cull<'_, D> {
    type Output = bool;

    fn run<L: Lanes>(self) -> bool {
        let Self { entries, bounds, travels, verdicts } = self;
        let Verdicts { candidates, due, reusable } = verdicts;
        let [candidates, due, reusable] =
            [candidates, due, reusable].map(|set| set.reset(entries.len()));
        let len = entries.len();
        let (blocks, tail) = entries.as_chunks_mut::<LANES>();
        let Some(&filler) = tail.first().or(blocks.first().map(|block| &block[0])) else {
            return false;
        };
        let mut padded = from_fn(|lane| tail.get(lane).copied().unwrap_or(filler));
        let any_changed = L::enter(
            #[inline(always)]
            || {
                let mut any_changed = 0;
                for number in 0..len.div_ceil(LANES) {
                    let block = blocks.get_mut(number).unwrap_or(&mut padded);
                    let present = first_lanes(len - number * LANES);
                    let Some(masks) = cull_block::<L, D>(block, bounds, travels) else { continue };
                    candidates[number] = masks.candidates.bits() & present;
                    due[number] = masks.due.bits() & present;
                    reusable[number] = masks.reusable.bits() & present;
                    any_changed |= masks.changed.bits();
                }
                any_changed != 0
            },
        );
        tail.copy_from_slice(&padded[..tail.len()]);
        any_changed
    }
}

struct Masks<L: Lanes> {
    changed: Mask<L>,
    candidates: Mask<L>,
    due: Mask<L>,
    reusable: Mask<L>,
}

/// There are no masks if all eight pairs rest.
#[inline(always)]
fn cull_block<L: Lanes, const D: usize>(
    entries: &mut [Entry; LANES],
    bounds: &[Aabb<D>],
    travels: &[f32],
) -> Option<Masks<L>> {
    let bounds = &bounds[..travels.len()];
    let (mut a, mut b, mut status) = ([0; LANES], [0; LANES], [0; LANES]);
    let (mut of_a, mut of_b) = ([0.0; LANES], [0.0; LANES]);
    for lane in 0..LANES {
        let entry = &entries[lane];
        (a[lane], b[lane], status[lane]) = (entry.a as usize, entry.b as usize, entry.status());
        (of_a[lane], of_b[lane]) = (travels[a[lane]], travels[b[lane]]);
    }
    let (of_a, of_b, status) = (Floats::<L>::new(of_a), Floats::new(of_b), Ints::<L>::new(status));
    let (travel, len, flags) = (of_a.abs() + of_b.abs(), status & 0xFFFF, status >> 24);
    let (changed, is_reset) = (travel.gt(0.0), travel.eq(f32::INFINITY));
    let has_passed = !(flags & u32::from(Entry::PASSED)).eq(0);
    if !(changed | has_passed).any() {
        return None;
    }
    let is_blank = (len | flags & u32::from(Entry::MATTERING)).eq(0);
    let is_lost = of_a.lesser(of_b).lt(0.0) & (flags & u32::from(Entry::FOUND)).eq(0);

    let at = Ints::<L>::from_fn(
        #[inline(always)]
        |lane| entries[lane].at,
    );
    let clearance = (at.as_floats().only(is_blank) * SHRINK - travel).greater(0.0);
    let new_at = (is_blank & changed).select_ints(clearance.to_bits(), at).to_array();
    let lost = Ints::splat(Entry::LOST.into()).only(is_lost);
    let new_flags = (flags & u32::from(!Entry::FOUND) | lost).to_array();
    for lane in 0..LANES {
        (entries[lane].at, entries[lane].flags) = (new_at[lane], new_flags[lane] as u8);
    }

    let candidates = changed & !is_lost & boxes_at::<L, D>(bounds, a).meets(boxes_at(bounds, b));
    let may_begin = candidates & clearance.eq(0.0);
    let may_have_anchors = len.to_floats().gt(single_len::<D>() as f32);
    Some(Masks {
        changed,
        candidates,
        due: is_lost | has_passed | is_reset | (changed & !is_blank) | may_begin,
        reusable: candidates & may_have_anchors & !(is_reset | has_passed),
    })
}

#[inline(always)]
fn boxes_at<L: Lanes, const D: usize>(bounds: &[Aabb<D>], slots: [usize; LANES]) -> Boxes<L, D> {
    let rows = Rows::from_fn(
        #[inline(always)]
        |lane| fields_of(&bounds[slots[lane]]),
    );
    let fields = rows.fields::<L>();
    Boxes { min: Vectors::read(&fields), max: Vectors::read(&fields[D..]) }
}
