//! Rapier's collision pipeline, on colliders without bodies, which is its lightest use.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use collide8::Pair;
use collide8_benches::rays::Surface;
use collide8_benches::worlds::WorldScene;

use super::narrow::convert;
use super::rapier_crate::dynamics::SoftBodyTearEvent;
use super::rapier_crate::prelude::*;
use super::{D, convert_pose, ground_shape};
use crate::sides::Pipeline;

#[derive(Default)]
pub struct Rapier {
    pipeline: CollisionPipeline,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    handles: Vec<ColliderHandle>,
    /// The scene's poses in Rapier's types, made outside the timing.
    poses: Vec<Pose>,
}

impl Rapier {
    pub fn new(scene: &WorldScene<D>) -> Self {
        let shapes: Vec<SharedShape> = scene.pool.iter().map(convert).collect();
        let actors = scene.actors.iter().zip(&scene.poses).map(|(actor, pose)| {
            let [category, mask] = [actor.filter.category(), actor.filter.mask()]
                .map(|bits| Group::from_bits_retain(bits as u32));
            let groups = InteractionGroups::new(category, mask, InteractionTestMode::And);
            ColliderBuilder::new(shapes[actor.shape].clone())
                .position(convert_pose(pose))
                .collision_groups(groups)
        });
        let ground =
            scene.ground.iter().map(|ground: &Surface| ColliderBuilder::new(ground_shape(ground)));
        let mut rapier =
            Self { poses: scene.poses.iter().map(convert_pose).collect(), ..Self::default() };
        for (collider, index) in actors.chain(ground).zip(0..) {
            let collider = collider.active_collision_types(ActiveCollisionTypes::all());
            let collider = collider.active_events(ActiveEvents::COLLISION_EVENTS).user_data(index);
            rapier.handles.push(rapier.colliders.insert(collider));
        }
        rapier
    }
}

impl Pipeline<D> for Rapier {
    fn prepare(&mut self, scene: &WorldScene<D>) {
        scene
            .moving
            .iter()
            .for_each(|&index| self.poses[index] = convert_pose(&scene.poses[index]));
    }

    fn frame(&mut self, scene: &WorldScene<D>) -> usize {
        for &index in &scene.moving {
            self.colliders[self.handles[index]].set_position(self.poses[index]);
        }
        let Self { pipeline, islands, broad_phase, narrow_phase, bodies, colliders, .. } = self;
        let events = EventCount::default();
        pipeline.step(0.0, islands, broad_phase, narrow_phase, bodies, colliders, &(), &events);
        events.0.into_inner()
    }

    fn touching(&self) -> Vec<Pair> {
        let index = |handle: ColliderHandle| self.colliders[handle].user_data as u32;
        let touching =
            self.narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact());
        touching.map(|pair| Pair::new(index(pair.collider1), index(pair.collider2))).collect()
    }
}

/// The least that a handler can do with an event.
#[derive(Default)]
struct EventCount(AtomicUsize);

impl EventHandler for EventCount {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        // Threads may lose a count, which is never checked. A locked add would slow Rapier.
        self.0.store(self.0.load(Relaxed) + 1, Relaxed);
    }

    fn handle_contact_force_event(
        &self,
        _: Real,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: Real,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
