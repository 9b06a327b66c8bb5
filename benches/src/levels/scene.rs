//! What the scenes on a mesh have in common.

use collide8::{Colliders, Pair, PairManifold, Pose, scalar};

use crate::pairs::Shape;
use crate::rays::Surface;

/// How many frames a scene holds. They are played to and fro.
pub(super) const FRAMES: usize = 48;

/// Bodies against a mesh at the origin. Collider 0 is the mesh, and collider `i + 1` is body `i`.
pub struct MeshScene {
    /// The mesh.
    pub surface: Surface,
    /// The bodies' shapes. Body `i` has shape `i % pool.len()`.
    pub pool: Vec<Shape<3>>,
    /// The margin of manifolds.
    pub margin: f32,
    shapes: Vec<collide8::Shape<3>>,
    shape_indices: Vec<u32>,
    pairs: Vec<Pair>,
    /// The poses of all colliders in each frame.
    frames: Vec<Vec<Pose<3>>>,
}

impl MeshScene {
    /// A scene of `count` bodies, without frames.
    pub(super) fn new(surface: Surface, pool: Vec<Shape<3>>, count: usize, margin: f32) -> Self {
        let mesh = surface.to_mesh().into();
        let of_bodies = (0..count).map(|body| 1 + (body % pool.len()) as u32);
        Self {
            shapes: [mesh].into_iter().chain(pool.iter().map(Shape::prepared)).collect(),
            shape_indices: [0].into_iter().chain(of_bodies).collect(),
            pairs: (1..=count as u32).map(|b| Pair::new(0, b)).collect(),
            frames: Vec::new(),
            surface,
            pool,
            margin,
        }
    }

    pub(super) fn push_frame(&mut self, bodies: impl IntoIterator<Item = Pose<3>>) {
        self.frames.push([Pose::IDENTITY].into_iter().chain(bodies).collect());
    }

    /// The mesh with each body.
    pub(super) fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The colliders at these poses, of which the first is the mesh's.
    pub(super) fn colliders<'a>(&'a self, poses: &'a [Pose<3>]) -> Colliders<'a, 3> {
        Colliders::instanced(&self.shapes, &self.shape_indices, poses).expect("the lists match")
    }

    fn frame(&self, frame: usize) -> &[Pose<3>] {
        let last = self.frames.len() - 1;
        &self.frames[last - last.abs_diff(frame % (2 * last))]
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.pairs.len()
    }

    /// Where the bodies are in a frame, which may be any number.
    pub fn poses(&self, frame: usize) -> &[Pose<3>] {
        &self.frame(frame)[1..]
    }

    /// All the manifolds of a frame, by the batch crate.
    pub fn manifolds(&self, frame: usize, found: &mut Vec<PairManifold<3>>) {
        let outcome = self.colliders(self.frame(frame)).manifolds(&self.pairs, self.margin, found);
        outcome.expect("the indices are in range");
    }

    /// A body's least separation within the margin, by the scalar crate.
    pub fn reference_separation(&self, frame: usize, body: usize) -> Option<f32> {
        let (shape, pose) =
            (self.pool[body % self.pool.len()].shape_ref(), &self.poses(frame)[body]);
        let found = scalar::manifold(&self.shapes[0], &Pose::IDENTITY, shape, pose, self.margin);
        Some(found.expect("the scene is valid")?.separation())
    }
}

/// `pose` moved, and turned in place by a small angle, given as a multiple of its axis.
pub(super) fn nudged(pose: &Pose<3>, shift: [f32; 3], turn: [f32; 3]) -> Pose<3> {
    let [x, y, z] = turn.map(|angle| 0.5 * angle);
    let turn = Pose::from_quaternion([0.0; 3], normalized([x, y, z, 1.0]));
    let position: [f32; 3] = std::array::from_fn(|k| pose.position()[k] + shift[k]);
    Pose::from_quaternion(position, normalized(turn.compose(pose).quaternion()))
}

fn normalized(quaternion: [f32; 4]) -> [f32; 4] {
    let length = quaternion.iter().map(|x| x * x).sum::<f32>().sqrt();
    quaternion.map(|x| x / length)
}
