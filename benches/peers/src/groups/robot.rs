//! Meshes against meshes, and a robot's clearance from itself, beside parry.

use std::array::from_fn;

use collide8::{Pose, Shape, prepared};
use collide8_benches::Random;
use collide8_benches::levels::link;
use collide8_benches::pairs::RandomPose;
use collide8_benches::rays::Surface;
use collide8_examples::robot::{Robot, Scratch};
use parry3d::math::Vector;
use parry3d::query::sweep_toi::proxy_distance;
use parry3d::query::{DefaultQueryDispatcher, QueryDispatcher, SimplexCache, ToiProxy, details};
use parry3d::shape::ConvexPolyhedron;

use super::SEED;
use crate::peers::casters::parry_mesh;
use crate::peers::parry::d3::convert_pose;
use crate::report::{Board, Rival};
use crate::timing::{race, timed_on_thread};

const PAIRS: usize = 256;
/// How nearly our distances are shown to be right, in metres.
const PROVEN: f32 = 1e-5;
const CONFIGURATIONS: usize = 100_000;
/// How many of them are timed at once.
const SAMPLE: usize = 2000;

/// The sides of the race for clearances.
const IN_BULK: usize = 0;
const BY_CONFIGURATION: usize = 1;
const BY_PAIR: usize = 2;
const PARRY_GJK: usize = 3;
const PARRY_PROXY: usize = 4;
const SIDES: usize = 5;

pub fn run(board: &mut Board, links: &[(String, Surface)], robot: Option<&Robot>) {
    if board.wants("meshes") {
        let own = links.is_empty().then(link);
        meshes(board, &Vec::from_iter(links.iter().map(|(_, surface)| surface).chain(&own)));
    }
    match robot {
        Some(robot) if board.wants("clearance") => clearances(board, robot),
        Some(_) => {}
        None => board.remark("The clearances of a robot need --robot FILE."),
    }
}

/// Any two of the meshes, turned at random and so near that many touch.
fn meshes(board: &mut Board, surfaces: &[&Surface]) {
    board.start_table("the overlap of two meshes, a pair");
    let ours: Vec<Shape<3>> = surfaces.iter().map(|it| it.to_mesh().into()).collect();
    let theirs: Vec<_> = surfaces.iter().map(|it| parry_mesh(it)).collect();
    let (bounds, random) =
        (Vec::from_iter(surfaces.iter().map(|it| it.bounds())), &mut Random::new(SEED));
    let mut draw = || -> Vec<[(usize, Pose<3>); 2]> {
        let mut placed = |_| {
            let mesh = random.below(surfaces.len());
            let reach = Vector::from(bounds[mesh].half_extents()).length();
            let (center, turn) =
                (random.offset::<3>(0.3 * reach, reach), Pose::random(random, [0.0; 3]));
            let own = turn.transform_point(bounds[mesh].center());
            (mesh, turn.with_position(from_fn(|k| center[k] - own[k])))
        };
        (0..PAIRS).map(|_| from_fn(&mut placed)).collect()
    };
    let ask = |side: usize, &[(a, pose_a), (b, pose_b)]: &[(usize, Pose<3>); 2]| match side {
        0 => prepared::overlap(&ours[a], &pose_a, &ours[b], &pose_b).unwrap(),
        _ => {
            let between = convert_pose(&pose_a).inv_mul(&convert_pose(&pose_b));
            DefaultQueryDispatcher
                .intersection_test(&between, &theirs[a], &theirs[b])
                .unwrap()
                .intersecting
        }
    };
    let mut pairs = draw();
    let share = |test: &dyn Fn(&_) -> bool| {
        pairs.iter().filter(|it| test(it)).count() as f64 / PAIRS as f64
    };
    let (touching, differing) = (share(&|it| ask(0, it)), share(&|it| ask(0, it) != ask(1, it)));
    let times = race(
        2,
        1.0,
        &mut pairs,
        |pairs| *pairs = draw(),
        |side, pairs| {
            timed_on_thread(|| pairs.iter().filter(|pair| ask(side, pair)).count()) / PAIRS as f64
        },
    );
    let name = format!("meshes, {:.0}% touching", 100.0 * touching);
    let speedup = board.row(&name, times[0], vec![Rival::new("parry", times[1], differing)]);
    board.least_target("Two meshes", &[speedup], 2.0);
}

/// parry often differs, so this shows who is right. Two points in the hulls bound their distance from
/// above, and the gap between their vertices along the normal bounds it from below.
fn prove_distance([a, b]: [(&Shape<3>, &Pose<3>); 2]) {
    let found = prepared::distance(a.0, a.1, b.0, b.1).unwrap();
    let points = [found.point_a(), found.point_b()].map(Vector::from);
    let normal = Vector::from(found.normal().unwrap_or_default());
    let mut gap = 0.0;
    for ((shape, pose), point, outward) in [(a, points[0], normal), (b, points[1], -normal)] {
        let (hull, local) =
            (shape.as_hull().unwrap(), Vector::from(pose.inverse_transform_point(point)));
        let outside =
            hull.faces().iter().map(|face| local.dot(face.normal().into()) - face.offset());
        assert!(outside.fold(0.0, f32::max) <= PROVEN, "a witness is outside its hull");
        let heights =
            hull.vertices().iter().map(|&it| outward.dot(pose.transform_point(it).into()));
        gap -= heights.fold(f32::MIN, f32::max);
    }
    for bound in [gap, points[0].distance(points[1])] {
        assert!((bound - found.distance()).abs() <= PROVEN, "{found:?} is not {bound}");
    }
}

