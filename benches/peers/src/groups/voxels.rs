//! Manifolds and rays on voxel terrain, beside parry's `Voxels`.

use std::array::from_fn;

use collide8::{CastGoal, CastOptions, Colliders, Pair, PairManifold, Pose, Ray, Shape, VoxelGrid};
use collide8_benches::pairs::RandomPose;
use collide8_benches::{Random, props};
use parry3d::math::{IVector, Vector};
use parry3d::query::{self, RayCast};
use parry3d::shape::Voxels;

use super::SEED;
use crate::agreement::{OUR_TOLERANCE, PEER_TOLERANCE, differing_verdicts};
use crate::peers::parry::d3::convert_pose;
use crate::peers::parry::d3::narrow::convert;
use crate::peers::parry::on_mesh::Kept;
use crate::report::{Board, Rival};
use crate::sides::{MARGIN, Verdict};
use crate::timing::{Spread, race, timed};

const SIZE: [u32; 3] = [256, 64, 256];
const BODIES: usize = 1000;
const WARM_UP: usize = 3;
const FRAMES: usize = 33;
const RAYS: usize = 20_000;

/// Hills of one material a layer, as both libraries take them.
struct Terrain {
    side: f32,
    ours: Shape<3>,
    theirs: Voxels,
}

impl Terrain {
    fn new(side: f32) -> Self {
        let height = |x: f32, z: f32| {
            20.0 + 9.0 * (0.05 * x).sin() * (0.04 * z).cos() + 2.0 * (0.2 * x + 0.13 * z).sin()
        };
        let cell =
            |[x, y, z]: [u32; 3]| ((y as f32) < height(x as f32, z as f32)).then_some(y as u16 / 8);
        let grid = VoxelGrid::from_fn(SIZE, [side; 3], cell).expect("the sizes are valid");
        let keys =
            Vec::from_iter(grid.cells().map(|(at, _)| IVector::from(at.map(|it| it as i32))));
        Self { side, theirs: Voxels::new(Vector::splat(side), &keys), ours: grid.into() }
    }

    /// A point over the hills, by its shares of the way across.
    fn above(&self, [x, z]: [f32; 2], cells_up: f32) -> [f32; 3] {
        [x * SIZE[0] as f32, cells_up, z * SIZE[2] as f32].map(|it| it * self.side)
    }
}

pub fn run(board: &mut Board) {
    let terrains = [1.0, 0.25].map(Terrain::new);
    board.start_table("manifolds of 1,000 mixed shapes on voxels, a pair");
    let mut speedups = Vec::new();
    for terrain in &terrains {
        for (gait, pace) in [("resting", 0.0002), ("rolling", 0.03)] {
            let name = format!("{gait} on cells of {}", terrain.side);
            speedups.extend(board.wants(&name).then(|| contacts(board, &name, terrain, pace)));
        }
    }
    board.least_target("Contacts beside parry, warm", &speedups, 3.0);

    board.start_table("a ray at voxels");
    let (terrain, random) = (&terrains[0], &mut Random::new(SEED));
    let mut anywhere = |up: f32| terrain.above(random.vector(0.0, 1.0), up);
    let far = Vec::from_iter((0..RAYS).map(|_| Ray::between(anywhere(45.0), anywhere(5.0))));
    let starts = Vec::from_iter((0..RAYS).map(|_| anywhere(32.0)));
    let short =
        Vec::from_iter(starts.iter().map(|&at| Ray::new(at, random.offset::<3>(4.0, 24.0))));
    let pixel = |i: usize| [(i % 200) as f32 - 100.0, 5.0 - (i / 200) as f32, 200.0];
    let camera =
        Vec::from_iter((0..RAYS).map(|i| Ray::new(terrain.above([0.503, 0.013], 38.3), pixel(i))));
    let mut speedups = Vec::new();
    for (name, all) in [("far rays", far), ("short rays", short), ("camera rays", camera)] {
        speedups.extend(board.wants(name).then(|| rays(board, name, terrain, &all)));
    }
    board.least_target("Rays beside parry", &speedups, 3.0);
    super::edits::run(board);
}

