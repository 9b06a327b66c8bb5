//! Begins and ends, contacts and sweeps, in cases whose answers follow from geometry.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use collide8::EventKind::{Begin, End};
use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Chain, Collider, Cuboid, Filter, Handle, Identity, Pose, UpdateOptions, World,
};

use super::setup::{ball, kinds_after_update, pool, touching_balls, xy};

#[test]
fn a_pair_begins_at_a_separation_of_zero_and_not_at_the_margin() {
    let mut world = World::<2>::new();
    world.set_margin(0.5).unwrap();
    world.insert(Collider::new(Cuboid::new([4.0, 1.0])).fixed()).unwrap();
    let block =
        world.insert(Collider::new(Cuboid::new([1.0; 2])).at(Pose::at([0.0, 9.0]))).unwrap();
    let steps: [(_, &[_], _); 5] = [
        (2.25, &[], Some((0.25, false))),
        (2.0, &[Begin], Some((0.0, true))),
        (1.5, &[], Some((-0.5, true))),
        (2.125, &[End], Some((0.125, false))),
        (2.75, &[], None),
    ];
    for (y, events, contact) in steps {
        world.set_pose(block, Pose::at([0.0, y])).unwrap();
        assert_eq!(kinds_after_update(&mut world), events);
        assert_eq!(
            world.contacts().next().map(|it| (it.separation().unwrap(), it.is_touching())),
            contact
        );
    }
}

#[test]
fn two_balls_touch_midway_at_any_scale() {
    for scale in [1.0, 2f32.powi(-80), 2f32.powi(55)] {
        let mut world = World::<3>::new();
        world.insert(ball(2.0 * scale, [scale, 0.0, 0.0])).unwrap();
        world.insert(ball(3.0 * scale, [scale, 3.0 * scale, 4.0 * scale])).unwrap();
        assert_eq!(kinds_after_update(&mut world), [Begin]);
        let manifold = world.contacts().next().unwrap().manifolds().next().unwrap();
        assert_eq!((manifold.normal(), manifold.separation()), ([0.0, 0.6, 0.8], 0.0));
        assert_eq!(manifold.points().next().unwrap().point(), [scale, 1.2 * scale, 1.6 * scale]);
    }
}

#[test]
fn every_way_of_parting_gives_one_end_with_the_old_names() {
    let ways: [fn(&mut World<2>, Handle) -> _; 5] = [
        |world, it| world.remove(it).map(drop),
        |world, it| world.set_enabled(it, false),
        |world, it| world.set_filter(it, Filter::new(1, 0)),
        |world, it| world.teleport(it, Pose::at([1e6, 0.0])),
        |world, it| world.set_shape(it, Ball::from_radius(0.1)),
    ];
    for (part, side) in ways.into_iter().flat_map(|way| [(way, 0), (way, 1)]) {
        let (mut world, handles) = touching_balls();
        let begin = world.events()[0];
        part(&mut world, handles[side]).unwrap();
        world.insert(ball(1.0, [50.0, 0.0]).with_user_data(99)).unwrap();
        assert_eq!(kinds_after_update(&mut world), [End]);
        let end = world.events()[0];
        assert_eq!((end.a(), end.b()), (begin.a(), begin.b()));
        assert_eq!(
            (end.a().user_data(), end.b().user_data(), end.b().handle()),
            (10, 11, handles[1])
        );
        assert_eq!((kinds_after_update(&mut world), world.contacts().count()), (vec![], 0));
    }
}

#[test]
fn a_replacement_in_the_same_place_is_a_new_pair() {
    let (mut world, [_, old]) = touching_balls();
    let collider = world.remove(old).unwrap();
    let new = world.insert(collider).unwrap();
    world.update().unwrap();
    let events: Vec<_> = world.events().iter().map(|it| (it.kind(), it.b().handle())).collect();
    assert_eq!(events, [(End, old), (Begin, new)]);
}

#[test]
fn only_two_fixed_colliders_ignore_each_other() {
    let mut world = World::<2>::new();
    let kinds: [fn(_) -> _; 6] = [
        Collider::fixed,
        |it| it.fixed().sensor(),
        Collider::sensor,
        Collider::sensor,
        |it| it,
        |it| it,
    ];
    for kind in kinds {
        world.insert(kind(Collider::new(Cuboid::new([1.0; 2])))).unwrap();
    }
    assert_eq!(kinds_after_update(&mut world), [Begin; 14]);
    let solid = world.contacts().filter(|contact| contact.manifolds().count() == 1);
    assert_eq!(solid.map(|contact| contact.is_sensor()).collect::<Vec<_>>(), [false; 3]);
}

