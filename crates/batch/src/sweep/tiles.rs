//! The first cuts, which divide a scene into jobs.
//!
//! They are planned on a sample. Each chunk of the input then goes through all of them while it is
//! in cache, and a tile is its runs from every chunk.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::Aabb;

use super::cell::{CellStack, Corner, Plane, cut_all, members_of};
use super::plan::{MAX_DEPTH, next_step};
use super::sample::stratified;
use crate::buffer::{array_at_mut, first_lanes, leave_headroom, reserve_tightly};
use crate::kernels::Boxes;
use crate::lanes::{Ints, LANES, Lanes, Rows, prefetch_item, set_bits};

/// A tile of this many boxes is not cut further until it is a job.
pub const TILE_SIZE: usize = 6000;
/// One box in this many is in the sample.
const SAMPLE_STEP: usize = 48;
/// Cuts that have multiplied the boxes by this are left to the jobs, which hold one cell at a time.
const MAX_COPIES: f32 = 1.75;

/// The cuts, and the tiles that they leave.
#[derive(Default)]
pub struct Tiling<const D: usize> {
    /// In the order that they are made: a cut, all above it, then all below it. `None` is a tile.
    cuts: Vec<Option<Plane>>,
    pub corners: Vec<Corner<D>>,
}

/// A cell of the sample.
struct SampleCell<const D: usize, const SETS: usize> {
    members: [Range<usize>; SETS],
    corner: Corner<D>,
    copies: f32,
    depth: u32,
}

impl<const D: usize> Tiling<D> {
    pub fn plan<L: Lanes, const SETS: usize>(
        &mut self,
        sets: [&[Aabb<D>]; SETS],
        stacks: &mut [CellStack; SETS],
    ) {
        self.cuts.clear();
        self.corners.clear();
        let total: usize = sets.iter().map(|set| set.len()).sum();
        let wanted = if total > TILE_SIZE { total / SAMPLE_STEP } else { 0 };
        let sizes = sets.map(|set| set.len().min(wanted));
        let weights = from_fn(|set| sets[set].len() as f32 / sizes[set].max(1) as f32);
        let members = from_fn(|set| {
            let (boxes, sample) = (sets[set], stacks[set].bottom(sizes[set]));
            // Other threads wait for the plan, so all its misses of the cache start together.
            stratified(sizes[set], boxes.len()).for_each(|index| prefetch_item(boxes, index));
            let mut len = 0;
            for index in stratified(sizes[set], boxes.len()) {
                sample[len] = index as u32;
                len += usize::from(boxes[index].is_valid());
            }
            0..len
        });
        let cell = SampleCell { members, corner: Corner::OF_ALL_SPACE, copies: 1.0, depth: 0 };
        self.divide::<L, SETS>(sets, stacks, weights, cell);
    }

    fn divide<L: Lanes, const SETS: usize>(
        &mut self,
        sets: [&[Aabb<D>]; SETS],
        stacks: &mut [CellStack; SETS],
        weights: [f32; SETS],
        cell: SampleCell<D, SETS>,
    ) {
        let size = |members: &[Range<usize>; SETS]| -> f32 {
            members.iter().zip(weights).map(|(cell, weight)| cell.len() as f32 * weight).sum()
        };
        let SampleCell { members, corner, copies, depth } = cell;
        let may_cut = size(&members) > TILE_SIZE as f32
            && !members.iter().any(Range::is_empty)
            && copies < MAX_COPIES
            && depth < MAX_DEPTH;
        let step = may_cut.then(|| {
            next_step::<L, D, SETS>(&members_of(stacks, sets, &members), weights, &corner)
        });
        let Some(plane) = step.and_then(|step| step.cut) else {
            self.cuts.push(None);
            return self.corners.push(corner);
        };
        self.cuts.push(Some(plane));
        let [below, above] = cut_all::<L, D, SETS>(stacks, sets, &members, plane);
        let copies = copies * (size(&below) + size(&above)) / size(&members);
        for (members, corner) in [(above, corner.above(plane)), (below, corner)] {
            let part = SampleCell { members, corner, copies, depth: depth + 1 };
            self.divide::<L, SETS>(sets, stacks, weights, part);
        }
    }
}

