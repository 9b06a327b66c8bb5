//! A world gives back the memory of a crowded frame, and says so if there is none to be had.

use collide8::{Collider, Cuboid, Handle, Pose, World, WorldError};
use collide8_tests::allocations::{allocations_in, bytes_held, with_room};

use super::setup::pool;

fn boxes_in_one_place(count: usize) -> (World<3>, Vec<Handle>) {
    let (mut world, block) = (World::new(), Collider::new(Cuboid::new([0.5; 3])));
    let handles = (0..count).map(|_| world.insert(block.clone()).unwrap()).collect();
    (world, handles)
}

/// Rocks the boxes gently, in a row in which each touches the next.
fn rock_in_a_row(world: &mut World<3>, handles: &[Handle], frame: usize) {
    for (number, &handle) in handles.iter().enumerate() {
        let height = 0.002 * ((number + frame) % 8) as f32;
        world.set_pose(handle, Pose::at([0.99 * number as f32, height, 0.0])).unwrap();
    }
    assert_eq!(world.update().unwrap().contacts(), handles.len() - 1);
}

#[test]
fn the_memory_of_a_shared_spawn_point_comes_back() {
    pool(1).install(|| {
        let before = bytes_held();
        let (mut world, handles) = boxes_in_one_place(1500);
        assert_eq!(world.update().unwrap().contacts(), 1500 * 1499 / 2);
        (0..300).for_each(|frame| rock_in_a_row(&mut world, &handles, frame));
        assert!(bytes_held() - before < 4 << 20, "{} bytes", bytes_held() - before);
        let steady = || (300..600).for_each(|frame| rock_in_a_row(&mut world, &handles, frame));
        assert_eq!(allocations_in(steady), 0);
    });
}

#[test]
fn a_steady_scene_that_reuses_contacts_allocates_nothing() {
    pool(1).install(|| {
        let (mut world, handles) = boxes_in_one_place(300);
        world.set_reuse_distance(0.05).unwrap();
        let mut frames = |count| (0..count).for_each(|it| rock_in_a_row(&mut world, &handles, it));
        frames(16);
        assert_eq!(allocations_in(|| frames(300)), 0);
    });
}

/// An allocation that fails unchecked aborts the tests.
#[test]
fn an_update_without_the_memory_for_its_pairs_is_refused_and_can_be_tried_again() {
    const PAIRS: usize = 600 * 599 / 2;
    pool(1).install(|| {
        let (mut world, _) = boxes_in_one_place(600);
        let mut room = 16 << 20;
        while let Err(error) = with_room(room, || world.update()) {
            assert!(matches!(error, WorldError::OutOfMemory { pairs: PAIRS, .. }), "{error}");
            assert_eq!(world.contacts().count(), 0);
            room += room / 16;
        }
        assert!(room > 16 << 20);
        assert_eq!(world.events().len(), PAIRS);
    });
}
