//! The f64 oracle against geometry that is known by hand, and against its own certificates.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::model::box_corners;
use collide8_tests::convex::oracle::{Point, Solid, Turn, gap_along, separation};
use collide8_tests::convex::random::Random;

fn cube() -> Solid {
    Solid::new(&box_corners([1.0; 3]), 0.0)
}

#[track_caller]
fn assert_separation(a: &Solid, b: &Solid, expected: f64) {
    let found = separation(a, b).distance;
    assert!((found - expected).abs() < 1e-14, "{found} is not {expected}");
}

#[test]
fn cubes_are_measured_by_face_edge_and_corner() {
    let moved = |step| cube().moved(Point(step));
    assert_separation(&cube(), &moved([0.0; 3]), -2.0);
    assert_separation(&cube(), &moved([0.5, 1.75, 0.0]), -0.25);
    assert_separation(&cube(), &moved([5.0, 6.0, 0.5]), 5.0);
    assert_separation(&cube(), &moved([3.0, 4.0, 4.0]), 3.0);
    let ridge = |axis, height| {
        cube().placed(Turn::about(Point(axis), FRAC_PI_4), Point([0.0, height, 0.0]))
    };
    for gap in [0.125, -0.125] {
        assert_separation(
            &ridge([0.0, 0.0, 1.0], 0.0),
            &ridge([1.0, 0.0, 0.0], 2.0 * SQRT_2 + gap),
            gap,
        );
    }
}

#[test]
fn flat_shapes_have_depth_only_across_their_plane() {
    let triangle = Solid::new(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]], 0.0);
    assert_separation(&triangle, &triangle.moved(Point([1.0, 1.0, 0.0])), 0.0);
    assert_separation(&triangle, &triangle.moved(Point([6.0, 0.0, 0.0])), 2.0);
    assert_separation(&triangle, &Solid::new(&[[1.0, 1.0, -0.5], [1.0, 1.0, 3.0]], 0.25), -0.75);
    let rod = Solid::new(&[[0.0, 0.0], [1.0, 0.0]], 0.5);
    assert_separation(&rod, &rod, -1.0);
    assert_separation(&rod, &rod.moved(Point([5.0, 0.0, 0.0])), 3.0);
}

#[test]
fn a_swept_solid_covers_its_whole_path() {
    let passing = |height| cube().moved(Point([-9.0, height, 0.0])).swept(Point([18.0, 0.0, 0.0]));
    assert_separation(&cube(), &passing(3.0), 1.0);
    assert_separation(&cube(), &passing(1.5), -0.5);
}

/// No axis shows a larger gap than the true one, and the oracle's own normal shows all of it.
fn check_certificates<const D: usize>() {
    let mut random = Random::<D>::new(1);
    for _ in 0..scaled(1000) {
        let [a, b] = [(); 2].map(|()| {
            let cloud: Vec<[f32; D]> = random.cloud(10).into_iter().map(Point::narrowed).collect();
            Solid::new(&cloud, 0.0).placed(random.hard_turn(), random.lattice_point(1) * 0.5)
        });
        let found = separation(&a, &b);
        for _ in 0..50 {
            assert!(gap_along(&a, &b, random.direction()) <= found.distance + 1e-9, "{a:?} {b:?}");
        }
        // The direction of a very short step is mostly rounding.
        if let Some(normal) = found.normal.filter(|_| !(0.0..1e-5).contains(&found.distance)) {
            assert!((gap_along(&a, &b, normal) - found.distance).abs() < 1e-7, "{a:?} {b:?}");
        }
    }
}

#[test]
fn the_normal_shows_the_separation_and_no_axis_shows_more() {
    check_certificates::<2>();
    check_certificates::<3>();
}
