//! What a character does on floors, walls, slopes and steps.

use std::array::from_fn;
use std::f32::consts::{FRAC_PI_2, PI};

use collide8::scalar::{self, Dim};
use collide8::{
    Ball, Capsule, Character, CharacterError, CharacterOptions, Collider, Cuboid, Filter,
    HalfSpace, HeightField, Pose, QueryError, VoxelGrid, World, WorldError,
};
use collide8_tests::characters::{HALF_HEIGHT, HALF_WIDTH, SKIN, SLACK, shapes};
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use super::course::{Course, FALL, block, in_both, surface, vector};
use super::setup::pool;

/// The x of a character that touches a wall at 0 from the left.
const AT_WALL: f32 = -HALF_WIDTH - SKIN;

fn ramp(degrees: f32) -> [[f32; 2]; 3] {
    [[-6.0, 0.0], [0.0, 0.0], [6.0, 6.0 * degrees.to_radians().tan()]]
}

/// Steps up from x = 0, with a long landing.
fn stairs(count: usize, rise: f32, run: f32) -> Vec<[f32; 2]> {
    let step = |k: usize| [0, 1].map(|up| [k as f32 * run, (k + up) as f32 * rise]);
    let steps = (0..count).flat_map(step);
    [[-6.0, 0.0]].into_iter().chain(steps).chain([[9.0, count as f32 * rise]]).collect()
}

