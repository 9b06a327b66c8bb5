use std::f32::consts::SQRT_2;

use macroquad::math::{Quat, Vec2, Vec3, vec2, vec3};

use crate::drag::Button;
use crate::palette::GREEN;
use crate::picture::Mark;
use crate::scenes::Preset;
use crate::scenes::query::Query;
use crate::space::Placement;
use crate::testbed::{Command, Testbed};
use crate::timing::Method;

/// A square of half width 1 at the origin, and a ball of radius 1 on the x axis.
fn square_and_ball(query: &str, x: f32) -> Testbed {
    Testbed::opening(&format!(
        r#"{{"dim":2,"query":"{query}","a":{{"type":"box","half":[1,1],"at":[0,0]}},
            "b":{{"type":"ball","radius":1,"at":[{x},0]}},"translation":[-4,0]}}"#
    ))
}

fn by_both(mut testbed: Testbed, check: impl Fn(&Testbed)) {
    for method in Method::ALL {
        testbed.must(Command::SetMethod(method));
        check(&testbed);
    }
}

/// A preset whose objects are balls of radius 1.2, or handles, at these places.
fn balls(query: Query, is_flat: bool, places: &[Vec2]) -> Testbed {
    let mut testbed = Testbed::showing(Preset::Query(query), is_flat);
    for choice in testbed.scene.choices().iter().filter(|it| it.name.starts_with("Shape")) {
        testbed.choose(choice.name, "Ball");
    }
    for (object, place) in places.iter().enumerate() {
        testbed.scene.place(object, place.extend(0.0).into()).unwrap();
    }
    testbed
}

#[test]
fn lines_of_queries_are_answered() {
    by_both(square_and_ball("overlap", 2.0), |it| assert_eq!(it.answer("overlap"), "yes"));
    by_both(square_and_ball("overlap", 2.1), |it| assert_eq!(it.answer("overlap"), "no"));
    by_both(square_and_ball("distance", 3.0), |it| {
        it.expect("distance", &[1.0]);
        it.expect("on B", &[2.0, 0.0]);
    });
    by_both(square_and_ball("penetration", 1.75), |it| {
        it.expect("depth", &[0.25]);
        assert!(it.position(2).abs_diff_eq(vec3(2.0, 0.0, 0.0), 1e-5));
    });
    by_both(square_and_ball("cast", 3.0), |it| it.expect("fraction", &[0.25]));
    let ray = r#"{"dim":3,"query":"ray","a":{"type":"ball","radius":1,"at":[0,0,0]},
        "ray":{"origin":[0,5,0],"translation":[0,-8,0]}}"#;
    by_both(Testbed::opening(ray), |it| {
        it.expect("fraction", &[0.5]);
        it.expect("normal", &[0.0, 1.0, 0.0]);
    });
}

#[test]
fn a_drag_moves_a_shape_by_the_pointers_way() {
    let mut testbed = square_and_ball("distance", 3.0);
    testbed.drag(Button::Left, vec3(3.5, 0.5, 0.0), vec3(4.5, 5.5, 0.0));
    // From the corner at (1, 1) to the centre at (4, 5).
    testbed.expect("distance", &[4.0]);
    testbed.expect("normal", &[0.6, 0.8]);
}

#[test]
fn a_drag_in_3d_keeps_the_shape_under_the_pointer() {
    let mut testbed = balls(Query::Distance, false, &[vec2(-2.0, 0.0), vec2(2.0, 0.0)]);
    let goal = vec2(300.0, 150.0);
    testbed.must(Command::Press(Button::Left, testbed.camera.project(Vec3::X * 2.0).unwrap()));
    testbed.must(Command::Point(goal, true));
    assert!(testbed.position(1).y.abs() < 1e-4 && testbed.position(1).x != 2.0);
    assert_eq!(testbed.scene.pick(&testbed.camera.sight(goal)).unwrap().unwrap().object, 1);
}

#[test]
fn a_right_drag_turns_a_shape() {
    let mut testbed = square_and_ball("distance", 3.0);
    let start = testbed.camera.project(Vec3::ZERO).unwrap();
    let (_, radians) = testbed.camera.turn(Vec2::X * 100.0).to_axis_angle();
    let eighth = Vec2::X * 100.0 * 45.0_f32.to_radians() / radians;
    testbed.must(Command::Press(Button::Right, start));
    testbed.must(Command::Point(start + eighth, false));
    testbed.expect("distance", &[2.0 - SQRT_2]);
}

