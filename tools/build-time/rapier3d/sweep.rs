//! Finds the boxes that overlap, and prints the median time in microseconds.

use std::time::Instant;

use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rapier3d::prelude::*;

fn main() {
    let center = |index: u32| [index % 23, index / 23 % 23, index / 529].map(|cell| cell as f32);
    let aabb = |index| Aabb::from_half_extents(center(index).into(), Vector::splat(0.6));
    let boxes: Vec<_> = (0..12_000).map(aabb).collect();

    let (mut times, mut pairs, mut workspace) = (Vec::new(), Vec::new(), BvhWorkspace::default());
    let mut tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    for _ in 0..101 {
        let start = Instant::now();
        pairs.clear();
        tree.refit(&mut workspace);
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| pairs.push((a, b)));
        assert!(!pairs.is_empty());
        times.push(start.elapsed().as_micros());
    }
    times.sort();
    println!("{}", times[times.len() / 2]);
}
