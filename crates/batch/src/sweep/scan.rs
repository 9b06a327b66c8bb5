//! The sweep itself: each box of a column against those that start within its reach.
//!
//! Buckets only end a scan. The exact bounds decide, so running past the end is harmless.

use super::column::{Column, INDEX_MASK, PADDING};
use super::report::{Found, LimitReached, Reporter};
use crate::buffer::{first_lanes, window};
use crate::kernels::Boxes;
use crate::lanes::{Floats, Ints, LANES, Lanes, Vectors, set_bits};

/// A box that reaches this many others would hold up its block, and is scanned alone.
const LONG: usize = PADDING - 2 * LANES;

/// Finds the pairs within a column.
///
/// Eight boxes in a row meet the eight from one place on, then two places on, and so on. That wastes
/// fewer lanes than giving each box a scan of its own, since most reach only a few others.
#[inline(always)]
pub fn scan_within<L: Lanes, const D: usize>(
    column: &Column<'_, D>,
    found: &mut Found,
    reporter: &mut Reporter<'_>,
) -> Result<(), LimitReached> {
    let column = column.trimmed();
    for block in 0..(column.len as usize).div_ceil(LANES) {
        let first = block * LANES;
        found.make_room::<L>(LONG * LANES, reporter)?;
        let near = column.part(first);
        let (own, last_buckets) =
            (near.eight::<L>(0), Ints::<L>::new(*window(near.last_buckets, 0)));
        let is_long = near.starts_by(LONG, last_buckets) & first_lanes(column.len as usize - first);
        let (is_short, mut len) = (!is_long & first_lanes(column.len as usize - first), found.len);
        for step in 0..LONG / 2 {
            for shift in [2 * step + 1, 2 * step + 2] {
                let others = near.eight::<L>(shift);
                let bits = own.pairs_with(&others) & is_short;
                len = found.write(len, own.tags.packed(bits), others.tags.packed(bits), bits);
            }
            if near.starts_by(2 * step + 3, last_buckets) & is_short == 0 {
                break;
            }
        }
        found.len = len;
        for index in set_bits(is_long).map(|lane| first + lane) {
            scan_one::<L, D, false>(&column, index, &column, index + 1, found, reporter)?;
        }
    }
    Ok(())
}

/// Finds the pairs between the columns of two sets.
#[inline(always)]
pub fn scan_between<L: Lanes, const D: usize>(
    [first, second]: [&Column<'_, D>; 2],
    found: &mut Found,
    reporter: &mut Reporter<'_>,
) -> Result<(), LimitReached> {
    let (first, second) = (first.trimmed(), second.trimmed());
    // Boxes that start in one bucket are paired by the first set's scan alone.
    for index in 0..first.len as usize {
        let start = second.start_of(first.first_buckets[index]);
        scan_one::<L, D, false>(&first, index, &second, start, found, reporter)?;
    }
    for index in 0..second.len as usize {
        let start = first.start_of(second.first_buckets[index] + 1);
        scan_one::<L, D, true>(&second, index, &first, start, found, reporter)?;
    }
    Ok(())
}

/// Tests one box of `column` against `others`, from `next` on. It is the `b` of its pairs if `IS_B`.
#[inline(always)]
fn scan_one<L: Lanes, const D: usize, const IS_B: bool>(
    column: &Column<'_, D>,
    index: usize,
    others: &Column<'_, D>,
    mut next: usize,
    found: &mut Found,
    reporter: &mut Reporter<'_>,
) -> Result<(), LimitReached> {
    let end = others.start_of(column.last_buckets[index] + 1);
    let own = column.one::<L>(index);
    while next < end {
        found.make_room::<L>(2 * LANES, reporter)?;
        for first in [next, next + LANES] {
            let candidates = others.eight::<L>(first);
            let bits = own.pairs_with(&candidates);
            let (own, theirs) = (own.tags, candidates.tags.packed(bits));
            found.len = if IS_B {
                found.write(found.len, theirs, own, bits)
            } else {
                found.write(found.len, own, theirs, bits)
            };
        }
        next += 2 * LANES;
    }
    Ok(())
}

/// Eight boxes of a column.
struct Entries<L: Lanes, const D: usize> {
    boxes: Boxes<L, D>,
    tags: Ints<L>,
}

impl<L: Lanes, const D: usize> Entries<L, D> {
    /// The lanes that overlap, unless both started in an earlier cell on one axis, which reports them.
    #[inline(always)]
    fn pairs_with(&self, others: &Self) -> u8 {
        (self.boxes.meets(others.boxes) & (self.tags & !INDEX_MASK & others.tags).eq(0)).bits()
    }
}

impl<const D: usize> Column<'_, D> {
    #[inline(always)]
    fn eight<L: Lanes>(&self, first: usize) -> Entries<L, D> {
        let min = Vectors::from_fn(
            #[inline(always)]
            |k| Floats::new(*window(self.min[k], first)),
        );
        let max = Vectors::from_fn(
            #[inline(always)]
            |k| Floats::new(*window(self.max[k], first)),
        );
        Entries { boxes: Boxes { min, max }, tags: Ints::new(*window(self.tags, first)) }
    }

    /// One box, in every lane.
    #[inline(always)]
    fn one<L: Lanes>(&self, index: usize) -> Entries<L, D> {
        let min = Vectors::from_fn(
            #[inline(always)]
            |k| Floats::splat(self.min[k][index]),
        );
        let max = Vectors::from_fn(
            #[inline(always)]
            |k| Floats::splat(self.max[k][index]),
        );
        Entries { boxes: Boxes { min, max }, tags: Ints::splat(self.tags[index]) }
    }

    /// Which of the eight boxes from `first` on start no later than `buckets`.
    #[inline(always)]
    fn starts_by<L: Lanes>(&self, first: usize, buckets: Ints<L>) -> u8 {
        let starts = Ints::<L>::new(*window(self.first_buckets, first));
        starts.lesser(buckets).eq(starts).bits()
    }

    /// Where the boxes that start in `bucket` or later begin.
    #[inline(always)]
    fn start_of(&self, bucket: u32) -> usize {
        self.bucket_starts[bucket as usize].min(self.len) as usize
    }
}

impl Found {
    #[inline(always)]
    fn make_room<L: Lanes>(
        &mut self,
        pairs: usize,
        reporter: &mut Reporter<'_>,
    ) -> Result<(), LimitReached> {
        if self.len + pairs >= Self::CAPACITY { reporter.report::<L>(self) } else { Ok(()) }
    }
}
