//! A scene, put into a world.

use std::any::Any;

use collide8::scalar::{Dim, Dimension};
use collide8::{Chain, Collider, Handle, Pose, Shape, UpdateOptions, UpdateStats, World};

use super::scenes::WorldScene;
use crate::rays::Surface;

/// A world that follows a [`WorldScene`]. Each collider's user data is the index of its actor, and that
/// of the ground is one past the last.
#[derive(Clone, Debug)]
pub struct Staged<const D: usize> {
    /// The world.
    pub world: World<D>,
    handles: Vec<Handle>,
    /// The handles and poses of a frame in which only some move.
    moves: (Vec<Handle>, Vec<Pose<D>>),
}

impl<const D: usize> Staged<D>
where
    Dim<D>: Dimension<D>,
{
    /// Inserts the colliders, without an update.
    pub fn new(scene: &WorldScene<D>) -> Self {
        let shapes: Vec<_> = scene.pool.iter().map(|shape| shape.prepared()).collect();
        let actors = scene.actors.iter().zip(&scene.poses);
        let actors = actors.map(|(actor, &pose)| {
            Collider::new(shapes[actor.shape].clone()).at(pose).with_filter(actor.filter)
        });
        let ground = scene.ground.iter().map(|ground| Collider::new(ground_shape(ground)).fixed());
        let mut world = World::new();
        let insert =
            |(collider, index): (Collider<D>, u64)| world.insert(collider.with_user_data(index));
        let handles = actors.chain(ground).zip(0..).map(insert).collect::<Result<_, _>>();
        Self { handles: handles.expect("the scene is valid"), world, moves: Default::default() }
    }

    /// Moves what the scene has moved, and updates.
    pub fn frame(&mut self, scene: &WorldScene<D>, options: &UpdateOptions) -> UpdateStats {
        self.follow(&scene.moving, &scene.poses);
        self.world.update_with(options).expect("the scene is within the limits")
    }

    fn follow(&mut self, moving: &[usize], poses: &[Pose<D>]) {
        let moved = if moving.len() == poses.len() {
            self.world.set_poses(&self.handles[..poses.len()], poses)
        } else {
            self.moves.0.clear();
            self.moves.1.clear();
            self.moves.extend(moving.iter().map(|&index| (self.handles[index], poses[index])));
            self.world.set_poses(&self.moves.0, &self.moves.1)
        };
        moved.expect("the poses are valid");
    }
}

pub(crate) fn ground_shape<const D: usize>(ground: &Surface) -> Shape<D> {
    let shape: Box<dyn Any> = if D == 2 {
        let chain = Chain::open(ground.vertices.iter().map(|&[x, y, _]| [x, y]));
        Box::new(Shape::from(chain.expect("the ground is valid")))
    } else {
        Box::new(Shape::from(ground.to_mesh()))
    };
    *shape.downcast().expect("the dimension is 2 or 3")
}
