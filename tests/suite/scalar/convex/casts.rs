//! What a cast does when it starts in contact.

use collide8::scalar::cast_shape;
use collide8::{Ball, CastOptions, Pose, ShapeHit, ShapeRef, StartPolicy};

use super::{HERE, assert_near, cube, floor};

fn cast_at_floor<'a>(
    shape: impl Into<ShapeRef<'a, 3>>,
    height: f32,
    translation: [f32; 3],
    options: CastOptions,
) -> Option<ShapeHit<3>> {
    cast_shape(&floor(), &HERE, shape.into(), &Pose::at([0.0, height, 0.0]), translation, &options)
        .unwrap()
}

fn policy(policy: StartPolicy) -> CastOptions {
    CastOptions::default().with_start_policy(policy)
}

#[test]
fn a_start_in_contact_is_reported_missed_or_measured() {
    let cast = |choice| cast_at_floor(&cube(), 1.25, [0.0, 1.0, 0.0], policy(choice));
    let reported = cast(StartPolicy::Report).unwrap();
    assert!(reported.started_in_overlap() && (0.75..=1.0).contains(&reported.point()[1]));
    assert_eq!((reported.fraction(), reported.normal()), (0.0, None));
    assert_eq!(cast(StartPolicy::Miss), None);
    let deepest = cast(StartPolicy::Deepest).unwrap();
    assert!(deepest.started_in_overlap());
    assert_eq!(
        (deepest.depth(), deepest.normal(), deepest.point()[1]),
        (0.25, Some([0.0, 1.0, 0.0]), 1.0)
    );
}

#[test]
fn a_resting_box_slides_and_lifts_off_but_does_not_sink() {
    for height in [1.5, 1.4] {
        let cast =
            |by| cast_at_floor(&cube(), height, by, policy(StartPolicy::IgnoreUnlessApproaching));
        assert_eq!([cast([3.0, 0.0, 1.0]), cast([0.0, 1.0, 0.0]), cast([0.0; 3])], [None; 3]);
        let blocked = cast([3.0, -0.001, 0.0]).unwrap();
        assert_eq!((blocked.fraction(), blocked.normal()), (0.0, Some([0.0, 1.0, 0.0])));
    }
}

#[test]
fn a_box_slides_onto_a_flush_tile_from_its_very_edge() {
    let options = policy(StartPolicy::IgnoreUnlessApproaching);
    for [x, z] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [1.0, -1.0]] {
        let hit =
            cast_shape(&cube(), &HERE, &cube(), &Pose::at([x, 1.0, z]), [-x, 0.0, -z], &options);
        assert_eq!(hit, Ok(None));
    }
}

#[test]
fn only_a_ball_that_starts_in_contact_encroaches() {
    let (ball, options) = (Ball::from_radius(0.5), CastOptions::default().with_encroachment(0.125));
    let fall = |height| cast_at_floor(&ball, height, [0.0, -1.0, 0.0], options).unwrap();
    assert_near([fall(1.5).fraction(), fall(1.5).depth()], [0.125, 0.125], 1e-7);
    assert_near([fall(2.0).fraction(), fall(2.0).depth()], [0.5, 0.0], 1e-7);
    assert!(fall(1.375).started_in_overlap());
    assert_eq!(cast_at_floor(&ball, 1.5, [1.0, 0.0, 0.0], options), None);
}

#[test]
fn the_maximum_fraction_is_closed_and_may_be_infinite() {
    let fall = |by, most| {
        let options = CastOptions::default().with_max_fraction(most);
        cast_at_floor(&cube(), 4.5, [0.0, by, 0.0], options).map(|hit| hit.fraction())
    };
    assert_eq!([fall(-1.0, 3.0), fall(-1.0, 2.999)], [Some(3.0), None]);
    assert_eq!([-1.0, 0.0, 1.0].map(|by| fall(by, f32::INFINITY)), [Some(3.0), None, None]);
}
