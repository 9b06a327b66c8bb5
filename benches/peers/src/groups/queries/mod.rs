//! The world's queries, in bulk and one at a time, beside those of Box3D and Rapier.

mod moves;
mod scene;

use std::hint::black_box;

use collide8::{Ball, Capsule, Pose, Ray, Shape, ShapeCast, WorldError, WorldHit};
use collide8_benches::Random;
use collide8_benches::rays::Surface;

use self::scene::Scene;
use super::SEED;
use crate::agreement::agree;
use crate::peers::box3d;
use crate::peers::parry::queries::Rapier;
use crate::report::{Board, Rival};
use crate::sides::{BALL_RADIUS, CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS, Scenery};
use crate::timing::{race, timed_on_thread};

const QUERIES: usize = 8192;
/// The lengths of a ray and of a cast, and the range of a closest point.
const RAY: f32 = 30.0;
const CAST: f32 = 5.0;
const RANGE: f32 = 20.0;

/// Appends what is compared for each query, and returns the time that this took.
type Side<'a> = Box<dyn FnMut(&[Ray<3>], &mut Vec<f32>) -> f64 + 'a>;

pub fn run(board: &mut Board, levels: &[(String, Surface)]) {
    let scene = &Scene::new(Surface::terrain(160, &mut Random::new(SEED)), 20_000);
    let box3d = &box3d::World::for_queries(&scene.figures, &scene.bodies);
    let rapier = &Rapier::new(&scene.figures, &scene.bodies);
    board.start_table("20,000 mixed shapes over a mesh, a query");
    let peers: [&dyn Scenery; 2] = [box3d, rapier];
    let cases = [
        ("rays", RAY, rays(scene, peers)),
        ("capsule casts", CAST, casts(scene, peers)),
        ("ball overlaps", 0.0, overlaps(scene, peers)),
    ];
    let (mut in_bulk, mut alone) = (Vec::new(), Vec::new());
    for (name, length, sides) in cases {
        if board.wants(name) {
            let times = contest(board, (name, scene, length), sides, &peers.map(Scenery::name));
            in_bulk.push(times[2] / times[0]);
            alone.push(times[2].min(times[3]) / times[1]);
        }
    }
    board.mean_target("In bulk, beside Box3D", &in_bulk, 5.0);
    board.least_target("In bulk, beside Box3D", &in_bulk, 3.0);
    board.least_target("One at a time, beside the faster", &alone, 1.5);

    board.start_table("the closest point, a query");
    let mut speedups = Vec::from_iter(closest_points(board, "shapes", scene));
    for (name, level) in
        [("rooms".into(), Surface::level(10, &mut Random::new(SEED)))].iter().chain(levels)
    {
        speedups.extend(closest_points(board, name, &Scene::new(level.clone(), 0)));
    }
    board.least_target("Closest points", speedups.as_flattened(), 2.0);
    moves::run(board, scene);
}

/// Races our two sides and the peers', and returns their times.
fn contest(
    board: &mut Board,
    (name, scene, length): (&str, &Scene, f32),
    mut sides: Vec<Side<'_>>,
    peers: &[&str],
) -> Vec<f64> {
    let random = &mut Random::new(SEED);
    let (mut ways, mut answers) =
        (scene.ways(QUERIES, length, random), vec![Vec::new(); sides.len()]);
    sides.iter_mut().zip(&mut answers).for_each(|(side, answers)| _ = side(&ways, answers));
    assert!(answers[0] == answers[1], "{name}: a batch differs from single queries");
    let differs = |&(a, b): &(&f32, &f32)| !agree(a + 0.5, b + 0.5, 0.01);
    let differing =
        answers[2..].iter().map(|theirs| answers[0].iter().zip(theirs).filter(differs).count());
    let differing: Vec<f64> = differing.map(|count| count as f64 / QUERIES as f64).collect();

    let advance = |ways: &mut _| *ways = scene.ways(QUERIES, length, random);
    let times = race(sides.len(), 1.0, &mut ways, advance, |side, ways| {
        answers[side].clear();
        sides[side](ways, &mut answers[side]) / QUERIES as f64
    });
    for (side, suffix) in ["in bulk", "one at a time"].into_iter().enumerate() {
        let rival = |peer: usize| Rival::new(peers[peer], times[2 + peer], differing[peer]);
        board.row(&format!("{name}, {suffix}"), times[side], (0..peers.len()).map(rival).collect());
    }
    times
}

fn one_at_a_time<'a>(mut ask: impl FnMut(&Ray<3>) -> f32 + 'a) -> Side<'a> {
    Box::new(move |ways, answers| timed_on_thread(|| answers.extend(ways.iter().map(&mut ask))))
}

