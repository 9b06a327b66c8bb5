//! How many pairs the lanes leave to the scalar crate. Its answers are right, so no other test would
//! see a kernel that gave up on all of them.

use std::array::from_fn;

use collide8::{
    Ball, Capsule, CastOptions, Colliders, Cone, Cuboid, Dim, Dimension, Ellipsoid, Hull,
    ImpactOptions, Pair, Pose, Ray, Shape, Sweep, Triangle,
};
use collide8_batch::internal::fallbacks_on_this_thread;
use collide8_benches::Random;
use collide8_benches::pairs::{Kind, RandomPose, Workload};

use super::on_threads;

const PAIRS: usize = 1000;
const SHAPES: usize = 32;

/// One for each class that lanes tell apart. A polygon in 3D is a small hull.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Core {
    Point,
    Segment,
    Triangle,
    Box,
    Polygon,
    Hull,
    /// It has a support map, and its depths come from EPA.
    LargeHull,
    /// In 3D. Rays at it are the scalar crate's, as they are for the next.
    Cone,
    Ellipsoid,
}

const CORES: [Core; 7] = [
    Core::Point,
    Core::Segment,
    Core::Triangle,
    Core::Box,
    Core::Polygon,
    Core::Hull,
    Core::LargeHull,
];

fn shape<const D: usize>(core: Core, radius: f32, random: &mut Random) -> Shape<D> {
    let mut points = |count| Vec::from_iter((0..count).map(|_| random.offset::<D>(0.6, 0.62)));
    match core {
        Core::Point => Ball::from_radius(3.0 * radius).into(),
        Core::Segment => Capsule::upright(random.range(0.3, 0.6), 2.0 * radius).into(),
        Core::Triangle => {
            let corners = points(3);
            Triangle::new(corners[0], corners[1], corners[2]).with_radius(radius).into()
        }
        Core::Box => Cuboid::new(from_fn(|_| random.range(0.3, 0.6))).with_radius(radius).into(),
        Core::Cone => {
            let [half_height, bottom, top] = from_fn(|_| random.range(0.3, 0.6));
            let cone = Shape::from(Cone::truncated(half_height, bottom, top));
            (&cone as &dyn std::any::Any).downcast_ref().cloned().unwrap()
        }
        Core::Ellipsoid => Ellipsoid::new(from_fn(|_| random.range(0.3, 0.6))).into(),
        Core::Polygon => Hull::new(points(7)).unwrap().with_radius(radius).into(),
        Core::Hull => Hull::new(points(18)).unwrap().with_radius(radius).into(),
        Core::LargeHull => Hull::new(points(200)).unwrap().with_radius(radius).into(),
    }
}

