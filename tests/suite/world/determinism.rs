//! A scene has one hash, however it is run.

use collide8::scalar::{Dim, Dimension};
use collide8::{InstructionSet, Pose, World};
use collide8_benches::worlds::{Assortment, Egg, golden_hash_with};

use super::setup::{ball, pool};

/// A change to the last bits of any answer renews `expected`. `just cross` prints it too.
fn has_one_hash<const D: usize>(expected: u64)
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    assert_eq!(pool(1).install(|| golden_hash_with::<D>(|_, _| {})), expected, "on one thread");
    let portable = |_, world: &mut World<D>| world.set_instruction_set(InstructionSet::PORTABLE);
    assert_eq!(
        pool(2).install(|| golden_hash_with(portable)),
        expected,
        "on portable lanes and 2 threads"
    );

    let mut spare = World::new();
    let copies = |frame: usize, world: &mut World<D>| match frame % 20 {
        1 => *world = World::from_snapshot_with(&world.snapshot().unwrap(), Egg::resolve).unwrap(),
        9 => *world = world.clone(),
        // A rollback, into scratch memory that other frames have used.
        14 => {
            spare.clone_from(world);
            std::mem::swap(&mut spare, world);
        }
        _ => {}
    };
    assert_eq!(
        pool(8).install(|| golden_hash_with(copies)),
        expected,
        "across copies, on 8 threads"
    );
}

#[test]
fn the_2d_scene_has_one_hash_on_any_threads_and_lanes_and_across_snapshots() {
    has_one_hash::<2>(0xb0f9_bbaf_3dce_b57b);
}

#[test]
fn the_3d_scene_has_one_hash_on_any_threads_and_lanes_and_across_snapshots() {
    has_one_hash::<3>(0x1005_25d5_b57a_9cbb);
}

#[test]
fn a_few_movers_in_a_crowd_have_the_same_contacts_on_any_threads() {
    const SIDE: usize = 128;
    let place = |i: usize, shift: f32| [(i % SIDE) as f32 + shift, (i / SIDE) as f32];
    let checksums = || {
        let mut world = World::<2>::new();
        let insert = |i| world.insert(ball(0.625, place(i, 0.0))).unwrap();
        let handles: Vec<_> = (0..SIDE * SIDE).map(insert).collect();
        world.update().unwrap();
        // Each frame's movers find the earlier ones in the trees, and the far ones have changed trees.
        [0.25, 40.5, -0.5, -17.25, 0.75]
            .into_iter()
            .zip(0..)
            .map(|(shift, frame)| {
                for i in (frame..handles.len()).step_by(13) {
                    world.set_pose(handles[i], Pose::at(place(i, shift))).unwrap();
                }
                assert!(world.update().unwrap().candidates() > 4096);
                world.checksum()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(pool(1).install(checksums), pool(4).install(checksums));
}
