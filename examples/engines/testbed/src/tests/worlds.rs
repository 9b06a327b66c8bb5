use macroquad::math::{Vec2, Vec3};

use crate::drag::Button;
use crate::scenes::{Preset, STEP};
use crate::space::Placement;
use crate::testbed::{Command, Testbed};
use crate::timing::Method;

#[test]
fn every_preset_runs_and_is_timed_by_both_methods() {
    for is_flat in [true, false] {
        let mut testbed = Testbed::showing(Preset::ALL[0], is_flat);
        for preset in Preset::ALL {
            assert_eq!((testbed.title.as_str(), testbed.camera.is_flat), (preset.name(), is_flat));
            for method in Method::ALL {
                testbed.must(Command::SetMethod(method));
                testbed.play(2, Vec2::ZERO);
                assert!(testbed.timing.stages(method).iter().any(|(_, time)| !time.is_zero()));
            }
            testbed.must(Command::Skip(1));
        }
    }
}

#[test]
fn the_times_of_the_other_method_last_five_seconds() {
    let mut testbed = Testbed::showing(Preset::Tiles, true);
    testbed.must(Command::SetMethod(Method::Scalar));
    testbed.play(299, Vec2::ZERO);
    assert_eq!(testbed.timing.stages(Method::Batch).len(), 4);
    testbed.play(1, Vec2::ZERO);
    assert!(testbed.timing.stages(Method::Batch).is_empty());
}

#[test]
fn a_paused_heap_falls_by_single_steps() {
    let mut testbed = Testbed::showing(Preset::Heap, true);
    let start = testbed.position(100);
    testbed.must(Command::TogglePause);
    testbed.play(5, Vec2::ZERO);
    assert_eq!(testbed.position(100), start);
    (0..6).for_each(|_| testbed.must(Command::Step));
    let fall = 0.5 * 10.0 * (6.0 * STEP).powi(2);
    assert!((start.y - testbed.position(100).y - fall).abs() < 1e-3);
    testbed.must(Command::Restart);
    assert_eq!(testbed.position(100), start);
}

#[test]
fn a_heap_lands_on_the_floor_and_both_methods_find_its_contacts() {
    for is_flat in [true, false] {
        let mut testbed = Testbed::showing(Preset::Heap, is_flat);
        testbed.choose("Bodies", "30");
        testbed.choose("Shapes", "Boxes");
        testbed.play(200, Vec2::ZERO);
        // A box that lies flat has its centre 0.36 up.
        assert!((1..=30).all(|body| (0.34..4.0).contains(&testbed.position(body).y)));
        let by_batch = testbed.numbers("manifolds");
        assert!(by_batch[0] >= 30.0);
        testbed.must(Command::SetMethod(Method::Scalar));
        testbed.expect("manifolds", &by_batch);
    }
}

#[test]
fn a_held_body_stays_and_then_falls_from_rest() {
    let mut testbed = Testbed::showing(Preset::Heap, true);
    testbed.play(10, Vec2::ZERO);
    let goal = Vec3::new(12.0, 9.0, 0.0);
    let [from, to] = [testbed.position(50), goal].map(|it| testbed.camera.project(it).unwrap());
    testbed.must(Command::Press(Button::Left, from));
    testbed.must(Command::Point(to, false));
    testbed.play(10, Vec2::ZERO);
    assert!(testbed.position(50).abs_diff_eq(goal, 1e-3));
    testbed.must(Command::Release);
    testbed.play(6, Vec2::ZERO);
    assert!(testbed.position(50).abs_diff_eq(goal - Vec3::Y * 0.05, 2e-3));
}

/// The box starts at x = 3, on a shelf whose wall is at x = 7.5. It is 1.152 long.
#[test]
fn a_box_crosses_welded_tiles_and_catches_on_others() {
    let cases = [
        ("Welded", Method::Batch, true),
        ("Separate", Method::Batch, false),
        ("Welded", Method::Scalar, false),
    ];
    for is_flat in [true, false] {
        for (tiles, method, crosses) in cases {
            let mut testbed = Testbed::showing(Preset::Tiles, is_flat);
            testbed.must(Command::SetMethod(method));
            testbed.choose("Tiles", tiles);
            let (the_box, mut farthest) = (testbed.picture.solids.len() - 4, 0.0_f32);
            for _ in 0..180 {
                testbed.play(1, Vec2::ZERO);
                farthest = farthest.max(testbed.position(the_box).x);
            }
            let is_right = if crosses { (farthest - 6.924).abs() < 0.06 } else { farthest < 5.0 };
            assert!(is_right, "{tiles} {method:?}: {farthest}");
        }
    }
}

/// The stairs lead from x = -10.7 up to a landing 2 high, and the player's centre is 0.86 over its feet.
#[test]
fn the_player_climbs_the_stairs() {
    for (is_flat, method) in [(true, Method::Scalar), (false, Method::Batch)] {
        let mut testbed = Testbed::showing(Preset::Characters, is_flat);
        testbed.choose("Characters", "1");
        testbed.must(Command::SetMethod(method));
        let player = testbed.picture.solids.len() - 1;
        testbed.scene.place(player, Placement::at(-12.0, 0.87, 0.0)).unwrap();
        // Along x, whichever way the camera looks.
        let right = testbed.camera.rotation() * Vec3::X;
        testbed.play(75, Vec2::new(right.x, Vec3::Y.cross(right).x));
        assert!(testbed.position(player).abs_diff_eq(Vec3::new(-4.5, 2.86, 0.0), 0.02));
        assert_eq!(testbed.answer("on the ground"), "1 of 1");
    }
}
