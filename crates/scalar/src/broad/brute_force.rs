//! Testing every pair.

use alloc::vec::Vec;

use collide8_geometry::{Aabb, Pair};

use crate::aabb::overlap;

/// The overlapping pairs of `boxes`, sorted, by testing them all.
///
/// ```
/// # use {collide8_geometry::{Aabb, Pair}, collide8_scalar::broad};
/// let boxes = [0.0, 5.0, 1.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// assert_eq!(broad::brute_force(&boxes), [Pair::new(0, 2)]);
/// ```
pub fn brute_force<const D: usize>(boxes: &[Aabb<D>]) -> Vec<Pair> {
    (0..).zip(boxes).flat_map(|(a, aabb)| pairs_of(a, aabb, boxes, a + 1)).collect()
}

/// The pairs of a box of `first` and a box of `second` that overlap, sorted, by testing them all.
///
/// ```
/// # use {collide8_geometry::{Aabb, Pair}, collide8_scalar::broad};
/// let boxes = [0.0, 5.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// assert_eq!(broad::brute_force_between(&boxes, &boxes[1..]), [Pair::new(1, 0)]);
/// ```
pub fn brute_force_between<const D: usize>(first: &[Aabb<D>], second: &[Aabb<D>]) -> Vec<Pair> {
    (0..).zip(first).flat_map(|(a, aabb)| pairs_of(a, aabb, second, 0)).collect()
}

/// Pairs box number `a` with those of `others`, from `start` on, that it overlaps.
fn pairs_of<const D: usize>(
    a: u32,
    aabb: &Aabb<D>,
    others: &[Aabb<D>],
    start: u32,
) -> impl Iterator<Item = Pair> {
    let others = (start..).zip(&others[start as usize..]);
    others.filter(|(_, other)| overlap(aabb, other)).map(move |(b, _)| Pair { a, b })
}
