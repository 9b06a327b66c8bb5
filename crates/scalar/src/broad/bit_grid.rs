//! A grid held as one bit set for each row and each column.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::{Aabb, Pair};

use crate::aabb::overlap;

/// How many rows, columns or layers each axis is cut into.
const STRIPS: usize = 64;

/// The overlapping pairs of `boxes`, sorted, by testing those that share a row and a column (and in
/// 3D a layer) of a grid.
///
/// Each axis is cut into 64 strips in which equally many boxes start, so outliers and infinite boxes
/// do no harm. The bit sets take 8 bytes a box for each axis. The time grows as n² / 64.
///
/// ```
/// # use {collide8_geometry::{Aabb, Pair}, collide8_scalar::broad};
/// let boxes = [1.0, 5.0, 0.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// assert_eq!(broad::bit_grid(&boxes), [Pair::new(0, 2)]);
/// ```
pub fn bit_grid<const D: usize>(boxes: &[Aabb<D>]) -> Vec<Pair> {
    let valid = || boxes.iter().enumerate().filter(|(_, aabb)| aabb.is_valid());
    let cuts: [Vec<f32>; D] = from_fn(|k| quantiles(valid().map(|(_, b)| b.min()[k]).collect()));
    let strips_of = |aabb: &Aabb<D>| -> [Range<usize>; D] {
        let strip = |k: usize, x: f32| cuts[k].partition_point(|&cut| cut <= x);
        from_fn(|k| strip(k, aabb.min()[k])..strip(k, aabb.max()[k]) + 1)
    };
    // For each group of 64 boxes, each axis and each strip: which of the group are in that strip.
    let mut groups = vec![[[0_u64; STRIPS]; D]; boxes.len().div_ceil(64)];
    for (index, aabb) in valid() {
        for (axis, strips) in groups[index / 64].iter_mut().zip(strips_of(aabb)) {
            axis[strips].iter_mut().for_each(|bits| *bits |= 1 << (index % 64));
        }
    }

    let mut pairs = Vec::new();
    for (a, aabb) in valid() {
        let strips = strips_of(aabb);
        for (number, group) in groups.iter().enumerate().skip(a / 64) {
            let along =
                |k: usize| group[k][strips[k].clone()].iter().fold(0, |any, bits| any | bits);
            let mut near = (0..D).fold(u64::MAX, |all, k| all & along(k));
            while near != 0 {
                let lowest = near & near.wrapping_neg();
                let b = 64 * number + lowest.trailing_zeros() as usize;
                if a < b && overlap(aabb, &boxes[b]) {
                    pairs.push(Pair::new(a as u32, b as u32));
                }
                near ^= lowest;
            }
        }
    }
    pairs
}

/// The values that cut `values` into equal strips.
fn quantiles(mut values: Vec<f32>) -> Vec<f32> {
    values.sort_unstable_by(f32::total_cmp);
    (1..STRIPS).filter_map(|i| values.get(i * values.len() / STRIPS).copied()).collect()
}
