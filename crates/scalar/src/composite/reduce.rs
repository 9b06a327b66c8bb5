//! Contact reduction: from the points of many pieces to a few manifolds.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{self, Moved, Placing};
use collide8_geometry::{Feature, FeatureId, Manifold, Part};

use super::manifolds::{MAX_MANIFOLDS, Manifolds};
use super::pair::ranked_id;
use super::piece::Piece;
use crate::convex::{ContactPoint, ContactPoints, reduce_points};
use crate::precise::vector::{Wide, cross, magnitude};

/// The cosine of the widest angle between normals that share a manifold: about 1.8 degrees.
pub const PARALLEL: f64 = 0.9995;
/// The same once there are too many manifolds: about 18 degrees.
pub const CROWDED: f64 = 0.95;
/// No axis or diagonal of a level is likely to be at right angles to this.
pub const SKEW: [f64; 3] = [0.37, -0.81, 0.45];

/// What a point shares with the others of its manifold.
#[derive(Clone, Copy)]
pub struct Heading<const D: usize> {
    /// Out of the level.
    pub normal: Wide<D>,
    /// The piece of the level, and that of the body.
    pub parts: [Part; 2],
    /// Points that are closer than this are one.
    pub spacing: f64,
}

impl<const D: usize> Piece<'_, D> {
    /// What the points of this piece of a level share, where `body` rests on it along `normal`.
    #[inline]
    pub fn heading(&self, body: &Piece<'_, D>, normal: Wide<D>) -> Heading<D> {
        Heading {
            normal,
            parts: [self.part, body.part],
            spacing: 1e-3 * self.span.lesser(body.span),
        }
    }
}

/// How the frame of the points and their order of level and body relate to the caller's A and B.
#[derive(Clone, Copy)]
pub struct Output<const D: usize> {
    /// The position of A in the world.
    pub origin: Vector<D>,
    /// The same in the frame of the points.
    pub position: Wide<D>,
    /// Whether the level is B.
    pub is_flipped: bool,
}

impl<const D: usize> Output<D> {
    /// The manifold of up to four points.
    #[inline]
    pub fn manifold(
        &self,
        normal: Wide<D>,
        parts: [Part; 2],
        points: &[ContactPoint<D>],
    ) -> Manifold<D> {
        let (normal, parts) = if self.is_flipped {
            (Wide::ZERO - normal, [parts[1], parts[0]])
        } else {
            (normal, parts)
        };
        let points = points.iter().map(|point| {
            let id = if self.is_flipped { point.id.flipped() } else { point.id };
            ((point.middle - self.position).narrowed(), point.separation as f32, id)
        });
        let placing = Placing { origin: self.origin, shift: Vector::ZERO, parts };
        results::manifold(normal.narrowed(), self.origin, points).moved(placing)
    }
}

/// Points with one normal and one pair of materials.
#[derive(Clone)]
struct Patch<const D: usize> {
    /// That of the deepest point.
    heading: Heading<D>,
    separation: f64,
    points: ArrayVec<ContactPoint<D>, 12>,
}

impl<const D: usize> Patch<D> {
    #[inline]
    fn add(&mut self, heading: &Heading<D>, point: ContactPoint<D>) {
        if point.separation < self.separation {
            (self.heading, self.separation) = (*heading, point.separation);
        }
        // A vertex of the body rests in one place, however many pieces are near it.
        let is_vertex = matches!(point.id.b(), Feature::Vertex(_));
        let is_same = |old: &&mut ContactPoint<D>| {
            is_vertex && old.id == point.id
                || magnitude(old.middle - point.middle) <= heading.spacing
        };
        match self.points.iter_mut().find(is_same) {
            Some(old) if point.separation < old.separation => {
                *old = ContactPoint { id: old.id, ..point }
            }
            Some(_) => {}
            None => {
                if self.points.is_full() {
                    self.keep_outline();
                }
                self.points.push(point);
            }
        }
    }

    /// Keeps the deepest point and the outermost in eight directions. Unlike the best four so far,
    /// those include the corners of the whole patch, whatever points come later.
    fn keep_outline(&mut self) {
        let normal = self.heading.normal.resized::<3>();
        let u = normal.cross(Wide::along(if normal[2].abs() < 0.7 { 2 } else { 0 }, 1.0));
        let v = normal.cross(u);
        let best = |slack: f64, score: &dyn Fn(&ContactPoint<D>) -> f64| {
            let better =
                |a, b| if score(&self.points[b]) > score(&self.points[a]) + slack { b } else { a };
            1u32 << (1..self.points.len()).fold(0, better)
        };
        // A seam that crosses an edge of the body ties with that edge's ends, which come first.
        let (mut kept, slack) = (best(0.0, &|point| -point.separation), self.heading.spacing);
        for way in [u, v, u + v, u - v] {
            let height = |point: &ContactPoint<D>| point.middle.resized().dot(way);
            kept |= best(slack, &height) | best(slack, &|point| -height(point));
        }
        self.points.retain(|_| {
            let is_kept = kept & 1 == 1;
            kept >>= 1;
            is_kept
        });
    }