in_both!(
    fn a_character_keeps_its_speed_over_the_seams_of_any_floor() {
        let tiles = |kind: fn(Collider<D>) -> Collider<D>| {
            (-8..8)
                .map(|k| kind(block([0.5 * k as f32, -1.0], [0.5 * k as f32 + 0.5, 0.0])))
                .collect()
        };
        let grid = VoxelGrid::from_fn([32; D], [0.25; D], |at| (at[1] < 16).then_some(0)).unwrap();
        let floors: [Vec<Collider<D>>; 5] = [
            vec![Collider::new(surface(&[[-4.0, 0.0], [4.0, 0.0]]))],
            tiles(Collider::fixed),
            tiles(Collider::welded),
            vec![Collider::new(grid).at(Pose::at([-4.0; D]))],
            vec![Collider::new(HalfSpace::new(vector([0.0, 1.0])))],
        ];
        for mut course in
            floors.iter().flat_map(|it| Course::standing(it, [-3.0, 0.0], Default::default()))
        {
            for movement in course.repeat(96, [0.0625, FALL]) {
                assert_eq!(movement.translation(), vector([0.0625, 0.0]));
                assert!(movement.hits().is_empty() && movement.ground().is_some());
            }
            course.assert_stands_at([3.0, 0.0]);
        }
    }

    fn a_wall_stops_a_character_a_skin_away_at_any_speed_and_is_reported() {
        for speed in [0.002, 0.07, 1e4] {
            for mut course in Course::<D>::on(&[[-6.0, 0.0], [0.0, 0.0], [0.0, 5.0]], [-0.5, 0.0]) {
                course.repeat(100, [speed, FALL]);
                course.assert_stands_at([AT_WALL, 0.0]);
                let pressing = course.go([speed, FALL]);
                assert!(pressing.translation().iter().all(|x| x.abs() <= 1e-6 * speed));
                let &[hit] = pressing.hits() else { panic!("{pressing:?}") };
                assert!(hit.normal()[0] < -0.9999 && hit.point()[0].abs() < SLACK);
                assert!((hit.blocked() / speed - 1.0).abs() < 1e-3);
                assert_eq!(hit.collider().handle(), course.handles[0]);
            }
        }
    }

    fn a_walkable_slope_is_stood_on_and_walked_at_full_speed_both_ways() {
        for degrees in [5.0, 30.0, 50.0] {
            for mut course in Course::<D>::on(&ramp(degrees), [-1.0, 0.0]) {
                for (frames, speed) in [(64, 0.0625), (20, 0.0), (64, -0.0625)] {
                    for movement in course.repeat(frames, [speed, -0.05]) {
                        let moved = movement.translation();
                        assert!((moved[0] - speed).abs() < 1e-4, "{degrees}: {movement:?}");
                        assert!(movement.ground().is_some() && (speed != 0.0 || moved == [0.0; D]));
                    }
                }
                course.assert_stands_at([-1.0, 0.0]);
            }
        }
    }

    fn a_steep_slope_is_climbed_neither_by_walking_nor_by_jumping() {
        for mut course in
            [53.0, 70.0].into_iter().flat_map(|it| Course::<D>::on(&ramp(it), [-1.0, 0.0]))
        {
            course.repeat(60, [0.07, FALL]);
            assert!(course.feet()[1] < SKIN + SLACK && course.character.ground().is_some());
            // Each jump is 0.1² / (2 · 0.005) = 1 high, and 0.05 more for the length of a frame.
            let (mut rise, mut jumps) = (0.0, 0);
            for _ in 0..400 {
                rise -= 0.005;
                if course.character.ground().is_some() {
                    assert!(course.feet()[1] < SKIN + SLACK, "{:?}", course.character);
                    (rise, jumps) = (0.1, jumps + 1);
                }
                course.go([0.07, rise]);
                assert!(course.feet()[1] < 1.05 + SKIN + SLACK);
            }
            assert!(jumps >= 5, "{jumps}");
        }
    }

    fn steps_up_to_the_height_are_climbed_at_any_speed_and_higher_ones_are_not() {
        for (speed, frames) in [(0.004, 750), (0.06, 50), (0.25, 12)] {
            for mut course in Course::<D>::on(&stairs(4, 0.29, 0.4), [-0.5, 0.0]) {
                for direction in [1.0, -1.0] {
                    for movement in course.repeat(frames, [direction * speed, FALL]) {
                        let is_at_speed =
                            (movement.translation()[0] - direction * speed).abs() < 1e-4;
                        assert!(
                            is_at_speed && movement.ground().is_some(),
                            "{speed}: {movement:?}"
                        );
                        assert!(movement.ground().unwrap().normal()[1] > 0.64);
                    }
                    course.assert_stands_at(if direction > 0.0 {
                        [2.5, 1.16]
                    } else {
                        [-0.5, 0.0]
                    });
                }
            }
            for mut course in Course::<D>::on(&stairs(1, 0.32, 0.4), [-0.5, 0.0]) {
                course.repeat(frames.min(99), [speed, FALL]);
                course.assert_stands_at([AT_WALL, 0.0]);
            }
        }
    }

    fn a_collider_that_a_character_ignores_does_not_keep_it_off_a_step() {
        for mut course in Course::<D>::on(&stairs(1, 0.2, 0.5), [-1.0, 0.0]) {
            let own = course
                .world
                .insert(Collider::new(Ball::from_radius(0.1)).at(Pose::at([50.0; D])))
                .unwrap();
            let ignored = course.world.insert(block([-0.5, -0.5], [1.0, 1.0])).unwrap();
            course.world.set_ignored(own, ignored, true).unwrap();
            course.character = course.character.with_collider(own);
            course.repeat(60, [0.05, FALL]);
            course.assert_stands_at([course.feet()[0].max(1.9), 0.2]);
        }
    }

    fn a_step_under_a_low_ceiling_is_climbed_only_with_headroom() {
        for (ceiling, ends_at) in [(2.05, [2.0, 0.2]), (1.95, [AT_WALL, 0.0])] {
            let level = [
                block([-6.0, -1.0], [6.0, 0.0]),
                block([0.0, 0.0], [6.0, 0.2]),
                block([-2.0, ceiling], [6.0, 3.0]),
            ];
            for mut course in Course::<D>::standing(&level, [-3.0, 0.0], Default::default()) {
                course.repeat(80, [0.0625, FALL]);
                if course.character.shape().as_capsule().is_some() && ceiling < 2.0 {
                    // A round foot reaches over the step's edge, and may ride up it as far as the ceiling.
                    let [x, y] = course.feet();
                    let head = y + 2.0 * HALF_HEIGHT + SKIN;
                    assert!((AT_WALL..0.0).contains(&x) && head < ceiling + SLACK, "{x}, {y}");
                } else {
                    course.assert_stands_at(ends_at);
                }
            }
        }
    }

    fn a_ramp_that_meets_a_ceiling_stops_a_character_and_keeps_it_still() {
        let level = [Collider::new(surface(&ramp(10.0))), block([-2.0, 2.2], [6.0, 3.0])];
        for mut course in Course::<D>::standing(&level, [-3.0, 0.0], Default::default()) {
            let last = course.repeat(120, [0.07, FALL]).split_off(100);
            assert!(last.iter().all(|it| it.translation() == [0.0; D] && it.ground().is_some()));
            assert!((course.feet()[1] + 2.0 * HALF_HEIGHT + SKIN - 2.2).abs() < SLACK);
        }
    }

    fn ground_further_down_than_the_snap_distance_is_fallen_to() {
        for (drop, stays_down) in [(0.25, true), (0.7, false)] {
            for mut course in Course::<D>::on(&stairs(1, drop, 1.0), [1.0, drop]) {
                let walk = course.repeat(64, [-0.0625, -0.02]);
                assert_eq!(walk.iter().all(|it| it.ground().is_some()), stays_down);
                course.assert_stands_at([-3.0, 0.0]);
                let jump = course.go([0.0, 0.01]);
                assert!(jump.ground().is_none() && (jump.translation()[1] - 0.01).abs() < 1e-6);
            }
        }
    }

    fn a_groove_of_two_steep_slopes_holds_a_character_up() {
        let groove = [Collider::new(surface(&[[-2.0, 5.0], [0.0, 0.0], [2.0, 5.0]]))];
        for mut course in Course::<D>::each(&groove, [0.4, 3.0], Default::default()) {
            let last = course.repeat(60, [0.0, -0.1]).split_off(50);
            assert!(last.iter().all(|it| it.translation() == [0.0; D]), "{last:?}");
            assert!(last.iter().all(|it| it.ground().is_some_and(|it| it.normal()[1] > 0.999)));
            assert!(course.feet()[0].abs() < SLACK);
        }
    }

    fn a_character_is_pushed_out_of_what_it_starts_in() {
        let corner = [block([-6.0, -1.0], [6.0, 0.0]), block([0.0, -1.0], [2.0, 5.0])];
        for mut course in Course::<D>::each(&corner, [-0.1, -0.25], Default::default()) {
            assert_eq!(course.go([0.0, 0.0]).depth(), 0.0);
            course.assert_stands_at([AT_WALL, 0.0]);
        }
    }

    fn a_press_pushes_a_character_up_to_a_thin_wall_and_not_through_it() {
        let room = Collider::new(surface(&[[-6.0, 0.0], [0.0, 0.0], [0.0, 5.0]]));
        let level = [room, block([-9.0, 0.0], [-2.0, 4.0])];
        for mut course in Course::<D>::standing(&level, [-1.0, 0.0], Default::default()) {
            for frame in 1..=16 {
                course.shift(1, [0.1, 0.0]);
                let (face, depth) = (0.1 * frame as f32 - 2.0, course.go([0.0, FALL]).depth());
                let wanted = (face - AT_WALL).clamp(-1.0, AT_WALL);
                course.assert_stands_at([wanted, 0.0]);
                assert!(
                    (depth - (face + HALF_WIDTH - wanted).max(0.0)).abs() < 2.0 * SLACK,
                    "{depth}"
                );
            }
        }
    }

    fn a_character_stands_up_only_where_there_is_room() {
        let level = [block([-6.0, -1.0], [6.0, 0.0]), block([0.0, 1.2], [2.0, 3.0])];
        for mut course in Course::<D>::standing(&level, [-1.0, 0.0], Default::default()) {
            let tall = course.character.shape().clone();
            course.character =
                course.character.with_shape(Capsule::upright(0.2, HALF_WIDTH)).unwrap();
            for has_room in [false, true] {
                course.repeat(32, [0.0625, FALL]);
                let standing = course.character.with_shape(&tall).unwrap();
                assert_eq!(course.world.query().has_room(&standing), Ok(has_room));
                assert!((standing.pose().position()[1] - HALF_HEIGHT - SKIN).abs() < SLACK);
            }
            assert!((course.feet()[0] - 3.0).abs() < 1e-5);
        }
    }

    fn any_direction_can_be_up() {
        let random = &mut Random::<D>::new(5);
        for shape in shapes::<D>().iter().cycle().take(18) {
            let frame = Dim::pose(random.point() * 20.0, random.turn());
            let mut world = World::new();
            world.insert(Collider::new(surface(&stairs(3, 0.25, 0.5))).at(frame)).unwrap();
            let options =
                CharacterOptions::default().with_up(frame.transform_vector(vector([0.0, 7.0])));
            let start = frame.compose(&Pose::at(vector([-1.0, 1.0])));
            let character = Character::new(shape, start, options).unwrap();
            let mut course = Course { world, handles: Vec::new(), character };
            course.go_by(frame.transform_vector(vector([0.0, -1.0])));
            (0..64).for_each(|_| _ = course.go_by(frame.transform_vector(vector([0.0625, FALL]))));
            let end = frame.inverse_transform_point(course.character.pose().position());
            let expected = vector::<D>([3.0, 0.75 + HALF_HEIGHT + SKIN]);
            assert!(
                (0..D).all(|k| (end[k] - expected[k]).abs() < 2.0 * SLACK),
                "{shape:?}: {end:?}"
            );
        }
    }

    fn sensors_hidden_colliders_and_its_own_do_not_stop_a_character() {
        let hidden = block([2.0, 0.0], [3.0, 3.0]).with_filter(Filter::new(2, !0));
        let level =
            [block([-6.0, -1.0], [6.0, 0.0]), block([0.0, 0.0], [1.0, 3.0]).sensor(), hidden];
        for mut course in Course::<D>::standing(&level, [-1.0, 0.0], Default::default()) {
            let own = Collider::new(course.character.shape()).at(course.character.pose());
            let character = course.character.with_collider(course.world.insert(own).unwrap());
            let query = course.world.query().with_filter(Filter::new(!0, !2));
            let movement = query.move_character(&character, vector([6.0, FALL])).unwrap();
            assert_eq!(movement.translation(), vector([6.0, 0.0]));
            assert_eq!(query.has_room(&character), Ok(true));
        }
    }

    fn a_jump_reports_its_ceiling_and_the_ground_its_material() {
        let level = [Collider::new(
            VoxelGrid::from_fn([8; D], [1.0; D], |at| {
                [Some(7), None, None, Some(9)][at[1] as usize % 4]
            })
            .unwrap(),
        )
        .at(Pose::at([-4.5; D]))];
        for mut course in Course::<D>::each(&level, [0.0, 0.6], Default::default()) {
            assert_eq!(course.go([0.0, -1.0]).ground().unwrap().part().material(), 7);
            let jump = course.go([0.0, 1.0]);
            let &[hit] = jump.hits() else { panic!("{jump:?}") };
            assert!(hit.normal()[1] < -0.9999 && hit.part().material() == 9);
            assert!((course.feet()[1] + 2.0 * HALF_HEIGHT + SKIN - 2.5).abs() < SLACK);
        }
    }

    fn two_characters_that_walk_into_one_place_part_in_the_next_move_and_give_the_floor_no_event() {
        for course in Course::<D>::on(&[[-6.0, 0.0], [6.0, 0.0]], [0.0, 0.0]) {
            let Course { mut world, character, handles } = course;
            let mut pair = [-1.0, 1.0].map(|x| {
                let mut own = character.clone();
                own.teleport(Pose::at(vector([x, HALF_HEIGHT + SKIN])));
                let collider = world.insert(Collider::new(own.shape()).at(own.pose())).unwrap();
                own.with_collider(collider)
            });
            let gaps = [0.75, 0.0].map(|step| {
                let (motions, mut answers) = ([step, -step].map(|x| vector([x, FALL])), Vec::new());
                world.query().move_characters(&pair, &motions, &mut answers).unwrap();
                for (own, answer) in pair.iter_mut().zip(answers) {
                    own.apply(&answer.unwrap());
                    world.set_pose(own.collider().unwrap(), own.pose()).unwrap();
                }
                world.update().unwrap();
                assert!(world.events().iter().all(|it| it.a().handle() != handles[0]));
                pair[1].pose().position()[0] - pair[0].pose().position()[0] - 2.0 * HALF_WIDTH
            });
            assert!((gaps[0] + 0.1).abs() < SLACK && gaps[1] > SKIN - SLACK, "{gaps:?}");
        }
    }

    fn a_crowd_moves_alike_alone_together_and_on_any_threads_and_never_overlaps() {
        let (random, mut world) = (&mut Random::<D>::new(9), World::new());
        let floor =
            [[-9.0, 9.0], [-9.0, 0.0], [-2.0, 0.0], [1.0, 1.0], [1.0, 0.8], [9.0, 0.0], [9.0, 9.0]];
        let mut solids = vec![Collider::new(surface(&floor)).fixed()];
        for shape in shapes::<D>().iter().cycle().take(12) {
            let place = Point([random.between(-8.0, 8.0), 0.2, random.between(-3.0, 3.0)]);
            solids.push(Collider::new(shape).at(Dim::pose(place, random.turn())));
        }
        solids.iter().for_each(|it| _ = world.insert(it.clone()).unwrap());
        world.insert(block([-8.0, 2.5], [-3.0, 2.6]).one_way(vector([0.0, 1.0]))).unwrap();
        world.update().unwrap();
        let mut crowd = Vec::from_iter(shapes::<D>().iter().cycle().take(60).map(|shape| {
            let place = vector([random.between(-8.0, 8.0) as f32, 2.9]);
            Character::new(shape, Pose::at(place), Default::default()).unwrap()
        }));
        let (pools, mut answers, mut grounded) = ([1, 3].map(pool), Vec::new(), 0);
        for frame in 0..120 {
            let motion = |k: usize| {
                let way =
                    Random::<D>::new((k + frame / 20 * 99) as u64).direction().narrowed::<D>();
                from_fn(|axis| [0.1, 0.1, 0.02][axis] * way[axis] - [0.0, 0.07, 0.0][axis])
            };
            let motions = Vec::from_iter((0..crowd.len()).map(motion));
            pools[frame % 2]
                .install(|| world.query().move_characters(&crowd, &motions, &mut answers))
                .unwrap();
            for ((character, motion), answer) in crowd.iter_mut().zip(motions).zip(&answers) {
                assert_eq!(answer, &world.query().move_character(character, motion));
                character.apply(answer.as_ref().unwrap());
                grounded += usize::from(character.ground().is_some());
                for solid in &solids {
                    let gap = scalar::distance(
                        solid.shape(),
                        &solid.pose(),
                        character.shape(),
                        &character.pose(),
                    );
                    assert!(gap.unwrap().distance() > SKIN - SLACK, "{character:?}");
                }
            }
        }
        assert!(grounded > 60 * 40, "{grounded}");
    }
);

