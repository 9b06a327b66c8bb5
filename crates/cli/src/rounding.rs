//! Whether rounding a file's numbers to `f32` made or lost a pair.

use std::array::from_fn;

use collide8::{Aabb, BatchError, Pair, SweepAndPrune};

use crate::input::{Kind, Shapes};

/// A gap or a depth under this share of the smaller shape's size counts as touching, as the sum of
/// 0.1 and 0.2 touches 0.3.
const TOUCHING: f64 = 1e-6;

/// The pairs on which `found`, which is sorted, differs from the file's own numbers.
pub fn changed_pairs<const D: usize>(
    shapes: &Shapes,
    found: &[Pair],
    skipped: &[u32],
    mut sweep: SweepAndPrune<D>,
) -> Result<Vec<Pair>, BatchError> {
    if shapes.numbers.iter().all(|&x| f64::from(x as f32) == x) {
        return Ok(Vec::new());
    }
    let measure = if shapes.kind == Kind::Balls { gap_of_balls::<D> } else { gap_of_boxes::<D> };
    let relative_gap = |pair: &Pair| measure(shapes.row(pair.a), shapes.row(pair.b));
    let mut changed: Vec<Pair> =
        found.iter().copied().filter(|pair| relative_gap(pair) > TOUCHING).collect();

    // Rounding keeps numbers in order, so boxes that overlap still do. Balls can come apart.
    if shapes.kind == Kind::Balls {
        let corner = |row: &[f64], side: f64| from_fn(|k| (row[k] + side * row[D]) as f32);
        let mut bounds: Vec<_> =
            shapes.rows().map(|row| Aabb::<D>::new(corner(row, -1.0), corner(row, 1.0))).collect();
        for &index in skipped {
            bounds[index as usize] = Aabb::new([f32::NAN; D], [f32::NAN; D]);
        }
        // The user's limit is on the pairs of the first search, which these may just outnumber.
        sweep.set_pair_limit(usize::MAX);
        let candidates = sweep.pairs(&bounds)?;
        let is_lost =
            |pair: &&Pair| relative_gap(pair) < -TOUCHING && found.binary_search(pair).is_err();
        changed.extend(candidates.iter().filter(is_lost));
    }
    Ok(changed)
}

/// As a share of the smaller radius.
fn gap_of_balls<const D: usize>(a: &[f64], b: &[f64]) -> f64 {
    let distance = (0..D).map(|k| (a[k] - b[k]).powi(2)).sum::<f64>().sqrt();
    (distance - a[D] - b[D]) / a[D].min(b[D])
}

/// As a share of the smaller box's longest side.
fn gap_of_boxes<const D: usize>(a: &[f64], b: &[f64]) -> f64 {
    let size = |row: &[f64]| (0..D).map(|k| row[D + k] - row[k]).fold(0.0, f64::max);
    let gap = (0..D).map(|k| (a[k] - b[D + k]).max(b[k] - a[D + k])).fold(f64::MIN, f64::max);
    gap / size(a).min(size(b))
}