/// The poses of the links are given to every side.
fn clearances(board: &mut Board, robot: &Robot) {
    board.start_table(&format!(
        "the clearance of {} pairs of links, a configuration",
        robot.pairs().len()
    ));
    let (random, count, mut poses) = (&mut Random::new(SEED), robot.shapes().len(), Vec::new());
    (0..CONFIGURATIONS)
        .for_each(|_| robot.place(|[low, high]| random.range(low, high), &mut poses));
    let converted: Vec<_> = poses.iter().map(convert_pose).collect();
    let convert = |shape: &Shape<3>| {
        let points: Vec<Vector> =
            shape.as_hull().unwrap().vertices().iter().map(|&it| it.into()).collect();
        ConvexPolyhedron::from_convex_hull(&points).expect("the link is solid")
    };
    let hulls: Vec<_> = robot.shapes().iter().map(convert).collect();
    let proxies: Vec<_> = hulls.iter().map(|hull| ToiProxy::from_shape(hull).unwrap()).collect();

    let (mut scratch, shapes) = (Scratch::default(), robot.shapes());
    let mut ask = |side: usize, first: usize, found: &mut Vec<f32>| {
        let (poses, converted) =
            (&poses[first * count..][..SAMPLE * count], &converted[first * count..]);
        let mut by_pairs = |gap: &dyn Fn(usize, usize, usize) -> f32| {
            for base in (0..poses.len()).step_by(count) {
                let gaps =
                    robot.pairs().iter().map(|pair| gap(base, pair.a as usize, pair.b as usize));
                found.push(gaps.fold(f32::INFINITY, f32::min));
            }
        };
        let between =
            |base: usize, a: usize, b: usize| converted[base + a].inv_mul(&converted[base + b]);
        match side {
            IN_BULK => robot.clearances(poses, &mut scratch, found).unwrap(),
            BY_CONFIGURATION => poses
                .chunks(count)
                .for_each(|one| robot.clearances(one, &mut scratch, found).unwrap()),
            BY_PAIR => by_pairs(&|base, a, b| {
                prepared::distance(&shapes[a], &poses[base + a], &shapes[b], &poses[base + b])
                    .unwrap()
                    .distance()
            }),
            PARRY_GJK => by_pairs(&|base, a, b| {
                details::distance_support_map_support_map(
                    &between(base, a, b),
                    &hulls[a],
                    &hulls[b],
                )
            }),
            _ => by_pairs(&|base, a, b| {
                let cache = &mut SimplexCache::default();
                proxy_distance(&between(base, a, b), &proxies[a], &proxies[b], true, cache).distance
            }),
        }
    };
    let mut found = [const { Vec::new() }; SIDES];
    found.iter_mut().enumerate().for_each(|(side, found)| ask(side, 0, found));
    let differing = found.each_ref().map(|own| {
        own.iter().zip(&found[BY_PAIR]).filter(|(a, b)| (*a - *b).abs() > 1e-4).count() as f64
            / SAMPLE as f64
    });
    assert_eq!(differing[..BY_PAIR], [0.0; 2], "the lanes differ from the scalar crate");
    for poses in poses.chunks(count).take(SAMPLE) {
        for pair in robot.pairs() {
            prove_distance(
                [pair.a, pair.b].map(|link| (&shapes[link as usize], &poses[link as usize])),
            );
        }
    }
    let worst = found[PARRY_GJK]
        .iter()
        .zip(&found[BY_PAIR])
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f32::max);
    board.remark(&format!(
        "Our gaps are proven to {PROVEN:e}. parry's GJK is off by up to {worst:.5}."
    ));
    let advance = |first: &mut usize| *first = (*first + SAMPLE) % CONFIGURATIONS;
    let times = race(SIDES, 2.0, &mut 0, advance, |side, first| {
        found[side].clear();
        timed_on_thread(|| ask(side, *first, &mut found[side])) / SAMPLE as f64
    });
    for (side, name, target) in [
        (IN_BULK, "in bulk", 4.0),
        (BY_CONFIGURATION, "a configuration at a time", 1.0),
        (BY_PAIR, "a pair at a time", 1.0),
    ] {
        let rival = |(side, name): (usize, &str)| Rival::new(name, times[side], differing[side]);
        let rivals = [(PARRY_GJK, "parry GJK"), (PARRY_PROXY, "parry proxy")].map(rival);
        let speedup = board.row(&format!("clearance, {name}"), times[side], rivals.into());
        board.least_target(&format!("Clearances {name}"), &[speedup], target);
    }
}
