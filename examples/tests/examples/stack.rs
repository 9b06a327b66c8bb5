use collide8::Pose;
use collide8_examples::solver::stack::{Layout, STEPS, watch};
use collide8_examples::solver::{Moved, Simulation};
use collide8_examples::vector::{Vec3, vec3};

#[test]
fn twenty_boxes_stand_still_for_a_thousand_steps() {
    for layout in [Layout::Flush, Layout::Untidy] {
        for (stack, points_a_box) in [(watch::<2>(layout, true), 2), (watch::<3>(layout, true), 4)]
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
fn the_same_stack_sways_without_ids() {
    let stack = watch::<2>(Layout::Untidy, false).unwrap();
    assert!(stack.drift > 0.01, "{stack:?}");
}

#[test]
fn a_box_dropped_on_its_corner_comes_to_rest_on_a_face() {
    let tilted = Pose::<3>::at([0.0, 1.0, 0.0]).moved(Vec3::ZERO, vec3(0.3, 0.2, 0.4));
    let mut simulation = Simulation::of_boxes([tilted]);
    let points = (0..240).map(|_| simulation.step().unwrap()).last().unwrap();
    assert_eq!((points.count, points.new), (4, 0));
    assert!((simulation.poses[1].position()[1] - 0.5).abs() < 1e-3);
    assert!(simulation.bodies[1].velocity.length() < 1e-3);
}