#[test]
fn a_drag_beside_the_shapes_moves_only_the_camera() {
    let mut testbed = square_and_ball("distance", 3.0);
    let target = testbed.camera.target;
    testbed.drag(Button::Left, vec3(0.0, 2.0, 0.0), vec3(1.0, 2.0, 0.0));
    assert!(testbed.camera.target.abs_diff_eq(target - Vec3::X, 1e-4));
    testbed.expect("distance", &[1.0]);
}

#[test]
fn casts_rays_and_points_follow_their_handles() {
    for is_flat in [true, false] {
        let way = [Vec2::ZERO, vec2(-4.4, 0.0), vec2(3.6, 0.0)];
        for query in [Query::Cast, Query::Impact] {
            by_both(balls(query, is_flat, &way), |it| it.expect("fraction", &[0.25]));
        }
        // B is the nearer of the two.
        let row = [Vec2::ZERO, vec2(-3.0, 0.0), vec2(3.8, 0.0), vec2(-6.2, 0.0)];
        by_both(balls(Query::Ray, is_flat, &row), |it| it.expect("fraction", &[0.2]));
        by_both(balls(Query::Point, is_flat, &[Vec2::ZERO, vec2(0.0, 0.7)]), |it| {
            it.expect("signed distance", &[-0.5]);
            for mark in &it.picture.marks {
                if let Mark::Dot(at, color) = mark {
                    assert_eq!(*color == GREEN, at.length() <= 1.2);
                }
            }
        });
    }
}

#[test]
fn a_manifold_has_the_corners_of_the_patch_within_the_margin() {
    for (is_flat, corners) in [(true, 2), (false, 4)] {
        let mut testbed = Testbed::showing(Preset::Query(Query::Manifold), is_flat);
        // Each box is 1.92 high, which leaves a gap of 0.08.
        testbed.scene.place(0, Placement::at(0.0, 0.0, 0.0)).unwrap();
        testbed.scene.place(1, Placement::at(0.5, 2.0, 0.5)).unwrap();
        for method in Method::ALL {
            testbed.must(Command::SetMethod(method));
            testbed.choose("Margin", "0");
            testbed.expect("manifolds", &[0.0]);
            testbed.choose("Margin", "0.1");
            let ids = testbed.picture.marks.iter().filter(|it| matches!(it, Mark::Id(..)));
            assert_eq!(ids.count(), corners);
            let gaps = testbed.picture.readout.iter().filter(|it| it.0.starts_with("sep"));
            assert_eq!(Vec::from_iter(gaps.map(|(_, gap)| gap.as_str())), vec!["0.0800"; corners]);
        }
    }
}

#[test]
fn both_ends_of_a_cast_turn_together() {
    let mut testbed = Testbed::showing(Preset::Query(Query::Cast), true);
    let (end, turn) = (testbed.position(2), Quat::from_rotation_z(1.0));
    testbed.scene.place(1, Placement::from(testbed.position(1)).turned(turn)).unwrap();
    let copy = testbed.scene.picture().unwrap().solids[2].placement;
    assert!(copy.rotation.abs_diff_eq(turn, 1e-5) && copy.position.abs_diff_eq(end, 1e-5));
}

/// Only pairs that the manual excludes are refused, and the shapes are drawn all the same.
#[test]
fn every_pair_of_kinds_is_answered_or_refused() {
    let is_surface = |kind: &str| ["Chain", "Heights", "Mesh"].contains(&kind);
    for (is_flat, preset) in
        [true, false].into_iter().flat_map(|it| Preset::ALL.map(|preset| (it, preset)))
    {
        let Preset::Query(query) = preset else { continue };
        let mut testbed = Testbed::showing(preset, is_flat);
        let kinds = testbed.scene.choices().swap_remove(0).options;
        for (&a, &b) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            testbed.choose("Shape A", a);
            if query != Query::Point {
                testbed.choose("Shape B", b);
            }
            let is_excluded = (is_surface(a) && is_surface(b)) || [a, b] == ["Half-space"; 2];
            let takes_any =
                matches!(query, Query::Overlap | Query::Distance | Query::Ray | Query::Point);
            let message = testbed.message();
            assert_eq!(
                message.is_some(),
                is_excluded && !takes_any,
                "{query:?} {a} {b}: {message:?}"
            );
            assert!(testbed.picture.solids.len() >= 2);
        }
    }
}
