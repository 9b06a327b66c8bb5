//! Rough hulls and cylinders rest on all that touches.

use std::array::from_fn;
use std::f64::consts::{FRAC_PI_4, SQRT_2, TAU};

use collide8::scalar::{self, Dim};
use collide8::{Capsule, Cuboid, Cylinder, Hull, Manifold, Pose, Shape, TriangleMesh};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::oracle::{Point, Turn, UP};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use crate::levels::both;

const SUNK: f64 = 0.002;

type Posed = (Shape<3>, Pose<3>);

fn posed(shape: impl Into<Shape<3>>, position: Point, turn: Turn) -> Posed {
    (shape.into(), Dim::<3>::pose(position, turn))
}

fn slab() -> Posed {
    posed(Cuboid::new([5.0, 0.5, 5.0]), UP * -0.5, Turn::IDENTITY)
}

fn yaw(random: &mut Random<3>) -> Turn {
    Turn::about(UP, random.between(0.0, TAU))
}

/// The points by each crate, with the shapes in each order.
fn contacts(a: &Posed, b: &Posed) -> impl Iterator<Item = Vec<Point>> {
    let found = [[a, b], [b, a]].map(|[a, b]| both::manifolds([&a.0, &b.0], [a.1, b.1], 0.01));
    let points = |all: Vec<Manifold<3>>| {
        all.iter().flat_map(Manifold::points).map(|it| it.point().into()).collect()
    };
    found.into_iter().flatten().map(points)
}

/// Seen from above, `center` is at least so far inside the outline of the points.
#[track_caller]
fn assert_footing(a: &Posed, b: &Posed, center: Point, least: f64) {
    for points in contacts(a, b) {
        let reach = |step: u32| {
            let way = Turn::about(UP, f64::from(step) * TAU / 360.0).apply(Point::Z);
            points.iter().map(|&point| (point - center).dot(way)).fold(f64::MIN, f64::max)
        };
        assert!((0..360).all(|step| reach(step) >= least), "{points:?} of {a:?} and {b:?}");
    }
}

/// A box with so many points to a side, modelled askew and saved with six decimals, at `height`.
fn exported_box(random: &mut Random<3>, half: Point, steps: usize, height: f64) -> Posed {
    let askew = random.turn();
    let place = |i: usize, k: usize| {
        (i / steps.pow(k as u32) % steps) as f64 / (steps - 1) as f64 * 2.0 - 1.0
    };
    let points =
        (0..steps.pow(3)).map(|i| askew.apply(Point(from_fn(|k| half.0[k] * place(i, k)))));
    let hull = Hull::new(points.map(|it| Point(it.0.map(|x| (x * 1e6).round() / 1e6)).narrowed()));
    posed(hull.unwrap(), UP * height, yaw(random) * askew.inverse())
}

#[test]
fn an_exported_box_rests_on_its_whole_base() {
    let mut random = Random::<3>::new(1);
    let corners = [[-5.0, 0.0, -5.0], [-5.0, 0.0, 5.0], [5.0, 0.0, 5.0], [5.0, 0.0, -5.0]];
    let floor =
        (TriangleMesh::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap().into(), Pose::IDENTITY);
    for _ in 0..scaled(200) {
        let mut half = random.point_with(|it| it.between(0.2, 0.6));
        half.0[1] = random.magnitude(0.003, 0.6);
        let steps = 2 + random.below(3);
        let body = exported_box(&mut random, half, steps, half.0[1] - SUNK);
        let wide = exported_box(&mut random, Point([2.0, 0.5, 2.0]), 2, -0.5);
        for ground in [&slab(), &floor, &wide] {
            assert_footing(ground, &body, Point::ZERO, 0.1);
        }
    }
}