/// A floor with walls that meet at x = 0, each `spread` from the x axis for a unit along it.
fn wedge(spread: f32) -> [Collider<3>; 3] {
    let wall = |side: f32| Collider::new(HalfSpace::new([-spread, 0.0, side]));
    [block([-30.0, -1.0], [1.0, 0.0]), wall(1.0), wall(-1.0)]
}

#[test]
fn a_wall_takes_only_the_motion_into_it() {
    for mut course in Course::<3>::on(&[[-6.0, 0.0], [0.0, 0.0], [0.0, 5.0]], [-0.5, 0.0]) {
        for frame in 0..48 {
            let [x, y, z] = course.go_by([0.05, FALL, 0.0625]).translation();
            assert!((z - 0.0625).abs() < 1e-4 && y == 0.0 && (frame < 4 || x.abs() < 1e-4));
        }
        course.assert_stands_at([AT_WALL, 0.0]);
    }
}

#[test]
fn a_character_comes_to_rest_in_an_acute_corner_where_it_fits() {
    for spread in [0.05, 0.25, 0.9] {
        let reach = HALF_WIDTH + SKIN;
        let start = [-reach / spread - 2.0, 0.0];
        for (k, mut course) in
            Course::standing(&wedge(spread), start, Default::default()).enumerate()
        {
            let walk = Vec::from_iter((0..90).map(|_| course.go_by([0.07, FALL, 0.002])));
            assert!(walk.iter().all(|it| it.translation()[0] > -1e-4), "it never backs out");
            assert!(walk[80..].iter().all(|it| it.translation() == [0.0; 3]), "{:?}", &walk[88..]);
            // A box touches by its front corners, and the others at their radius from the walls.
            let fits = reach * if k == 1 { 1.0 + spread } else { spread.hypot(1.0) } / spread;
            assert!((course.feet()[0] + fits).abs() < SLACK / spread, "{:?}", course.feet());
        }
    }
}

