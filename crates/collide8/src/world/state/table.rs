//! A list whose rows change seldom, so that a rollback and a checksum can skip most of them.

use alloc::vec::Vec;

use super::versions::{Stamp, Version};

/// How many rows share a version.
const CHUNK: usize = 32;

#[derive(Clone, Default)]
pub struct Table<T> {
    rows: Vec<T>,
    /// That of a chunk is unknown from a change until the next update.
    versions: Vec<Version>,
    has_changed: bool,
}

impl<T: Clone + Default> Table<T> {
    #[inline]
    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    #[inline]
    pub fn get(&self, row: u32) -> Option<&T> {
        self.rows.get(row as usize)
    }

    /// A row to be written. The list grows to reach it.
    pub fn edit(&mut self, row: u32) -> &mut T {
        let row = row as usize;
        if row >= self.rows.len() {
            self.resize(row + 1);
        }
        (self.versions[row / CHUNK], self.has_changed) = (Version::default(), true);
        &mut self.rows[row]
    }

    /// Gives what has changed a stamp.
    pub fn settle(&mut self, stamp: Stamp) {
        if core::mem::take(&mut self.has_changed) {
            let changed = self.versions.iter_mut().filter(|version| !version.stamp.is_known());
            changed.for_each(|version| version.stamp = stamp);
        }
    }

    /// Becomes `source`, and copies only the chunks that may differ.
    pub fn roll_back(&mut self, source: &Self) {
        self.resize(source.rows.len());
        let chunks = self.rows.chunks_mut(CHUNK).zip(source.rows.chunks(CHUNK));
        for ((rows, theirs), (own, version)) in
            chunks.zip(self.versions.iter_mut().zip(&source.versions))
        {
            if !own.stamp.is_like(version.stamp) {
                rows.clone_from_slice(theirs);
                *own = version.clone();
            }
        }
        self.has_changed = source.has_changed;
    }

    /// The sum of what `of_row` gives for each row. That must be zero for one that has never been edited.
    pub fn hash(&self, of_row: impl Fn(u32, &T) -> u64) -> u64 {
        let chunks = self.rows.chunks(CHUNK).zip(&self.versions).zip((0..).step_by(CHUNK));
        let of_chunks = chunks.map(|((rows, version), first)| {
            let of_rows = (first..).zip(rows).map(|(number, row)| of_row(number, row));
            // A hash of zero would not be kept.
            version.hash(|| !of_rows.fold(0, u64::wrapping_add))
        });
        of_chunks.fold(0, |all, hash| all.wrapping_add(!hash))
    }

    fn resize(&mut self, len: usize) {
        self.rows.resize_with(len, T::default);
        self.versions.resize_with(len.div_ceil(CHUNK), Version::default);
    }
}
