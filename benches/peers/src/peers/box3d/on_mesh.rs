//! Box3D's manifolds on a mesh. It has no call for such a pair, so they come from a world.

use collide8::Pose;
use collide8_benches::levels::MeshScene;
use collide8_benches::replay::{Body, Figure, Motion};

use super::{NAME, World};
use crate::sides::{Engine, MARGIN, MeshTester, Verdict};

/// A world in which bodies touch only the mesh. They are put at each frame's poses and not simulated.
/// Each pair keeps its triangles and their axes, but no contact is recycled.
pub struct Warm<'a> {
    scene: &'a MeshScene,
    world: World,
}

impl<'a> Warm<'a> {
    pub fn new(scene: &'a MeshScene) -> Self {
        assert_eq!(scene.margin, MARGIN, "Box3D's margin is built in");
        let mut figures: Vec<_> = scene.pool.iter().cloned().map(Figure::from).collect();
        figures.push(Figure::Mesh(scene.surface.clone()));
        let mut world = World::new(&figures);
        world.group = -1;
        world.stop_reuse();
        for (index, &pose) in scene.poses(0).iter().enumerate() {
            let figure = index % scene.pool.len();
            world.put(index, &Body { figure, pose, motion: Motion::Free([0.0; 3]) });
        }
        let mesh = Body { figure: scene.pool.len(), pose: Pose::IDENTITY, motion: Motion::Fixed };
        world.put(scene.body_count(), &mesh);
        Self { scene, world }
    }
}

impl MeshTester for Warm<'_> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn frame(&mut self, frame: usize) -> f64 {
        for (index, pose) in self.scene.poses(frame).iter().enumerate() {
            self.world.set_pose(index, pose);
        }
        1e6 * f64::from(self.world.advance(0.0).collide)
    }

    fn verdicts(&self) -> Vec<Verdict> {
        // Box3D takes this from every separation on a mesh, so that bodies rest above it.
        const REST_OFFSET: f32 = 0.005;
        let least = |body| Some(self.world.contacts_of(body).first()?.1 + REST_OFFSET);
        (0..self.scene.body_count()).map(|body| least(body).filter(|&it| it <= MARGIN)).collect()
    }
}
