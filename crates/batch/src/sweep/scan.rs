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
    let (own, theirs) = (Lengths::new(column), Lengths::new(others));
    let mut len = found.len;
    for i in 0..column.len {
        let start_of = |bucket: u32| others.bucket_starts[bucket as usize] as usize;
        let end = start_of(column.last_buckets[i] + 1).min(others.len);
        let mut next = match scan {
            Scan::Within => i + 1,
            Scan::FirstToSecond => start_of(column.first_buckets[i]),
            Scan::SecondToFirst => start_of(column.first_buckets[i] + 1),
        };
        let aabb = Boxes::<L, D> {
            min: Vectors::from_fn(
                #[inline(always)]
                |k| Floats::splat(own.min[k][i]),
            ),
            max: Vectors::from_fn(
                #[inline(always)]
                |k| Floats::splat(own.max[k][i]),
            ),
        };
        let tag = Ints::<L>::splat(own.tags[i]);
        let started_earlier = tag & !INDEX_MASK;
        loop {
            if len > Found::CAPACITY - PADDING {
                found.len = len;
                reporter.report::<L>(found)?;
                len = 0;
            }
            // Buckets only end the scan. The exact bounds decide, so running past the end is harmless.
            let (min, max, tags) = theirs.ahead(next);
            for first in [0, LANES] {
                let candidates = Boxes {
                    min: Vectors::from_fn(
                        #[inline(always)]
                        |k| Floats::new(*window(min[k], first)),
                    ),
                    max: Vectors::from_fn(
                        #[inline(always)]
                        |k| Floats::new(*window(max[k], first)),
                    ),
                };
                let tags = Ints::new(*window(tags, first));
                let belongs_here = (tags & started_earlier).eq(0);
                let bits = (aabb.meets(candidates) & belongs_here).bits();
                let (a, b) = (tag.to_array(), tags.packed(bits).to_array());
                let (a, b) = if scan == Scan::SecondToFirst { (b, a) } else { (a, b) };
                (*window_mut(&mut found.a, len), *window_mut(&mut found.b, len)) = (a, b);
                len += bits.count_ones() as usize;
            }
            next += PADDING;
            if next >= end {
                break;
            }
        }
    }
    found.len = len;
    Ok(())
}

/// A column's arrays, cut to one length so that one bounds check serves them all.
struct Lengths<'a, const D: usize> {
    min: [&'a [f32]; D],
    max: [&'a [f32]; D],
    tags: &'a [u32],
}

type Ahead<'a, T> = &'a [T; PADDING];

impl<'a, const D: usize> Lengths<'a, D> {
    #[inline(always)]
    fn new(column: &Column<'a, D>) -> Self {
        let len = column.len + PADDING;
        let (mut min, mut max) = (column.min, column.max);
        for k in 0..D {
            (min[k], max[k]) = (&min[k][..len], &max[k][..len]);
        }
        Self { min, max, tags: &column.tags[..len] }
    }

    #[inline(always)]
    fn ahead(&self, first: usize) -> ([Ahead<'a, f32>; D], [Ahead<'a, f32>; D], Ahead<'a, u32>) {
        let (mut min, mut max) = ([&[0.0; PADDING]; D], [&[0.0; PADDING]; D]);
        for k in 0..D {
            (min[k], max[k]) = (window(self.min[k], first), window(self.max[k], first));
        }
        (min, max, window(self.tags, first))
    }
}