/// How many boxes of a set of `len` go in one chunk: enough that runs do not get too short.
pub fn chunk_size(len: usize) -> usize {
    (len / 64).max(8192)
}

/// Whether a set is too large for the cache. Its boxes are then copied tile by tile while their chunk
/// is in cache, which beats fetching them one by one.
pub fn needs_copies<const D: usize>(boxes: &[Aabb<D>]) -> bool {
    size_of_val(boxes) > 1 << 19
}

/// Consecutive boxes of one set, sorted into tiles.
#[derive(Default)]
pub struct Chunk<const D: usize> {
    indices: Vec<u32>,
    /// The box for each of those, if the set [`needs_copies`].
    copies: Vec<Aabb<D>>,
    /// Where each tile's run starts in `indices`, and lastly where they all end.
    starts: Vec<usize>,
    /// The boxes that are NaN or inverted.
    pub skipped: Vec<u32>,
}

impl<const D: usize> Chunk<D> {
    /// The indices of the boxes that touch a tile.
    pub fn indices(&self, tile: usize) -> &[u32] {
        &self.indices[self.starts[tile]..self.starts[tile + 1]]
    }

    /// The copies of those boxes.
    pub fn copies(&self, tile: usize) -> &[Aabb<D>] {
        &self.copies[self.starts[tile]..self.starts[tile + 1]]
    }

    pub fn fill<L: Lanes>(
        &mut self,
        boxes: &[Aabb<D>],
        range: Range<usize>,
        tiling: &Tiling<D>,
        stack: &mut CellStack,
    ) {
        self.starts.clear();
        self.starts.reserve(2 * tiling.corners.len());
        self.starts.push(0);
        let old_capacity = self.indices.capacity();
        self.indices.clear();
        reserve_tightly(&mut self.indices, range.len());
        let valid = self.list_valid::<L>(boxes, range.clone(), stack.bottom(range.len()));
        self.distribute::<L>(boxes, &mut tiling.cuts.iter(), stack, 0..valid);
        leave_headroom(&mut self.indices, old_capacity);
        self.copies.clear();
        if needs_copies(boxes) {
            self.copies.reserve_exact(self.indices.capacity());
            self.copies.extend(self.indices.iter().map(|&index| boxes[index as usize]));
        }
    }

    /// Writes the indices of the valid boxes in `range` to `valid`, and counts them.
    fn list_valid<L: Lanes>(
        &mut self,
        boxes: &[Aabb<D>],
        range: Range<usize>,
        valid: &mut [u32],
    ) -> usize {
        self.skipped.clear();
        let (whole, rest) = boxes[range.clone()].as_chunks::<LANES>();
        let mut tail = [Aabb::EMPTY; LANES];
        tail[..rest.len()].copy_from_slice(rest);
        L::enter(
            #[inline(always)]
            || {
                let mut len = 0;
                for block in 0..range.len().div_ceil(LANES) {
                    let (eight, first) =
                        (whole.get(block).unwrap_or(&tail), range.start + block * LANES);
                    let rows = Rows::of_eight(eight);
                    let bits = Boxes::<L, D>::read(&rows.fields()).is_valid().bits();
                    let indices = Ints::<L>::counting_from(first as u32);
                    *array_at_mut(valid, len) = indices.packed(bits).to_array();
                    len += bits.count_ones() as usize;
                    if bits != u8::MAX {
                        let invalid = set_bits(!bits & first_lanes(range.end - first));
                        self.skipped.extend(invalid.map(|lane| (first + lane) as u32));
                    }
                }
                len
            },
        )
    }

    fn distribute<L: Lanes>(
        &mut self,
        boxes: &[Aabb<D>],
        cuts: &mut core::slice::Iter<'_, Option<Plane>>,
        stack: &mut CellStack,
        cell: Range<usize>,
    ) {
        if let Some(&Some(plane)) = cuts.next() {
            let [below, above] = stack.cut::<L, D>(boxes, &cell, plane);
            self.distribute::<L>(boxes, cuts, stack, above);
            self.distribute::<L>(boxes, cuts, stack, below);
        } else {
            let indices = stack.indices(cell);
            reserve_tightly(&mut self.indices, indices.len());
            self.indices.extend_from_slice(indices);
            self.starts.push(self.indices.len());
        }
    }
}
