//! Lists of indices, stored end to end.

use alloc::boxed::Box;
use alloc::vec;

/// One allocation holds where each list starts, where the last ends, and then the lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows(Box<[u32]>);

impl Rows {
    /// Sorts `(row, item)` entries into `count` rows, keeping their order within each.
    pub fn new(count: usize, entries: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut ends = vec![0; count + 1];
        entries.clone().for_each(|(row, _)| ends[row as usize + 1] += 1);
        ends[0] = count as u32 + 1;
        for row in 0..count {
            ends[row + 1] += ends[row];
        }
        let mut words = vec![0; ends[count] as usize];
        words[..=count].copy_from_slice(&ends);
        entries.for_each(|(row, item)| {
            words[ends[row as usize] as usize] = item;
            ends[row as usize] += 1;
        });
        Self(words.into())
    }

    /// How many rows there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.first().map_or(0, |&start| start as usize - 1)
    }

    /// One list, which must exist.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u32] {
        let end = self.0[row + 1] as usize;
        &self.0[self.0[row] as usize..end]
    }
}
