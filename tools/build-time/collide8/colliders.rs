//! Finds the manifolds and distances of a list of pairs, and prints the median time in microseconds.

use std::time::Instant;

use collide8::{Ball, Capsule, Colliders, Cuboid, Pair, Pose, Shape};

const COUNT: u32 = 4000;

fn main() {
    let shapes: [Shape<3>; 3] = [
        Ball::from_radius(0.5).into(),
        Cuboid::new([0.5; 3]).into(),
        Capsule::upright(0.2, 0.4).into(),
    ];
    let kinds: Vec<_> = (0..COUNT).map(|index| index % 3).collect();
    let poses: Vec<_> = (0..COUNT).map(|index| Pose::at([index as f32 * 0.8, 0.0, 0.0])).collect();
    let pairs: Vec<_> = (1..COUNT).map(|index| Pair::new(index - 1, index)).collect();

    let (mut times, mut manifolds, mut distances) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..101 {
        let start = Instant::now();
        let colliders = Colliders::instanced(&shapes, &kinds, &poses).unwrap();
        colliders.manifold(&pairs, 0.02, &mut manifolds).unwrap();
        colliders.distance(&pairs, &mut distances).unwrap();
        times.push(start.elapsed().as_micros());
    }
    times.sort();
    assert_eq!(manifolds.len(), distances.len());
    println!("{}", times[times.len() / 2]);
}
