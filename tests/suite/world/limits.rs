//! What an update costs, as far as counts can tell.

use collide8::{Collider, Cuboid, Filter, Pose, UpdateOptions, World};
use collide8_benches::worlds::{Cast, Staged, WorldScene};
use collide8_tests::allocations::allocations_in;

use super::setup::{ball, pool, touching_balls};

#[test]
fn after_100k_cycles_no_old_handle_resolves_and_memory_is_flat() {
    let (mut world, _) = touching_balls();
    let mut old = Vec::with_capacity(101_000);
    let mut cycles = |world: &mut World<2>, count: usize| {
        for cycle in 0..count {
            let size = 1.0 + (cycle % 1000) as f32 / 1000.0;
            let collider = if cycle % 2 == 0 {
                ball(size, [0.0; 2])
            } else {
                Collider::new(Cuboid::new([size; 2]))
            };
            old.push(
                world.insert(collider.with_filter(Filter::new(1 + cycle as u64, !0))).unwrap(),
            );
            // Some live to see an update, and some are replaced before it.
            if cycle % 5 < 2 {
                assert_eq!(world.update().unwrap().contacts(), 3);
            }
            world.remove(old[old.len() - 1]).unwrap();
        }
    };
    cycles(&mut world, 1000);
    assert_eq!(allocations_in(|| cycles(&mut world, 100_000)), 0);
    let newest = world.insert(ball(1.0, [0.0; 2])).unwrap();
    assert!(
        old.iter().all(|&handle| !world.contains(handle) && handle != newest && handle.index() < 5)
    );
    assert_eq!(world.len(), 3);
}

#[test]
fn a_warm_frame_allocates_nothing() {
    for (cast, name) in Cast::ALL {
        let count = if matches!(cast, Cast::Mixed | Cast::Pile | Cast::Mesh) { 300 } else { 2000 };
        let mut scene = WorldScene::<2>::new(cast, count, 1);
        let mut staged = Staged::new(&scene);
        let mut frames = |count: usize| {
            let frame = |_| {
                scene.step();
                allocations_in(|| staged.frame(&scene, &UpdateOptions::default()))
            };
            (0..count).map(frame).sum::<usize>()
        };
        pool(1).install(|| {
            frames(150);
            assert_eq!(frames(100), 0, "{name}");
        });
    }
}

#[test]
fn an_update_tests_only_what_moved_and_keeps_the_rest() {
    let mut world = World::<2>::new();
    let row: Vec<_> = (0..5000)
        .map(|i| ball(0.75, [i as f32, 0.0]))
        .map(|it| world.insert(it).unwrap())
        .collect();
    assert_eq!(world.update().unwrap().contacts(), 4999);
    let mut poses: Vec<_> = row.iter().map(|&handle| world.pose(handle).unwrap()).collect();
    for (y, expected) in [(0.5, (1, 2, 4999, 0)), (0.5, (0, 0, 4999, 0)), (9.0, (1, 0, 4997, 2))] {
        poses[2559] = Pose::at([2559.0, y]);
        world.set_poses(&row, &poses).unwrap();
        let stats = world.update().unwrap();
        assert_eq!(
            (stats.changed(), stats.candidates(), stats.contacts(), stats.events()),
            expected
        );
    }
}

/// Sweeping the bullets against each other would take more than a billion tests.
#[test]
fn a_swarm_that_ignores_itself_costs_only_its_pairs_with_targets() {
    let mut world = World::<3>::new();
    // Each has one of 500 filters.
    let bullet = |i: u64| ball(0.1, [0.0; 3]).with_filter(Filter::new(2 | (i % 500) << 2, 1));
    let bullets: Vec<_> = (0..50_000).map(|i| world.insert(bullet(i)).unwrap()).collect();
    for x in [0.5, 9.0] {
        world.insert(ball(1.0, [x, 0.0, 0.0]).with_filter(Filter::new(1, 3))).unwrap();
    }
    world.set_pair_limit(50_000);
    assert_eq!(
        world.update().map(|stats| (stats.candidates(), stats.events())),
        Ok((50_000, 50_000))
    );
    // Those that move search the trees for the others.
    for &bullet in bullets.iter().step_by(5) {
        world.set_pose(bullet, Pose::at([0.01; 3])).unwrap();
    }
    assert_eq!(world.update().map(|stats| (stats.candidates(), stats.events())), Ok((10_000, 0)));
}

#[test]
fn the_pair_limit_is_kept_up_to_its_greatest() {
    let mut world = World::<2>::new();
    assert_eq!(world.pair_limit(), World::<2>::DEFAULT_PAIR_LIMIT);
    for (limit, kept) in [(7, 7), (usize::MAX, 1 << 31)] {
        world.set_pair_limit(limit);
        assert_eq!(world.pair_limit(), kept);
    }
}
