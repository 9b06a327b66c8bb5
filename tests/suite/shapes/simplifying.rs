//! A simplified hull has few vertices, holds the original, and is not much larger.

use std::array::from_fn;

use collide8::{Hull, HullError, ShapeRef};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::oracle::{Point, Solid, distance_to_point};
use collide8_tests::convex::random::Random;

fn check_clouds<const D: usize>() {
    let mut random = Random::<D>::new(1);
    for _ in 0..scaled(400) {
        let (size, away) = (
            random.magnitude(1e-6, 1e6),
            if random.one_in(3) { random.magnitude(0.1, 1e3) } else { 0.0 },
        );
        let center = random.direction() * away;
        let cloud = random.cloud(60).into_iter().map(|point| ((point + center) * size).narrowed());
        let (hull, most) = (Hull::<D>::new(cloud).unwrap(), D + 1 + random.below(10));
        let simple = hull.clone().with_radius(0.5).simplified(most).unwrap();
        assert!(simple.vertices().len() <= most && simple.radius() == 0.5);
        // Only what has no volume may stand out, by its rounding.
        let is_flat = ShapeRef::from(&hull).mass_properties(1.0).unwrap().volume() == 0.0;
        let allowed =
            size * (1.0 + away) * if is_flat { 8.0 * f64::from(f32::EPSILON) } else { 1e-12 };
        let solid = Solid::new(simple.vertices(), 0.0);
        for &vertex in hull.vertices() {
            assert!(distance_to_point(&solid, vertex.into()) <= allowed, "{hull:?} to {most}");
        }
    }
}

#[test]
fn any_hull_is_inside_its_simplification() {
    check_clouds::<2>();
    check_clouds::<3>();
}

fn growth<const D: usize>(points: impl Iterator<Item = Point>, most: usize) -> f32 {
    let volume = |hull: &Hull<D>| ShapeRef::from(hull).mass_properties(1.0).unwrap().volume();
    let hull = Hull::<D>::new(points.map(Point::narrowed)).unwrap();
    volume(&hull.simplified(most).unwrap()) / volume(&hull)
}

#[test]
fn a_bevelled_box_becomes_the_box() {
    let mut random = Random::<3>::new(2);
    for _ in 0..scaled(30) {
        let (half, turn) = (random.point_with(|it| it.between(0.3, 2.0)), random.turn());
        let corner = |i: usize| {
            Point(from_fn(|k| {
                (half.0[k] - if k == i / 8 { 0.0 } else { 0.02 }) * [-1.0, 1.0][i >> k & 1]
            }))
        };
        let growth = growth::<3>((0..24).map(|i| turn.apply(corner(i))), 8);
        assert!((1.0..1.01).contains(&growth), "{growth}");
    }
}

/// The best polygon of n sides around a circle is larger by 3.3 / n², and the best polyhedron of n
/// vertices around a ball by about 2.6 / n.
#[test]
fn a_round_hull_grows_little_more_than_it_must() {
    let (mut flat, mut solid) = (Random::<2>::new(3), Random::<3>::new(3));
    for most in [8, 16, 64] {
        let excess = growth::<2>((0..2000).map(|_| flat.direction()), most) - 1.0;
        assert!(excess < 2.0 * 3.3 / (most * most) as f32, "{most}: {excess}");
    }
    for most in [16, 64, 256] {
        let excess = growth::<3>((0..4000).map(|_| solid.direction()), most) - 1.0;
        assert!(excess < 3.0 * 2.6 / most as f32, "{most}: {excess}");
    }
}

#[test]
fn errors_name_the_cause() {
    let square = |half: f32| {
        Hull::new([[-half, -half], [half, -half], [half, half], [-half, half]]).unwrap()
    };
    assert_eq!(square(1.0).simplified(4), Ok(square(1.0)));
    assert!(matches!(square(1.0).simplified(2), Err(HullError::TooFewVertices { least: 3, .. })));
    assert_eq!(square(1e18).simplified(3), Err(HullError::TooLarge));
}

#[test]
fn a_disc_that_is_flat_but_for_rounding_stays_as_wide() {
    let mut random = Random::<3>::new(4);
    for away in [3.0, 30.0, 1000.0].repeat(scaled(10)) {
        let (center, turn) = (random.direction() * away, random.turn());
        let rim = (0..32).map(|k| (f64::from(k) * std::f64::consts::TAU / 32.0).sin_cos());
        let disc =
            Hull::<3>::new(rim.map(|(x, z)| (center + turn.apply(Point([x, 0.0, z]))).narrowed()));
        // An octagon around the unit circle reaches 1.08.
        for &vertex in disc.unwrap().simplified(16).unwrap().vertices() {
            assert!((Point::from(vertex) - center).length() < 1.25, "{vertex:?} around {center:?}");
        }
    }
}