#[test]
fn a_slope_is_crossed_without_a_drift_down_it() {
    for mut course in Course::<3>::on(&ramp(35.0), [2.0, 1.6]) {
        let start = course.character.pose().position();
        (0..48).for_each(|_| _ = course.go_by([0.0, -0.1, 0.0625]));
        let [x, y, z] = course.character.pose().position();
        assert!(x == start[0] && (y - start[1]).abs() < SLACK && z == 3.0, "{x}, {y}, {z}");
    }
}

#[test]
fn a_character_that_is_buried_in_solid_terrain_comes_up() {
    let terrain = HeightField::new([[0.0; 9]; 9], [1.0; 2]).unwrap().solid();
    let level = [Collider::new(terrain).at(Pose::at([-4.1, 0.0, -4.2]))];
    for mut course in Course::each(&level, [0.0, -3.0], Default::default()) {
        course.go([0.0, FALL]);
        course.assert_stands_at([0.0, 0.0]);
    }
}

#[test]
fn bad_options_and_motions_are_errors_that_name_the_cause() {
    let (good, ball) = (CharacterOptions::<2>::default(), Ball::from_radius(0.5));
    for (options, error) in [
        (good.with_up([0.0; 2]), CharacterError::InvalidUp),
        (good.with_up([f32::NAN, 1.0]), CharacterError::InvalidUp),
        (good.with_max_slope(FRAC_PI_2), CharacterError::InvalidMaxSlope),
        (good.with_max_slope(-PI), CharacterError::InvalidMaxSlope),
        (good.with_step_height(-0.1), CharacterError::InvalidStepHeight),
        (good.with_snap_distance(f32::INFINITY), CharacterError::InvalidSnapDistance),
        (good.with_skin(f32::NAN), CharacterError::InvalidSkin),
    ] {
        assert_eq!(Character::new(ball, Pose::IDENTITY, options).err(), Some(error));
    }
    let line = surface::<2>(&[[0.0, 0.0], [1.0, 0.0]]);
    for shape in [line, HalfSpace::new([0.0, 1.0]).into(), Cuboid::new([-1.0, 1.0]).into()] {
        let refused = Character::new(shape, Pose::IDENTITY, good);
        assert_eq!(refused.err(), Some(CharacterError::InvalidShape));
    }

    let (world, mut answers) = (World::new(), Vec::new());
    let crowd =
        [0.0, 0.0, f32::NAN].map(|x| Character::new(ball, Pose::at([x, 0.0]), good).unwrap());
    let motions = [[f32::INFINITY, 0.0], [1.0, 0.0], [1.0, 0.0]];
    world.query().move_characters(&crowd, &motions, &mut answers).unwrap();
    let moved = Vec::from_iter(answers.iter().cloned().map(|it| it.map(|it| it.translation())));
    let error = world.query().move_characters(&crowd, &motions[1..], &mut answers).unwrap_err();
    assert_eq!(error.to_string(), "there are 3 characters, but 2 motions");
    assert!(answers.is_empty());
    let too_far = WorldError::InvalidQuery(QueryError::InvalidTranslation);
    assert_eq!(moved, [Err(too_far), Ok([1.0, 0.0]), Err(WorldError::InvalidNewPose)]);
}
