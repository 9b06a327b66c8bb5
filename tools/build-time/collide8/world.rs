//! Moves a heap of shapes on a floor, and prints the median time of a frame in microseconds.

use std::time::Instant;

use collide8::{Ball, Capsule, Collider, Cuboid, Pose, Ray, Shape, ShapeCast, d3};

const COUNT: usize = 4000;

fn pose(index: usize, frame: usize) -> Pose<3> {
    let sway = ((index + frame) % 7) as f32 * 0.02;
    Pose::at([(index % 20) as f32 + sway, (index / 400) as f32, (index / 20 % 20) as f32 - sway])
}

fn main() {
    let shapes: [Shape<3>; 3] = [
        Ball::from_radius(0.5).into(),
        Cuboid::new([0.5; 3]).into(),
        Capsule::upright(0.2, 0.4).into(),
    ];
    let mut world = d3::World::new();
    world.insert(Collider::new(Cuboid::new([50.0, 0.1, 50.0])).fixed()).unwrap();
    let insert = |index| world.insert(Collider::new(&shapes[index % 3])).unwrap();
    let handles: Vec<_> = (0..COUNT).map(insert).collect();

    let (mut times, mut found) = (Vec::new(), 0);
    for frame in 0..101 {
        let poses: Vec<_> = (0..COUNT).map(|index| pose(index, frame)).collect();
        let start = Instant::now();
        world.set_poses(&handles, &poses).unwrap();
        world.update().unwrap();
        let (above, down) = ([5.0, 20.0, 5.0], [0.0, -30.0, 0.0]);
        let ray = world.query().cast_ray(&Ray::new(above, down));
        let cast = world.query().cast_shape(&ShapeCast::new(&shapes[2], Pose::at(above), down));
        found += world.events().len();
        found += usize::from(ray.unwrap().is_some()) + usize::from(cast.unwrap().is_some());
        times.push(start.elapsed().as_micros());
    }
    times.sort();
    assert!(found > 0);
    println!("{}", times[times.len() / 2]);
}
