//! A world that follows a simulation.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{Collider, Handle, Pair, Pose, Shape, UpdateStats, World};

use super::setup::{Body, Figure, Motion, Setup};

/// What has changed since the last step.
#[derive(Clone, Debug)]
pub struct Frame<const D: usize> {
    /// The bodies that have entered, each with the index of the body that it replaces.
    pub newcomers: Vec<(usize, Body<D>)>,
    /// The poses of all bodies that are not fixed.
    pub poses: Vec<Pose<D>>,
    /// The reuse distance of the world.
    pub reuse_distance: f32,
}

/// A world with the bodies of a [`Setup`]. Each collider's user data is the index of its body.
#[derive(Clone)]
pub struct Follower<const D: usize> {
    world: World<D>,
    shapes: Vec<Shape<D>>,
    handles: Vec<Handle>,
}

impl<const D: usize> Follower<D>
where
    Dim<D>: Dimension<D>,
{
    /// Inserts the colliders, without an update.
    pub fn new(setup: &Setup<D>, margin: f32) -> Self {
        let shapes = setup.figures.iter().map(Figure::prepared).collect();
        let mut follower = Self { world: World::new(), shapes, handles: Vec::new() };
        follower.world.set_margin(margin).expect("the margin is a length");
        follower.handles =
            setup.bodies.iter().enumerate().map(|(at, body)| follower.insert(at, body)).collect();
        follower
    }

    fn insert(&mut self, index: usize, body: &Body<D>) -> Handle {
        let collider = Collider::new(&self.shapes[body.figure]).at(body.pose);
        let collider = if body.motion == Motion::Fixed { collider.fixed() } else { collider };
        self.world.insert(collider.with_user_data(index as u64)).expect("the body is valid")
    }

    /// Replaces and moves colliders, and updates.
    pub fn follow(&mut self, frame: &Frame<D>) -> UpdateStats {
        self.world.set_reuse_distance(frame.reuse_distance).expect("the distance is a length");
        for (index, body) in &frame.newcomers {
            self.world.remove(self.handles[*index]).expect("the handle is live");
            self.handles[*index] = self.insert(*index, body);
        }
        let moved = self.world.set_poses(&self.handles[..frame.poses.len()], &frame.poses);
        moved.and_then(|()| self.world.update()).expect("the scene is within the limits")
    }

    /// The bodies that are within the margin, the lower index first, with their least separation.
    pub fn contacts(&self) -> impl Iterator<Item = (Pair, f32)> {
        self.world.contacts().filter_map(|contact| {
            let [a, b] = [contact.a(), contact.b()].map(|it| it.user_data() as u32);
            Some((Pair::new(a.min(b), a.max(b)), contact.separation()?))
        })
    }

    /// The world.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// The least separation of two bodies within the margin, by the scalar crate.
    pub fn reference_separation(&self, pair: Pair) -> Option<f32> {
        let collider = |index: u32| self.world.get(self.handles[index as usize]);
        let [a, b] = [pair.a, pair.b].map(|index| collider(index).expect("the handle is live"));
        // The world makes a fixed collider A, and those are last.
        let [a, b] = if b.is_fixed() { [b, a] } else { [a, b] };
        let found =
            scalar::manifold(a.shape(), &a.pose(), b.shape(), &b.pose(), self.world.margin());
        Some(found.expect("the bodies are valid")?.separation())
    }
}
