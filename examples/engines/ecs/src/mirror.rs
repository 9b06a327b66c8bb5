//! Systems that mirror entities into a collide8 world, and turn its events into messages.
//!
//! In a full Bevy app, add the resource and the two messages to the `App`, and [`systems`] to
//! `FixedPostUpdate`.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use collide8::{EventKind, Handle, WorldError, d3};
use glam::{Quat, Vec3};

/// Stands in for Bevy's own.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
}

/// An entity with this and a [`Transform`] collides. Its pose and user data are filled in for it.
#[derive(Component, Clone, Debug)]
pub struct Hitbox(pub d3::Collider);

/// Each `Began` gets one `Ended`, even if an entity of the two has been despawned by then.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Began(Entity, Entity),
    Ended(Entity, Entity),
}

/// An entity's transform or hitbox is not valid. It is tried again when either changes.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Refused(pub Entity, pub WorldError);

#[derive(Resource, Default)]
pub struct Collisions {
    /// For queries, which many systems can make at once.
    pub world: d3::World,
    handles: EntityHashMap<Handle>,
}

impl Collisions {
    fn remove(&mut self, entity: Entity) -> Result<(), WorldError> {
        self.handles.remove(&entity).map_or(Ok(()), |handle| self.world.remove(handle).map(drop))
    }

    fn place(
        &mut self,
        entity: Entity,
        transform: &Transform,
        hitbox: Ref<Hitbox>,
    ) -> Result<(), WorldError> {
        let pose = d3::Pose::from_quaternion(transform.translation, transform.rotation);
        if let Some(&handle) = self.handles.get(&entity).filter(|_| !hitbox.is_changed()) {
            return self.world.set_pose(handle, pose);
        }
        self.remove(entity)?;
        let handle =
            self.world.insert(hitbox.0.clone().at(pose).with_user_data(entity.to_bits()))?;
        self.handles.insert(entity, handle);
        Ok(())
    }
}

/// Removals come first, as an entity may lose a component and get it back within a frame.
pub fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (mirror_removals, mirror_changes, update).chain()
}

/// A despawn counts as a removal of both components.
fn mirror_removals(
    mut collisions: ResMut<Collisions>,
    mut hitboxes: RemovedComponents<Hitbox>,
    mut transforms: RemovedComponents<Transform>,
) -> Result {
    Ok(hitboxes.read().chain(transforms.read()).try_for_each(|entity| collisions.remove(entity))?)
}

type Dirty = Or<(Changed<Transform>, Changed<Hitbox>)>;

/// Entities that rest cost nothing, here or in the update.
fn mirror_changes(
    mut collisions: ResMut<Collisions>,
    changed: Query<(Entity, &Transform, Ref<Hitbox>), Dirty>,
    mut refusals: MessageWriter<Refused>,
) {
    for (entity, transform, hitbox) in &changed {
        if let Err(cause) = collisions.place(entity, transform, hitbox) {
            refusals.write(Refused(entity, cause));
        }
    }
}

fn update(mut collisions: ResMut<Collisions>, mut touches: MessageWriter<Touch>) -> Result {
    collisions.world.update()?;
    // An entity with a new hitbox is a new collider, whose old pairs must end before the new begin.
    for kind in [EventKind::End, EventKind::Begin] {
        for event in collisions.world.events().iter().filter(|event| event.kind() == kind) {
            let [a, b] = [event.a(), event.b()].map(|side| Entity::from_bits(side.user_data()));
            touches.write(if kind == EventKind::End {
                Touch::Ended(a, b)
            } else {
                Touch::Began(a, b)
            });
        }
    }
    Ok(())
}
