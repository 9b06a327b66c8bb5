//! The textbook sweep and prune.

use alloc::vec::Vec;

use collide8_geometry::{Aabb, Pair};

use crate::aabb::overlap;

/// The overlapping pairs of `boxes`, by sorting along x and testing those that overlap there.
///
/// On evenly spread boxes the time grows as n^1.5 in 2D and n^1.67 in 3D.
///
/// ```
/// # use {collide8_geometry::{Aabb, Pair}, collide8_scalar::broad};
/// let boxes = [1.0, 5.0, 0.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// assert_eq!(broad::one_axis_sweep(&boxes), [Pair::new(0, 2)]);
/// ```
pub fn one_axis_sweep<const D: usize>(boxes: &[Aabb<D>]) -> Vec<Pair> {
    let mut sorted: Vec<(u32, Aabb<D>)> = (0..).zip(boxes.iter().copied()).collect();
    sorted.retain(|(_, aabb)| aabb.is_valid());
    sorted.sort_by(|(_, a), (_, b)| a.min()[0].total_cmp(&b.min()[0]));

    let mut pairs = Vec::new();
    for (position, &(i, a)) in sorted.iter().enumerate() {
        let in_reach = sorted[position + 1..].iter().take_while(|(_, b)| b.min()[0] <= a.max()[0]);
        let overlapping = in_reach.filter(|(_, b)| overlap(&a, b));
        pairs.extend(overlapping.map(|&(j, _)| Pair::new(i.min(j), i.max(j))));
    }
    pairs
}