/// The share of random pairs of two cores that each query leaves to the scalar crate.
fn shares<const D: usize>(cores: [Core; 2], radius: f32) -> [(&'static str, f32); 7]
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let (work, random) = (Workload::<D>::new(&[Kind::Ball], PAIRS, 1), &mut Random::new(2));
    let shapes: Vec<_> = (0..SHAPES).map(|i| shape(cores[i % 2], radius, random)).collect();
    let indices: Vec<_> = (0..2 * PAIRS).map(|i| (i % SHAPES) as u32).collect();
    let pairs: &[_] = &Vec::from_iter((0..PAIRS as u32).map(|i| Pair::new(2 * i, 2 * i + 1)));
    let paths = || work.starts.iter().zip(&work.ends);
    let sweeps: Vec<_> = paths().map(|(&start, &end)| Sweep::new(start, end)).collect();
    let rays: Vec<_> =
        paths().map(|(from, to)| Ray::between(from.position(), to.position())).collect();
    let near = Colliders::instanced(&shapes, &indices, &work.poses).unwrap();
    let apart = Colliders::instanced(&shapes, &indices, &work.starts).unwrap();
    let swept = Colliders::instanced(&shapes, &indices, &sweeps).unwrap();

    let mut counted = fallbacks_on_this_thread();
    let mut share = |name, outcome: Result<(), _>| {
        outcome.unwrap();
        let before = std::mem::replace(&mut counted, fallbacks_on_this_thread());
        (name, (counted - before) as f32 / PAIRS as f32)
    };
    let moves = &work.translations;
    [
        share("overlap", near.overlap(pairs, &mut vec![])),
        share("distance", near.distance(pairs, &mut vec![])),
        share("penetration", near.penetration(pairs, &mut vec![])),
        share("manifold", near.manifold(pairs, 0.05, &mut vec![])),
        share("ray", apart.cast_ray(pairs, &rays, &mut vec![])),
        share("cast", apart.cast_shape(pairs, moves, &CastOptions::default(), &mut vec![])),
        share("impact", swept.time_of_impact(pairs, &ImpactOptions::default(), &mut vec![])),
    ]
}

/// Casts at unrounded hulls fall back most often.
fn ceiling(query: &str, a: Core, radius: f32) -> f32 {
    let is_cast = matches!(query, "ray" | "cast");
    if is_cast && radius == 0.0 && a >= Core::Polygon { 0.015 } else { 0.005 }
}

fn check_every_route<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let mut faults = Vec::new();
    for (a, b) in CORES.into_iter().flat_map(|a| CORES.map(|b| (a, b))).filter(|(a, b)| a >= b) {
        for radius in [0.0, 0.15] {
            for (query, share) in on_threads(1, || shares::<D>([a, b], radius)) {
                if share > ceiling(query, a, radius) {
                    faults
                        .push(format!("{D}d {query} of {a:?} and {b:?}, radius {radius}: {share}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "too many pairs fall back:\n{}", faults.join("\n"));
}

#[test]
fn lanes_answer_nearly_every_pair_in_2d() {
    check_every_route::<2>();
}

#[test]
fn lanes_answer_nearly_every_pair_in_3d() {
    check_every_route::<3>();
}

/// A search on a rim ends in a sliver, which cannot always prove its answer.
#[test]
fn lanes_answer_most_searches_on_curved_shapes() {
    let cones = CORES.into_iter().chain([Core::Cone]).map(|other| [Core::Cone, other]);
    for [a, b] in cones.flat_map(|[a, b]| [[a, b], [Core::Ellipsoid, b]]) {
        for (query, share) in on_threads(1, || shares::<3>([a, b], 0.15)) {
            let ceiling = match (query, a, b) {
                ("ray", ..) => continue,
                ("cast", Core::Cone, _) => 0.08,
                ("cast", ..) => 0.12,
                ("distance" | "impact", Core::Cone, Core::Cone) => 0.04,
                ("penetration" | "manifold", ..) => 0.02,
                _ => 0.005,
            };
            assert!(share <= ceiling, "{query} of {a:?} and {b:?}: {share}");
        }
    }
}

#[test]
fn lanes_answer_a_prism_of_many_sides_that_stands_on_a_slab() {
    let (random, mut counts) = (&mut Random::new(3), Vec::new());
    for sides in [17, 32, 100] {
        let corner = |i: usize| {
            let (sin, cos) = ((i / 2) as f32 * std::f32::consts::TAU / sides as f32).sin_cos();
            [cos, (i % 2) as f32, sin]
        };
        let shapes =
            [Cuboid::new([5.0; 3]).into(), Hull::new((0..2 * sides).map(corner)).unwrap().into()];
        let before = fallbacks_on_this_thread();
        for _ in 0..100 {
            let tilted = Pose::from_axis_angle(
                [0.3, 4.99, 0.1],
                random.direction::<3>(),
                random.range(0.0, 0.005),
            );
            let (poses, mut found) = ([Pose::IDENTITY, tilted], Vec::new());
            Colliders::new(&shapes, &poses)
                .unwrap()
                .manifold(&[Pair::new(0, 1)], 0.02, &mut found)
                .unwrap();
            assert_eq!(found[0].unwrap().unwrap().len(), 4);
        }
        counts.push(fallbacks_on_this_thread() - before);
    }
    assert!(counts.iter().all(|&count| count <= 2), "{counts:?}");
}

#[test]
fn a_pair_too_large_for_lanes_is_counted() {
    let (shapes, poses) = ([Shape::from(Ball::<2>::from_radius(1e9))], [Pose::IDENTITY]);
    let before = fallbacks_on_this_thread();
    Colliders::new(&shapes, &poses).unwrap().overlap(&[Pair::new(0, 0)], &mut vec![]).unwrap();
    assert_eq!(fallbacks_on_this_thread() - before, 1);
}