/// `ask` takes the queries and fills a list of its own, of which `read` gives what is compared.
fn in_bulk<'a, T: 'a>(
    mut ask: impl FnMut(&[Ray<3>], &mut Vec<T>) + 'a,
    read: impl Fn(&[T], &mut Vec<f32>) + 'a,
) -> Side<'a> {
    let mut list = Vec::new();
    Box::new(move |ways, answers| {
        timed_on_thread(|| {
            ask(ways, &mut list);
            read(&list, answers);
        })
    })
}

fn fraction_of(answer: &Result<Option<WorldHit<3>>, WorldError>) -> f32 {
    black_box(answer).as_ref().unwrap().as_ref().map_or(f32::INFINITY, WorldHit::fraction)
}

fn rays<'a>(scene: &'a Scene, peers: [&'a dyn Scenery; 2]) -> Vec<Side<'a>> {
    let query = scene.world.query();
    let ours = [
        in_bulk(
            move |rays, hits| query.cast_rays(rays, hits),
            |hits, out| out.extend(hits.iter().map(fraction_of)),
        ),
        one_at_a_time(move |ray| fraction_of(&query.cast_ray(ray))),
    ];
    ours.into_iter().chain(peers.map(|peer| one_at_a_time(|ray| peer.cast_ray(ray)))).collect()
}

fn casts<'a>(scene: &'a Scene, peers: [&'a dyn Scenery; 2]) -> Vec<Side<'a>> {
    let (query, capsule) =
        (scene.world.query(), Shape::from(Capsule::upright(CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS)));
    let cast =
        move |way: &Ray<3>| ShapeCast::new(&capsule, Pose::at(way.origin()), way.translation());
    let (mut casts, each) = (Vec::new(), cast.clone());
    let ask = move |ways: &[Ray<3>], hits: &mut _| {
        casts.clear();
        casts.extend(ways.iter().map(&each));
        query.cast_shapes(&casts, hits);
    };
    let ours = [
        in_bulk(ask, |hits, out| out.extend(hits.iter().map(fraction_of))),
        one_at_a_time(move |way| fraction_of(&query.cast_shape(&cast(way)))),
    ];
    ours.into_iter().chain(peers.map(|peer| one_at_a_time(|way| peer.cast_capsule(way)))).collect()
}

fn overlaps<'a>(scene: &'a Scene, peers: [&'a dyn Scenery; 2]) -> Vec<Side<'a>> {
    let (query, ball) = (scene.world.query(), Shape::from(Ball::from_radius(BALL_RADIUS)));
    let (balls, mut poses, mut found) = (vec![ball.clone(); QUERIES], Vec::new(), Vec::new());
    let ask = move |ways: &[Ray<3>], found: &mut _| {
        poses.clear();
        poses.extend(ways.iter().map(|way| Pose::at(way.origin())));
        query.overlap_shapes(&balls, &poses, found).unwrap();
    };
    let ours = [
        in_bulk(ask, |found, counts| {
            counts.resize(QUERIES, 0.0);
            found.iter().for_each(|it| counts[it.query()] += 1.0);
        }),
        one_at_a_time(move |way| {
            query.overlap_shape(&ball, &Pose::at(way.origin()), &mut found).unwrap();
            found.len() as f32
        }),
    ];
    let theirs = peers.map(|peer| {
        let mut found = Vec::new();
        one_at_a_time(move |way| {
            found.clear();
            peer.overlap_ball(way.origin(), &mut found);
            found.len() as f32
        })
    });
    ours.into_iter().chain(theirs).collect()
}

/// The speedups in bulk and one at a time.
fn closest_points(board: &mut Board, name: &str, scene: &Scene) -> Option<[f64; 2]> {
    let name = format!("closest point of {name}");
    board.wants(&name).then(|| {
        let (query, rapier) = (scene.world.query(), Rapier::new(&scene.figures, &scene.bodies));
        let distance_of = |answer: &Result<Option<collide8::WorldDistance<3>>, _>| {
            black_box(answer).as_ref().unwrap().as_ref().map_or(f32::INFINITY, |it| it.distance())
        };
        let mut points = Vec::new();
        let ask = move |ways: &[Ray<3>], found: &mut _| {
            points.clear();
            points.extend(ways.iter().map(Ray::origin));
            query.closest_points(&points, RANGE, found);
        };
        let sides = vec![
            in_bulk(ask, move |found, out| out.extend(found.iter().map(distance_of))),
            one_at_a_time(move |way| distance_of(&query.closest_point(way.origin(), RANGE))),
            one_at_a_time(|way| rapier.closest_point(way.origin(), RANGE)),
        ];
        let times = contest(board, (&name, scene, 0.0), sides, &["rapier"]);
        [times[2] / times[0], times[2] / times[1]]
    })
}
