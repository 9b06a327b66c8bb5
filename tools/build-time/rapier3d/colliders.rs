//! Finds the manifolds and distances of a list of pairs, and prints the median time in microseconds.

use std::time::Instant;

use rapier3d::parry::query::{self, DefaultQueryDispatcher, PersistentQueryDispatcher};
use rapier3d::prelude::*;

const COUNT: usize = 4000;

fn main() {
    let shapes = [
        SharedShape::ball(0.5),
        SharedShape::cuboid(0.5, 0.5, 0.5),
        SharedShape::capsule_y(0.2, 0.4),
    ];
    let poses: Vec<_> = (0..COUNT).map(|i| Pose::translation(i as f32 * 0.8, 0.0, 0.0)).collect();

    let (mut times, mut distances) = (Vec::new(), Vec::new());
    let mut manifolds = vec![Vec::<query::ContactManifold<(), ()>>::new(); COUNT];
    for _ in 0..101 {
        let start = Instant::now();
        distances.clear();
        for index in 1..COUNT {
            let (a, b) = (&*shapes[(index - 1) % 3], &*shapes[index % 3]);
            let relative = poses[index - 1].inv_mul(&poses[index]);
            DefaultQueryDispatcher
                .contact_manifolds(&relative, a, b, 0.02, &mut manifolds[index], &mut None)
                .unwrap();
            distances.push(query::distance(&poses[index - 1], a, &poses[index], b).unwrap());
        }
        times.push(start.elapsed().as_micros());
    }
    times.sort();
    assert_eq!(manifolds.len(), distances.len() + 1);
    println!("{}", times[times.len() / 2]);
}
