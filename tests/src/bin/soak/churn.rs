//! A million colliders that come and go for a thousand frames.

use std::time::Instant;

use collide8::{Ball, Collider, Cuboid, EventKind, Pose, Shape, d2};
use collide8_benches::Random;
use collide8_tests::allocations::bytes_held;

const COLLIDERS: usize = 1_000_000;
const FRAMES: usize = 1000;
/// In each frame. By the end, two million have been replaced.
const REPLACED: usize = 2000;
const MOVED: usize = 10_000;
const SIDE: f32 = 2000.0;
/// By how much the second half of the run may outgrow the first.
const MOST_GROWTH: f64 = 1.02;

/// Says whether memory stayed flat, and every begin got its end. It must run in a pool of one
/// thread, as memory is counted by thread.
pub fn run() -> bool {
    let (start, random, mut world) = (Instant::now(), &mut Random::new(1), d2::World::new());
    let draw = |random: &mut Random| {
        let shape: Shape<2> = match random.below(4) {
            0 => Cuboid::new(random.vector(0.2, 0.6)).into(),
            _ => Ball::from_radius(random.range(0.2, 0.6)).into(),
        };
        Collider::new(shape).at(Pose::at(random.vector(0.0, SIDE)))
    };
    let insert = |world: &mut d2::World, collider| world.insert(collider).expect("it is valid");
    let mut handles: Vec<_> = (0..COLLIDERS).map(|_| insert(&mut world, draw(random))).collect();

    let (mut open, mut peaks) = (0, [0; 2]);
    for frame in 0..FRAMES {
        for _ in 0..REPLACED {
            let handle = &mut handles[random.below(COLLIDERS)];
            world.remove(*handle).expect("it is live");
            *handle = insert(&mut world, draw(random));
        }
        for _ in 0..MOVED {
            let handle = handles[random.below(COLLIDERS)];
            let [x, y] = world.pose(handle).expect("it is live").position();
            let [right, up] = random.vector(-0.3, 0.3);
            world.set_pose(handle, Pose::at([x + right, y + up])).expect("it is live");
        }
        world.update().expect("the pairs are few");
        let sign = |kind| if kind == EventKind::Begin { 1 } else { -1 };
        open += world.events().iter().map(|event| sign(event.kind())).sum::<isize>();
        peaks[2 * frame / FRAMES] = peaks[2 * frame / FRAMES].max(bytes_held());
    }
    let (touching, [early, late]) = (world.contacts().count(), peaks.map(|peak| peak as f64 / 1e6));
    println!("churn: {COLLIDERS} colliders for {FRAMES} frames in {:.0?}", start.elapsed());
    println!("at most {early:.1} MB in the first half and {late:.1} MB in the second");
    println!("{open} pairs have begun and not ended, and {touching} touch\n");
    late <= early * MOST_GROWTH && open == touching as isize
}
