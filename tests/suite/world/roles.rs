//! Fixing, freeing and sensing, and the contacts of one collider.

use collide8::{Collider, Cuboid, EventKind, Handle, Pose, World, WorldError};
use collide8_tests::allocations::allocations_in;

use super::setup::{ball, kinds_after_update, touching_balls};

/// The only contact's A, the x of its normal, and its impulse.
fn summary(world: &World<2>) -> (Handle, Option<f32>, Option<f32>) {
    let [contact] = world.contacts().collect::<Vec<_>>()[..] else { panic!("not one contact") };
    let normal = contact.manifolds().next().map(|it| it.normal()[0]);
    (contact.a().handle(), normal, contact.impulses().first().map(|it| it[0]))
}

#[test]
fn fixing_gives_events_only_for_pairs_of_two_fixed_colliders() {
    let (mut world, [left, right]) = touching_balls();
    world.store_impulses(|_, impulses| impulses.fill([2.0; 2]));
    world.set_fixed(left, true).unwrap();
    assert_eq!(kinds_after_update(&mut world), []);
    assert_eq!(summary(&world), (left, Some(1.0), Some(2.0)));

    // Only the state at an update counts.
    for (handle, is_fixed) in [(right, true), (left, false)] {
        world.set_fixed(handle, is_fixed).unwrap();
        world = World::from_snapshot(&world.snapshot().unwrap()).unwrap();
    }
    assert_eq!(summary(&world), (right, None, None));
    assert_eq!(kinds_after_update(&mut world), []);
    assert_eq!(summary(&world), (right, Some(-1.0), Some(0.0)));

    world.set_fixed(left, true).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::End]);
    world.set_fixed(right, false).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin]);
    assert!(world.get(left).unwrap().is_fixed() && !world.get(right).unwrap().is_fixed());
}

#[test]
fn a_pair_goes_on_while_it_becomes_a_sensor_and_back() {
    let (mut world, [left, right]) = touching_balls();
    world.store_impulses(|_, impulses| impulses.fill([2.0; 2]));
    for (is_sensor, expected) in [(true, (left, None, None)), (false, (left, Some(1.0), Some(0.0)))]
    {
        world.set_sensor(right, is_sensor).unwrap();
        assert_eq!(kinds_after_update(&mut world), []);
        assert_eq!(summary(&world), expected);
        assert_eq!(world.contacts().next().unwrap().is_sensor(), is_sensor);
    }
    world.remove(right).unwrap();
    assert_eq!(world.set_sensor(right, true), Err(WorldError::StaleHandle(right)));
    assert_eq!(world.set_fixed(right, true), Err(WorldError::StaleHandle(right)));
}

#[test]
fn a_tile_that_is_freed_no_longer_hides_the_side_of_the_next() {
    let mut world = World::<2>::new();
    let [first, second] = [0.0, 1.0].map(|x| {
        world.insert(Collider::new(Cuboid::new([0.5; 2])).at(Pose::at([x, -0.5])).welded()).unwrap()
    });
    let block = Collider::new(Cuboid::new([0.25; 2])).at(Pose::at([0.251, 0.24]));
    let block = world.insert(block).unwrap();
    let round = world.insert(ball(1.0, [9.0, 0.0]).welded()).unwrap();
    let is_caught = |world: &mut World<2>| {
        world.update().unwrap();
        let contact = world.contact(second, block).unwrap().unwrap();
        contact.manifolds().any(|it| it.normal() == [-1.0, 0.0])
    };
    assert!(!is_caught(&mut world));
    [first, round].into_iter().for_each(|it| world.set_fixed(it, false).unwrap());
    assert!(is_caught(&mut world) && !world.get(first).unwrap().is_welded());
    let loaded = World::<2>::from_snapshot(&world.snapshot().unwrap()).unwrap();
    assert_eq!(loaded.checksum(), world.checksum());
}

#[test]
fn the_contacts_of_a_collider_come_in_order_without_an_allocation() {
    for count in [0, 1, 127, 128, 129, 700, 3000] {
        let mut world = World::<2>::new();
        // They are in no order along the slab, which is B to half of them and A to the others.
        let add = |world: &mut World<2>, i: usize| {
            world.insert(ball(0.4, [(i * 1009 % count) as f32, 0.8])).unwrap()
        };
        let mut balls: Vec<_> = (0..count / 2).map(|i| add(&mut world, i)).collect();
        let slab = world.insert(Collider::new(Cuboid::new([4000.0, 0.5]))).unwrap();
        balls.extend((count / 2..count).map(|i| add(&mut world, i)));
        assert_eq!(world.contacts_of(slab).unwrap().count(), 0);
        world.update().unwrap();
        let list = || {
            let sides =
                world.contacts_of(slab).unwrap().map(|it| [it.a().handle(), it.b().handle()]);
            assert!(sides.eq(balls.iter().map(|&it| [it.min(slab), it.max(slab)])), "{count}");
        };
        assert_eq!(allocations_in(list), 0);
    }
}