#[test]
fn a_rough_prism_rests_on_its_whole_base() {
    let mut random = Random::<3>::new(2);
    for _ in 0..scaled(200) {
        let (sides, noise) = (6 + random.below(60), random.magnitude(1e-7, 1e-4));
        let corner = |i: usize| {
            let height = [-0.4, 0.4][i % 2] + noise * random.between(-1.0, 1.0);
            (Turn::about(UP, (i / 2) as f64 * TAU / sides as f64).apply(Point::Z) * 0.4
                + UP * height)
                .narrowed()
        };
        let prism = Hull::new((0..2 * sides).map(corner)).unwrap();
        assert_footing(
            &slab(),
            &posed(prism, UP * (0.4 - SUNK), yaw(&mut random)),
            Point::ZERO,
            0.05,
        );
    }
}

#[test]
fn a_cube_rests_at_the_very_rim_of_a_round_platform() {
    let mut random = Random::<3>::new(3);
    for _ in 0..scaled(100) {
        let radius = random.magnitude(1.0, 20.0);
        let place = yaw(&mut random).apply(Point::Z) * (radius - 0.15) + UP * (0.1 - SUNK);
        let platform = posed(Cylinder::new(0.5, radius as f32), UP * -0.5, yaw(&mut random));
        assert_footing(
            &platform,
            &posed(Cuboid::new([0.1; 3]), place, yaw(&mut random)),
            place,
            0.099,
        );
    }
}

#[test]
fn a_drum_stands_on_a_slab_over_its_edge_and_on_another_drum() {
    let mut random = Random::<3>::new(4);
    for _ in 0..scaled(100) {
        let (radius, aside) = (random.between(0.2, 0.5), yaw(&mut random).apply(Point::Z));
        let lower = posed(Cylinder::new(0.5, radius as f32), UP * -0.5, yaw(&mut random));
        let shift = radius * [0.0, 1e-6, random.between(0.0, 0.5)][random.below(3)];
        let places =
            [(slab(), aside), (slab(), Point::Z * (5.0 - 0.5 * radius)), (lower, aside * shift)];
        for (ground, place) in places {
            let drum = posed(
                Cylinder::new(0.3, radius as f32),
                place + UP * (0.3 - SUNK),
                yaw(&mut random),
            );
            assert_footing(&ground, &drum, place, 0.05 * radius);
        }
    }
}

#[test]
fn a_drum_keeps_its_ids_under_the_least_tilt() {
    let mut random = Random::<3>::new(5);
    for _ in 0..scaled(100) {
        let (drum, turn) = (Cylinder::new(0.2, random.between(0.1, 2.0) as f32), yaw(&mut random));
        let [before, after] = [0.0, 1e-6].map(|tilt| {
            let (slab, pose) =
                (slab(), Dim::<3>::pose(UP * (0.2 - SUNK), Turn::about(Point::Z, tilt) * turn));
            let found = scalar::manifold(&slab.0, &slab.1, &drum, &pose, 0.0).unwrap().unwrap();
            std::collections::BTreeSet::from_iter(found.points().map(|point| point.id()))
        });
        assert!(before.len() == 4 && before == after, "{before:?} {after:?}");
    }
}

#[test]
fn a_line_along_the_side_of_a_cylinder_touches_at_both_ends() {
    let mut random = Random::<3>::new(6);
    for _ in 0..scaled(100) {
        let ([radius, other], bearing) =
            ([(); 2].map(|()| random.between(0.1, 0.6)), yaw(&mut random));
        let (post, way) = (
            posed(Cylinder::new(1.5, radius as f32), Point::ZERO, yaw(&mut random)),
            bearing.apply(Point::Z),
        );
        let side = (other / SQRT_2) as f32;
        let shapes: [Shape<3>; 3] = [
            Cylinder::new(0.8, other as f32).into(),
            Capsule::upright(0.8, other as f32).into(),
            Cuboid::new([side, 0.8, side]).into(),
        ];
        for shape in shapes {
            let body =
                posed(shape, way * (radius + other - SUNK), bearing * Turn::about(UP, FRAC_PI_4));
            for points in contacts(&post, &body) {
                let is_reached = |y: f64| {
                    points
                        .iter()
                        .any(|&it| (it - way * (radius - 0.5 * SUNK) - UP * y).length() < 1e-3)
                };
                assert!(is_reached(0.8) && is_reached(-0.8), "{points:?} of {body:?}");
            }
        }
    }
}
