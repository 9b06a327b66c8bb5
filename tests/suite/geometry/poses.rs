//! Composing and undoing poses.

use collide8::Pose;
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;

#[test]
fn a_composed_pose_moves_a_point_as_both_do_and_an_inverse_moves_it_back() {
    fn check<const D: usize>()
    where
        Pose<D>: RandomPose<D>,
    {
        let random = &mut Random::new(1);
        let is_near = |a: [f32; D], b: [f32; D]| (0..D).all(|k| (a[k] - b[k]).abs() < 1e-5);
        for _ in 0..100 {
            let [point, here, there] = [(); 3].map(|()| random.vector::<D>(-2.0, 2.0));
            let (outer, inner) = (Pose::random(random, here), Pose::random(random, there));
            let moved = inner.transform_point(point);
            let both = outer.compose(&inner);
            assert!(is_near(both.transform_point(point), outer.transform_point(moved)));
            assert!(is_near(inner.inverse().transform_point(moved), point));
        }
    }
    check::<2>();
    check::<3>();
}

#[test]
fn a_third_of_a_turn_about_the_diagonal_is_undone_by_two_more() {
    let turn = Pose::from_quaternion([1.0, -1.0, 0.0], [0.5; 4]);
    assert_eq!(turn.inverse(), Pose::from_quaternion([1.0, 0.0, -1.0], [-0.5, -0.5, -0.5, 0.5]));
    assert_eq!(turn.compose(&turn), Pose::from_quaternion([1.0, 0.0, -1.0], [0.5, 0.5, 0.5, -0.5]));
}

#[test]
fn an_invalid_pose_makes_no_valid_one() {
    let (stretched, turned) =
        (Pose::from_cos_sin([0.0; 2], [0.0, 2.0]), Pose::from_angle([0.0; 2], 1.0));
    for pose in [stretched.compose(&turned), turned.compose(&stretched), stretched.inverse()] {
        assert!(!pose.is_valid());
    }
}
