//! Finds the boxes that overlap, and prints the median time in microseconds.

use std::time::Instant;

use collide8::{Aabb, SweepAndPrune};

fn main() {
    let center = |index: u32| [index % 23, index / 23 % 23, index / 529].map(|cell| cell as f32);
    let boxes: Vec<_> =
        (0..12_000).map(|index| Aabb::from_center(center(index), [0.6; 3])).collect();

    let (mut times, mut sweep) = (Vec::new(), SweepAndPrune::new());
    for _ in 0..101 {
        let start = Instant::now();
        assert!(!sweep.pairs(&boxes).unwrap().is_empty());
        times.push(start.elapsed().as_micros());
    }
    times.sort();
    println!("{}", times[times.len() / 2]);
}
