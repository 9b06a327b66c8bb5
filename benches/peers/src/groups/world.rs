//! Whole frames of the world, with events, beside Rapier's collision pipeline.

use std::array::from_fn;

use collide8::scalar::{Dim, Dimension};
use collide8::{Ball, Collider, Cuboid, Pose, World};
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::{Cast, Staged, WorldScene};
use collide8_benches::{Layout, Random, Scene};
use rayon::ThreadPool;

use super::SEED;
use crate::agreement::differing_pairs;
use crate::allocations::kept_bytes;
use crate::peers::parry::{d2, d3};
use crate::report::{Board, Rival};
use crate::sides::Pipeline;
use crate::timing::{on_first_thread, pinned_pool, race, timed};

const LARGE: usize = 100_000;
/// Frames before the timing, for both sides to grow their buffers.
const WARM_UP: usize = 2;

pub fn run(board: &mut Board) {
    board.start_table("a frame with events, beside Rapier");
    let (mut all_moving, mut others) = (Vec::new(), Vec::new());
    for count in [10_000, LARGE] {
        for cast in Cast::ALL {
            let has_own_target = matches!(cast.0, Cast::Sleepy | Cast::Mesh);
            let speedups = if has_own_target { &mut others } else { &mut all_moving };
            speedups.extend(beside_rapier(board, cast, (count, 1), d2::rapier::Rapier::new));
            speedups.extend(beside_rapier(board, cast, (count, 1), d3::rapier::Rapier::new));
        }
    }
    board.mean_target("Convex shapes that all move", &all_moving, 12.0);
    board.least_target("Convex shapes that all move", &all_moving, 5.0);
    board.least_target("2% moving, and bodies in a mesh", &others, 5.0);

    if cfg!(feature = "threaded-rapier") {
        board.start_table("a frame with events, both on two threads");
        for cast in Cast::ALL {
            beside_rapier(board, cast, (LARGE, 2), d2::rapier::Rapier::new);
            beside_rapier(board, cast, (LARGE, 2), d3::rapier::Rapier::new);
        }
    }

    board.start_table("a frame on two threads");
    let both = |cast| [on_two_threads::<2>(board, cast), on_two_threads::<3>(board, cast)];
    let speedups: Vec<f64> = Cast::ALL.into_iter().flat_map(both).flatten().collect();
    board.least_target("Two threads at 100k", &speedups, 1.7);

    board.start_table("one mover among 100,000 fixed tiles");
    let speedups = [one_mover::<2>(board), one_mover::<3>(board)];
    board.least_target("One mover", &speedups.into_iter().flatten().collect::<Vec<_>>(), 100.0);
    memory::<2>(board);
    memory::<3>(board);
}

fn beside_rapier<const D: usize, P: Pipeline<D>>(
    board: &mut Board,
    (cast, name): (Cast, &str),
    (count, threads): (usize, usize),
    rapier: fn(&WorldScene<D>) -> P,
) -> Option<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let name = format!("{D}d {name} {count}{}", if threads > 1 { " threaded" } else { "" });
    board.wants(&name).then(|| {
        let (mut scene, thread) = (WorldScene::new(cast, count, SEED), pinned_pool(threads));
        let (mut ours, mut theirs) = (Staged::new(&scene), rapier(&scene));
        let times = race_pipelines(&mut scene, [(&mut ours, &thread), (&mut theirs, &thread)]);
        let expected = scene.touching();
        // The scalar crate may differ for the few pairs that touch to within rounding.
        assert!(differing_pairs(&ours.touching(), &expected) < 1e-4, "wrong contacts in {name}");
        let differing = differing_pairs(&theirs.touching(), &expected);
        board.row(&name, times[0], vec![Rival::new("rapier", times[1], differing)])
    })
}

