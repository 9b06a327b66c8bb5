//! The cells of an endless uniform grid.

use thiserror::Error;

/// Why a grid cannot be laid over the input.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridError {
    /// The cell size is zero, negative, infinite or NaN.
    #[error("the cell size must be positive and finite")]
    InvalidCellSize,
    /// An end of the segment is NaN, or in a cell whose number does not fit an `i32`.
    #[error("an end of the segment is NaN, or more than 2^31 cells from the origin")]
    OutOfRange,
}

/// Cell `i` of an axis runs from `i * size` up to, but not including, `(i + 1) * size`.
#[derive(Clone, Copy)]
pub(super) struct CellSize(pub f64);

impl CellSize {
    pub fn new(size: f32) -> Result<Self, GridError> {
        (size > 0.0 && size.is_finite())
            .then_some(Self(size.into()))
            .ok_or(GridError::InvalidCellSize)
    }

    /// The cell that holds `x`. The first and last cells hold all that is beyond them.
    pub fn cell_of(self, x: f32) -> i64 {
        // A cast rounds towards zero, which for a negative number is one cell too high.
        let scaled = f64::from(x) / self.0;
        let cell = scaled as i64;
        cell.saturating_sub(i64::from(cell as f64 > scaled))
    }
}
