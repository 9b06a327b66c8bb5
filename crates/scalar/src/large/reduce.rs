//! Merging the contacts of many pieces into a few manifolds.

use arrayvec::ArrayVec;
use collide8_geometry::Part;

use super::manifolds::{MAX_MANIFOLDS, Manifolds};
use super::patch::{Heading, Patch};
use super::scene::Scene;
use crate::convex::ContactPoint;

/// The cosine of the widest angle between normals that share a manifold: about 1.8 degrees.
const PARALLEL: f64 = 0.9995;
/// The same once there are too many manifolds: about 18 degrees.
const CROWDED: f64 = 0.95;

/// Up to `N - 1` patches with different normals or materials.
struct Patches<const D: usize, const N: usize>(ArrayVec<Patch<D>, N>);

impl<const D: usize, const N: usize> Patches<D, N> {
    #[inline]
    fn add(&mut self, heading: &Heading<D>, touches: &[ContactPoint<D>], parallel: f64) {
        if let Some(patch) = self.like(heading, parallel) {
            return patch.merge(heading, touches);
        }
        self.0.push(Patch::new(*heading));
        let last = self.0.len() - 1;
        self.0[last].merge(heading, touches);
        if self.0.is_full() {
            self.make_room();
        }
    }

    #[inline]
    fn like(&mut self, heading: &Heading<D>, parallel: f64) -> Option<&mut Patch<D>> {
        let materials = |heading: &Heading<D>| heading.parts.map(Part::material);
        self.0.iter_mut().find(|patch| {
            patch.heading.normal.dot(heading.normal) >= parallel
                && materials(&patch.heading) == materials(heading)
        })
    }

    /// Of the two patches with the nearest normals, the shallower joins the other or gives way.
    #[cold]
    fn make_room(&mut self) {
        let (mut nearest, mut pair) = (f64::NEG_INFINITY, [0, 1]);
        for j in 1..N {
            for i in 0..j {
                let [first, second] = [self.0[i].heading, self.0[j].heading];
                let cosine = first.normal.dot(second.normal);
                if cosine > nearest {
                    (nearest, pair) =
                        (cosine, if second.rank < first.rank { [j, i] } else { [i, j] });
                }
            }
        }
        let [deeper, shallower] = pair;
        if nearest >= CROWDED {
            let patch = self.0[shallower].clone();
            self.0[deeper].merge(&patch.heading, patch.touches());
        }
        self.0.remove(shallower);
    }
}

/// The contacts of a pair so far.
pub struct Reducer<const D: usize> {
    real: Patches<D, { MAX_MANIFOLDS + 1 }>,
    /// A big face that rests on many pieces is deepest at a seam of all but one. Their points count
    /// if a real contact vouches for the normal.
    ghosts: Patches<D, 5>,
}

impl<const D: usize> Reducer<D> {
    /// The cosine of the widest angle at which a ghost's normal is that of a real contact.
    const SAME: f64 = 1.0 - 1e-6;

    #[inline(always)]
    pub fn new() -> Self {
        Self { real: Patches(ArrayVec::new()), ghosts: Patches(ArrayVec::new()) }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.real.0.clear();
        self.ghosts.0.clear();
    }

    #[inline]
    pub fn add(&mut self, patch: &Patch<D>) {
        self.real.add(&patch.heading, patch.touches(), PARALLEL);
    }

    #[inline]
    pub fn add_ghost(&mut self, patch: &Patch<D>) {
        self.ghosts.add(&patch.heading, patch.touches(), Self::SAME);
    }

    /// Gives the manifolds, the deepest first. Shapes that touch always get one.
    #[inline]
    pub fn finish(&mut self, scene: &Scene<'_, D>, manifolds: &mut Manifolds<D>) {
        for ghost in &self.ghosts.0 {
            let Some(patch) = self.real.like(&ghost.heading, Self::SAME) else { continue };
            let least = patch.deepest().separation;
            let shallower = ghost.touches().iter().filter(|touch| touch.separation >= least);
            shallower.for_each(|&touch| patch.push(touch));
        }
        let has_only_ghosts = self.real.0.is_empty();
        let patches: &mut [_] = if has_only_ghosts { &mut self.ghosts.0 } else { &mut self.real.0 };
        let found = &mut manifolds.0;
        found.clear();
        for patch in patches {
            let manifold = patch.manifold(scene);
            let place = found.partition_point(|old| old.separation() <= manifold.separation());
            found.insert(place, manifold);
        }
        if has_only_ghosts {
            found.truncate(1);
        }
    }
}
