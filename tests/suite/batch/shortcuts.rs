//! The narrow phase's short ways, where each could go wrong.

use collide8::{Ball, Colliders, Hull, InstructionSet, Pair, Pose, Shape};

/// The overlap and the distance of a shape at the origin and a point, in a list long enough to be sifted.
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
