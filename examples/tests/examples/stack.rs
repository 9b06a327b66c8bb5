use collide8::{Ball, Cuboid, Pose};
use collide8_examples::solver::stack::{Layout, Memory, REUSE_DISTANCE, STEPS, watch};
use collide8_examples::solver::{Body, Moved, Simulation};
use collide8_examples::vector::{Vec3, vec3};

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
    let mut ball = Body::unit_box();
    (ball.velocity, ball.spin) = (vec3(0.3, 0.0, 0.0), vec3(0.0, 0.0, -0.6));
    simulation.add(Ball::from_radius(0.5).into(), Pose::at([0.0, 0.5, 0.0]), ball).unwrap();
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
        simulation.add(post.into(), pose, Body::unit_box()).unwrap();
        let has_fallen = |_: &usize| {
            simulation.step().unwrap();
            simulation.poses[1].position()[1] < 0.2
        };
        (0..600).find(has_fallen).expect("it falls")
    });
    assert!(steps[0].abs_diff(steps[1]) <= 1, "{steps:?}");
}
