//! Merging the contacts of many pieces into a few manifolds.

use core::ops::Deref;

use arrayvec::ArrayVec;
use collide8_geometry::internal::{self, Moved, Placing, Vector};
use collide8_geometry::{Manifold, Part};

use super::scene::Scene;
use crate::convex::{Touch, Touches, choose};
use crate::precise::vector::{Wide, magnitude};

const MAX_MANIFOLDS: usize = 8;

/// The cosine of the widest angle between normals that share a manifold: about 1.8 degrees.
const PARALLEL: f64 = 0.9995;
/// The same once there are too many manifolds: about 18 degrees.
const CROWDED: f64 = 0.95;

/// The contact of two shapes, as from none to [`MAX`](Self::MAX) manifolds, the deepest first. It
/// dereferences to a slice of them.
///
/// [`manifolds`](crate::manifolds) has an example.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifolds<const D: usize>(ArrayVec<Manifold<D>, MAX_MANIFOLDS>);

impl<const D: usize> Manifolds<D> {
    /// The most manifolds of one pair.
    pub const MAX: usize = MAX_MANIFOLDS;

    pub(crate) fn of(manifolds: impl IntoIterator<Item = Manifold<D>>) -> Self {
        Self(manifolds.into_iter().collect())
    }
}

impl<const D: usize> Deref for Manifolds<D> {
    type Target = [Manifold<D>];

    fn deref(&self) -> &[Manifold<D>] {
        &self.0
    }
}

/// What the patch of one pair of pieces says besides its points.
#[derive(Clone, Copy)]
pub struct Heading<const D: usize> {
    /// From A to B.
    pub normal: Wide<D>,
    pub parts: [Part; 2],
    /// The patch of the lowest rank speaks for those that it merges with. The rank is its least
    /// separation, less a little if the normal is a face's own.
    pub rank: f64,
    /// Points that are closer than this are one.
    pub grain: f64,
}

/// Points with one normal.
#[derive(Clone)]
pub struct Patch<const D: usize> {
    pub heading: Heading<D>,
    touches: ArrayVec<Touch<D>, 12>,
}

impl<const D: usize> Patch<D> {
    #[inline(always)]
    pub fn new(heading: Heading<D>) -> Self {
        Self { heading, touches: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn touches(&self) -> &[Touch<D>] {
        &self.touches
    }

    #[inline]
    pub fn push(&mut self, touch: Touch<D>) {
        let grain = self.heading.grain;
        match self.touches.iter_mut().find(|old| magnitude(old.middle - touch.middle) <= grain) {
            Some(old) if touch.separation < old.separation => *old = Touch { id: old.id, ..touch },
            Some(_) => {}
            None => {
                if self.touches.is_full() {
                    self.keep_outline();
                }
                self.touches.push(touch);
            }
        }
    }

    /// The point of the least separation. There must be one.
    #[inline]
    pub fn deepest(&self) -> &Touch<D> {
        let deeper = |a: &'_ Touch<D>, b: &'_ Touch<D>| b.separation < a.separation;
        self.touches.iter().fold(&self.touches[0], |a, b| if deeper(a, b) { b } else { a })
    }

    #[inline]
    fn merge(&mut self, heading: &Heading<D>, touches: &[Touch<D>]) {
        if heading.rank < self.heading.rank {
            self.heading = *heading;
        }
        touches.iter().for_each(|&touch| self.push(touch));
    }

    /// Keeps the deepest point and the outermost in eight directions. Unlike the best four so far,
    /// those include the corners of the whole patch, whatever points come later.
    fn keep_outline(&mut self) {
        let normal = self.heading.normal.resized::<3>();
        let u = normal.cross(Wide::along(if normal[2].abs() < 0.7 { 2 } else { 0 }, 1.0));
        let v = normal.cross(u);
        let best = |score: &dyn Fn(&Touch<D>) -> f64| {
            let better =
                |a, b| if score(&self.touches[b]) > score(&self.touches[a]) { b } else { a };
            1u32 << (1..self.touches.len()).fold(0, better)
        };
        let mut kept = best(&|touch| -touch.separation);
        for way in [u, v, u + v, u - v] {
            let height = |touch: &Touch<D>| touch.middle.resized().dot(way);
            kept |= best(&height) | best(&|touch| -height(touch));
        }
        self.touches.retain(|_| {
            let is_kept = kept & 1 == 1;
            kept >>= 1;
            is_kept
        });
    }

    /// Keeps the deepest point and those that span the most area with it.
    fn thin_out(&mut self) {
        // On level ground all are as deep but for rounding, and one at the rim spans the most.
        let (least, mut chosen) = (self.deepest().separation, Touches::new());
        let (tie, count) = (least + 1e-3 * self.heading.grain, self.touches.len() as f64);
        let mean = self.touches.iter().fold(Wide::ZERO, |sum, touch| sum + touch.middle) / count;
        let (mut first, mut farthest) = (0, -1.0);
        for (index, touch) in self.touches.iter().enumerate() {
            let distance = (touch.middle - mean).length_squared();
            if touch.separation <= tie && distance > farthest {
                (first, farthest) = (index, distance * 1.001);
            }
        }
        self.touches[first].separation = least;
        choose(&self.touches, first, self.heading.normal, &mut chosen);
        self.touches.clear();
        self.touches.extend(chosen);
    }

    #[inline]
    fn manifold(&mut self, scene: &Scene<'_, D>) -> Manifold<D> {
        if self.touches.len() > 2 * (D - 1) {
            self.thin_out();
        }
        let offset = |touch: &Touch<D>| (touch.middle - scene.bodies[0].position).narrowed();
        let points =
            self.touches.iter().map(|touch| (offset(touch), touch.separation as f32, touch.id));
        let Heading { normal, parts, .. } = self.heading;
        let placing = Placing { origin: scene.origin(), shift: Vector::ZERO, parts };
        internal::manifold(normal.narrowed(), placing.origin, points).moved(placing)
    }
}

/// Up to `N - 1` patches with different normals or materials.
struct Patches<const D: usize, const N: usize>(ArrayVec<Patch<D>, N>);

impl<const D: usize, const N: usize> Patches<D, N> {
    #[inline]
    fn add(&mut self, heading: &Heading<D>, touches: &[Touch<D>], parallel: f64) {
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
            let Patch { heading, touches } = self.0[shallower].clone();
            self.0[deeper].merge(&heading, &touches);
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
        self.real.add(&patch.heading, &patch.touches, PARALLEL);
    }

    #[inline]
    pub fn add_ghost(&mut self, patch: &Patch<D>) {
        self.ghosts.add(&patch.heading, &patch.touches, Self::SAME);
    }

    /// Gives the manifolds, the deepest first. Shapes that touch always get one.
    #[inline]
    pub fn finish(&mut self, scene: &Scene<'_, D>, manifolds: &mut Manifolds<D>) {
        for ghost in &self.ghosts.0 {
            let Some(patch) = self.real.like(&ghost.heading, Self::SAME) else { continue };
            let least = patch.deepest().separation;
            let shallower = ghost.touches.iter().filter(|touch| touch.separation >= least);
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
