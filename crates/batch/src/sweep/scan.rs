//! The sweep itself: each box of a column against those that start within its reach.
//!
//! It looks at buckets and spans alone, which lose no pair and let few false ones through.

use super::column::Column;
use super::confirm::Confirmer;
use super::report::LimitReached;
use super::span::{Limits, ROUND};
use crate::buffer::{array_at, first_lanes};
use crate::lanes::{Ints, LANES, Lanes, Mask, set_bits};

/// Once no more of a block's boxes than this reach further, each is scanned alone.
const MOST_SCANNED_ALONE: u32 = 2;

/// Finds the pairs within a column.
///
/// Eight boxes in a row meet the eight from one place on, then two places on, and so on. That wastes
/// fewer lanes than giving each box a scan of its own, and the results stay in their lanes.
#[inline(always)]
pub fn scan_within<L: Lanes, const D: usize>(
    column: Column<'_, D>,
    confirmer: &mut Confirmer<'_, '_, D>,
) -> Result<(), LimitReached> {
    for first in (0..column.len).step_by(LANES) {
        let (own, last_buckets) =
            (Ints::counting_from(first as u32), array_at::<_, LANES>(column.last_buckets, first));
        let limits = Limits::<L, D>::new(
            #[inline(always)]
            |axis| Ints::new(*array_at(column.spans[axis], first)),
        );
        let ends = Ints::<L>::from_fn(
            #[inline(always)]
            |lane| column.bucket_starts[last_buckets[lane] as usize + 1],
        );
        let mut next = first + 1;
        let mut reach = (ends - Ints::counting_from(next as u32))
            .only(Mask::from_bits(first_lanes(column.len - first)));
        loop {
            let near: [&[u32; ROUND + LANES]; 2] =
                [array_at(column.spans[0], next), array_at(column.spans[1], next)];
            let hits = limits.meet_round(
                #[inline(always)]
                |turn, axis| Ints::new(*array_at(near[axis], turn)),
            );
            let taken = reach.lesser(ROUND as u32);
            confirmer.add_eight(own, Ints::counting_from(next as u32), hits & low_bits(taken))?;
            (next, reach) = (next + ROUND, reach - taken);
            let unfinished = !reach.eq(0).bits();
            if unfinished.count_ones() <= MOST_SCANNED_ALONE {
                for lane in set_bits(unfinished) {
                    let others = next + lane..ends.lane(lane) as usize;
                    scan_one::<L, D>(&column, first + lane, &column, others, confirmer)?;
                }
                break;
            }
        }
    }
    confirmer.finish::<L>()
}

/// Pairs each box of `column` with those of `others` that start within it, from `skip` buckets
/// after its own on. Two such scans, of which one skips a bucket, find the pairs between two sets.
#[inline(always)]
pub fn scan_between<L: Lanes, const D: usize>(
    column: Column<'_, D>,
    others: Column<'_, D>,
    skip: usize,
    confirmer: &mut Confirmer<'_, '_, D>,
) -> Result<(), LimitReached> {
    for position in 0..column.len {
        let start = others.bucket_starts[column.first_buckets[position] as usize + skip];
        let end = others.bucket_starts[column.last_buckets[position] as usize + 1];
        scan_one::<L, D>(&column, position, &others, start as usize..end as usize, confirmer)?;
    }
    confirmer.finish::<L>()
}

/// Tests the box at one position of `column` against a range of `others`.
#[inline(always)]
fn scan_one<L: Lanes, const D: usize>(
    column: &Column<'_, D>,
    position: usize,
    others: &Column<'_, D>,
    range: core::ops::Range<usize>,
    confirmer: &mut Confirmer<'_, '_, D>,
) -> Result<(), LimitReached> {
    let limits = Limits::<L, D>::new(
        #[inline(always)]
        |axis| Ints::splat(column.spans[axis][position]),
    );
    let mut next = range.start;
    while next < range.end {
        let near: [&[u32; ROUND]; 2] =
            [array_at(others.spans[0], next), array_at(others.spans[1], next)];
        let mut hits = 0;
        for first in [0, LANES] {
            let bits = limits.meet(
                #[inline(always)]
                |axis| Ints::new(*array_at(near[axis], first)),
            );
            hits |= u32::from(bits) << first;
        }
        let in_range = (1 << ROUND.min(range.end - next)) - 1;
        confirmer.add_one::<L>(position as u32, next as u32, hits & in_range)?;
        next += ROUND;
    }
    Ok(())
}

/// The lowest `count` bits of each lane. A float's exponent stands in for a shift by lanes.
#[inline(always)]
fn low_bits<L: Lanes>(count: Ints<L>) -> Ints<L> {
    ((count + 127) << 23).as_floats().truncate() - 1
}
