//! Contact points that share a normal, on their way to being a manifold.

use arrayvec::ArrayVec;
use collide8_geometry::internal::{self, Moved, Placing, Vector};
use collide8_geometry::{Manifold, Part};

use super::scene::Scene;
use crate::convex::{ContactPoint, ContactPoints, reduce_points};
use crate::precise::vector::{Wide, magnitude};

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
    touches: ArrayVec<ContactPoint<D>, 12>,
}

impl<const D: usize> Patch<D> {
    #[inline(always)]
    pub fn new(heading: Heading<D>) -> Self {
        Self { heading, touches: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn touches(&self) -> &[ContactPoint<D>] {
        &self.touches
    }

    #[inline]
    pub fn push(&mut self, touch: ContactPoint<D>) {
        let grain = self.heading.grain;
        match self.touches.iter_mut().find(|old| magnitude(old.middle - touch.middle) <= grain) {
            Some(old) if touch.separation < old.separation => {
                *old = ContactPoint { id: old.id, ..touch }
            }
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
    pub fn deepest(&self) -> &ContactPoint<D> {
        let deeper = |a: &'_ ContactPoint<D>, b: &'_ ContactPoint<D>| b.separation < a.separation;
        self.touches.iter().fold(&self.touches[0], |a, b| if deeper(a, b) { b } else { a })
    }

    #[inline]
    pub fn merge(&mut self, heading: &Heading<D>, touches: &[ContactPoint<D>]) {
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
        let best = |score: &dyn Fn(&ContactPoint<D>) -> f64| {
            let better =
                |a, b| if score(&self.touches[b]) > score(&self.touches[a]) { b } else { a };
            1u32 << (1..self.touches.len()).fold(0, better)
        };
        let mut kept = best(&|touch| -touch.separation);
        for way in [u, v, u + v, u - v] {
            let height = |touch: &ContactPoint<D>| touch.middle.resized().dot(way);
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
        let (least, mut chosen) = (self.deepest().separation, ContactPoints::new());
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
        reduce_points(&self.touches, first, self.heading.normal, &mut chosen);
        self.touches.clear();
        self.touches.extend(chosen);
    }

    #[inline]
    pub fn manifold(&mut self, scene: &Scene<'_, D>) -> Manifold<D> {
        if self.touches.len() > 2 * (D - 1) {
            self.thin_out();
        }
        let offset = |touch: &ContactPoint<D>| (touch.middle - scene.bodies[0].position).narrowed();
        let points =
            self.touches.iter().map(|touch| (offset(touch), touch.separation as f32, touch.id));
        let Heading { normal, parts, .. } = self.heading;
        let placing = Placing { origin: scene.origin(), shift: Vector::ZERO, parts };
        internal::manifold(normal.narrowed(), placing.origin, points).moved(placing)
    }
}
