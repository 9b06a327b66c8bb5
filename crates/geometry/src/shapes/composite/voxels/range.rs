//! Boxes of cells.

/// The cells from `start` up to, but not including, `end` along each axis.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct CellRange<const D: usize> {
    pub start: [u32; D],
    pub end: [u32; D],
}

impl<const D: usize> CellRange<D> {
    /// One cell.
    #[inline(always)]
    pub fn of(cell: [u32; D]) -> Self {
        Self { start: cell, end: cell.map(|at| at + 1) }
    }

    /// How many cells it has along an axis, if it is not empty.
    #[inline(always)]
    pub fn len(&self, axis: usize) -> u32 {
        self.end[axis] - self.start[axis]
    }

    /// How many cells it has.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        (0..D).map(|k| u64::from(self.len(k))).product()
    }

    /// Whether it has no cells.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        (0..D).any(|k| self.start[k] >= self.end[k])
    }

    /// Whether it has this cell.
    #[inline(always)]
    pub fn holds(&self, cell: [u32; D]) -> bool {
        (0..D).all(|k| (self.start[k]..self.end[k]).contains(&cell[k]))
    }

    /// Its cells, along x first.
    #[inline(always)]
    pub fn cells(self) -> impl Iterator<Item = [u32; D]> {
        let mut next = (!self.is_empty()).then_some(self.start);
        core::iter::from_fn(move || {
            let cell = next.take()?;
            let mut after = cell;
            for k in 0..D {
                after[k] += 1;
                if after[k] < self.end[k] {
                    next = Some(after);
                    break;
                }
                after[k] = self.start[k];
            }
            Some(cell)
        })
    }
}
