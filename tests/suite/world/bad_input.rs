//! What a world refuses, and that refusing changes nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use collide8::EventKind::{Begin, End};
use collide8::{
    Aabb, Ball, CastOptions, Chain, Collider, Cuboid, Filter, Handle, Pose, QueryError, Ray, Shape,
    ShapeCast, Support, World, WorldError,
};

use super::setup::{ball, kinds_after_update, touching_balls};

#[test]
fn a_stale_handle_is_named_by_every_call() {
    let (mut world, [live, stale]) = touching_balls();
    world.remove(stale).unwrap();
    let foreign = Handle::from_bits(1 << 32 | 77).unwrap();
    for step in 0..3 {
        let before = world.checksum();
        for handle in [stale, foreign] {
            let errors = [
                world.get(handle).err(),
                world.pose(handle).err(),
                world.remove(handle).err(),
                world.set_pose(handle, Pose::IDENTITY).err(),
                world.set_poses(&[live, handle], &[Pose::at([5.0; 2]); 2]).err(),
                world.teleport(handle, Pose::IDENTITY).err(),
                world.set_shape(handle, Cuboid::new([1.0; 2])).err(),
                world.set_filter(handle, Filter::ALL).err(),
                world.refilter(handle).err(),
                world.set_user_data(handle, 1).err(),
                world.set_enabled(handle, true).err(),
                world.set_swept(handle, true).err(),
                world.contact(live, handle).err(),
                world.contacts_of(handle).err(),
                world.impulses_mut(handle, live).err(),
                world.query().only(handle).cast_ray(&Ray::new([0.0; 2], [1.0; 2])).err(),
            ];
            assert_eq!(errors, [Some(WorldError::StaleHandle(handle)); 16]);
        }
        assert_eq!(world.checksum(), before);
        // The slot is retired, then vacant, and then another's.
        match step {
            0 => assert_eq!(kinds_after_update(&mut world), [End]),
            1 => assert_eq!(world.insert(ball(1.0, [0.0; 2])).unwrap().index(), stale.index()),
            _ => {}
        }
    }
    let message = WorldError::StaleHandle(stale).to_string();
    assert_eq!(message, "collider 1v1 has been removed, or was never in this world");
}

#[test]
fn bad_poses_shapes_and_margins_are_named_and_change_nothing() {
    let (mut world, [a, b]) = touching_balls();
    let before = world.checksum();
    for x in [f32::NAN, f32::INFINITY, -2e18] {
        for pose in [Pose::at([x, 0.0]), Pose::from_cos_sin([0.0; 2], [x, 0.0])] {
            assert_eq!(world.insert(ball(1.0, [0.0; 2]).at(pose)), Err(WorldError::InvalidNewPose));
            assert_eq!(world.set_pose(a, pose), Err(WorldError::InvalidPose(a)));
            assert_eq!(world.teleport(a, pose), Err(WorldError::InvalidPose(a)));
            assert_eq!(
                world.set_poses(&[a, b], &[Pose::at([9.0; 2]), pose]),
                Err(WorldError::InvalidPose(b))
            );
        }
        for shape in [
            Shape::from(Ball::from_radius(x)),
            Ball::new([x, 0.0], 1.0).into(),
            Cuboid::new([1.0, x]).into(),
        ] {
            assert_eq!(
                world.insert(Collider::new(shape.clone())),
                Err(WorldError::InvalidNewShape)
            );
            assert_eq!(world.set_shape(b, shape), Err(WorldError::InvalidShape(b)));
        }
        assert_eq!(world.set_margin(x), Err(WorldError::InvalidMargin));
    }
    let uneven = world.set_poses(&[a, b], &[Pose::at([9.0; 2])]).unwrap_err();
    assert_eq!(uneven.to_string(), "there are 2 handles, but 1 poses");
    assert_eq!(world.checksum(), before);
}

#[test]
fn an_update_past_the_pair_limit_loses_no_event() {
    let (mut world, [a, b]) = touching_balls();
    world.set_pair_limit(100);
    world.remove(b).unwrap();
    let bullet = world.insert(ball(0.1, [0.0, -9.0]).swept()).unwrap();
    world.set_pose(bullet, Pose::at([0.0, 9.0])).unwrap();
    let heap: Vec<_> = (0..2000).map(|_| world.insert(ball(1.0, [50.0; 2])).unwrap()).collect();
    for _ in 0..2 {
        let error = world.update().unwrap_err();
        assert_eq!(
            error.to_string(),
            "the bounds of more than 100 pairs overlap, which is the pair limit"
        );
        assert!(world.events().is_empty());
    }
    heap[2..].iter().for_each(|&it| world.set_enabled(it, false).unwrap());
    world.update().unwrap();
    let events: Vec<_> =
        world.events().iter().map(|it| (it.kind(), it.a().handle(), it.b().handle())).collect();
    assert_eq!(events, [(End, a, b), (Begin, a, bullet), (Begin, heap[0], heap[1])]);
}

