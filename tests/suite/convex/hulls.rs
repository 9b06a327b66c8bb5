//! Hulls of many vertices, and hulls with faces that are nearly in one plane, held to the oracle.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::sync::Arc;

use collide8::scalar::{self, Dim};
use collide8::{Cuboid, Hull, PointCloud, Pose, ShapeRef};
use collide8_tests::convex::case::Case;
use collide8_tests::convex::checks::resting;
use collide8_tests::convex::findings::{BAND, scaled};
use collide8_tests::convex::generate::many;
use collide8_tests::convex::model::{Kind, Model, box_corners};
use collide8_tests::convex::oracle::{Point, Solid, separation};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

/// Points on a ball, a prism, a cone or a box, which may be squashed or rough.
fn cloud<const D: usize>(random: &mut Random<D>, count: usize) -> Vec<[f32; D]> {
    let (style, turn) = (random.below(if D == 2 { 1 } else { 4 }), random.hard_turn());
    let noise = if random.one_in(2) { random.magnitude(1e-7, 1e-3) } else { 0.0 };
    let stretch = random.point_with(|it| if it.one_in(3) { it.magnitude(0.01, 1.0) } else { 1.0 });
    let point = |i: usize| {
        let (sin, cos) = (TAU * (i / 2) as f64 / count.div_ceil(2) as f64).sin_cos();
        let exact = match style {
            0 => random.direction(),
            1 => Point([cos, sin, (i % 2) as f64 - 0.5]),
            2 => Point([cos, sin, 0.0]) * f64::from(i > 0) + Point::Z * f64::from(i == 0),
            _ => random.lattice_point(1),
        };
        let rough = exact + random.point() * noise;
        turn.apply(Point(from_fn(|k| rough.0[k] * stretch.0[k]))).narrowed()
    };
    (0..count).map(point).collect()
}

fn check_queries<const D: usize>(seed: u64, sizes: &[usize], count: usize)
where
    Dim<D>: Space<D>,
{
    let hull = |random: &mut Random<D>| {
        let count = sizes[random.below(sizes.len())];
        Arc::new(Model::new(Kind::Hull, cloud(random, count), 0.0))
    };
    let hulls = many(seed, 24, hull);
    let cases: Vec<Case<D>> = many(seed + 1, scaled(count), |random| {
        let [a, b] = [(); 2].map(|()| hulls[random.below(hulls.len())].clone());
        let (kind, points) =
            [(Kind::Ball, 1), (Kind::Capsule, 2), (Kind::Triangle, 3), (Kind::Cuboid, 1)]
                [random.below(4)];
        let points =
            (0..points).map(|_| random.point_with(|it| it.between(0.1, 1.0)).narrowed()).collect();
        let other = if random.one_in(2) { b } else { Arc::new(Model::new(kind, points, 0.0)) };
        random.case_of([a, other])
    });
    let found = resting::distance(&cases).join(resting::penetration(&cases));
    found.join(resting::manifold(&cases, 0.02)).assert_passed();
}

#[test]
fn small_rough_hulls_are_answered_exactly() {
    check_queries::<3>(1, &[8, 12, 16], 2000);
}

#[test]
fn hulls_on_either_side_of_each_change_of_method_are_answered_exactly() {
    check_queries::<2>(3, &[8, 9, 17, 20, 21, 65, 128, 129, 300], 1000);
    check_queries::<3>(5, &[17, 20, 21, 32, 65, 130], 300);
}

/// Bounds are made of support points.
fn check_extents<const D: usize>()
where
    Dim<D>: Space<D>,
{
    let mut random = Random::<D>::new(7);
    for _ in 0..scaled(40) {
        let count = random.magnitude(129.0, 3000.0) as usize;
        let hull = Hull::new(cloud(&mut random, count)).unwrap();
        for _ in 0..100 {
            let pose = Dim::<D>::pose(Point::ZERO, random.hard_turn());
            let [found, read] = [(&hull).into(), PointCloud::new(hull.vertices()).into()]
                .map(|it: ShapeRef<D>| it.bounds(&pose));
            let error = (Point::from(found.min()) - read.min().into()).length()
                + (Point::from(found.max()) - read.max().into()).length();
            assert!(error <= 4.0 * f64::from(f32::EPSILON), "{error} of {hull:?} at {pose:?}");
        }
    }
}

#[test]
fn a_large_hull_reaches_as_far_as_its_farthest_vertex() {
    check_extents::<2>();
    check_extents::<3>();
}

/// A spiral of points, evenly spread over the unit sphere.
fn round_cloud(count: usize) -> Vec<[f32; 3]> {
    let point = |i: usize| {
        let (y, (sin, cos)) =
            (1.0 - (2 * i + 1) as f64 / count as f64, (i as f64 * 2.399_963_229_728_653).sin_cos());
        Point([cos * (1.0 - y * y).sqrt(), y, sin * (1.0 - y * y).sqrt()]).narrowed()
    };
    (0..count).map(point).collect()
}

#[test]
fn round_hulls_in_one_place_have_the_oracles_depth() {
    let (points, mut random) = (round_cloud(130), Random::<3>::new(8));
    let (hull, solid) = (Hull::new(points.clone()).unwrap(), Solid::new(&points, 0.0));
    for shape in [ShapeRef::from(&hull), PointCloud::new(&points).into()] {
        let pose = Dim::<3>::pose(Point::ZERO, random.turn());
        let truth = separation(&solid, &solid.placed(Dim::<3>::turn(&pose), Point::ZERO)).distance;
        let depth =
            scalar::penetration(&hull, &Pose::IDENTITY, shape, &pose).unwrap().unwrap().depth();
        assert!(
            (f64::from(depth) + truth).abs() <= BAND * f64::from(f32::EPSILON),
            "{depth} {truth}"
        );
    }
}

/// The depth is the inradius of the Minkowski difference, which here is built as a hull.
#[test]
fn polytopes_with_more_ways_out_than_a_search_can_hold_have_their_depth() {
    let mut random = Random::<3>::new(9);
    let (large, medium) =
        (Hull::new(round_cloud(2000)).unwrap(), Hull::new(round_cloud(300)).unwrap());
    let grain = Cuboid::new([1e-3; 3]);
    let pairs: [(&Hull<3>, ShapeRef<3>, Vec<[f32; 3]>); 3] = [
        (&large, (&grain).into(), box_corners(grain.half_extents())),
        (&medium, (&medium).into(), medium.vertices().into()),
        (&medium, PointCloud::new(medium.vertices()).into(), medium.vertices().into()),
    ];
    for (a, b, points) in pairs {
        let pose = Dim::<3>::pose(Point::ZERO, random.turn());
        let of_b = Vec::from_iter(points.iter().map(|&it| Dim::<3>::turn(&pose).apply(it.into())));
        let steps = a
            .vertices()
            .iter()
            .flat_map(|&p| of_b.iter().map(move |&q| (Point::from(p) - q).narrowed::<3>()));
        let truth = Hull::new(steps)
            .unwrap()
            .faces()
            .iter()
            .map(|face| face.offset())
            .fold(f32::MAX, f32::min);
        for found in [
            scalar::penetration(a, &Pose::IDENTITY, b, &pose),
            scalar::penetration(b, &pose, a, &Pose::IDENTITY),
        ] {
            let found = found.unwrap().unwrap();
            assert!(
                (found.depth() - truth).abs() <= BAND as f32 * f32::EPSILON,
                "{found:?} {truth}"
            );
        }
    }
}
