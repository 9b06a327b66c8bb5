//! Characters on platforms that move, and on those that are one-way.

use collide8::{
    Chain, Character, Child, Collider, Compound, Cuboid, FarPose, Filter, Pose, Sides, WorldError,
};
use collide8_tests::characters::{HALF_HEIGHT, HALF_WIDTH, SKIN, SLACK};

use super::course::{Course, FALL, block, in_both, surface, vector};

fn shelf<const D: usize>(low: [f32; 2], high: [f32; 2]) -> Collider<D> {
    block(low, high).one_way(vector([0.0, 1.0]))
}

in_both!(
    fn a_platform_carries_a_character_whichever_way_it_moves() {
        for platform in [block::<D>([-2.0, -0.2], [2.0, 0.0]), shelf([-2.0, -0.2], [2.0, 0.0])] {
            for by in [[0.125, 0.0], [0.0, 0.5], [-0.25, -0.75]] {
                for mut course in Course::standing(
                    std::slice::from_ref(&platform),
                    [0.0, 0.0],
                    Default::default(),
                ) {
                    for _ in 0..16 {
                        course.shift(0, by);
                        let carried = course.go([0.0625, FALL]).carried();
                        assert!((0..2).all(|k| (carried[k] - by[k]).abs() < 1e-5), "{carried:?}");
                    }
                    course.assert_stands_at([1.0 + 16.0 * by[0], 16.0 * by[1]]);
                }
            }
        }
    }

    fn a_teleported_platform_carries_a_character_unless_that_is_teleported_too() {
        for (forgets, x) in [(false, 1.0), (true, 0.0)] {
            for mut course in Course::<D>::standing(
                &[block([-2.0, -2.0], [2.0, 0.0])],
                [0.0, 0.0],
                Default::default(),
            ) {
                course.world.teleport(course.handles[0], Pose::at(vector([1.0, -1.0]))).unwrap();
                if forgets {
                    course.character.teleport(course.character.pose());
                    assert!(course.character.ground().is_none());
                }
                course.go([0.0, FALL]);
                course.assert_stands_at([x, 0.0]);
            }
        }
    }

    fn a_welded_wall_that_a_rider_ignores_hides_no_other() {
        let wall = |from: f32, to: f32| block::<D>([from, 0.1], [to, 4.0]).welded();
        let level = [block([-5.0, -1.0], [5.0, 0.0]), wall(0.2, 1.2), wall(1.9, 2.1)];
        for mut course in Course::each(&level, [0.0, 0.05], Default::default()) {
            let own = course.world.insert(Collider::new(course.character.shape())).unwrap();
            course.world.set_ignored(own, course.handles[1], true).unwrap();
            course.character = course.character.with_collider(own);
            course.go([0.0, -0.1]);
            course.shift(0, [3.0, 0.0]);
            course.go([0.0, FALL]);
            course.assert_stands_at([1.9 - HALF_WIDTH - SKIN, 0.0]);
        }
    }

    fn a_welded_tile_that_a_character_ignores_hides_no_face_of_the_next() {
        let tile = |x: f32| block::<D>([x, -5.0], [x + 1.0, 5.0]).welded();
        let feet = [0.05 - HALF_WIDTH, 0.0];
        for mut course in Course::each(&[tile(-1.0), tile(0.0)], feet, Default::default()) {
            let own = course.world.insert(Collider::new(course.character.shape())).unwrap();
            course.world.set_ignored(own, course.handles[0], true).unwrap();
            course.character = course.character.with_collider(own);
            assert_eq!(course.world.query().has_room(&course.character), Ok(false));
            course.go([0.0, 0.0]);
            assert!((course.feet()[0] + HALF_WIDTH + SKIN).abs() < SLACK, "{:?}", course.feet());
        }
    }

    fn a_platform_that_is_out_of_play_carries_nothing() {
        for is_disabled in [true, false] {
            let level = [block([-2.0, -1.0], [2.0, 0.0])];
            for mut course in Course::<D>::standing(&level, [0.0, 0.0], Default::default()) {
                course.world.set_enabled(course.handles[0], !is_disabled).unwrap();
                course.world.set_sensor(course.handles[0], !is_disabled).unwrap();
                course.shift(0, [100.0, 0.0]);
                assert_eq!(course.go([0.0, FALL]).carried(), [0.0; D]);
            }
        }
    }

    fn a_lift_raises_a_character_whose_head_is_in_another_shelf() {
        let level = [shelf([-2.0, -0.2], [2.0, -0.1]), shelf([-2.0, 1.6], [2.0, 1.65])];
        for mut course in Course::<D>::each(&level, [0.0, -0.09], Default::default()) {
            course.go([0.0, 0.09]);
            course.shift(0, [0.0, 0.15]);
            course.go([0.0, FALL]);
            course.assert_stands_at([0.0, 0.05]);
        }
    }

    fn a_shelf_that_comes_down_on_a_character_passes_it() {
        let level = [block([-2.0, -1.0], [2.0, 0.0]), shelf([-2.0, 2.5], [2.0, 2.6])];
        for mut course in Course::<D>::standing(&level, [0.0, 0.0], Default::default()) {
            for _ in 0..44 {
                course.shift(1, [0.0, -0.05]);
                course.go([0.0, FALL]);
                course.assert_stands_at([0.0, 0.0]);
            }
        }
    }

    fn a_character_that_stands_up_under_a_shelf_stays_on_the_floor() {
        let level = [block([-2.0, -1.0], [2.0, 0.0]), shelf([-2.0, 0.7], [2.0, 0.74])];
        for mut course in Course::<D>::each(&level, [0.0, SKIN], Default::default()) {
            let tall = course.character.shape().clone();
            course.character = course.character.with_shape(Cuboid::new([0.3; D])).unwrap();
            course.go([0.0, FALL]);
            course.character = course.character.with_shape(tall).unwrap();
            assert_eq!(course.world.query().has_room(&course.character), Ok(true));
            course.repeat(3, [0.0, FALL]);
            course.assert_stands_at([0.0, 0.0]);
        }
    }

    fn a_step_is_climbed_inside_a_one_way_ladder() {
        let ladder = shelf([0.5, 0.0], [1.5, 4.0]);
        let level = [block([-6.0, -1.0], [6.0, 0.0]), block([1.0, 0.0], [6.0, 0.25]), ladder];
        for mut course in Course::<D>::standing(&level, [0.0, 0.0], Default::default()) {
            course.repeat(60, [0.05, FALL]);
            course.assert_stands_at([course.feet()[0].max(2.8), 0.25]);
        }
    }

    fn a_character_that_grows_wider_on_a_one_way_slope_stays_on_it() {
        let slope =
            [Collider::new(surface(&[[-5.0, -3.0], [5.0, 3.0]])).one_way(vector([0.0, 1.0]))];
        for mut course in Course::<D>::standing(&slope, [0.0, 0.3], Default::default()) {
            course.character = course.character.with_shape(Cuboid::new([0.45; D])).unwrap();
            assert!(course.repeat(30, [0.0, -0.05]).iter().all(|it| it.ground().is_some()));
        }
    }

    fn the_walls_of_a_fast_ship_do_not_stop_what_it_carries() {
        let ship = [block([-2.0, -1.0], [2.0, 0.0]), block([-1.1, 0.0], [-1.0, 3.0])];
        for mut course in Course::<D>::standing(&ship, [0.0, 0.0], Default::default()) {
            let body = course.world.insert_body(Pose::IDENTITY).unwrap();
            for &part in &course.handles {
                course.world.attach(part, body, course.world.pose(part).unwrap()).unwrap();
            }
            for frame in 1..=8 {
                course
                    .world
                    .set_body_pose(body, Pose::at(vector([2.0 * frame as f32, 0.0])))
                    .unwrap();
                course.go([0.0, FALL]);
            }
            course.assert_stands_at([16.0, 0.0]);
        }
    }

    fn a_character_passes_what_its_collider_ignores_and_needs_that_collider() {
        let level = [
            block([-6.0, -1.0], [6.0, 0.0]),
            block([0.0, 0.0], [1.0, 3.0]),
            block([-9.0, 5.0], [-8.0, 6.0]),
        ];
        for mut course in Course::<D>::standing(&level, [-1.0, 0.0], Default::default()) {
            let own = course.handles[2];
            course.character = course.character.with_collider(own);
            course.world.set_ignored(own, course.handles[1], true).unwrap();
            course.go([4.0, FALL]);
            course.assert_stands_at([3.0, 0.0]);
            course.world.remove(own).unwrap();
            let refused = course.world.query().move_character(&course.character, [0.0; D]);
            assert_eq!(refused, Err(WorldError::StaleHandle(own)));
        }
    }

    fn a_character_passes_what_the_filter_of_its_collider_leaves_out() {
        let wall =
            |x: f32, layer| block([x, 0.0], [x + 1.0, 3.0]).with_filter(Filter::new(layer, !0));
        let own = block([-9.0, 5.0], [-8.0, 6.0]).with_filter(Filter::new(1, 1));
        let level = [block([-6.0, -1.0], [6.0, 0.0]), wall(0.0, 2), wall(3.0, 1), own];
        for mut course in Course::<D>::standing(&level, [-1.0, 0.0], Default::default()) {
            course.character = course.character.with_collider(course.handles[3]);
            course.go([6.0, FALL]);
            course.assert_stands_at([3.0 - HALF_WIDTH - SKIN, 0.0]);
        }
    }

    fn a_saved_character_goes_on_riding_its_platform() {
        for mut course in Course::<D>::standing(
            &[shelf([-2.0, -0.2], [2.0, 0.0])],
            [0.0, 0.0],
            Default::default(),
        ) {
            let text = serde_json::to_string(&course.character).unwrap();
            let mut loaded = course.clone();
            loaded.character = serde_json::from_str(&text).unwrap();
            for course in [&mut course, &mut loaded] {
                course.shift(0, [0.125, 0.5]);
            }
            assert_eq!(loaded.go([0.0, FALL]), course.go([0.0, FALL]));
            loaded.assert_stands_at([0.125, 0.5]);

            for (right, wrong, cause) in [
                (r#""skin":0.01"#, r#""skin":-1"#, "skin"),
                (r#""up":["#, r#""up":[0,"#, "a number for each axis"),
                (r#""origin":[0.0"#, r#""origin":[1e30"#, "ground is out of range"),
            ] {
                let error =
                    serde_json::from_str::<Character<D>>(&text.replace(right, wrong)).unwrap_err();
                assert!(error.to_string().contains(cause), "{error}");
            }
        }
    }

    fn a_slow_walk_at_10_000_km_is_that_at_the_origin() {
        let stairs = surface::<D>(&[[-2.0, 0.0], [0.0, 0.0], [0.0, 0.2], [2.0, 0.5]]);
        let (level, here) = ([Collider::new(stairs), shelf([-2.0, 0.4], [-0.5, 0.5])], [1e7; D]);
        let far = level.clone().map(|it| it.clone().at_far(FarPose::new(here, it.pose())));
        let start = |level: &[Collider<D>]| Course::each(level, [-0.6, 0.6], Default::default());
        for (mut near, mut far) in start(&level).zip(start(&far)) {
            // 0.1 m/s at 60 frames a second, off a shelf and up a step, on a level that moves.
            for frame in 0..600 {
                let (motion, shift) =
                    (vector([0.1 / 60.0, -0.02]), vector([frame as f32 / 4096.0, 0.0]));
                near.world.set_pose(near.handles[0], Pose::at(shift)).unwrap();
                far.world
                    .set_far_pose(far.handles[0], FarPose::new(here, Pose::at(shift)))
                    .unwrap();
                let movement = far
                    .world
                    .query()
                    .relative_to(here)
                    .move_character(&far.character, motion)
                    .unwrap();
                far.character.apply(&movement);
                assert_eq!(movement.pose(), near.go_by(motion).pose());
            }
            assert!(far.feet()[0] > 0.45 && far.feet()[1] > 0.2, "{:?}", far.feet());
        }
    }

    fn a_wall_holds_back_a_character_that_is_carried() {
        let level = [block([-9.0, -1.0], [9.0, 0.0]), block([1.0, 0.1], [1.1, 3.0])];
        for mut course in Course::<D>::standing(&level, [0.0, 0.0], Default::default()) {
            for _ in 0..8 {
                course.shift(0, [0.5, 0.0]);
                course.go([0.0, FALL]);
            }
            course.assert_stands_at([1.0 - HALF_WIDTH - SKIN, 0.0]);
        }
    }

    fn a_character_falls_when_its_ground_is_removed() {
        for mut course in Course::<D>::on(&[[-2.0, 0.0], [2.0, 0.0]], [0.0, 0.0]) {
            course.world.remove(course.handles[0]).unwrap();
            let fall = course.go([0.0, -0.25]);
            assert!(fall.ground().is_none() && (fall.translation()[1] + 0.25).abs() < 1e-6);
        }
    }

    fn a_one_way_platform_is_jumped_through_landed_on_and_dropped_through() {
        let line = Collider::new(surface(&[[-2.0, 2.5], [2.0, 2.5]])).one_way(vector([0.0, 1.0]));
        for platform in [shelf::<D>([-2.0, 2.4], [2.0, 2.5]), line] {
            let level = [block([-6.0, -1.0], [6.0, 0.0]), platform];
            for mut course in Course::standing(&level, [0.0, 0.0], Default::default()) {
                // The first jump ends with its feet just short of the top, and must not pop up.
                for (frames, ends_on) in [(39, 0.0), (42, 2.5)] {
                    let up = course.repeat(frames, [0.0, 0.0625]);
                    assert!(up.iter().all(|it| (it.translation()[1] - 0.0625).abs() < 1e-6));
                    let down = course.repeat(50, [0.0, -0.0625]);
                    assert!(down.iter().all(|it| it.translation()[1] <= 0.0));
                    course.assert_stands_at([0.0, ends_on]);
                }
                course.character.set_dropping(true);
                assert!(course.go([0.0, 0.0]).ground().is_none());
                course.character.set_dropping(false);
                course.repeat(50, [0.0, -0.0625]);
                course.assert_stands_at([0.0, 0.0]);
            }
        }
    }

    fn the_ends_of_a_one_way_platform_are_no_walls() {
        let level = [block([-6.0, -1.0], [6.0, 0.0]), shelf([-1.0, 0.5], [1.0, 1.5])];
        for mut course in Course::<D>::standing(&level, [-2.0, 0.0], Default::default()) {
            let walk = course.repeat(64, [0.0625, FALL]);
            assert!(walk.iter().all(|it| it.translation() == vector([0.0625, 0.0])));
        }
    }

    fn a_shelf_that_a_character_is_in_does_not_hide_the_one_under_its_feet() {
        let child = |y: f32| {
            let part = block::<D>([-2.0, y - 0.1], [2.0, y]);
            Child::from(*part.shape().as_cuboid().unwrap()).at(part.pose())
        };
        let rack = Collider::new(Compound::new([child(0.0), child(1.5)]).unwrap());
        for mut course in
            Course::each(&[rack.one_way(vector([0.0, 1.0]))], [-4.0, 0.3], Default::default())
        {
            course.go([4.0, 0.0]);
            course.repeat(16, [0.0625, -0.1]);
            course.assert_stands_at([1.0, 0.0]);
        }
    }

    fn a_one_way_lift_catches_a_character_that_falls_to_meet_it() {
        for gap in [0.4, 0.43, 0.46, 0.49] {
            for mut course in Course::<D>::each(
                &[shelf([-2.0, -0.2], [2.0, 0.0])],
                [0.0, gap],
                Default::default(),
            ) {
                for _ in 0..10 {
                    course.shift(0, [0.0, 0.08]);
                    course.go([0.0, -0.02]);
                }
                course.assert_stands_at([0.0, 0.8]);
            }
        }
    }
);

#[test]
fn a_turntable_takes_a_character_round_and_turns_it() {
    let table = block::<3>([-4.0, -1.0], [4.0, 0.0]);
    for mut course in Course::standing(&[table], [2.0, 0.0], Default::default()) {
        for frame in 1..=90 {
            let pose = Pose::from_axis_angle(
                [0.0, -0.5, 0.0],
                [0.0, 1.0, 0.0],
                (frame as f32).to_radians(),
            );
            course.world.set_pose(course.handles[0], pose).unwrap();
            course.go([0.0, FALL]);
        }
        course.assert_stands_at([0.0, 0.0]);
        let pose = course.character.pose();
        assert!((pose.position()[2] + 2.0).abs() < 1e-4);
        assert!(pose.transform_vector([1.0, 0.0, 0.0])[2] < -0.99999);
    }
}

#[test]
fn a_character_stays_upright_and_in_its_place_on_a_seesaw() {
    let plank = block::<2>([-4.0, -0.1], [4.0, 0.1]);
    for mut course in Course::standing(&[plank], [2.0, 0.1], Default::default()) {
        for frame in 1..=240 {
            let angle = 0.3 * (std::f32::consts::TAU * frame as f32 / 120.0).sin();
            course.world.set_pose(course.handles[0], Pose::from_angle([0.0; 2], angle)).unwrap();
            assert!(course.go([0.0, FALL]).ground().is_some());
        }
        let pose = course.character.pose();
        assert!((pose.position()[0] - 2.0).abs() < 0.02 && pose.angle() == 0.0, "{pose:?}");
        assert!((pose.position()[1] - 0.1 - HALF_HEIGHT - SKIN).abs() < SLACK);
    }
}

#[test]
fn a_jump_up_through_a_one_sided_one_way_chain_goes_as_far_as_it_is_asked_to() {
    let ledge = Chain::open([[5.0, 2.5], [-5.0, 2.5]]).unwrap().with_sides(Sides::Front);
    let level = [Collider::new(ledge).one_way([0.0, 1.0])];
    for mut course in Course::<2>::each(&level, [0.0, 0.0], Default::default()) {
        let jump = course.repeat(48, [0.0, 0.0625]);
        assert!(jump.iter().all(|it| (it.translation()[1] - 0.0625).abs() < 1e-5));
        course.repeat(20, [0.0, -0.0625]);
        course.assert_stands_at([0.0, 2.5]);
    }
}
