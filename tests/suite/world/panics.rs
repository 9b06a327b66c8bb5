//! A panic in a user's code leaves a world as a refused update does.

use std::array::from_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use collide8::{Aabb, Collider, Handle, Pose, Shape, Support, World};
use collide8_benches::Random;
use collide8_benches::worlds::Egg;

use super::setup::{ball, count_call, crept, panic_in_filter, pool};

#[test]
fn the_first_update_may_panic_and_the_next_reports_it_all() {
    let mut world = World::<3>::new();
    for x in [0.0, 1.0] {
        world.insert(ball(0.6, [x, 0.0, 0.0])).unwrap();
    }
    panic_in_filter(&mut world, 0);
    assert!(World::<3>::from_snapshot(&world.snapshot().unwrap()).is_ok());
    world.update().unwrap();
    let mut found = Vec::new();
    world.query().overlap_box(&Aabb::new([-9.0; 3], [9.0; 3]), &mut found).unwrap();
    assert_eq!((world.events().len(), found.len()), (1, 2));
}

/// An egg that gives only as many support points as its counter has left.
struct Fragile(Arc<AtomicUsize>);

impl Support<2> for Fragile {
    fn support(&self, direction: [f32; 2]) -> [f32; 2] {
        count_call(&self.0);
        Egg.support(direction)
    }

    fn key(&self) -> Option<u64> {
        Some(Egg::KEY)
    }
}

/// A slow crowd on welded tiles, with a change of every kind pending.
fn crowd(calls_left: &Arc<AtomicUsize>) -> World<2> {
    let (mut world, random) = (World::new(), &mut Random::new(1));
    let egg = Collider::new(Shape::custom(Fragile(calls_left.clone())));
    let collider = |number: usize| {
        let pose = Pose::at(from_fn(|_| random.range(0.0, 50.0)));
        match number % 50 {
            0 => egg.clone().at(pose),
            1 => egg.clone().at(pose).swept(),
            2 => egg.clone().at(pose).welded(),
            _ => ball(0.5, pose.position()),
        }
    };
    let handles: Vec<Handle> =
        (0..4000).map(collider).map(|it| world.insert(it).unwrap()).collect();
    for _ in 0..4 {
        world.update().unwrap();
        world.store_impulses(|_, impulses| impulses.fill([1.0; 2]));
        for &handle in &handles {
            world.set_pose(handle, crept(&world.pose(handle).unwrap(), handle)).unwrap();
        }
    }
    handles.iter().step_by(97).for_each(|&handle| drop(world.remove(handle).unwrap()));
    world.insert(ball(3.0, [25.0; 2])).unwrap();
    world
}

/// `interrupt` must panic in an update, once the given share of it is done.
fn is_as_refused(original: &World<2>, interrupt: impl Fn(&mut World<2>, f32) + Sync) {
    let [mut refused, mut whole] = [(); 2].map(|()| original.clone());
    refused.set_pair_limit(0);
    refused.update().unwrap_err();
    refused.set_pair_limit(original.pair_limit());
    whole.update().unwrap();
    for (threads, share) in [(1, 0.0), (1, 0.01), (1, 0.5), (1, 1.0), (4, 0.5), (4, 1.0)] {
        let mut world = original.clone();
        pool(threads).install(|| interrupt(&mut world, share));
        let saved = |world: &World<2>| world.snapshot().unwrap();
        assert!(world.events().is_empty());
        assert!(contacts(&world) == contacts(&refused), "at {share} on {threads} threads");
        let mut loaded = World::from_snapshot_with(&saved(&world), Egg::resolve).unwrap();
        for world in [&mut world, &mut loaded] {
            world.update().unwrap();
            assert!(saved(world) == saved(&whole), "after {share} on {threads} threads");
        }
    }
}

fn contacts(world: &World<2>) -> Vec<String> {
    world.contacts().map(|contact| format!("{contact:?} {:?}", contact.impulses())).collect()
}

#[test]
fn a_panic_in_a_pair_filter_at_any_point_loses_nothing() {
    let world = crowd(&Arc::new(usize::MAX.into()));
    let last = world.clone().update().unwrap().candidates() - 1;
    is_as_refused(&world, |world, share| panic_in_filter(world, (share * last as f32) as usize));
}

#[test]
fn a_panic_in_a_support_function_at_any_point_loses_nothing() {
    let calls_left = Arc::new(AtomicUsize::new(usize::MAX));
    let world = crowd(&calls_left);
    let before = calls_left.load(Ordering::Relaxed);
    world.clone().update().unwrap();
    let last = before - calls_left.load(Ordering::Relaxed) - 1;
    is_as_refused(&world, |world, share| {
        calls_left.store((share * last as f32) as usize, Ordering::Relaxed);
        assert!(catch_unwind(AssertUnwindSafe(|| world.update())).is_err());
        calls_left.store(usize::MAX, Ordering::Relaxed);
    });
}
