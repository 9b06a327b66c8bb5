use collide8::{Ball, Compound, Cuboid, Cylinder, Pose, Shape};
use collide8_examples::solver::stack::{Layout, Memory, REUSE_DISTANCE, STEPS, watch};
use collide8_examples::solver::{Moved, Simulation};
use glam::{Vec3, vec3};

fn stand_still(memory: Memory) {
    for layout in [Layout::Flush, Layout::Untidy] {
        for (stack, points_a_box) in
            [(watch::<2>(layout, memory), 2), (watch::<3>(layout, memory), 4)]
        {
            let stack = stack.unwrap();
            assert!(stack.settling < 0.05 && stack.drift < 0.001, "{layout:?}: {stack:?}");
            let expected = STEPS * 20 * points_a_box;
            assert!(stack.points.abs_diff(expected) < expected / 1000, "{layout:?}: {stack:?}");
            assert!(stack.new_points < expected / 1000, "{layout:?}: {stack:?}");
        }
    }
}

#[test]
fn twenty_boxes_stand_still_for_a_thousand_steps() {
    stand_still(Memory::Impulses);
}

#[test]
fn they_stand_as_still_with_reuse() {
    stand_still(Memory::Manifolds);
}

#[test]
fn the_same_stack_sways_without_ids() {
    let stack = watch::<2>(Layout::Untidy, Memory::None).unwrap();
    assert!(stack.drift > 0.01, "{stack:?}");
}

#[test]
fn a_box_dropped_on_its_corner_comes_to_rest_on_a_face() {
    let tilted = Pose::<3>::at([0.0, 1.0, 0.0]).moved(Vec3::ZERO, vec3(0.3, 0.2, 0.4));
    for reuse_distance in [0.0, REUSE_DISTANCE] {
        let mut simulation = Simulation::of_boxes([tilted], reuse_distance).unwrap();
        let points = (0..240).map(|_| simulation.step().unwrap()).last().unwrap();
        assert_eq!((points.count, points.new), (4, 0));
        assert!((simulation.poses[1].position()[1] - 0.5).abs() < 1e-3);
        assert!(simulation.bodies[1].velocity.length() < 1e-3);
    }
}

#[test]
fn a_ball_rolls_on_at_its_speed_with_reuse() {
    let mut simulation = Simulation::<3>::of_boxes([], REUSE_DISTANCE).unwrap();
    simulation.add(Ball::from_radius(0.5).into(), Pose::at([0.0, 0.5, 0.0]), 1.0).unwrap();
    let ball = &mut simulation.bodies[1];
    (ball.velocity, ball.spin) = (vec3(0.3, 0.0, 0.0), vec3(0.0, 0.0, -0.6));
    (0..600).for_each(|_| _ = simulation.step().unwrap());
    let [x, y, _] = simulation.poses[1].position();
    assert!((x - 3.0).abs() < 0.03 && (y - 0.5).abs() < 1e-3, "{x}, {y}");
}

#[test]
fn a_post_topples_as_soon_with_reuse_as_without() {
    let steps = [0.0, REUSE_DISTANCE].map(|reuse_distance| {
        let mut simulation = Simulation::<2>::of_boxes([], reuse_distance).unwrap();
        // Its centre is just beyond the corner that it stands on.
        let (post, angle) = (Cuboid::new([0.1, 1.0]), 0.11f32);
        let pose = Pose::from_angle([0.0, angle.cos() + 0.1 * angle.sin()], angle);
        simulation.add(post.into(), pose, 1.0).unwrap();
        let has_fallen = |_: &usize| {
            simulation.step().unwrap();
            simulation.poses[1].position()[1] < 0.2
        };
        (0..600).find(has_fallen).expect("it falls")
    });
    assert!(steps[0].abs_diff(steps[1]) <= 1, "{steps:?}");
}

/// Friction turns a slide into a roll at 1 / (1 + I / m r²) of the speed.
#[test]
fn a_ball_and_a_drum_roll_on_at_the_speed_that_their_inertia_gives() {
    let on_its_side =
        Pose::from_axis_angle([0.0, 0.5, 0.0], [1.0, 0.0, 0.0], std::f32::consts::FRAC_PI_2);
    let shapes: [(Shape<3>, f32); 2] =
        [(Ball::from_radius(0.5).into(), 5.0 / 7.0), (Cylinder::new(0.8, 0.5).into(), 2.0 / 3.0)];
    for (shape, share) in shapes {
        let mut simulation = Simulation::of_boxes([], 0.0).unwrap();
        simulation.add(shape, on_its_side, 3.0).unwrap();
        simulation.bodies[1].velocity.x = 0.5;
        (0..6).for_each(|_| _ = simulation.step().unwrap());
        let speed = simulation.bodies[1].velocity.x;
        assert!((speed / 0.5 - share).abs() < 0.01, "{speed}");
    }
}

/// A post is 1 wide and 3 high, with an arm at its top. Its foot is under the centre of mass until the
/// arm reaches √3 beyond it.
#[test]
fn a_gallows_falls_only_if_its_centre_of_mass_is_beyond_its_foot() {
    for (arm, stands) in [(1.6, true), (1.9, false)] {
        let outline =
            [[0.0, 0.0], [1.0, 0.0], [1.0, 2.0], [1.0 + arm, 2.0], [1.0 + arm, 3.0], [0.0, 3.0]];
        let mut simulation = Simulation::of_boxes([], 0.0).unwrap();
        simulation
            .add(Compound::from_outline(outline).unwrap().into(), Pose::IDENTITY, 1.0)
            .unwrap();
        (0..120).for_each(|_| _ = simulation.step().unwrap());
        let tilt = simulation.shape_pose(1).angle();
        assert!(if stands { tilt.abs() < 0.01 } else { tilt < -0.3 }, "{arm}: {tilt}");
    }
}

#[test]
fn drums_stand_on_each_other() {
    for reuse_distance in [0.0, REUSE_DISTANCE] {
        let mut simulation = Simulation::of_boxes([], reuse_distance).unwrap();
        let places = [[0.0, 0.6, 0.0], [0.1, 1.8, 0.05], [-0.05, 3.0, 0.1], [0.05, 4.2, -0.05]];
        for (place, turn) in places.into_iter().zip([0.0, 0.4, 1.3, 2.9]) {
            let pose = Pose::from_axis_angle(place, [0.0, 1.0, 0.0], turn);
            simulation.add(Cylinder::new(0.6, 0.45).into(), pose, 1.0).unwrap();
        }
        (0..400).for_each(|_| _ = simulation.step().unwrap());
        for (drum, place) in (1..).zip(places) {
            let at = simulation.shape_pose(drum).position();
            assert!((0..3).all(|k| (at[k] - place[k]).abs() < 0.01), "{drum} is at {at:?}");
            assert!(simulation.bodies[drum].velocity.length() < 2e-3);
        }
    }
}
