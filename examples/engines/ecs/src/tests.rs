use bevy_ecs::prelude::*;
use collide8::{Collider, Cuboid, WorldError};
use glam::{Quat, Vec3};

use crate::mirror::Touch::{Began, Ended};
use crate::mirror::{self, Collisions, Hitbox, Refused, Touch, Transform};

struct Scene {
    world: World,
    schedule: Schedule,
    /// A fixed cube at the origin, which is A in every pair.
    wall: Entity,
}

fn cube() -> Hitbox {
    Hitbox(Collider::new(Cuboid::new([0.5; 3])))
}

fn at(x: f32) -> Transform {
    Transform { translation: x * Vec3::X, rotation: Quat::IDENTITY }
}

impl Scene {
    fn new() -> Self {
        let (mut world, mut schedule) = (crate::ecs_world(), Schedule::default());
        schedule.add_systems(mirror::systems());
        let wall = world.spawn((Hitbox(cube().0.fixed()), at(0.0))).id();
        Self { world, schedule, wall }
    }

    /// A scene with a cube that has begun to touch the wall.
    fn touching() -> (Self, Entity) {
        let mut scene = Self::new();
        let entity = scene.world.spawn((cube(), at(0.9))).id();
        assert_eq!(scene.frame(), [Began(scene.wall, entity)]);
        (scene, entity)
    }

    fn frame(&mut self) -> Vec<Touch> {
        self.schedule.run(&mut self.world);
        self.world.clear_trackers();
        self.world.resource_mut::<Messages<Touch>>().drain().collect()
    }
}

#[test]
fn moving_and_turning_begin_and_end_a_touch() {
    let (mut scene, entity) = Scene::touching();
    assert_eq!(scene.frame(), []);
    scene.world.entity_mut(entity).insert(at(1.1));
    assert_eq!(scene.frame(), [Ended(scene.wall, entity)]);
    // An edge now reaches 0.707 from the centre.
    scene.world.get_mut::<Transform>(entity).unwrap().rotation = Quat::from_rotation_y(0.785);
    assert_eq!(scene.frame(), [Began(scene.wall, entity)]);
}

#[test]
fn a_despawn_ends_a_touch_with_the_old_entity() {
    let (mut scene, old) = Scene::touching();
    scene.world.despawn(old);
    let new = scene.world.spawn((cube(), at(0.9))).id();
    assert_eq!(scene.frame(), [Ended(scene.wall, old), Began(scene.wall, new)]);
    assert_eq!(scene.world.resource::<Collisions>().world.len(), 2);
}

#[test]
fn an_entity_that_lives_between_two_frames_is_never_seen() {
    let mut scene = Scene::new();
    scene.world.spawn((cube(), at(0.9))).despawn();
    assert_eq!(scene.frame(), []);
    assert_eq!(scene.world.resource::<Collisions>().world.len(), 1);
}

#[test]
fn a_new_hitbox_ends_before_it_begins_again() {
    let (mut scene, entity) = Scene::touching();
    for _ in 0..3 {
        scene.world.entity_mut(entity).remove::<Hitbox>().insert(cube());
        assert_eq!(scene.frame(), [Ended(scene.wall, entity), Began(scene.wall, entity)]);
    }
    scene.world.entity_mut(entity).remove::<Transform>();
    assert_eq!(scene.frame(), [Ended(scene.wall, entity)]);
}

#[test]
fn a_nan_transform_is_refused_alone_until_it_is_mended() {
    let mut scene = Scene::new();
    let [bad, good] = [f32::NAN, -0.9].map(|x| scene.world.spawn((cube(), at(x))).id());
    assert_eq!(scene.frame(), [Began(scene.wall, good)]);
    let refusals: Vec<_> = scene.world.resource_mut::<Messages<Refused>>().drain().collect();
    assert_eq!(refusals, [Refused(bad, WorldError::InvalidNewPose)]);
    scene.world.entity_mut(bad).insert(at(0.9));
    assert_eq!(scene.frame(), [Began(scene.wall, bad)]);
}

#[test]
fn the_player_collects_the_coins_that_it_reaches() {
    // It reaches 0.6 ahead, moves 0.1 a frame, and the coins are at 2, 4 and 6.
    assert_eq!([10, 40, 80].map(crate::play), [3, 1, 0]);
}
