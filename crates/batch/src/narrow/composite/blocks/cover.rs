//! Covering the filled cells of a window with blocks, greedily, a row of bits at a time.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::internal::shapes::{CellRange, Cells};

use crate::lanes::set_bits;

/// The most rows in a window.
const MAX_ROWS: u32 = 4096;
/// The most blocks in a window. A rougher one has little to gain from them.
const MAX_BLOCKS: usize = 64;

/// The rows of a window along x, by y and then by z.
#[derive(Default)]
pub struct Cover {
    /// The filled cells whose material is still to come.
    later: Vec<u64>,
    /// Those of the material at hand, and those of them that are in no block yet.
    solid: Vec<u64>,
    bare: Vec<u64>,
    /// How many rows there are along y and z.
    counts: [usize; 2],
}

impl Cover {
    /// Visits blocks of one material each that together are the filled cells of `window`. `None` if the
    /// window is too large or too rough.
    #[inline(always)]
    pub fn for_each_block<const D: usize>(
        &mut self,
        cells: &Cells<D>,
        window: CellRange<D>,
        mut visit: impl FnMut(CellRange<D>),
    ) -> Option<()> {
        let (rows, layers) = (window.len(1), if D == 3 { window.len(D - 1) } else { 1 });
        if window.len(0) > u64::BITS || rows.saturating_mul(layers) > MAX_ROWS {
            return None;
        }
        self.counts = [rows as usize, layers as usize];
        let (is_mixed, mut count) = (self.read(cells, window), 0);
        while self.take_material(cells, window, is_mixed) {
            for row in 0..self.bare.len() {
                while self.bare[row] != 0 {
                    let ranges = self.grow(row);
                    visit(CellRange {
                        start: from_fn(|k| window.start[k] + ranges[k].start as u32),
                        end: from_fn(|k| window.start[k] + ranges[k].end as u32),
                    });
                    count = Some(count + 1).filter(|&count| count <= MAX_BLOCKS)?;
                }
            }
        }
        Some(())
    }

    /// Reads the filled cells, and says whether they may be of several materials.
    #[inline(always)]
    fn read<const D: usize>(&mut self, cells: &Cells<D>, window: CellRange<D>) -> bool {
        self.later.clear();
        self.later.resize(self.counts[0] * self.counts[1], 0);
        let (mut material, mut is_mixed) = (None, false);
        for (part, chunk) in cells.parts(window) {
            let only = chunk.only_material();
            is_mixed |= only.is_none() || material.is_some_and(|it| Some(it) != only);
            material = only;
            for (first, bits) in Cells::rows(part, chunk) {
                let at = |k: usize| if k < D { (first[k] - window.start[k]) as usize } else { 0 };
                self.later[at(1) + self.counts[0] * at(2)] |= bits << at(0);
            }
        }
        is_mixed
    }

    /// Moves the cells of the next material to `solid` and `bare`, and says whether there are any.
    #[inline(always)]
    fn take_material<const D: usize>(
        &mut self,
        cells: &Cells<D>,
        window: CellRange<D>,
        is_mixed: bool,
    ) -> bool {
        let (rows, mut material) = (self.counts[0], None);
        if self.later.iter().all(|&bits| bits == 0) {
            return false;
        }
        self.solid.clone_from(&self.later);
        for (row, bits) in self.solid.iter_mut().enumerate().filter(|_| is_mixed) {
            for x in set_bits(*bits) {
                let own =
                    cells.get(from_fn(|k| window.start[k] + [x, row % rows, row / rows][k] as u32));
                material = material.or(own);
                *bits &= !(u64::from(own != material) << x);
            }
        }
        self.later.iter_mut().zip(&self.solid).for_each(|(later, solid)| *later &= !solid);
        self.bare.clone_from(&self.solid);
        true
    }

    /// Grows a block from the first bare cell of a row: along x, along z, and then along y, so that
    /// floors come out whole.
    #[inline(always)]
    fn grow(&mut self, row: usize) -> [Range<usize>; 3] {
        let ([rows, layers], x) = (self.counts, self.bare[row].trailing_zeros());
        let (y, z, bits) = (row % rows, row / rows, self.solid[row]);
        let (first, end) =
            (x + 1 - (bits << (63 - x)).leading_ones(), x + (bits >> x).trailing_ones());
        let run = u64::MAX >> (64 - (end - first)) << first;
        let is_solid = |y: usize, z: usize| self.solid[y + rows * z] & run == run;
        let along_z = widest(z, layers, |z| is_solid(y, z));
        let along_y = widest(y, rows, |y| along_z.clone().all(|z| is_solid(y, z)));
        for z in along_z.clone() {
            along_y.clone().for_each(|y| self.bare[y + rows * z] &= !run);
        }
        [first as usize..end as usize, along_y, along_z]
    }
}

/// The longest range about `seed` and below `len` that is all solid.
#[inline(always)]
fn widest(seed: usize, len: usize, is_solid: impl Fn(usize) -> bool) -> Range<usize> {
    let start = (0..seed).rev().find(|&at| !is_solid(at)).map_or(0, |at| at + 1);
    start..(seed + 1..len).find(|&at| !is_solid(at)).unwrap_or(len)
}