#[test]
fn two_surfaces_have_events_but_no_manifolds() {
    let mut world = World::<2>::new();
    for ends in [[[-1.0, 0.0], [1.0, 0.0]], [[0.0, -1.0], [0.0, 1.0]]] {
        world.insert(Collider::new(Chain::open(ends).unwrap())).unwrap();
    }
    assert_eq!(kinds_after_update(&mut world), [Begin]);
    assert_eq!(world.contacts().map(|it| it.manifolds().count()).collect::<Vec<_>>(), [0]);
}

#[test]
fn swept_balls_that_swap_places_hit_at_0_49_and_end_at_the_next_update() {
    for kind in [|it| it, Collider::sensor] {
        let mut world = World::<3>::new();
        let handles =
            [-5.0, 5.0].map(|x| world.insert(kind(ball(0.1, [x, 0.0, 0.0]).swept())).unwrap());
        world.update().unwrap();
        world.set_poses(&handles, &[5.0, -5.0].map(|x| Pose::at([x, 0.0, 0.0]))).unwrap();
        assert_eq!(kinds_after_update(&mut world), [Begin]);
        let hit = world.events()[0].swept_hit().unwrap();
        assert!((hit.fraction() - 0.49).abs() < 1e-6 && hit.point()[0].abs() < 1e-5, "{hit:?}");
        assert_eq!(hit.normal(), Some([1.0, 0.0, 0.0]));
        assert_eq!(world.contacts_of(handles[0]).unwrap().filter(|it| it.is_touching()).count(), 1);
        assert_eq!(kinds_after_update(&mut world), [End]);
        assert_eq!((kinds_after_update(&mut world), world.contacts().count()), (vec![], 0));
    }
}

#[test]
fn a_bullet_hits_a_thin_wall_each_way_but_not_when_teleported() {
    let mut world = World::<2>::new();
    world.insert(Collider::new(Cuboid::new([0.0, 5.0])).fixed()).unwrap();
    let bullet = world.insert(ball(0.5, [-4.5, 0.0]).swept()).unwrap();
    for (x, events, fraction) in [(11.5, &[Begin][..], 0.25), (-10.5, &[End, Begin], 0.5)] {
        world.set_pose(bullet, Pose::at([x, 0.0])).unwrap();
        assert_eq!(kinds_after_update(&mut world), events);
        assert!(
            (world.events().last().unwrap().swept_hit().unwrap().fraction() - fraction).abs()
                < 1e-6
        );
    }
    world.teleport(bullet, Pose::at([9.0, 0.0])).unwrap();
    assert_eq!(kinds_after_update(&mut world), [End]);
}

#[test]
fn a_swept_hit_far_from_the_origin_names_its_segment_and_an_exact_offset() {
    const FAR: f32 = 4e6;
    let mut world = World::<2>::new();
    let wall = Chain::open([[0.1, -4.0], [0.1, 0.0], [0.1, 4.0]]).unwrap();
    world.insert(Collider::new(wall).at(Pose::at([FAR, 0.0])).fixed()).unwrap();
    let bullet = world.insert(ball(0.5, [FAR - 4.0, 1.0]).swept()).unwrap();
    world.update().unwrap();
    world.set_pose(bullet, Pose::at([FAR + 4.0, 1.0])).unwrap();
    world.update().unwrap();
    let hit = world.events()[0].swept_hit().unwrap();
    assert!((hit.offset()[0] - 0.1).abs() + (hit.offset()[1] - 1.0).abs() < 1e-5, "{hit:?}");
    assert_eq!((hit.part_a().triangle(), hit.part_b().piece()), (Some(1), None));
    assert_eq!(World::from_snapshot(&world.snapshot().unwrap()).unwrap().events(), world.events());
}

