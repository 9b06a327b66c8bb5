//! Building hulls.

use std::f64::consts::TAU;

use collide8::{Hull, HullError, Polygon};
use collide8_tests::convex::checks::hull::{is_closed, polygon, polyhedron};
use collide8_tests::convex::findings::{Findings, scaled};
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;

/// The numbers of vertices, edges and faces.
fn counts(points: impl IntoIterator<Item = [f32; 3]>) -> [usize; 3] {
    let hull = Hull::new(points).unwrap();
    assert!(is_closed(&hull));
    [hull.vertices().len(), hull.edges().len(), hull.faces().len()]
}

/// A cube's points, five to a side.
fn lattice() -> impl Iterator<Item = Point> {
    (0..125).map(|i| Point([i % 5, i / 5 % 5, i / 25].map(|x| f64::from(x) - 2.0)))
}

fn check_clouds<const D: usize>(check: fn(&[[f32; D]], &mut Findings)) {
    let (mut random, mut findings) = (Random::<D>::new(1), Findings::default());
    for _ in 0..scaled(3000) {
        let size = if random.one_in(4) { random.magnitude(1e-40, 1e12) } else { 1.0 };
        let away = if random.one_in(3) { random.magnitude(0.1, 1e5) } else { 0.0 };
        let center = random.direction() * away;
        let cloud = random.cloud(24).into_iter().map(|point| ((point + center) * size).narrowed());
        check(&cloud.collect::<Vec<_>>(), &mut findings);
    }
    findings.assert_passed();
}

#[test]
fn any_plane_cloud_gives_a_convex_polygon_that_holds_it() {
    check_clouds(polygon);
}

#[test]
fn any_solid_cloud_gives_a_closed_convex_hull_that_holds_it() {
    check_clouds(polyhedron);
}

#[test]
fn degenerate_clouds_are_what_they_span() {
    let spanned =
        |map: fn([f64; 3]) -> [f64; 3]| counts(lattice().map(|p| Point(map(p.0)).narrowed()));
    assert_eq!(spanned(|_| [1.0, 2.0, 3.0]), [1, 0, 0]);
    assert_eq!(spanned(|[x, ..]| [x, 2.0 * x, 0.1 * x]), [2, 0, 0]);
    assert_eq!(spanned(|[x, y, _]| [x, y, 0.3 * x + 0.7 * y]), [4, 4, 2]);
    assert_eq!(spanned(|point| point), [8, 12, 6]);
    assert_eq!(spanned(|point| point.map(|x| x * 1e-42)), [8, 12, 6]);
    assert_eq!(spanned(|point| point.map(|x| x / 128.0 + 1e5)), [8, 12, 6]);
}

#[test]
fn a_turned_box_keeps_its_eight_corners_and_six_faces_despite_rounding() {
    let mut random = Random::<3>::new(2);
    for _ in 0..scaled(200) {
        let turn = random.turn();
        assert_eq!(counts(lattice().map(|point| turn.apply(point).narrowed())), [8, 12, 6]);
    }
}

#[test]
fn a_prism_has_one_face_for_each_cap() {
    let rim = (0..64).map(|i| (TAU * f64::from(i) / 64.0).sin_cos());
    let points = rim.flat_map(|(sin, cos)| [-1.0, 1.0].map(|y| Point([cos, y, sin]).narrowed()));
    assert_eq!(counts(points), [128, 192, 66]);
}

#[test]
fn large_round_clouds_give_closed_hulls() {
    let mut random = Random::<3>::new(3);
    let (count, turn) = (scaled(4000).min(Hull::<3>::MAX_POINTS), random.turn());
    let circle = |i: usize, height: f64| {
        let (sin, cos) = (TAU * i as f64 / count as f64).sin_cos();
        turn.apply(Point([cos, sin, height])).narrowed()
    };
    assert!(counts((0..count).map(|_| random.direction().narrowed()))[0] > count / 2);
    assert_eq!(counts((0..count).map(|i| circle(i, 0.0)))[2], 2);
    assert!(counts((0..count).map(|i| circle(i, (i % 2) as f64)))[0] > 3000);
    assert!(counts((0..count).map(|i| circle(i, f64::from(i == 0))))[0] > 2000);
    assert!(counts((0..count).map(|i| circle(i, i as f64 / count as f64)))[0] > 2000);
}

#[test]
fn errors_name_the_cause_and_the_point() {
    assert_eq!(Polygon::new([[0.0; 2]; 0]), Err(HullError::Empty));
    for bad in [f32::NAN, f32::INFINITY, -2e18] {
        let error = Hull::new([[0.0; 3], [1.0; 3], [0.0, bad, 0.0]]).unwrap_err();
        assert!(matches!(error, HullError::InvalidPoint { index: 2, .. }));
        assert!(error.to_string().starts_with("point 2 "));
    }
    assert!(!Polygon::new([[0.0; 2]]).unwrap().with_radius(-1.0).is_valid());
}

#[test]
fn too_many_points_are_refused_even_from_an_endless_iterator() {
    let limit = Polygon::MAX_POINTS;
    let is_refused =
        |hull| matches!(hull, Err(HullError::TooManyPoints { limit: named, .. }) if named == limit);
    assert!(is_refused(Polygon::new(std::iter::repeat([0.0; 2]))));
    assert!(is_refused(Polygon::new(std::iter::from_fn(|| Some([0.0; 2])))));
    assert!(Polygon::new(std::iter::repeat_n([0.0; 2], limit)).is_ok());
}
