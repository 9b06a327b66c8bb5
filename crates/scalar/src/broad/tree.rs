//! A quadtree in 2D, and an octree in 3D.

use alloc::vec::Vec;
use core::array::from_fn;

use collide8_geometry::{Aabb, Ball, Pair};

use crate::{aabb, ball};

/// A node with no more boxes than this is not split.
const LEAF_SIZE: usize = 8;

/// The overlapping pairs of `boxes`, by a quadtree in 2D or an octree in 3D.
///
/// A box that touches a split stays in that node, and is tested against all that it can reach below.
/// Nodes split at the median, so the depth is at most log₂ n whatever the outliers.
///
/// ```
/// # use {collide8_geometry::{Aabb, Pair}, collide8_scalar::broad};
/// let boxes = [1.0, 5.0, 0.0].map(|x| Aabb::new([x, 0.0], [x + 1.0, 1.0]));
/// assert_eq!(broad::orthant_tree(&boxes), [Pair::new(0, 2)]);
/// ```
pub fn orthant_tree<const D: usize>(boxes: &[Aabb<D>]) -> Vec<Pair> {
    let items = (0..).zip(boxes.iter().copied()).filter(|(_, aabb)| aabb.is_valid());
    let mut pairs = Vec::new();
    descend(&mut items.collect::<Vec<_>>(), &[], &mut pairs);
    pairs
}

/// The overlapping pairs of `balls`, by [`orthant_tree`].
///
/// A ball straddles a split when its centre is no further from it than its radius. Invalid balls
/// pair with nothing.
///
/// ```
/// # use {collide8_geometry::{Ball, Pair}, collide8_scalar::broad};
/// let balls = [[0.0, 0.0], [1.5, 1.5], [0.0, -2.0]].map(|center| Ball::new(center, 1.0));
/// assert_eq!(broad::orthant_tree_of_balls(&balls), [Pair::new(0, 2)]);
/// ```
pub fn orthant_tree_of_balls<const D: usize>(balls: &[Ball<D>]) -> Vec<Pair> {
    let mut pairs = orthant_tree(&balls.iter().map(Ball::bounds).collect::<Vec<_>>());
    pairs.retain(|pair| ball::overlap(&balls[pair.a as usize], &balls[pair.b as usize]));
    pairs
}

type Item<const D: usize> = (u32, Aabb<D>);

/// Finds the pairs among a node's `items`, and between them and the straddlers `above` it.
fn descend<const D: usize>(items: &mut [Item<D>], above: &[Item<D>], pairs: &mut Vec<Pair>) {
    let split = (items.len() > LEAF_SIZE).then(|| median_corner(items));
    let child_of = |item: &Item<D>| orthant(&item.1, split?);
    items.sort_by_key(child_of);
    let (here, below) = items.split_at_mut(items.partition_point(|item| child_of(item).is_none()));

    for (position, (a, aabb)) in here.iter().enumerate() {
        let others = above.iter().chain(&here[..position]);
        let touching = others.filter(|(_, other)| aabb::overlap(aabb, other));
        pairs.extend(touching.map(|(b, _)| Pair::new(*a.min(b), *a.max(b))));
    }
    for child in below.chunk_by_mut(|a, b| child_of(a) == child_of(b)) {
        let bounds = child.iter().fold(Aabb::EMPTY, |bounds, (_, aabb)| bounds.union(aabb));
        let reaching = above.iter().chain(&*here).filter(|(_, aabb)| aabb::overlap(aabb, &bounds));
        descend(child, &reaching.copied().collect::<Vec<_>>(), pairs);
    }
}

/// The median of the lowest corners. At most half of the boxes are wholly on one side of it.
fn median_corner<const D: usize>(items: &mut [Item<D>]) -> [f32; D] {
    from_fn(|k| {
        let order = |a: &Item<D>, b: &Item<D>| a.1.min()[k].total_cmp(&b.1.min()[k]);
        items.sort_by(order);
        items[items.len() / 2].1.min()[k]
    })
}

/// The child that holds all of a box, with a bit for each axis; `None` if the box touches a split.
fn orthant<const D: usize>(aabb: &Aabb<D>, split: [f32; D]) -> Option<usize> {
    (0..D).try_fold(0, |child, k| {
        let (is_below, is_above) = (aabb.max()[k] < split[k], aabb.min()[k] > split[k]);
        (is_below || is_above).then_some(child | usize::from(is_above) << k)
    })
}
