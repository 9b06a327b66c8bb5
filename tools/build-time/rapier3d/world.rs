//! Moves a heap of shapes on a floor, and prints the median time of a frame in microseconds.

use std::time::Instant;

use rapier3d::prelude::*;

const COUNT: usize = 4000;

fn pose(index: usize, frame: usize) -> Pose {
    let sway = ((index + frame) % 7) as f32 * 0.02;
    let [x, y, z] = [index % 20, index / 400, index / 20 % 20].map(|cell| cell as f32);
    Pose::translation(x + sway, y, z - sway)
}

fn main() {
    let shapes = [
        SharedShape::ball(0.5),
        SharedShape::cuboid(0.5, 0.5, 0.5),
        SharedShape::capsule_y(0.2, 0.4),
    ];
    let (mut pipeline, mut islands) = (CollisionPipeline::new(), IslandManager::new());
    let (mut broad, mut narrow) = (BroadPhaseBvh::new(), NarrowPhase::new());
    let (mut bodies, mut colliders) = (RigidBodySet::new(), ColliderSet::new());
    colliders.insert(ColliderBuilder::cuboid(50.0, 0.1, 50.0));
    let insert = |index: usize| {
        let collider = ColliderBuilder::new(shapes[index % 3].clone()).position(pose(index, 0));
        colliders.insert(collider.active_collision_types(ActiveCollisionTypes::all()))
    };
    let handles: Vec<_> = (0..COUNT).map(insert).collect();

    let (mut times, mut found) = (Vec::new(), 0);
    for frame in 0..101 {
        let poses: Vec<_> = (0..COUNT).map(|index| pose(index, frame)).collect();
        let start = Instant::now();
        for (&handle, &pose) in handles.iter().zip(&poses) {
            colliders[handle].set_position(pose);
        }
        pipeline.step(
            0.0,
            &mut islands,
            &mut broad,
            &mut narrow,
            &mut bodies,
            &mut colliders,
            &(),
            &(),
        );
        let (above, down) = (Vector::new(5.0, 20.0, 5.0), Vector::new(0.0, -30.0, 0.0));
        let (dispatcher, filter) = (narrow.query_dispatcher(), QueryFilter::default());
        let query = broad.as_query_pipeline(dispatcher, &bodies, &colliders, filter);
        let ray = query.cast_ray_and_get_normal(&Ray::new(above, down), 1.0, true);
        let from = Pose::from_translation(above);
        let cast = query.cast_shape(&from, down, &*shapes[2], Default::default());
        found += usize::from(ray.is_some()) + usize::from(cast.is_some());
        times.push(start.elapsed().as_micros());
    }
    times.sort();
    assert!(found > 0);
    println!("{}", times[times.len() / 2]);
}
