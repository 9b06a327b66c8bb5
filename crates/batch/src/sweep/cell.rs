//! Cutting a region of space, and the list of the boxes in it, by a plane.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::Aabb;

use crate::buffer::{array_at_mut, first_lanes, reserved};
use crate::lanes::{Floats, Ints, LANES, Lanes, Rows};

/// The plane where the coordinate on `axis` is `at`. The plane itself counts as above.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub axis: usize,
    pub at: f32,
}

/// The lowest corner of a cell. A box that starts lower on some axis started in another cell.
#[derive(Clone, Copy, Debug)]
pub struct Corner<const D: usize>(pub [f32; D]);

impl<const D: usize> Corner<D> {
    pub const OF_ALL_SPACE: Self = Self([f32::NEG_INFINITY; D]);

    /// The corner of the part of the cell above `plane`.
    pub fn above(mut self, plane: Plane) -> Self {
        if plane.at > self.0[plane.axis] {
            self.0[plane.axis] = plane.at;
        }
        self
    }
}

/// The indices of the boxes in a cell, followed by enough valid indices to fill the last block.
#[derive(Clone, Copy)]
pub struct Members<'a, const D: usize> {
    pub boxes: &'a [Aabb<D>],
    pub blocks: &'a [[u32; LANES]],
    pub len: usize,
}

/// The members of the cells that are being cut, as a stack. Only the top cell can be cut.
#[derive(Default)]
pub struct CellStack {
    indices: Vec<u32>,
    /// For each block of the cell being cut, the lanes that reach below the plane, and above.
    sides: Vec<[u8; 2]>,
}

impl CellStack {
    /// Space for the members of the bottom cell, and one block more.
    pub fn bottom(&mut self, len: usize) -> &mut [u32] {
        reserved(&mut self.sides, len.div_ceil(LANES));
        reserved(&mut self.indices, len + LANES)
    }

    pub fn indices(&self, cell: Range<usize>) -> &[u32] {
        &self.indices[cell]
    }

    /// Cuts the top cell. The part below stays in its place, and the part above becomes the top.
    pub fn cut<L: Lanes, const D: usize>(
        &mut self,
        boxes: &[Aabb<D>],
        cell: &Range<usize>,
        plane: Plane,
    ) -> [Range<usize>; 2] {
        self.pad(cell);
        let (len, top) = (cell.len(), cell.end + LANES);
        let (below, above) = reserved(&mut self.indices, top + len + LANES).split_at_mut(top);
        let below = &mut below[cell.start..];
        let sides = reserved(&mut self.sides, len.div_ceil(LANES));
        let [below_len, above_len] = L::enter(
            #[inline(always)]
            move || {
                // Two short loops let the processor overlap more blocks than one long one.
                for (indices, sides) in below.as_chunks().0.iter().zip(&mut *sides) {
                    let (min, max) = intervals::<L, D>(boxes, indices, plane.axis);
                    *sides = [min.lt(plane.at).bits(), max.ge(plane.at).bits()];
                }
                // Counting in 32 bits spares each store a check for overflow.
                let mut lens = [0u32; 2];
                for (block, &[is_below, is_above]) in sides.iter().enumerate() {
                    let indices = Ints::<L>::new(below.as_chunks().0[block]);
                    // Writing in place only ever covers what has been read.
                    *array_at_mut(below, lens[0] as usize) = indices.packed(is_below).to_array();
                    *array_at_mut(above, lens[1] as usize) = indices.packed(is_above).to_array();
                    lens = [lens[0] + is_below.count_ones(), lens[1] + is_above.count_ones()];
                }
                let sides = sides.last().copied().unwrap_or_default();
                // The padding went last, so it is simply dropped.
                let padding = !first_lanes(len.wrapping_sub(1) % LANES + 1);
                [0, 1].map(|side| (lens[side] - (sides[side] & padding).count_ones()) as usize)
            },
        );
        [cell.start..cell.start + below_len, top..top + above_len]
    }

    fn pad(&mut self, cell: &Range<usize>) {
        *array_at_mut(&mut self.indices, cell.end) = [0; LANES];
    }
}

/// The members of the top cell of each set.
pub fn members_of<'a, const D: usize, const SETS: usize>(
    stacks: &'a mut [CellStack; SETS],
    sets: [&'a [Aabb<D>]; SETS],
    cells: &[Range<usize>; SETS],
) -> [Members<'a, D>; SETS] {
    stacks.iter_mut().zip(cells).for_each(|(stack, cell)| stack.pad(cell));
    from_fn(|set| {
        let cell = &cells[set];
        let blocks = stacks[set].indices[cell.start..cell.end + LANES - 1].as_chunks().0;
        Members { boxes: sets[set], blocks, len: cell.len() }
    })
}

/// Cuts the top cell of each set, and gives the parts below and the parts above.
pub fn cut_all<L: Lanes, const D: usize, const SETS: usize>(
    stacks: &mut [CellStack; SETS],
    sets: [&[Aabb<D>]; SETS],
    cells: &[Range<usize>; SETS],
    plane: Plane,
) -> [[Range<usize>; SETS]; 2] {
    let parts: [_; SETS] = from_fn(|set| stacks[set].cut::<L, D>(sets[set], &cells[set], plane));
    from_fn(|side| from_fn(|set| parts[set][side].clone()))
}

/// Where eight boxes start and end on one axis.
#[inline(always)]
pub fn intervals<L: Lanes, const D: usize>(
    boxes: &[Aabb<D>],
    indices: &[u32; LANES],
    axis: usize,
) -> (Floats<L>, Floats<L>) {
    // One load of four floats holds both ends: the whole box in 2D, or from `min[axis]` on in 3D.
    let first = if D == 2 { 0 } else { axis.min(D - 1) };
    let columns = Rows::of::<L, _>(boxes, indices).four(first);
    if D == 2 && axis == 1 { (columns[1], columns[3]) } else { (columns[0], columns[D]) }
}
