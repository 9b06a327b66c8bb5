//! Box3D's manifolds of a list of pairs, each with its SAT cache.

use boxddd_sys::ffi::b3SATCache;
use collide8::{Pair, Pose};
use collide8_benches::pairs::Shape as Source;

use super::pairs::{collide, empty_cache};
use super::{Shape, convert};
use crate::peers::parry::d3::convert_pose;
use crate::peers::parry::d3::input::Patch;
use crate::sides::Verdict;
use crate::timing::timed;

pub struct WarmPairs<'a> {
    shapes: Vec<Shape>,
    /// The shape of each collider.
    indices: &'a [u32],
    pairs: Vec<(Pair, b3SATCache)>,
    patches: Vec<Patch>,
}

impl<'a> WarmPairs<'a> {
    pub fn new(pool: &[Source<3>], indices: &'a [u32], pairs: &[Pair]) -> Self {
        let shapes = pool.iter().map(|shape| convert(shape).0).collect();
        let pairs = pairs.iter().map(|&pair| (pair, empty_cache())).collect();
        Self { shapes, indices, pairs, patches: Vec::new() }
    }

    /// Finds the manifolds in world axes, and returns the nanoseconds that this took.
    pub fn frame(&mut self, poses: &[Pose<3>]) -> f64 {
        let poses: Vec<_> = poses.iter().map(convert_pose).collect();
        let shape = |collider: usize| &self.shapes[self.indices[collider] as usize];
        let patches = self.pairs.iter_mut().map(|(pair, cache)| {
            let (a, b) = (pair.a as usize, pair.b as usize);
            collide(shape(a), shape(b), &poses[a].inv_mul(&poses[b]), cache).transformed(&poses[a])
        });
        self.patches.clear();
        timed(|| self.patches.extend(patches))
    }

    /// The least separation of each pair in the last frame.
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.patches.iter().map(Patch::verdict).collect()
    }
}
