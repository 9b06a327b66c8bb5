//! Getting plain structs of floats into lanes.

use bytemuck::Zeroable;
use collide8_geometry::{Aabb, Ball, Contact, Hit, Moving, Pose, Ray};

use super::backend::{LANES, Lanes};
use super::numbers::{Floats, Ints, each_lane};
use crate::buffer::array_at;

/// The most floats in any [`Record`].
pub const MAX_FIELDS: usize = 10;

/// The fields of eight records, in order. Those past the record's own are zero.
pub type Fields<L> = [Floats<L>; MAX_FIELDS];

/// A struct of `f32`s, and after them perhaps two words that lanes leave out.
///
/// # Safety
///
/// It must be `repr(C)`, without padding, and valid whatever its floats hold, with those
/// words zero.
pub unsafe trait Record: Copy + Send + Sync {
    /// How many floats it has.
    const FIELDS: usize = {
        assert!(size_of::<Self>() <= 4 * MAX_FIELDS, "the dimension must be 2 or 3");
        size_of::<Self>() / 4
    };
}

// SAFETY: the geometry crate, whose version is pinned, declares each of these `repr(C)` over `f32`s
// and arrays of them, and checks their values only when they are used.
unsafe impl<const D: usize> Record for Aabb<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Record for Ball<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Record for Ray<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Record for Pose<D> {}
// SAFETY: as above.
unsafe impl<const D: usize> Record for Contact<D> {}
// SAFETY: as above, but for its `Part`, which is two integers at the end. Zeros name a whole shape.
unsafe impl<const D: usize> Record for Hit<D> {
    const FIELDS: usize = 3 * D + 1;
}
// SAFETY: as above.
unsafe impl<S: Record, const D: usize> Record for Moving<S, D> {}

/// An item with its index, which lanes load as one more field.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Numbered<T> {
    pub item: T,
    pub number: u32,
}

// SAFETY: the number is as wide as a float, and any bits make either.
unsafe impl<const D: usize> Record for Numbered<Ball<D>> {}

/// Eight floats that one load takes, and that never lie across two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct WideRow(pub [f32; LANES]);

// SAFETY: it is eight floats, which fill its alignment.
unsafe impl Record for WideRow {}

/// The floats of a record.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn fields_of<T: Record>(record: &T) -> &[f32] {
    // SAFETY: a `Record` starts with `FIELDS` floats in a row.
    unsafe { core::slice::from_raw_parts(core::ptr::from_ref(record).cast(), T::FIELDS) }
}

/// The record whose floats `field` gives.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn from_fields<T: Record>(field: impl Fn(usize) -> f32) -> T {
    let mut fields = [0.0; MAX_FIELDS + 2];
    const { assert!(size_of::<T>() <= 4 * (MAX_FIELDS + 2)) };
    for k in 0..T::FIELDS {
        fields[k] = field(k);
    }
    // SAFETY: a `Record` is no larger than this array, and any floats make a valid one.
    unsafe { core::mem::transmute_copy(&fields) }
}

/// Eight runs of floats from anywhere in memory, on their way into lanes.
///
/// Loading four floats from each and transposing beats the gather instruction, which some
/// processors run very slowly.
#[derive(Clone, Copy)]
pub struct Rows<'a>([&'a [f32]; LANES]);

impl<'a> Rows<'a> {
    /// The rows that `row` gives for each lane. They have equal lengths.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_fn(row: impl Fn(usize) -> &'a [f32]) -> Self {
        Self([row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)])
    }

    /// Eight records in a row.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of_eight<T: Record>(records: &'a [T; LANES]) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| fields_of(&records[lane]),
        )
    }

    /// The records at `indices`. It panics if one is out of range.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of<L: Lanes, T: Record>(records: &'a [T], indices: &[u32; LANES]) -> Self {
        check_indices::<L>(indices, records.len());
        // SAFETY: just checked. One check for all eight spares the sweep a tenth of its time.
        // A volatile read stays a load, which costs less than taking the checked lanes apart.
        Self::from_fn(
            #[inline(always)]
            |lane| unsafe {
                fields_of(records.get_unchecked(core::ptr::read_volatile(&indices[lane]) as usize))
            },
        )
    }

    /// Four columns from `first` on. A row of three repeats its last.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn four<L: Lanes>(&self, first: usize) -> [Floats<L>; 4] {
        if self.0[0].len() == first + 3 {
            return Floats::to_columns(each_lane(
                #[inline(always)]
                |lane| {
                    let &[x, y, z] = array_at(self.0[lane], first);
                    [x, y, z, z]
                },
            ));
        }
        let [a, b, c, d] = L::load_columns(each_lane(
            #[inline(always)]
            |lane| array_at(self.0[lane], first),
        ));
        [Floats(a), Floats(b), Floats(c), Floats(d)]
    }

    /// The first eight floats of one row.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn row<L: Lanes>(&self, lane: usize) -> Floats<L> {
        Floats::new(*array_at(self.0[lane], 0))
    }

    /// Every column.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn fields<L: Lanes>(&self) -> Fields<L> {
        let width = self.0[0].len();
        let mut fields = Fields::zeroed();
        for group in 0..width.div_ceil(4) {
            // The last group overlaps the one before, so that it is a whole load too.
            let first = (4 * group).min(width.saturating_sub(4));
            fields[first..first + 4].copy_from_slice(&self.four(first));
        }
        fields
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn check_indices<L: Lanes>(indices: &[u32; LANES], len: usize) {
    let (indices, limit) = (Ints::<L>::new(*indices), u32::try_from(len).unwrap_or(u32::MAX));
    assert!(indices.lesser(limit).eq(limit).bits() == 0, "an index is out of range");
}

/// Eight indices that are known to be in range, so that many columns share one check.
#[derive(Clone, Copy)]
pub struct Selection {
    indices: [usize; LANES],
    len: usize,
}

impl Selection {
    /// The indices that `index` gives for each lane. It panics unless they are below `len`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(len: usize, index: impl Fn(usize) -> usize) -> Self {
        let mut indices = [0; LANES];
        for lane in 0..LANES {
            indices[lane] = index(lane);
            assert!(indices[lane] < len);
        }
        Self { indices, len }
    }

    /// The selected values of a column.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn gather<L: Lanes>(&self, column: &[f32]) -> Floats<L> {
        let column = &column[..self.len];
        let mut values = [0.0; LANES];
        for lane in 0..LANES {
            // SAFETY: `new` checked the index against `len`, which is the column's length.
            values[lane] = unsafe { *column.get_unchecked(self.indices[lane]) };
        }
        Floats::new(values)
    }
}
