//! The sweep itself: each box of a column against those that start within its reach.

use super::column::{Column, INDEX_MASK, PADDING};
use super::report::{Found, LimitReached, Reporter};
use crate::buffer::{window, window_mut};
use crate::kernels::Boxes;
use crate::lanes::{Floats, Ints, LANES, Lanes, Vectors};

/// Which boxes each box is tested against, from those up to the end of its last bucket.
#[derive(Clone, Copy, PartialEq)]
pub enum Scan {
    /// Those after it in its own column.
    Within,
    /// A box of the first set, against the second from its own bucket on.
    FirstToSecond,
    /// A box of the second set, against the first from the next bucket on.
    SecondToFirst,
}

/// Finds the boxes of `others` that each box of `column` overlaps.
#[inline(always)]
pub fn scan<L: Lanes, const D: usize>(
    scan: Scan,
    column: &Column<'_, D>,
    others: &Column<'_, D>,
    found: &mut Found,
    reporter: &mut Reporter<'_>,
) -> Result<(), LimitReached> {
    let (column, others) = (column.trimmed(), others.trimmed());
    let start_of = |bucket: usize| others.bucket_starts[bucket] as usize;
    let mut len = found.len;
    for i in 0..column.len as usize {
        let end = start_of(column.last_buckets[i] as usize + 1).min(others.len as usize);
        let mut next = match scan {
            Scan::Within => i + 1,
            Scan::FirstToSecond => start_of(column.first_buckets[i] as usize),
            Scan::SecondToFirst => start_of(column.first_buckets[i] as usize + 1),
        };
        let aabb = Boxes::<L, D> {
            min: Vectors::from_fn(
                #[inline(always)]
                |k| Floats::splat(column.min[k][i]),
            ),
            max: Vectors::from_fn(
                #[inline(always)]
                |k| Floats::splat(column.max[k][i]),
            ),
        };
        let tag = Ints::<L>::splat(column.tags[i]);
        let started_earlier = tag & !INDEX_MASK;
        while next < end {
            if len > Found::CAPACITY - PADDING {
                found.len = len;
                reporter.report::<L>(found)?;
                len = 0;
            }
            // Buckets only end the scan. The exact bounds decide, so running past the end is
            // harmless, and two blocks a turn make most scans one turn, which predicts well.
            for first in [next, next + LANES] {
                let candidates = Boxes {
                    min: Vectors::from_fn(
                        #[inline(always)]
                        |k| Floats::new(*window(others.min[k], first)),
                    ),
                    max: Vectors::from_fn(
                        #[inline(always)]
                        |k| Floats::new(*window(others.max[k], first)),
                    ),
                };
                let tags = Ints::new(*window(others.tags, first));
                let belongs_here = (tags & started_earlier).eq(0);
                let bits = (aabb.meets(candidates) & belongs_here).bits();
                let (a, b) = (tag.to_array(), tags.packed(bits).to_array());
                let (a, b) = if scan == Scan::SecondToFirst { (b, a) } else { (a, b) };
                (*window_mut(&mut found.a, len), *window_mut(&mut found.b, len)) = (a, b);
                len += bits.count_ones() as usize;
            }
            next += PADDING;
        }
    }
    found.len = len;
    Ok(())
}
