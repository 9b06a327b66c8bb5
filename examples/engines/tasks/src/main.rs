//! Runs the same frames on Bevy's compute pool and on rayon, and compares their times and their checksums.
//!
//! `just engine tasks`

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_tasks::{ComputeTaskPool, TaskPool};
use collide8::{Ball, Collider, Cuboid, Executor, Pose, Shape, d3};

struct BevyTasks;

impl Executor for BevyTasks {
    fn workers(&self) -> usize {
        ComputeTaskPool::get().thread_num()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        // This thread would only wait, so it takes a job too.
        ComputeTaskPool::get().scope(|scope| {
            (1..count).for_each(|index| scope.spawn(async move { job(index) }));
            job(0);
        });
    }
}

/// A lattice in which each collider circles its own place.
fn pose(index: usize, frame: usize) -> Pose<3> {
    let (phase, place) =
        (0.1 * frame as f32 + index as f32, [index % 50, index / 50 % 50, index / 2500]);
    let wobble = [phase.sin(), phase.cos(), (2.0 * phase).sin()];
    let position: [f32; 3] = std::array::from_fn(|k| 1.5 * place[k] as f32 + 0.4 * wobble[k]);
    Pose::from_axis_angle(position, [0.0, 1.0, 0.0], phase)
}

/// The median time of a frame on each pool, of which the two take turns.
fn race(count: usize, frames: usize) -> Result<[Duration; 2], Box<dyn Error>> {
    ComputeTaskPool::get_or_init(TaskPool::new);
    let shapes: [Shape<3>; 2] = [Ball::from_radius(0.5).into(), Cuboid::new([0.4; 3]).into()];
    let mut world = d3::World::new();
    let insert = |index: usize| world.insert(Collider::new(&shapes[index % 2]));
    let handles = (0..count).map(insert).collect::<Result<Vec<_>, _>>()?;
    let (mut worlds, mut times) = ([world.clone(), world], [Vec::new(), Vec::new()]);
    worlds[0].set_executor(Some(Arc::new(BevyTasks)));

    for frame in 0..frames {
        let poses: Vec<_> = (0..count).map(|index| pose(index, frame)).collect();
        for side in [frame % 2, 1 - frame % 2] {
            let start = Instant::now();
            worlds[side].set_poses(&handles, &poses)?;
            worlds[side].update()?;
            times[side].push(start.elapsed());
        }
    }
    if worlds[0].checksum() != worlds[1].checksum() {
        return Err("the two pools gave different worlds".into());
    }
    Ok(times.map(|mut all| *all.select_nth_unstable(frames / 2).1))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [bevy, rayon] = race(100_000, 101)?;
    let ratio = bevy.div_duration_f64(rayon);
    println!(
        "A frame of 100,000 colliders: {bevy:.2?} on bevy_tasks, {rayon:.2?} on rayon, ratio {ratio:.2}"
    );
    Ok(())
}

#[test]
fn both_pools_give_one_checksum() {
    race(40_000, 3).unwrap();
}
