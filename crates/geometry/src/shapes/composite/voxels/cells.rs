//! Which cells of a grid are filled: a sparse table of chunks, which clones share until one is edited.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;

use super::chunk::{CELLS, Chunk};
use super::range::CellRange;

/// An edit copies the list of pages, one page and one chunk at most.
const CHUNKS_IN_A_PAGE: usize = 64;

type Page = [Option<Arc<Chunk>>; CHUNKS_IN_A_PAGE];

/// Chunks are numbered along x first. A cell's number counts all the cells of the chunks before its own.
#[derive(Clone)]
pub struct Cells<const D: usize> {
    size: [u32; D],
    /// How many chunks there are each way.
    counts: [u32; D],
    pages: Arc<[Option<Arc<Page>>]>,
    filled: usize,
}

impl<const D: usize> Cells<D> {
    /// How many cells a chunk has each way.
    pub const SIDE: u32 = 1 << Self::SIDE_BITS;
    const SIDE_BITS: u32 = CELLS.ilog2() / D as u32;

    /// How many chunks a grid of this size has.
    pub(super) fn chunks_in(size: [u32; D]) -> u64 {
        size.iter().fold(1, |count, len| count.saturating_mul(len.div_ceil(Self::SIDE).into()))
    }

    pub(super) fn empty(size: [u32; D]) -> Self {
        let pages = (Self::chunks_in(size) as usize).div_ceil(CHUNKS_IN_A_PAGE);
        let counts = size.map(|len| len.div_ceil(Self::SIDE));
        Self { size, counts, pages: (0..pages).map(|_| None).collect(), filled: 0 }
    }

    /// All the cells of the grid.
    #[inline(always)]
    pub fn range(&self) -> CellRange<D> {
        CellRange { start: [0; D], end: self.size }
    }

    pub(super) fn filled(&self) -> usize {
        self.filled
    }

    #[inline]
    pub(crate) fn chunk_count(&self) -> u32 {
        self.counts.iter().product()
    }

    /// The chunk with this number, unless it is empty.
    #[inline(always)]
    pub(crate) fn chunk(&self, number: u32) -> Option<&Chunk> {
        let page = self.pages.get(number as usize / CHUNKS_IN_A_PAGE)?.as_deref()?;
        page[number as usize % CHUNKS_IN_A_PAGE].as_deref()
    }

    /// The chunk of a cell of the grid, unless it is empty.
    #[inline(always)]
    pub fn chunk_of(&self, cell: [u32; D]) -> Option<&Chunk> {
        self.chunk(self.chunk_number(cell))
    }

    #[inline(always)]
    pub(crate) fn chunk_number(&self, cell: [u32; D]) -> u32 {
        (0..D).rev().fold(0, |number, k| number * self.counts[k] + cell[k] / Self::SIDE)
    }

    /// Where a cell is in its chunk.
    #[inline(always)]
    pub fn place(cell: [u32; D]) -> u32 {
        (0..D).rev().fold(0, |place, k| place * Self::SIDE + cell[k] % Self::SIDE)
    }

    /// The number of a cell of the grid.
    #[inline(always)]
    pub fn number(&self, cell: [u32; D]) -> u32 {
        self.chunk_number(cell) * CELLS + Self::place(cell)
    }

    /// The cell with a number. In a chunk at the rim, it may be outside the grid.
    #[inline]
    pub(super) fn cell(&self, number: u32) -> [u32; D] {
        let mut chunk = number / CELLS;
        from_fn(|k| {
            let along = if k + 1 < D { chunk % self.counts[k] } else { chunk };
            chunk /= self.counts[k];
            along * Self::SIDE + (number >> (k as u32 * Self::SIDE_BITS)) % Self::SIDE
        })
    }

    /// The material of any cell, if it is filled.
    #[inline]
    pub fn get(&self, cell: [u32; D]) -> Option<u16> {
        self.range().holds(cell).then(|| self.chunk_of(cell)?.get(Self::place(cell)))?
    }

    #[inline]
    pub(super) fn get_numbered(&self, number: u32) -> Option<u16> {
        self.chunk(number / CELLS)?.get(number % CELLS)
    }