/// Each body goes `pace` a frame, turning as it does, and is set down 5 mm into the ground.
fn contacts(board: &mut Board, name: &str, terrain: &Terrain, pace: f32) -> f64 {
    let random = &mut Random::new(SEED);
    let pool = props::mixed::<3>(random);
    let peers = Vec::from_iter(pool.iter().map(convert));
    let shapes = Vec::from_iter(
        [terrain.ours.clone()].into_iter().chain(pool.iter().map(|it| it.prepared())),
    );
    let kinds =
        Vec::from_iter([0].into_iter().chain((0..BODIES).map(|i| (1 + i % pool.len()) as u32)));
    let pairs = Vec::from_iter((1..=BODIES as u32).map(|body| Pair::new(0, body)));
    let paths = Vec::from_iter((0..BODIES).map(|_| {
        let place = terrain.above(random.vector(0.1, 0.9), 40.0);
        let start = Pose::random(random, place);
        let [x, z] = random.direction();
        (start, start.spun(random), [x, 0.0, z])
    }));
    let poses_at = |frame: usize| {
        let way = pace * frame as f32;
        let aloft = paths.iter().map(|(start, end, heading)| {
            let turned = collide8::Sweep::new(*start, *end).pose_at(way);
            turned.with_position(from_fn(|k| start.position()[k] + heading[k] * way))
        });
        let (mut poses, mut hits) =
            (Vec::from_iter([Pose::IDENTITY].into_iter().chain(aloft)), Vec::new());
        let (colliders, drop) =
            (Colliders::instanced(&shapes, &kinds, &poses), 40.0 * terrain.side);
        let cast = colliders.and_then(|it| {
            it.cast_shape(&pairs, &[[0.0, -drop, 0.0]; BODIES], &CastOptions::default(), &mut hits)
        });
        cast.expect("the lengths match");
        for (pose, hit) in poses[1..].iter_mut().zip(hits) {
            let ([x, y, z], hit) =
                (pose.position(), hit.ok().flatten().expect("the ground is there"));
            *pose = pose.with_position([x, y - drop * hit.fraction() - 0.005, z]);
        }
        poses
    };

    let (mut found, mut kept) =
        (Vec::<PairManifold<3>>::new(), Vec::from_iter((0..BODIES).map(|_| Kept::default())));
    let (mut times, mut poses) = ([Vec::new(), Vec::new()], Vec::new());
    for frame in 0..FRAMES {
        poses = poses_at(frame);
        let converted = Vec::from_iter(poses[1..].iter().map(convert_pose));
        for side in [frame % 2, 1 - frame % 2] {
            let time = match side {
                0 => timed(|| {
                    Colliders::instanced(&shapes, &kinds, &poses)
                        .and_then(|it| it.manifolds(&pairs, MARGIN, &mut found))
                }),
                _ => timed(|| {
                    for ((pose, shape), kept) in
                        converted.iter().zip(peers.iter().cycle()).zip(&mut kept)
                    {
                        kept.update(&terrain.theirs, shape, pose, MARGIN);
                    }
                }),
            };
            times[side].extend((frame >= WARM_UP).then_some(time / BODIES as f64));
        }
    }
    let mut ours: Vec<Verdict> = vec![None; BODIES];
    for listed in found.iter().rev() {
        ours[listed.pair().b as usize - 1] = listed.manifold().ok().map(|it| it.separation());
    }
    let right = Vec::from_iter((1..=BODIES).map(|body| {
        let found = collide8::scalar::manifold(
            &shapes[0],
            &poses[0],
            &shapes[kinds[body] as usize],
            &poses[body],
            MARGIN,
        );
        Some(found.ok()??.separation())
    }));
    assert_eq!(differing_verdicts(&ours, &right, OUR_TOLERANCE), 0.0, "{name} is wrong");
    let differing = differing_verdicts(
        &Vec::from_iter(kept.iter().map(|it| it.verdict(MARGIN))),
        &right,
        PEER_TOLERANCE,
    );
    let [ours, theirs] = times.map(Spread::of);
    board.frames_row(name, ours, vec![Rival::over_frames("parry", theirs, differing)])
}

fn rays(board: &mut Board, name: &str, terrain: &Terrain, all: &[Ray<3>]) -> f64 {
    let converted = Vec::from_iter(
        all.iter().map(|it| query::Ray::new(it.origin().into(), it.translation().into())),
    );
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let times = race(
        2,
        0.5,
        &mut (),
        |()| {},
        |side, ()| {
            let time = match side {
                0 => timed(|| {
                    terrain.ours.cast_rays(&Pose::IDENTITY, all, CastGoal::Closest, &mut ours)
                }),
                _ => timed(|| {
                    theirs.clear();
                    theirs.extend(
                        converted
                            .iter()
                            .map(|it| terrain.theirs.cast_local_ray_and_get_normal(it, 1.0, true)),
                    );
                }),
            };
            time / all.len() as f64
        },
    );
    let ours = Vec::from_iter(ours.iter().map(|hit| Some(hit.ok()??.fraction())));
    for (ray, &found) in all.iter().zip(&ours).step_by(all.len() / 8) {
        let right = collide8::scalar::cast_ray(&terrain.ours, &Pose::IDENTITY, ray);
        assert_eq!(Ok(found), right.map(|hit| hit.map(|hit| hit.fraction())), "{name} are wrong");
    }
    let theirs = Vec::from_iter(theirs.iter().map(|hit| Some(hit.as_ref()?.time_of_impact)));
    let differing = differing_verdicts(&theirs, &ours, OUR_TOLERANCE);
    board.row(name, times[0], vec![Rival::new("parry", times[1], differing)])
}