#[test]
fn bad_queries_are_named() {
    let (mut world, _) = touching_balls();
    let (dot, nan, mut found) = (Shape::from(Ball::from_radius(0.1)), [f32::NAN, 0.0], Vec::new());
    let (query, cast) = (world.query(), |shape, pose, way| ShapeCast::new(shape, pose, way));
    let invalid = |cause| Some(WorldError::InvalidQuery(cause));
    assert_eq!(query.cast_ray(&Ray::new(nan, [1.0; 2])).err(), invalid(QueryError::InvalidRay));
    assert_eq!(
        query.cast_shape(&cast(&dot, Pose::IDENTITY, nan)).err(),
        invalid(QueryError::InvalidTranslation)
    );
    let backwards = cast(&dot, Pose::IDENTITY, [1.0; 2])
        .with_options(CastOptions::default().with_max_fraction(-1.0));
    assert_eq!(query.cast_shape_any(&backwards).err(), invalid(QueryError::InvalidMaxFraction));
    assert_eq!(
        query.cast_shape(&cast(&dot, Pose::at(nan), [1.0; 2])),
        Err(WorldError::InvalidNewPose)
    );
    let hollow = Ball::from_radius(-1.0);
    assert_eq!(
        query.overlap_shape(hollow, &Pose::IDENTITY, &mut found),
        Err(WorldError::InvalidNewShape)
    );
    assert_eq!(query.overlap_point(nan, &mut found), Err(WorldError::InvalidRegion));
    assert_eq!(query.overlap_box(&Aabb::EMPTY, &mut found), Err(WorldError::InvalidRegion));
    let mut listed = Vec::new();
    assert_eq!(query.overlap_points(&[[0.0; 2], nan], &mut listed), Err(WorldError::InvalidRegion));
    assert!(listed.is_empty());
    let unequal =
        query.overlap_shapes(std::slice::from_ref(&dot), &[Pose::IDENTITY; 2], &mut listed);
    assert_eq!(unequal.unwrap_err().to_string(), "there are 1 shapes, but 2 poses");
    let moving = collide8::Moving::new(Aabb::new([0.0; 2], [1.0; 2]), [1.0; 2]);
    for bad in [-1.0, f32::NAN] {
        let outcome = query.cast_bounds_all(&moving, bad, &mut Vec::new());
        assert_eq!(outcome.err(), invalid(QueryError::InvalidMaxFraction));
    }

    let rail = Shape::from(Chain::open([[0.0, 9.0], [5.0, 9.0]]).unwrap());
    let handle = world.insert(Collider::new(rail.clone())).unwrap();
    let onto_itself = ShapeCast::new(&rail, Pose::at([0.0, 1.0]), [0.0, -2.0]);
    assert_eq!(
        world.query().cast_shape(&onto_itself),
        Err(WorldError::QueryFailed(handle, QueryError::TwoSurfaces))
    );
}

/// A square that has sound bounds, but on demand gives NaN along any slanted direction.
struct Fickle(Arc<AtomicBool>);

impl Support<2> for Fickle {
    fn support(&self, direction: [f32; 2]) -> [f32; 2] {
        let fails = self.0.load(Ordering::Relaxed) && !direction.contains(&0.0);
        direction.map(|x| if fails { f32::NAN } else { x.signum() })
    }
}

#[test]
fn a_pair_that_no_query_can_answer_neither_begins_nor_ends() {
    let (mut world, fails) = (World::<2>::new(), Arc::new(AtomicBool::new(false)));
    world.insert(Collider::new(Shape::custom(Fickle(fails.clone())))).unwrap();
    let other = world.insert(ball(1.0, [1.5, 1.25])).unwrap();
    assert_eq!(kinds_after_update(&mut world), [Begin]);
    fails.store(true, Ordering::Relaxed);
    world.set_pose(other, Pose::at([1.95, 1.35])).unwrap();
    assert_eq!(world.update().map(|stats| (stats.failures(), stats.events())), Ok((1, 0)));
    assert!(world.contacts().all(|contact| contact.has_failed() && contact.is_touching()));
    fails.store(false, Ordering::Relaxed);
    world.refilter(other).unwrap();
    assert_eq!(kinds_after_update(&mut world), [End]);
    fails.store(true, Ordering::Relaxed);
    world.set_pose(other, Pose::at([1.5, 1.25])).unwrap();
    assert_eq!(world.update().map(|stats| (stats.failures(), stats.events())), Ok((1, 0)));
    assert_eq!(world.contacts().map(|contact| contact.is_touching()).collect::<Vec<_>>(), [false]);
}

/// An ellipsoid, by its half axes.
struct Oval([f32; 3]);

impl Support<3> for Oval {
    fn support(&self, direction: [f32; 3]) -> [f32; 3] {
        let scaled = [0, 1, 2].map(|k| f64::from(direction[k]) * f64::from(self.0[k]));
        let length = scaled.iter().map(|x| x * x).sum::<f64>().sqrt();
        [0, 1, 2].map(|k| (scaled[k] / length) as f32 * self.0[k])
    }
}

#[test]
fn nearly_round_shapes_in_one_place_have_a_manifold_or_have_failed() {
    for bulge in [0.0, 0.001, 0.02, 0.1] {
        let mut world = World::<3>::new();
        for radius in [0.5, 0.3] {
            let oval = Oval([radius, radius + bulge, radius]);
            world.insert(Collider::new(Shape::custom(oval))).unwrap();
        }
        let failures = world.update().unwrap().failures();
        let contact = world.contacts().next().unwrap();
        assert_eq!(failures, usize::from(contact.has_failed()));
        let is_right = |separation: f32| (separation + 0.8).abs() < 0.01;
        assert!(contact.separation().map_or(contact.has_failed(), is_right), "{contact:?}");
    }
}
