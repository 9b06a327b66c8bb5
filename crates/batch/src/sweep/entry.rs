//! A box and its index in one row, laid out so that the greater of two rows is their overlap and their pair.
//!
//! ```text
//! entry             min            key              -max            -key
//! greater of two    greater min    greater key      -(lesser max)   -(lesser key)
//! ```
//!
//! A key is an index as the bits of a positive float. Those of a second set come after all of the first.

use crate::kernels::Boxes;
use crate::lanes::{Floats, Ints, LANES, Lanes, Pairs, Rows, Vectors, WideRow, each_lane};

pub type Entry = WideRow;

/// The least normal float. A processor may be set to take those below it for zero.
const FIRST_KEY: u32 = f32::MIN_POSITIVE.to_bits();
/// The most boxes in a set.
pub const KEYS_IN_A_SET: u32 = 1 << 29;

/// The entries of eight boxes of a set.
#[inline(always)]
pub fn entries<L: Lanes, const D: usize>(
    Boxes { min, max }: Boxes<L, D>,
    indices: Ints<L>,
    set: usize,
) -> [Entry; LANES] {
    let key = (indices + (FIRST_KEY + set as u32 * KEYS_IN_A_SET)).as_floats();
    let rows =
        Floats::transposed([min[0], min[1], min[D - 1], key, -max[0], -max[1], -max[D - 1], -key]);
    each_lane(
        #[inline(always)]
        |lane| WideRow(rows[lane].to_array()),
    )
}

/// The overlaps of eight pairs of entries, which are inverted where there is none, and their indices.
#[inline(always)]
pub fn overlaps<L: Lanes, const D: usize>(
    own: Rows<'_>,
    others: Rows<'_>,
) -> (Boxes<L, D>, Pairs<L>) {
    let greater = each_lane(
        #[inline(always)]
        |lane| own.row::<L>(lane).greater(others.row(lane)),
    );
    let columns = Floats::transposed(greater);
    let overlaps = Boxes { min: Vectors::read(&columns), max: -Vectors::read(&columns[4..]) };
    let (a, b) = (columns[7].to_bits() - FIRST_KEY, columns[3].to_bits() - FIRST_KEY);
    (overlaps, Pairs { a: a & (KEYS_IN_A_SET - 1), b: b & (KEYS_IN_A_SET - 1) })
}
