//! Which vertices of a large hull can be farthest along which directions: its Gauss map on a grid.
//!
//! A direction falls in one cell of a cube map. A vertex is farthest along the cone that the normals
//! of its faces span, and is listed in every cell that this cone may meet. A search then reads one
//! short list. Unlike a climb along edges, it cannot stop short where rounding makes a plateau.
//!
//! On the side of the cube across axis k, cells are cut at equal steps of d[j] / d[k]. The cone can
//! meet the slab between two cuts only if it has a normal above the lower and one below the higher.

use alloc::vec::Vec;
use core::array::from_fn;
use core::hint::select_unpredictable;

use super::rows::Rows;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// Lanes read up to so many vertices as quickly as a cell is found.
const MAX_UNMAPPED: usize = 128;
/// The cuts along a side, with its two ends, are the bits of a word.
const MAX_STEPS: usize = 31;
/// A normal counts as on both sides of a cut if it is this near, which covers all rounding.
const NEAR_CUT: f32 = 1e-5;
/// Long, thin cones meet many cells. The grid is made coarser until its lists are no longer than this.
const ENTRIES_A_VERTEX: usize = 8;
/// At a sharp tip, the normals magnify their rounding by one over their least cosine with some axis.
/// A hull with a tip under this gets no map.
const LEAST_COSINE: f32 = 0.2;

/// The vertices that can be farthest in each cell of directions.
#[derive(Clone, Debug, PartialEq)]
pub struct SupportMap {
    steps: usize,
    cells: Rows,
}

/// For each side's axis and each axis across it, a bit for each cut that something is above, or below.
#[derive(Clone, Copy, Default)]
struct CutMasks {
    above: [[u32; 2]; 3],
    below: [[u32; 2]; 3],
}

impl SupportMap {
    /// The map of `count` vertices, given the faces at each. There is none for a small or sharp hull.
    pub(super) fn new<const D: usize, I: Iterator<Item = usize> + Clone>(
        count: usize,
        normals: impl FnOnce() -> Vec<Vector<3>>,
        faces_at: impl Fn(usize) -> I,
    ) -> Option<Self> {
        (count > MAX_UNMAPPED).then_some(())?;
        let normals = normals();
        (0..count).all(|vertex| is_blunt(faces_at(vertex).map(|it| normals[it]))).then_some(())?;
        // That makes about eight vertices a cell, before those that are in several.
        let mut steps = if D == 2 { count.div_ceil(32) } else { (count / 48).isqrt() + 1 };
        loop {
            steps = steps.min(MAX_STEPS);
            if let Some(entries) = entries::<D, I>(count, &normals, &faces_at, steps) {
                let cells = Rows::new(2 * D * steps.pow(D as u32 - 1), entries.iter().copied());
                let is_whole = (0..cells.count()).all(|cell| !cells.row(cell).is_empty());
                return is_whole.then_some(Self { steps, cells });
            }
            steps = steps.div_ceil(2);
        }
    }

    /// How many cells there are along each side of the cube.
    #[inline]
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The list of each cell, in rising order. Side `2 * k` looks up axis k, and the next down. Within
    /// a side, cells are ordered by the axis after k, and then by the one after that.
    pub fn cells(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.cells.count()).map(|cell| self.cells.row(cell))
    }

    /// The cell of a direction, in a map of so many `steps`.
    #[inline(always)]
    pub fn cell_of<const D: usize>(steps: usize, direction: Wide<D>) -> usize {
        let larger =
            |k: usize, j| select_unpredictable(direction[j].abs() > direction[k].abs(), j, k);
        let (k, half) = ((1..D).fold(0, larger), 0.5 * f64::from(steps as u32));
        let (side, scale) = (2 * k + usize::from(direction[k] < 0.0), half / direction[k]);
        let step =
            |j: usize| (direction[(k + j) % D] * scale + half).clamped(0.0, 2.0 * half - 0.5);
        (1..D).fold(side, |cell, j| cell * steps + step(j) as u32 as usize)
    }

    /// Some vertices, one of which is farthest along `direction`.
    #[inline]
    pub(super) fn candidates<const D: usize>(&self, direction: Wide<D>) -> &[u32] {
        self.cells.row(Self::cell_of(self.steps, direction))
    }
}

/// Each cell with each vertex in it, unless they are too many.
fn entries<const D: usize, I: Iterator<Item = usize>>(
    count: usize,
    normals: &[Vector<3>],
    faces_at: impl Fn(usize) -> I,
    steps: usize,
) -> Option<Vec<(u32, u32)>> {
    let cuts: Vec<f32> = (0..=steps).map(|cut| (2 * cut) as f32 / steps as f32 - 1.0).collect();
    let of_faces: Vec<CutMasks> = normals.iter().map(|&it| CutMasks::of::<D>(it, &cuts)).collect();
    let mut entries = Vec::with_capacity(2 * count);
    for vertex in 0..count {
        let cone =
            faces_at(vertex).fold(CutMasks::default(), |all, face| all.with(&of_faces[face]));
        for side in 0..2 * D {
            let seconds = if D == 2 { 1 } else { cone.slabs(side, 1) };
            for first in set_bits(cone.slabs(side, 0)).take_while(|_| seconds != 0) {
                let row = (side * steps + first) * if D == 2 { 1 } else { steps };
                entries.extend(set_bits(seconds).map(|it| ((row + it) as u32, vertex as u32)));
            }
        }
        (entries.len() <= ENTRIES_A_VERTEX * count).then_some(())?;
    }
    Some(entries)
}

impl CutMasks {
    fn of<const D: usize>(normal: Vector<3>, cuts: &[f32]) -> Self {
        let mut masks = Self::default();
        for k in 0..D {
            for j in 0..D - 1 {
                let (across, depth) = (normal[(k + j + 1) % D], normal[k]);
                let (mut above, mut below) = (0, 0);
                for &cut in cuts.iter().rev() {
                    let height = across - cut * depth;
                    above = 2 * above + u32::from(height >= -NEAR_CUT);
                    below = 2 * below + u32::from(height <= NEAR_CUT);
                }
                (masks.above[k][j], masks.below[k][j]) = (above, below);
            }
        }
        masks
    }

    fn with(self, other: &Self) -> Self {
        let union =
            |a: [[u32; 2]; 3], b: [[u32; 2]; 3]| from_fn(|k| from_fn(|j| a[k][j] | b[k][j]));
        Self { above: union(self.above, other.above), below: union(self.below, other.below) }
    }

    /// A bit for each slab of a side that the cone may meet, along one axis across it.
    fn slabs(&self, side: usize, across: usize) -> u32 {
        let (above, below) = (self.above[side / 2][across], self.below[side / 2][across]);
        // Dividing by a negative coordinate turns the order round.
        if side.is_multiple_of(2) { above & below >> 1 } else { below & above >> 1 }
    }
}

fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Whether some axis is near enough to all the normals at a vertex. Gilbert's algorithm looks for it.
fn is_blunt(normals: impl Iterator<Item = Vector<3>> + Clone) -> bool {
    let Some(mut axis) = normals.clone().next() else { return false };
    for _ in 0..16 {
        let farther = |a: Vector<3>, b: Vector<3>| if b.dot(axis) < a.dot(axis) { b } else { a };
        let farthest = normals.clone().reduce(farther).unwrap_or(axis);
        if farthest.dot(axis) > LEAST_COSINE * axis.length() {
            return true;
        }
        let step = farthest - axis;
        axis = axis + step * (-axis.dot(step) / step.length_squared()).clamped(0.0, 1.0);
    }
    false
}
