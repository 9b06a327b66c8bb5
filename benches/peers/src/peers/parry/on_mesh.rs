//! parry's manifolds on a mesh, with its fix for internal edges on.

use collide8_benches::levels::MeshScene;
use collide8_benches::rays::Surface;
use parry3d::math::Pose;
use parry3d::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use parry3d::shape::{SharedShape, TriMesh, TriMeshFlags};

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
struct Kept {
    manifolds: Vec<ContactManifold<(), ()>>,
    workspace: Option<ContactManifoldsWorkspace>,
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
            for ((pose, shape), Kept { manifolds, workspace }) in bodies.zip(&mut self.pairs) {
                DefaultQueryDispatcher
                    .contact_manifolds(
                        pose,
                        &self.mesh,
                        &**shape,
                        self.scene.margin,
                        manifolds,
                        workspace,
                    )
                    .expect("the pair is supported");
            }
        })
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let least = |kept: &Kept| {
            let gaps = kept.manifolds.iter().flat_map(|it| &it.points).map(|point| point.dist);
            gaps.filter(|&gap| gap <= self.scene.margin).reduce(f32::min)
        };
        self.pairs.iter().map(least).collect()
    }
}
