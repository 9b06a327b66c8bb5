//! parry's manifolds on a mesh, with its fix for internal edges on.

use collide8_benches::levels::MeshScene;
use collide8_benches::rays::Surface;
use parry3d::math::Pose;
use parry3d::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use parry3d::shape::{Shape, SharedShape, TriMesh, TriMeshFlags};

use super::d3::convert_pose;
use super::d3::narrow::convert;
use crate::sides::{MeshTester, Verdict};
use crate::timing::timed;

pub fn fixed_mesh(surface: &Surface) -> TriMesh {
    let vertices = surface.vertices.iter().map(|&vertex| vertex.into()).collect();
    TriMesh::with_flags(vertices, surface.triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES)
        .expect("the surface has triangles")
}

/// Each pair keeps its manifolds and its workspace, as in Rapier. The manifolds stay one to a
/// triangle and in local axes, which is less than ours deliver.
pub struct Warm<'a> {
    scene: &'a MeshScene,
    mesh: TriMesh,
    pool: Vec<SharedShape>,
    pairs: Vec<Kept>,
}

#[derive(Default)]
pub struct Kept {
    manifolds: Vec<ContactManifold<(), ()>>,
    workspace: Option<ContactManifoldsWorkspace>,
}

impl Kept {
    /// Brings the manifolds of a body on a level at the origin up to date.
    #[inline]
    pub fn update(&mut self, level: &dyn Shape, body: &SharedShape, pose: &Pose, margin: f32) {
        DefaultQueryDispatcher
            .contact_manifolds(
                pose,
                level,
                &**body,
                margin,
                &mut self.manifolds,
                &mut self.workspace,
            )
            .expect("the pair is supported");
    }

    pub fn verdict(&self, margin: f32) -> Verdict {
        let gaps = self.manifolds.iter().flat_map(|it| &it.points).map(|point| point.dist);
        gaps.filter(|&gap| gap <= margin).reduce(f32::min)
    }
}

impl<'a> Warm<'a> {
    pub fn new(scene: &'a MeshScene) -> Self {
        Self {
            scene,
            mesh: fixed_mesh(&scene.surface),
            pool: scene.pool.iter().map(convert).collect(),
            pairs: (0..scene.body_count()).map(|_| Kept::default()).collect(),
        }
    }
}

impl MeshTester for Warm<'_> {
    fn name(&self) -> &'static str {
        "parry"
    }

    fn frame(&mut self, frame: usize) -> f64 {
        let poses: Vec<Pose> = self.scene.poses(frame).iter().map(convert_pose).collect();
        let bodies = poses.iter().zip(self.pool.iter().cycle());
        timed(|| {
            for ((pose, shape), kept) in bodies.zip(&mut self.pairs) {
                kept.update(&self.mesh, shape, pose, self.scene.margin);
            }
        })
    }

    fn verdicts(&self) -> Vec<Verdict> {
        self.pairs.iter().map(|kept| kept.verdict(self.scene.margin)).collect()
    }
}
