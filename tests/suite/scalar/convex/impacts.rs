//! Sweeps and their time of impact.

use std::f32::consts::{FRAC_PI_2, PI};

use collide8::scalar::time_of_impact;
use collide8::{
    Ball, Capsule, Cuboid, Cylinder, Impact, ImpactOptions, ImpactStatus, Pose, ShapeRef, Sweep,
};

use super::{HERE, assert_near, cube, floor};

fn against_floor(shape: ShapeRef<3>, sweep: Sweep<3>, options: ImpactOptions) -> Impact<3> {
    time_of_impact(&floor(), &Sweep::still(HERE), shape, &sweep, &options).unwrap()
}

fn fall(from: f32, to: f32) -> Sweep<3> {
    Sweep::new(Pose::at([0.0, from, 0.0]), Pose::at([0.0, to, 0.0]))
}

#[test]
fn a_sweep_turns_about_its_centre_even_by_a_half_turn() {
    let sweep = Sweep::new(Pose::IDENTITY, Pose::from_angle([2.0, 0.0], PI.next_down()));
    let middle = sweep.with_local_center([1.0, 0.0]).pose_at(0.5);
    assert_near(middle.position(), [1.0, -1.0], 1e-6);
    assert_near([middle.angle()], [FRAC_PI_2], 1e-6);
}

#[test]
fn a_hit_is_at_the_separation_and_within_the_maximum_fraction() {
    let cube = cube();
    let impact = |options| against_floor((&cube).into(), fall(3.5, -0.5), options);
    let options = ImpactOptions::default().with_separation(1.0);
    let hit = impact(options);
    assert_eq!((hit.status(), hit.normal()), (ImpactStatus::Hit, Some([0.0, 1.0, 0.0])));
    assert_near([hit.fraction(), hit.distance(), hit.point()[1]], [0.25, 1.0, 1.5], 1e-6);
    let short = impact(options.with_max_fraction(0.2));
    assert_eq!((short.status(), short.fraction()), (ImpactStatus::Separated, 0.2));
    let near = impact(options.with_separation(2.5));
    assert_eq!((near.status(), near.fraction()), (ImpactStatus::Hit, 0.0));
}

#[test]
fn the_inner_ball_stops_a_shape_that_starts_in_overlap() {
    let cube = cube();
    let impact = |from, options| against_floor((&cube).into(), fall(from, from - 1.0), options);
    let plain = impact(1.5, ImpactOptions::default());
    assert_eq!(
        (plain.status(), plain.normal(), plain.used_inner_ball()),
        (ImpactStatus::Overlapped, None, false)
    );
    let options = ImpactOptions::default().with_inner_ball(0.125);
    let caught = impact(1.5, options);
    assert_eq!((caught.status(), caught.used_inner_ball()), (ImpactStatus::Hit, true));
    assert_near([caught.fraction()], [0.375], 1e-6);
    assert!(!impact(2.0, options).used_inner_ball());
    assert_eq!(impact(1.0, options).status(), ImpactStatus::Overlapped);
}

#[test]
fn spinning_and_rolling_just_above_the_floor_never_fails() {
    let (cube, ball, wheel) = (cube(), Ball::from_radius(0.5), Cylinder::new(0.5, 0.5));
    let log = Capsule::new([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 0.5);
    let on_its_side = |at, angle: f32| {
        let (sin, cos) = (0.5 * angle).sin_cos();
        Pose::from_quaternion(at, [cos, sin, sin, cos].map(|x| x * 0.5f32.sqrt()))
    };
    let (start, end) = ([0.0, 1.500_02, 0.0], [3.0, 1.500_02, 0.0]);
    let about = |axis| Sweep::new(Pose::at(start), Pose::from_axis_angle(end, axis, 3.0));
    for (shape, sweep, most_steps) in [
        (ShapeRef::from(&cube), about([0.0, 1.0, 0.0]), 1),
        (ShapeRef::from(&ball), about([1.0, 2.0, 3.0]), 1),
        (ShapeRef::from(&log), about([0.0, 0.0, 1.0]), 1),
        (ShapeRef::from(&wheel), Sweep::new(on_its_side(start, 0.0), on_its_side(end, 3.0)), 1000),
    ] {
        let impact = against_floor(shape, sweep, ImpactOptions::default());
        assert!(
            impact.status() == ImpactStatus::Separated && impact.iterations() <= most_steps,
            "{impact:?}"
        );
    }
}

#[test]
fn a_grazing_corner_hits_only_if_it_dips_far_enough() {
    let (wall, tile) = (Cuboid::new([2.0, 1.0]), Cuboid::new([0.6, 0.8]));
    for (height, expected) in [(2.000_01, ImpactStatus::Separated), (1.999_99, ImpactStatus::Hit)] {
        let sweep = Sweep::new(Pose::at([0.0, height]), Pose::from_angle([0.0, height], 1.5));
        let impact = time_of_impact(
            &wall,
            &Sweep::still(Pose::IDENTITY),
            &tile,
            &sweep,
            &ImpactOptions::default(),
        )
        .unwrap();
        assert!(impact.status() == expected && impact.iterations() < 40, "{impact:?}");
    }
}

#[test]
fn two_points_meet_head_on() {
    let (point, options) = (Ball::from_radius(0.0), ImpactOptions::default());
    let sweep = Sweep::new(Pose::at([-0.3, -0.7]), Pose::at([0.6, 1.4]));
    let impact =
        time_of_impact(&point, &Sweep::still(Pose::IDENTITY), &point, &sweep, &options).unwrap();
    assert_eq!(impact.status(), ImpactStatus::Hit);
    assert_near([impact.fraction()], [1.0 / 3.0], 1e-7);
}
