//! Changing the heights and the holes of a field in place.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::{HeightField, RUN, extremes_of, is_height};
use crate::codec::Sink;
use crate::shapes::aabb::Aabb;
use crate::shapes::composite::input::check_count;
use crate::shapes::error::ShapeError;

impl HeightField {
    /// Gives samples new heights, in order. Each is named by its `[row, column]`.
    ///
    /// Clones keep the old heights, so the first edit after a clone copies them all.
    ///
    /// # Errors
    ///
    /// If a sample does not exist or a height is out of range. None has changed then.
    pub fn set_heights(&mut self, edits: &[([u32; 2], f32)]) -> Result<(), ShapeError> {
        self.check_heights(edits)?;
        let mut runs = Vec::with_capacity(edits.len());
        let heights = Arc::make_mut(&mut self.heights);
        for &([row, column], height) in edits {
            let sample = (row * self.columns + column) as usize;
            heights[sample] = height;
            runs.push(sample / RUN);
        }
        runs.sort_unstable();
        runs.dedup();
        let extremes = Arc::make_mut(&mut self.extremes);
        for run in runs {
            extremes[run] = extremes_of(&heights[run * RUN..heights.len().min((run + 1) * RUN)]);
        }
        let ([low, high], [x, _, z]) = (extremes_of(extremes.as_flattened()), self.bounds.max());
        self.bounds = Aabb::new([0.0, low, 0.0], [x, high, z]);
        Ok(())
    }

    /// Makes holes of cells, or closes them, in order. Each is named by its `[row, column]`.
    ///
    /// # Errors
    ///
    /// If a cell does not exist, or none would be left. None has changed then.
    pub fn set_holes(&mut self, edits: &[([u32; 2], bool)]) -> Result<(), ShapeError> {
        self.check_holes(edits)?;
        self.change_holes(edits);
        Ok(())
    }

    pub(crate) fn check_heights(&self, edits: &[([u32; 2], f32)]) -> Result<(), ShapeError> {
        for &([row, column], height) in edits {
            if self.vertex(row, column).is_none() {
                return Err(ShapeError::SampleOutOfRange { row, column });
            } else if !is_height(height) {
                return Err(ShapeError::InvalidHeight {
                    row: row as usize,
                    column: column as usize,
                });
            }
        }
        Ok(())
    }

    pub(crate) fn check_holes(&self, edits: &[([u32; 2], bool)]) -> Result<(), ShapeError> {
        for &([row, column], _) in edits {
            self.cell(row, column).ok_or(ShapeError::HoleOutOfRange { row, column })?;
        }
        if self.hole_count + edits.len() < self.cell_count() {
            return Ok(());
        }
        let mut trial = self.clone();
        trial.change_holes(edits);
        check_count(trial.cell_count() - trial.hole_count, Self::MAX_CELLS)
    }

    fn change_holes(&mut self, edits: &[([u32; 2], bool)]) {
        for &([row, column], is_hole) in edits {
            if self.is_hole(row, column) == is_hole {
                continue;
            } else if self.holes.is_empty() {
                self.holes = vec![0; self.cell_count().div_ceil(64)].into();
            }
            let cell = (row * (self.columns - 1) + column) as usize;
            Arc::make_mut(&mut self.holes)[cell / 64] ^= 1 << (cell % 64);
            self.hole_count = if is_hole { self.hole_count + 1 } else { self.hole_count - 1 };
        }
        // Without holes it must equal a field that never had any.
        if self.hole_count == 0 {
            self.holes = Arc::default();
        }
    }

    /// Writes the heights, the holes and the materials of one run.
    pub(crate) fn encode_run(&self, run: usize, sink: &mut impl Sink) {
        let (first, end) = (run * RUN, (run + 1) * RUN);
        sink.floats(&self.heights[first..end.min(self.heights.len())]);
        (first / 64..end / 64)
            .for_each(|word| sink.long(self.holes.get(word).copied().unwrap_or(0)));
        let cells = first as u32..if self.materials.are_given() { end as u32 } else { 0 };
        let materials = cells.map(|cell| self.materials.get(cell));
        if materials.clone().any(|material| material != 0) {
            materials.for_each(|material| sink.word(material.into()));
        }
    }
}
