//! Bodies, and pairs that ignore each other.

use std::collections::BTreeSet;

use collide8::{
    BodyHandle, Collider, Cuboid, EventKind, FarPose, Handle, Pose, Ray, World, WorldError,
};
use collide8_tests::allocations::allocations_in;

use super::setup::{ball, kinds_after_update, pool, touching_balls};

/// A body with unit balls at x = -0.5 and 0.5 of its frame.
fn dumbbell(world: &mut World<2>, position: [f32; 2]) -> (BodyHandle, [Handle; 2]) {
    let body = world.insert_body(Pose::at(position)).unwrap();
    let ends = [-0.5, 0.5].map(|x| {
        let end = world.insert(ball(1.0, [0.0; 2]).swept()).unwrap();
        world.attach(end, body, Pose::at([x, 0.0])).unwrap();
        end
    });
    (body, ends)
}

#[test]
fn a_body_carries_its_colliders_which_meet_only_others() {
    let mut world = World::new();
    let post = world.insert(ball(0.25, [0.0; 2]).fixed()).unwrap();
    let (body, [left, right]) = dumbbell(&mut world, [10.0, 1.5]);
    assert_eq!(kinds_after_update(&mut world), [], "attaching sweeps nothing");

    world.teleport_body(body, Pose::from_cos_sin([0.0, 1.5], [0.0, 1.0])).unwrap();
    assert_eq!(
        [left, right].map(|it| world.pose(it).unwrap().position()),
        [[0.0, 1.0], [0.0, 2.0]]
    );
    assert_eq!(
        (kinds_after_update(&mut world), world.swept_hits().len()),
        (vec![EventKind::Begin], 0)
    );
    assert_eq!(world.contact(post, left).unwrap().unwrap().separation(), Some(-0.25));

    world.set_body_pose(body, Pose::from_cos_sin([0.0, -8.5], [0.0, 1.0])).unwrap();
    world.update().unwrap();
    let hit = world.events().iter().find_map(|it| it.swept_hit()).unwrap();
    assert!(hit.b().handle() == right && (hit.fraction() - 0.075).abs() < 1e-6);
    world.update().unwrap();

    world.detach(left).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin]);
    world.remove_body(body).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::End]);
    assert!(world.handles().eq([post, left]) && world.bodies().count() == 0);
}

#[test]
fn ignoring_ends_a_resting_pair_and_is_not_inherited() {
    let (mut world, [left, right]) = touching_balls();
    let before = world.checksum();
    for (is_ignored, kind) in [(true, EventKind::End), (false, EventKind::Begin)] {
        world.set_ignored(left, right, is_ignored).unwrap();
        assert_eq!(kinds_after_update(&mut world), [kind]);
        assert_eq!(world.is_ignored(right, left), Ok(is_ignored));
    }
    assert_eq!(world.checksum(), before);

    world.set_ignored(left, right, true).unwrap();
    world.remove(right).unwrap();
    world.update().unwrap();
    assert_eq!(world.insert(ball(1.0, [1.5, 0.0])).unwrap().index(), right.index());
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin]);
}

#[test]
fn bodies_that_ignore_each_other_do_so_with_later_colliders_too() {
    let mut world = World::new();
    let [(upper, _), (lower, _)] = [0.5, -0.5].map(|y| dumbbell(&mut world, [0.0, y]));
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin; 4]);
    world.set_bodies_ignored(upper, lower, true).unwrap();
    let extra = world.insert(ball(1.0, [0.0; 2])).unwrap();
    world.attach(extra, upper, Pose::IDENTITY).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::End; 4]);

    world.remove_body(lower).unwrap();
    let (heir, _) = dumbbell(&mut world, [0.0, -0.5]);
    assert!(heir.index() == lower.index() && heir != lower);
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin; 6]);
}

#[test]
fn a_tile_that_a_body_ignores_hides_nothing_from_it() {
    let mut world = World::<2>::new();
    let tile = |x| Collider::new(Cuboid::new([0.5; 2])).at(Pose::at([x, -0.5])).welded();
    let [first, _] = [0.0, 1.0].map(|x| world.insert(tile(x)).unwrap());
    let block =
        world.insert(Collider::new(Cuboid::new([0.25; 2])).at(Pose::at([0.251, 0.24]))).unwrap();
    for (is_ignored, normal) in [(false, [0.0, 1.0]), (true, [-1.0, 0.0]), (false, [0.0, 1.0])] {
        world.set_ignored(first, block, is_ignored).unwrap();
        world.update().unwrap();
        let mut normals = world.contacts().flat_map(|it| it.manifolds()).map(|it| it.normal());
        assert!(normals.next() == Some(normal) && normals.all(|it| it == normal));
    }
}

#[test]
fn a_query_can_leave_a_body_out() {
    let mut world = World::new();
    let [(own, _), (_, [target, _])] = [0.0, 5.5].map(|x| dumbbell(&mut world, [x, 0.0]));
    let cast = |world: &World<2>| {
        let hit = world.query().excluding_body(own).cast_ray(&Ray::new([0.0; 2], [8.0, 0.0]))?;
        Ok(hit.map(|it| (it.handle(), it.fraction())))
    };
    assert_eq!(cast(&world), Ok(Some((target, 0.5))));
    world.remove_body(own).unwrap();
    assert_eq!(cast(&world), Err(WorldError::StaleBody(own)));
}