fn on_two_threads<const D: usize>(board: &mut Board, (cast, name): (Cast, &str)) -> Option<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let name = format!("{D}d {name} threads");
    board.wants(&name).then(|| {
        let mut scene = WorldScene::<D>::new(cast, LARGE, SEED);
        let (mut two, mut one) = (Staged::new(&scene), Staged::new(&scene));
        let times =
            race_pipelines(&mut scene, [(&mut two, &pinned_pool(2)), (&mut one, &pinned_pool(1))]);
        assert_eq!(two.world.checksum(), one.world.checksum(), "threads matter in {name}");
        board.row(&name, times[0], vec![Rival::agreeing("one thread", times[1])])
    })
}

fn race_pipelines<const D: usize>(
    scene: &mut WorldScene<D>,
    mut sides: [(&mut dyn Pipeline<D>, &ThreadPool); 2],
) -> Vec<f64>
where
    Pose<D>: RandomPose<D>,
{
    let mut sample = |side: usize, scene: &mut WorldScene<D>| {
        let (pipeline, pool) = &mut sides[side];
        pipeline.prepare(scene);
        on_first_thread(pool, || timed(|| pipeline.frame(scene)))
    };
    for _ in 0..WARM_UP {
        scene.step();
        (0..2).for_each(|side| _ = sample(side, scene));
    }
    race(2, if scene.actors.len() < LARGE { 0.3 } else { 0.8 }, scene, WorldScene::step, sample)
}

/// A ball that rolls through a grid of tiles, beside a frame in which the tiles all move too.
fn one_mover<const D: usize>(board: &mut Board) -> Option<f64>
where
    Dim<D>: Dimension<D>,
{
    let name = format!("{D}d tiles");
    board.wants(&name).then(|| {
        let side = (LARGE as f32).powf(1.0 / D as f32).ceil() as usize;
        let place = |tile: usize, shift: f32| {
            Pose::at(from_fn(|k| (tile / side.pow(k as u32) % side) as f32 + shift))
        };
        let mut world = World::<D>::new();
        let tile = |tile| Collider::new(Cuboid::new([0.5; D])).at(place(tile, 0.0)).fixed();
        let tiles: Vec<_> = (0..LARGE).map(|number| world.insert(tile(number)).unwrap()).collect();
        let ball = world.insert(Collider::new(Ball::from_radius(0.6))).unwrap();
        let (mut worlds, mut poses) = ([world.clone(), world], Vec::new());
        let times = race(
            2,
            0.5,
            &mut 0,
            |frame| *frame += 1,
            |side_number, frame| {
                let (world, moves_all) = (&mut worlds[side_number], side_number == 1);
                let count = if moves_all { LARGE } else { 0 };
                poses.clear();
                poses.extend((0..count).map(|tile| place(tile, 0.01 * (*frame % 8) as f32)));
                timed(|| {
                    world.set_poses(&tiles[..count], &poses).unwrap();
                    world
                        .set_pose(ball, Pose::at([1.0 + (0.1 * *frame as f32) % 40.0; D]))
                        .unwrap();
                    assert!(world.update().unwrap().contacts() > 0);
                })
            },
        );
        board.row(&name, times[0], vec![Rival::agreeing("all moving", times[1])])
    })
}

/// Moving balls, each of its own radius and too small to touch much, with all the scratch memory.
fn memory<const D: usize>(board: &mut Board)
where
    Dim<D>: Dimension<D>,
{
    if !board.wants(&format!("{D}d memory")) {
        return;
    }
    let (mut scene, mut random) =
        (Scene::<D>::new(Layout::Uniform, LARGE, SEED), Random::new(SEED));
    let bytes = kept_bytes(|| {
        let mut world = World::<D>::new();
        let ball =
            |_| world.insert(Collider::new(Ball::from_radius(random.range(0.01, 0.02)))).unwrap();
        let handles: Vec<_> = (0..LARGE).map(ball).collect();
        for _ in 0..100 {
            scene.step();
            let poses: Vec<_> = scene.boxes().iter().map(|aabb| Pose::at(aabb.center())).collect();
            world.set_poses(&handles, &poses).and_then(|()| world.update()).unwrap();
        }
        world
    });
    let each = bytes / LARGE;
    board.target(&format!("{D}D, at most 250 bytes a ball"), &each.to_string(), each <= 250);
}
