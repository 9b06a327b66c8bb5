//! The narrow phase's shortcuts, where each could go wrong.

use collide8::{Ball, Capsule, CastOptions, Colliders, Hull, InstructionSet, Pair, Pose, Shape};

/// The overlap and the distance of a shape at the origin and a point, in a list long enough to be culled
/// by bounding balls.
fn against_point(shape: impl Into<Shape<2>>, point: [f32; 2]) -> (bool, f32) {
    let shapes = [shape.into(), Ball::from_radius(0.0).into()];
    let (poses, pairs) = ([Pose::IDENTITY, Pose::at(point)], [Pair::new(0, 1); 100]);
    let mut all = Vec::new();
    for set in InstructionSet::available() {
        let colliders = Colliders::new(&shapes, &poses).unwrap().with_instruction_set(set);
        let (mut overlaps, mut gaps) = (Vec::new(), Vec::new());
        colliders.overlap(&pairs, &mut overlaps).unwrap();
        colliders.distance(&pairs, &mut gaps).unwrap();
        all.extend(overlaps.iter().zip(gaps).map(|(a, b)| (a.unwrap(), b.unwrap().distance())));
    }
    assert!(all.iter().all(|&answer| answer == all[0]));
    all[0]
}

/// A rectangle from x = `left` to 9, with enough more corners on its right to be searched as a hull.
fn block(left: f32) -> Hull<2> {
    let bulge = (-3..=3).map(|y| [9.0 - 0.125 * (y * y) as f32, y as f32]);
    Hull::new(bulge.chain([[left, -4.0], [left, 4.0], [6.0, -4.0], [6.0, 4.0]])).unwrap()
}

#[test]
fn a_hull_does_not_hold_an_origin_that_is_outside_it() {
    assert_eq!(against_point(block(2.0), [0.0, 0.0]), (false, 2.0));
    assert_eq!(against_point(block(2.0).with_radius(1.0), [0.5, 0.0]), (false, 0.5));
}

#[test]
fn a_hulls_inner_ball_ends_at_its_nearest_face() {
    assert_eq!(against_point(block(-1.0), [-0.75, 0.0]), (true, 0.0));
    assert_eq!(against_point(block(-1.0), [-1.25, 0.0]), (false, 0.25));
    assert_eq!(against_point(block(-1.0).with_radius(1.0), [-2.25, 0.0]), (false, 0.25));
}

#[test]
fn a_point_past_the_tip_of_a_sliver_is_outside() {
    let sliver =
        Hull::new([[0.0, 0.0], [1.0, 0.999_999_9], [3.0, 3.0], [2.0, 2.000_000_2]]).unwrap();
    for step in 1..50 {
        let past = step as f32 / 64.0;
        let (overlaps, gap) = against_point(sliver.clone(), [3.0 + past; 2]);
        assert!(!overlaps && (gap - past * 2f32.sqrt()).abs() < 4e-6, "{past}: {gap}");
    }
}

#[test]
fn a_capsule_is_cast_at_each_feature_of_another() {
    let along = |axis: usize| {
        let end = |sign: f32| std::array::from_fn(|k| if k == axis { sign } else { 0.0 });
        Shape::<3>::from(Capsule::new(end(-1.0), end(1.0), 0.625))
    };
    // The radii add up to 1.25, the long side of a right triangle with 0.75 and 1.
    let cases = [
        ("crossing", 1, [0.5, 0.25, 5.25], [0.0, 0.0, -8.0], Some(0.5)),
        ("parallel", 0, [0.5, 0.75, 5.0], [0.0, 0.0, -8.0], Some(0.5)),
        ("end to end", 0, [5.25, 0.0, 0.0], [-8.0, 0.0, 0.0], Some(0.25)),
        ("end to side", 2, [0.0, 0.75, 6.0], [0.0, 0.0, -8.0], Some(0.5)),
        ("in their plane", 1, [0.0, 4.25, 0.0], [0.0, -8.0, 0.0], Some(0.25)),
        ("sliding past", 0, [5.0, 1.26, 0.0], [-20.0, 0.0, 0.0], None),
        ("stopping short", 1, [0.0, 0.0, 5.25], [0.0, 0.0, -3.99], None),
        ("leaving", 1, [0.0, 0.0, 1.5], [0.0, 0.0, 8.0], None),
        ("at rest", 1, [0.0, 0.0, 1.5], [0.0; 3], None),
        ("leaving an overlap", 1, [0.0, 0.0, 1.0], [0.0, 0.0, 8.0], Some(0.0)),
    ];
    for (name, axis, start, translation, expected) in cases {
        let (shapes, poses) = ([along(0), along(axis)], [Pose::IDENTITY, Pose::at(start)]);
        let (colliders, mut hits) = (Colliders::new(&shapes, &poses).unwrap(), Vec::new());
        colliders
            .cast_shape(&[Pair::new(0, 1)], &[translation], &CastOptions::default(), &mut hits)
            .unwrap();
        let fraction = hits[0].unwrap().map(|hit| hit.fraction());
        assert_eq!(fraction.is_some(), expected.is_some(), "{name}");
        assert!((fraction.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-6, "{name}");
    }
}