    /// Keeps the deepest point and those that span the most area with it.
    fn thin_out(&mut self) {
        // On level ground all are as deep but for rounding, and one at the rim spans the most.
        let (tie, count) =
            (self.separation + 1e-3 * self.heading.spacing, self.points.len() as f64);
        let mean = self.points.iter().fold(Wide::ZERO, |sum, point| sum + point.middle) / count;
        let (mut first, mut farthest, mut chosen) = (0, -1.0, ContactPoints::new());
        for (index, point) in self.points.iter().enumerate() {
            let distance = (point.middle - mean).length_squared();
            if point.separation <= tie && distance > farthest {
                (first, farthest) = (index, distance * 1.001);
            }
        }
        self.points[first].separation = self.separation;
        reduce_points(&self.points, first, self.heading.normal, &mut chosen);
        self.widen(&mut chosen);
        self.points.clear();
        self.points.extend(chosen);
    }

    /// Along a round rim many points are nearly as far from the first as the second is. This swaps it
    /// for one that stands clearly farther out between the last two, if there is one.
    fn widen(&self, chosen: &mut ContactPoints<D>) {
        let [first, second, left, right] = &mut chosen[..] else { return };
        let across = cross(right.middle - left.middle, self.heading.normal).resized::<D>();
        let height = |point: &ContactPoint<D>| across.dot(point.middle - left.middle);
        let own = height(second);
        if own * height(first) < 0.0 {
            let better = |best, next| if height(next) / height(best) > 1.1 { next } else { best };
            *second = *self.points.iter().fold(&*second, better);
        }
    }
}

/// The points of one pair of shapes so far.
#[derive(Default)]
pub struct Reducer<const D: usize>(ArrayVec<Patch<D>, { MAX_MANIFOLDS + 1 }>);

impl<const D: usize> Reducer<D> {
    /// Takes a point.
    #[inline]
    pub fn add(&mut self, heading: &Heading<D>, point: ContactPoint<D>) {
        let materials = |heading: &Heading<D>| heading.parts.map(Part::material);
        let is_like = |patch: &&mut Patch<D>| {
            patch.heading.normal.dot(heading.normal) >= PARALLEL
                && materials(&patch.heading) == materials(heading)
        };
        if let Some(patch) = self.0.iter_mut().find(is_like) {
            return patch.add(heading, point);
        }
        // The point goes in afterwards, so that the room for the others is not copied.
        self.0.push(Patch {
            heading: *heading,
            separation: point.separation,
            points: ArrayVec::new(),
        });
        self.0.last_mut().into_iter().for_each(|patch| patch.points.push(point));
        if self.0.is_full() {
            self.merge_nearest();
        }
    }

    /// Of the two patches with the nearest normals, the shallower joins the other or gives way.
    #[cold]
    fn merge_nearest(&mut self) {
        let (mut nearest, mut pair) = (f64::NEG_INFINITY, [0, 1]);
        for j in 1..self.0.len() {
            for i in 0..j {
                let cosine = self.0[i].heading.normal.dot(self.0[j].heading.normal);
                if cosine > nearest {
                    let is_later_deeper = self.0[j].separation < self.0[i].separation;
                    (nearest, pair) = (cosine, if is_later_deeper { [j, i] } else { [i, j] });
                }
            }
        }
        let [deeper, shallower] = pair;
        if nearest >= CROWDED {
            let Patch { heading, points, .. } = self.0[shallower].clone();
            points.into_iter().for_each(|point| self.0[deeper].add(&heading, point));
        }
        self.0.remove(shallower);
    }

    /// Replaces `manifolds` with those of the points, the deepest first, and forgets the points.
    pub fn finish(&mut self, output: &Output<D>, manifolds: &mut Manifolds<D>) {
        let found = &mut manifolds.0;
        found.clear();
        for patch in self.0.iter_mut().filter(|patch| patch.points.len() > 2 * (D - 1)) {
            patch.thin_out();
        }
        if self.may_repeat_ids() {
            self.number_repeated_ids();
        }
        for Patch { heading, points, .. } in &self.0 {
            let manifold = output.manifold(heading.normal, heading.parts, points);
            if found.last().is_none_or(|last| last.separation() <= manifold.separation()) {
                found.push(manifold);
            } else {
                found.insert(
                    found.partition_point(|old| old.separation() <= manifold.separation()),
                    manifold,
                );
            }
        }
        self.0.clear();
    }

    #[inline]
    fn may_repeat_ids(&self) -> bool {
        let [Patch { points, .. }] = &self.0[..] else { return self.0.len() > 1 };
        (1..points.len()).any(|i| points[..i].iter().any(|earlier| earlier.id == points[i].id))
    }

    /// One feature of the body can touch the level twice, as a corner does a floor and a wall. Such
    /// points are numbered in an order that follows where they are, not how deep.
    fn number_repeated_ids(&mut self) {
        let skew = Vector(SKEW).resized::<D>();
        let mut keys = ArrayVec::<_, { 4 * MAX_MANIFOLDS }>::new();
        for Patch { heading, points, .. } in &self.0 {
            let aside = heading.normal * (1e3 * heading.spacing);
            keys.extend(points.iter().map(|point| (point.id, (point.middle + aside).dot(skew))));
        }
        let points = self.0.iter_mut().flat_map(|patch| &mut patch.points);
        for (index, (point, &(id, key))) in points.zip(&keys).enumerate() {
            let is_before = |(i, other): &(usize, &(FeatureId, f64))| {
                other.0 == id && (other.1, *i) < (key, index)
            };
            let rank = keys.iter().enumerate().filter(is_before).count() as u32;
            point.id = ranked_id(id, rank);
        }
    }
}
