//! A uniform grid.

use alloc::vec::Vec;
use core::array::from_fn;

use collide8_geometry::{Aabb, Pair};

use super::cell::{CellSize, GridError};
use crate::aabb::overlap;

/// A box that touches more cells than this stays out of the grid, which bounds the memory.
const MOST_CELLS: u64 = 64;

/// A box in one of its cells. Sorting brings those of a cell together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry<const D: usize> {
    cell: [i64; D],
    index: u32,
    /// A bit for each axis along which the box starts in this cell.
    is_first_along: u32,
}

/// The overlapping pairs of `boxes`, by testing those that share a cell of a uniform grid.
///
/// A good `cell_size` is about twice that of a typical box. Only occupied cells are stored, so far
/// outliers cost nothing. A box that touches more than 64 cells, as an infinite one does, is tested
/// against all the others.
///
/// # Errors
///
/// If `cell_size` is not positive and finite.
///
/// ```
/// # use {collide8_geometry::{Aabb, Pair}, collide8_scalar::broad};
/// let boxes = [-1.0, 1e30, 0.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// assert_eq!(broad::uniform_grid(&boxes, 2.0)?, [Pair::new(0, 2)]);
/// # Ok::<(), broad::GridError>(())
/// ```
pub fn uniform_grid<const D: usize>(
    boxes: &[Aabb<D>],
    cell_size: f32,
) -> Result<Vec<Pair>, GridError> {
    let size = CellSize::new(cell_size)?;
    let (mut entries, mut large) = (Vec::new(), Vec::new());
    for (index, aabb) in (0_u32..).zip(boxes).filter(|(_, aabb)| aabb.is_valid()) {
        let [first, last] = [aabb.min(), aabb.max()].map(|corner| corner.map(|x| size.cell_of(x)));
        let spans: [u64; D] = from_fn(|k| last[k].abs_diff(first[k]).saturating_add(1));
        let count = spans.into_iter().fold(1, u64::saturating_mul);
        if count > MOST_CELLS {
            large.push(index);
            continue;
        }
        for mut number in 0..count {
            let (mut cell, mut is_first_along) = (first, 0_u32);
            for k in 0..D {
                cell[k] += (number % spans[k]) as i64;
                is_first_along |= u32::from(cell[k] == first[k]) << k;
                number /= spans[k];
            }
            entries.push(Entry { cell, index, is_first_along });
        }
    }
    entries.sort_unstable();

    let mut pairs = Vec::new();
    let mut test = |a: u32, b: u32| {
        if overlap(&boxes[a as usize], &boxes[b as usize]) {
            pairs.push(Pair::new(a.min(b), a.max(b)));
        }
    };
    for cell in entries.chunk_by(|a, b| a.cell == b.cell) {
        for (position, a) in cell.iter().enumerate() {
            // A pair belongs to the lowest cell that it shares: on each axis, one of them starts there.
            let is_lowest = |b: &&Entry<D>| a.is_first_along | b.is_first_along == (1 << D) - 1;
            cell[position + 1..].iter().filter(is_lowest).for_each(|b| test(a.index, b.index));
        }
    }
    for &a in &large {
        let others = (0..).take(boxes.len()).filter(|b| *b > a || large.binary_search(b).is_err());
        others.for_each(|b| test(a, b));
    }
    Ok(pairs)
}
