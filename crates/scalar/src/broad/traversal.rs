//! The cells of a grid that a segment crosses.

use core::iter::successors;

use super::cell::{CellSize, GridError};

/// The cells of a uniform grid that a segment crosses, in order from its start to its end.
///
/// Cell `i` of an axis holds its lower boundary, `i * cell_size`, and not its upper. Each cell shares
/// a face with the one before, so where the segment passes exactly through an edge or a corner, the
/// cells beside it that lead across are listed too, by lowest axis first. A segment of no length
/// gives one cell. Cells are found as they are asked for, so a long segment costs no memory.
///
/// # Errors
///
/// If `cell_size` is not positive and finite, or an end is NaN or in a cell beyond `i32`.
///
/// ```
/// # use collide8_scalar::broad;
/// let cells: Vec<_> = broad::cells_on_segment([[0.5, 0.5], [-1.5, 1.25]], 1.0)?.collect();
/// assert_eq!(cells, [[0, 0], [-1, 0], [-1, 1], [-2, 1]]);
/// # Ok::<(), broad::GridError>(())
/// ```
pub fn cells_on_segment<const D: usize>(
    ends: [impl Into<[f32; D]>; 2],
    cell_size: f32,
) -> Result<impl Iterator<Item = [i32; D]>, GridError> {
    let size = CellSize::new(cell_size)?;
    let [start, end] = ends.map(Into::into);
    let (first, last) = (cell_of(size, start)?, cell_of(size, end)?);
    let (start, end) = (start.map(f64::from), end.map(f64::from));

    Ok(successors(Some(first), move |&cell| {
        // Each boundary's fraction is worked out afresh, so no error builds up.
        let leaves_at = |k: usize| {
            let boundary = (f64::from(cell[k]) + f64::from(last[k] > cell[k])) * size.0;
            (k, (boundary - start[k]) / (end[k] - start[k]))
        };
        // Only axes with cells still to go count. That ends the walk in the last cell, and never
        // divides by the zero extent of an axis-parallel segment.
        let exits = (0..D).filter(|&k| cell[k] != last[k]).map(leaves_at);
        let (axis, _) = exits.reduce(|a, b| if b.1 < a.1 { b } else { a })?;
        let mut next = cell;
        next[axis] += if last[axis] > cell[axis] { 1 } else { -1 };
        Some(next)
    }))
}

fn cell_of<const D: usize>(size: CellSize, point: [f32; D]) -> Result<[i32; D], GridError> {
    let mut cell = [0; D];
    for k in 0..D {
        let number = i32::try_from(size.cell_of(point[k])).ok().filter(|_| !point[k].is_nan());
        cell[k] = number.ok_or(GridError::OutOfRange)?;
    }
    Ok(cell)
}