#[test]
fn impulses_follow_their_feature_ids() {
    let mut world = World::<2>::new();
    let floor = world.insert(Collider::new(Cuboid::new([4.0, 1.0])).fixed()).unwrap();
    let block =
        world.insert(Collider::new(Cuboid::new([1.0; 2])).at(Pose::at([0.0, 1.9]))).unwrap();
    world.update().unwrap();
    world.store_impulses(|contact, impulses| {
        let points = contact.manifolds().flat_map(|manifold| manifold.points());
        impulses
            .iter_mut()
            .zip(points)
            .for_each(|(impulse, it)| *impulse = [it.point()[0].signum(), 7.0]);
    });
    let mut impulses_at = |pose| {
        world.set_pose(block, pose).unwrap();
        world.update().unwrap();
        let mut impulses = world.impulses_mut(block, floor).unwrap().to_vec();
        impulses.sort_by(|a, b| a[0].total_cmp(&b[0]));
        impulses
    };
    assert_eq!(impulses_at(Pose::at([0.5, 1.95])), [[-1.0, 7.0], [1.0, 7.0]]);
    // Tipped to the left its right corner lifts off, and comes back as a new point.
    assert_eq!(impulses_at(Pose::from_angle([0.5, 2.0], 0.1)).first(), Some(&[-1.0, 7.0]));
    assert_eq!(impulses_at(Pose::at([0.5, 1.95])), [[-1.0, 7.0], [0.0, 0.0]]);
}

#[test]
fn the_pair_filter_is_asked_again_only_after_a_change() {
    let (mut world, [a, _]) = touching_balls();
    let refuse = |_: Identity, _: Identity| false;
    let options = UpdateOptions::default().with_pair_filter(&refuse);
    assert_eq!(
        world.update_with(&options).map(|stats| (stats.events(), stats.contacts())),
        Ok((0, 1))
    );
    world.refilter(a).unwrap();
    assert_eq!(
        world.update_with(&options).map(|stats| (stats.events(), stats.contacts())),
        Ok((1, 0))
    );
}

#[test]
fn each_stage_is_counted_and_timed_by_the_callers_clock() {
    let (mut world, [a, _]) = touching_balls();
    world.insert(ball(1.0, [-1.9, 1.9])).unwrap();
    world.set_pose(a, Pose::at([-0.1, 0.0])).unwrap();
    let (mut twin, ticks) = (world.clone(), AtomicU32::new(0));
    let clock = || Duration::from_secs(1 << ticks.fetch_add(1, Ordering::Relaxed));
    let stats = world.update_with(&UpdateOptions::default().with_clock(&clock)).unwrap();
    assert_eq!(
        (stats.changed(), stats.candidates(), stats.contacts(), stats.events()),
        (2, 2, 1, 0)
    );
    let times =
        [stats.bounds_time(), stats.sweep_time(), stats.contacts_time(), stats.trees_time()];
    assert_eq!(times, [1, 2, 4, 8].map(Duration::from_secs));
    twin.update().unwrap();
    assert_eq!(twin.checksum(), world.checksum());
}

#[test]
fn options_go_into_a_pool_of_the_callers() {
    let (mut world, [a, _]) = touching_balls();
    let (refuse, clock) = (|_: Identity, _: Identity| false, || Duration::ZERO);
    let options = UpdateOptions::default().with_pair_filter(&refuse).with_clock(&clock);
    world.refilter(a).unwrap();
    let stats = pool(2).install(|| world.update_with(&options)).unwrap();
    assert_eq!((stats.contacts(), world.events()[0].kind()), (0, End));
}

/// A rod that turns in place uses up the clearance of a kept pair by its turn alone.
fn meets_a_peg_on_time<const D: usize>(turned: fn(f32) -> Pose<D>)
where
    Dim<D>: Dimension<D>,
{
    const STEP: f32 = 0.001;
    let (mut world, bearing) = (World::new(), 0.6_f32);
    let peg = Pose::at(xy(0.7 * bearing.cos(), 0.7 * bearing.sin()));
    world.insert(Collider::new(Ball::from_radius(0.05)).at(peg).fixed()).unwrap();
    let half = std::array::from_fn(|k| if k == 0 { 1.0 } else { 0.02 });
    let rod = world.insert(Collider::new(Cuboid::new(half))).unwrap();
    let first = (0..400).find(|&frame| {
        world.set_pose(rod, turned(bearing + 0.3 - STEP * frame as f32)).unwrap();
        world.update().unwrap().events() > 0
    });
    // They touch where 0.7 sin(angle) = 0.05 + 0.02, which is at 0.10017.
    assert_eq!(first, Some(200));
}

#[test]
fn a_slow_turn_begins_a_kept_pair_in_the_update_that_it_touches() {
    meets_a_peg_on_time(|angle| Pose::from_angle([0.0; 2], angle));
    meets_a_peg_on_time(|angle| Pose::from_axis_angle([0.0; 3], [0.0, 0.0, 1.0], angle));
}
