//! A world that follows a scene.

use std::time::Instant;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Collider, ContactPair, Handle, Pair, Pose, UpdateOptions, UpdateStats, World, WorldError,
};

use super::picture::Picture;
use super::scene::Scene;

/// Each collider's user data is its index in the scene.
pub struct SceneWorld<const D: usize> {
    world: World<D>,
    handles: Vec<Handle>,
}

impl<const D: usize> SceneWorld<D>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(scene: &dyn Scene<D>, count: usize) -> Result<Self, WorldError> {
        let mut world = World::new();
        let collider =
            |index: usize| Collider::new(scene.shape(index)).with_user_data(index as u64);
        let handles =
            (0..count).map(|index| world.insert(collider(index))).collect::<Result<_, _>>()?;
        Ok(Self { world, handles })
    }

    pub fn frame(&mut self, poses: &[Pose<D>]) -> Result<UpdateStats, WorldError> {
        let start = Instant::now();
        self.world.set_poses(&self.handles, poses)?;
        self.world.update_with(&UpdateOptions::default().with_clock(&|| start.elapsed()))
    }

    /// The separation of each pair that touches.
    pub fn separations(&self) -> impl Iterator<Item = (Pair, f32)> {
        self.world.contacts().map(|it| (pair_of(&it), it.separation().unwrap_or(f32::NAN)))
    }

    pub fn add_contacts(&self, picture: &mut Picture) {
        for contact in self.world.contacts() {
            for manifold in contact.manifolds() {
                for point in manifold.points() {
                    picture.add_contact(pair_of(&contact), point.point(), manifold.normal());
                }
            }
        }
    }
}

fn pair_of<const D: usize>(contact: &ContactPair<D>) -> Pair {
    Pair::new(contact.a().user_data() as u32, contact.b().user_data() as u32)
}
