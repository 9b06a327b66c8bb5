//! Queries between a move and an update, beside the same queries with nothing moved.

use std::array::from_fn;

use collide8::{Ball, Capsule, Pose, Ray, Shape, ShapeCast, World};
use collide8_benches::Random;

use super::scene::Scene;
use crate::groups::SEED;
use crate::report::{Board, Rival};
use crate::sides::{BALL_RADIUS, CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS};
use crate::timing::{race, timed_on_thread};

const QUERIES: usize = 5000;

type Ask<'a> = dyn FnMut(&World<3>, &Ray<3>) + 'a;

pub fn run(board: &mut Board, scene: &Scene) {
    board.start_table("5,000 queries among moved shapes, a query");
    let (ball, mut found) = (Shape::from(Ball::from_radius(BALL_RADIUS)), Vec::new());
    let capsule = Shape::from(Capsule::upright(CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS));
    let kinds: [(&str, f32, &mut Ask<'_>); 3] = [
        ("a ray", super::RAY, &mut |world, ray| _ = world.query().cast_ray(ray)),
        ("a cast", super::CAST, &mut |world, way| {
            let cast = ShapeCast::new(&capsule, Pose::at(way.origin()), way.translation());
            _ = world.query().cast_shape(&cast);
        }),
        ("an overlap", 0.0, &mut |world, way| {
            _ = world.query().overlap_shape(&ball, &Pose::at(way.origin()), &mut found);
        }),
    ];
    let mut speedups = Vec::new();
    for (kind, length, ask) in kinds {
        let name = format!("moves, {kind}");
        if board.wants(&name) {
            let [still, each, all] = times(scene, length, ask);
            for (suffix, time) in
                [("a set_pose before each", each), ("set_poses of all first", all)]
            {
                let rival = Rival::agreeing("nothing moved", still);
                speedups.push(board.row(&format!("{name}, {suffix}"), time, vec![rival]));
            }
        }
    }
    board.least_target("With the moves, beside nothing moved", &speedups, 1.0 / 3.0);
}

/// With nothing moved, with a move before each query, and with all moved first. The moves are timed too.
fn times(scene: &Scene, length: f32, ask: &mut Ask<'_>) -> [f64; 3] {
    let (random, mut world) = (&mut Random::new(SEED), scene.world.clone());
    let handles = &scene.handles[..scene.handles.len() - 1];
    let (mut poses, mut ways) = (Vec::new(), Vec::new());
    let times = race(
        3,
        0.5,
        &mut (),
        |()| {},
        |side, ()| {
            ways = scene.ways(QUERIES, length, random);
            poses.clear();
            for body in &scene.bodies[..handles.len()] {
                let step: [f32; 3] = random.offset(0.0, 0.2);
                poses.push(body.pose.with_position(from_fn(|k| body.pose.position()[k] + step[k])));
            }
            world.update().unwrap();
            timed_on_thread(|| {
                if side == 2 {
                    world.set_poses(handles, &poses).unwrap();
                }
                for (index, way) in ways.iter().enumerate() {
                    if side == 1 {
                        world.set_pose(handles[index], poses[index]).unwrap();
                    }
                    ask(&world, way);
                }
            }) / QUERIES as f64
        },
    );
    from_fn(|side| times[side])
}