#[test]
fn bad_calls_name_their_cause_and_change_nothing() {
    use WorldError::*;
    let mut world = World::new();
    let [(body, [end, _]), (stale, [gone, _])] = [0.0, 5.0].map(|x| dumbbell(&mut world, [x, 0.0]));
    world.remove_body(stale).unwrap();
    let (before, good, bad) = (world.snapshot(), Pose::at([1.0; 2]), Pose::at([f32::NAN, 0.0]));
    assert_eq!(world.insert_body(bad), Err(InvalidNewPose));
    let outcomes = [
        (world.remove_body(stale), StaleBody(stale)),
        (world.attach(end, stale, good), StaleBody(stale)),
        (world.attach(gone, body, good), StaleHandle(gone)),
        (world.attach(end, body, bad), InvalidPose(end)),
        (world.detach(gone), StaleHandle(gone)),
        (world.set_body_poses(&[body, stale], &[good; 2]), StaleBody(stale)),
        (world.set_body_poses(&[body; 2], &[good, bad]), InvalidBodyPose(body)),
        (world.teleport_body(body, Pose::at([1e18, 0.0])), InvalidBodyPose(body)),
        (world.teleport_body_far(body, FarPose::at([f64::INFINITY, 0.0])), InvalidBodyPose(body)),
        (world.set_ignored(end, end, true), SameCollider(end)),
        (world.set_ignored(end, gone, true), StaleHandle(gone)),
        (world.set_bodies_ignored(body, body, true), SameBody(body)),
        (world.set_bodies_ignored(body, stale, true), StaleBody(stale)),
    ];
    outcomes.into_iter().for_each(|(outcome, cause)| assert_eq!(outcome, Err(cause)));
    assert!(matches!(
        world.set_body_poses(&[body], &[]),
        Err(UnequalLengths { handles: 1, poses: 0, .. })
    ));
    assert_eq!(world.snapshot(), before);
}

#[test]
fn the_checksum_notices_each_rule_and_a_rollback_undoes_it() {
    type Change = fn(&mut World<2>, [BodyHandle; 2], [Handle; 2]);
    let changes: [Change; 9] = [
        |_, _, _| {},
        |world, _, _| _ = world.insert_body(Pose::IDENTITY),
        |world, _, _| _ = world.insert_body(Pose::at([1.0, 0.0])),
        |world, _, _| _ = world.insert_body(Pose::IDENTITY).map(|it| world.remove_body(it)),
        |world, _, [one, _]| world.detach(one).unwrap(),
        |world, [_, other], [one, _]| world.attach(one, other, Pose::at([-9.5, 0.0])).unwrap(),
        |world, _, [one, other]| world.set_ignored(one, other, true).unwrap(),
        |world, [one, other], _| world.set_bodies_ignored(one, other, true).unwrap(),
        |world, _, _| world.set_origin([0.0; 2]).unwrap(),
    ];
    let mut original = World::new();
    let [(one, ends), (other, _)] = [0.0, 9.0].map(|x| dumbbell(&mut original, [x, 0.0]));
    original.update().unwrap();
    let mut world = original.clone();
    let checksums = changes.map(|change| {
        world.clone_from(&original);
        assert_eq!(
            (world.checksum(), world.snapshot()),
            (original.checksum(), original.snapshot())
        );
        change(&mut world, [one, other], ends);
        world.update().unwrap();
        let loaded = World::<2>::from_snapshot(&world.snapshot().unwrap()).unwrap();
        assert_eq!(loaded.checksum(), world.checksum());
        world.checksum()
    });
    assert_eq!(BTreeSet::from(checksums).len(), changes.len());
}

#[test]
fn moving_bodies_and_rolling_them_back_allocates_nothing() {
    pool(1).install(|| {
        let mut world = World::new();
        let bodies: Vec<_> =
            (0..100).map(|i| dumbbell(&mut world, [2.9 * i as f32, 0.0]).0).collect();
        let mut saved = world.clone();
        let mut frame = |number: usize| {
            let poses: [_; 100] = std::array::from_fn(|i| {
                Pose::at([2.9 * i as f32, 0.002 * ((i + number) % 8) as f32])
            });
            saved.clone_from(&world);
            world.set_body_poses(&bodies, &poses).unwrap();
            assert_eq!(world.update().unwrap().contacts(), 99);
        };
        (0..32).for_each(&mut frame);
        assert_eq!(allocations_in(|| (32..64).for_each(frame)), 0);
    });
}

#[test]
fn bodies_that_bob_through_a_far_platform_have_the_same_bits_on_any_threads() {
    let run = || {
        let mut world = World::new();
        world.set_origin([1e7, 0.0]).unwrap();
        world.set_reuse_distance(0.05).unwrap();
        world
            .insert(Collider::new(Cuboid::new([9000.0, 0.25])).fixed().one_way([0.0, 1.0]))
            .unwrap();
        let bodies: Vec<_> =
            (0..2000).map(|i| dumbbell(&mut world, [2.9 * i as f32, -3.0]).0).collect();
        let mut frame = |number: usize| {
            let height = |i: usize| [-3.0, -0.5, 1.2, 2.0, 1.24, 1.23][(i + number) % 6];
            let poses: Vec<_> = (0..2000).map(|i| Pose::at([2.9 * i as f32, height(i)])).collect();
            world.set_body_poses(&bodies, &poses).unwrap();
            world.update().unwrap();
            (
                world.checksum(),
                world
                    .contacts()
                    .filter(|it| it.a().handle().index() == 0 && it.separation().is_some())
                    .count(),
            )
        };
        Vec::from_iter((0..12).map(&mut frame))
    };
    let alone = pool(1).install(run);
    // Those at the last two heights have landed, with both ends.
    assert_eq!(alone[11].1, 2 * (0..2000).filter(|i| (i + 11) % 6 >= 4).count());
    assert_eq!(pool(8).install(run), alone);
}