    /// Whether a cell of the grid is filled.
    #[inline(always)]
    pub fn is_filled(&self, cell: [u32; D]) -> bool {
        self.chunk_of(cell).is_some_and(|chunk| chunk.is_filled(Self::place(cell)))
    }

    /// The parts of a range of the grid that each lie in one chunk, with that chunk unless it is empty.
    #[inline]
    pub fn parts(&self, range: CellRange<D>) -> impl Iterator<Item = (CellRange<D>, &Chunk)> {
        let (start, end) = (range.start, range.end);
        let chunks = CellRange {
            start: start.map(|at| at / Self::SIDE),
            end: if range.is_empty() { [0; D] } else { end.map(|at| at.div_ceil(Self::SIDE)) },
        };
        chunks.cells().filter_map(move |chunk: [u32; D]| {
            let part = CellRange {
                start: from_fn(|k| start[k].max(chunk[k] * Self::SIDE)),
                end: from_fn(|k| end[k].min((chunk[k] + 1) * Self::SIDE)),
            };
            Some((part, self.chunk_of(part.start)?))
        })
    }

    /// The first cell of each row of such a part, with a bit for each filled cell from there on.
    #[inline]
    pub fn rows(part: CellRange<D>, chunk: &Chunk) -> impl Iterator<Item = ([u32; D], u64)> {
        let (mut firsts, mask) = (part, u64::MAX >> (64 - part.len(0)));
        firsts.end[0] = part.start[0] + 1;
        firsts.cells().map(move |first| (first, chunk.bits_from(Self::place(first)) & mask))
    }

    /// The numbers of the filled cells in a range of the grid, from the least.
    pub fn numbers_in(&self, range: CellRange<D>) -> impl Iterator<Item = u32> {
        let rows = self.parts(range).flat_map(|(part, chunk)| Self::rows(part, chunk));
        rows.flat_map(|(first, mut bits)| {
            let number = self.number(first);
            core::iter::from_fn(move || {
                let next = (bits != 0).then(|| number + bits.trailing_zeros());
                bits &= bits.wrapping_sub(1);
                next
            })
        })
    }

    /// Fills or empties a cell of the grid.
    pub(super) fn set(&mut self, cell: [u32; D], material: Option<u16>) {
        let old = self.get(cell);
        if old == material {
            return;
        }
        self.filled = self.filled + usize::from(material.is_some()) - usize::from(old.is_some());
        let slot = self.slot(self.chunk_number(cell));
        let empty = || Arc::new(Chunk::new([0; _], material.as_slice()));
        let chunk = Arc::make_mut(slot.get_or_insert_with(empty));
        chunk.set(Self::place(cell), material);
        if chunk.count() == 0 {
            *slot = None;
        }
    }

    /// The cells of the grid that a chunk has.
    pub(super) fn range_of_chunk(&self, number: u32) -> CellRange<D> {
        let start = self.cell(number * CELLS);
        CellRange { start, end: from_fn(|k| self.size[k].min(start[k] + Self::SIDE)) }
    }

    /// Fills the empty grid, a chunk at a time.
    pub(super) fn fill(&mut self, material_of: &mut dyn FnMut([u32; D]) -> Option<u16>) {
        let mut materials = Vec::new();
        for number in 0..self.chunk_count() {
            let mut bits = [0; _];
            materials.clear();
            for cell in self.range_of_chunk(number).cells() {
                let (place, material) = (Self::place(cell), material_of(cell));
                bits[place as usize / 64] |= u64::from(material.is_some()) << (place % 64);
                materials.extend(material);
            }
            if !materials.is_empty() {
                self.put(number, Chunk::new(bits, &materials));
            }
        }
    }

    /// Puts a chunk where there is none.
    pub(super) fn put(&mut self, number: u32, chunk: Chunk) {
        self.filled += chunk.count();
        *self.slot(number) = Some(Arc::new(chunk));
    }

    fn slot(&mut self, number: u32) -> &mut Option<Arc<Chunk>> {
        let page = &mut Arc::make_mut(&mut self.pages)[number as usize / CHUNKS_IN_A_PAGE];
        let page = Arc::make_mut(page.get_or_insert_with(|| Arc::new([const { None }; _])));
        &mut page[number as usize % CHUNKS_IN_A_PAGE]
    }
}
