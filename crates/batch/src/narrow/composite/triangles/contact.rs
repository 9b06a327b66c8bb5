//! The contact of the body with one triangle: where it acts, and whether a neighbour hides it.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Feature, FeatureId, Manifold, Pose, Triangle};
use collide8_scalar::internal::find_manifold;

use super::Point;
use super::block::FEW_BLOCKS;
use super::body::LaneCore;
use super::clip::Clipped;
use super::select::{Place, Selection};
use crate::lanes::{Lanes, Vectors};

/// A plane that parts the body from a triangle once it has moved by its depth.
#[derive(Clone, Copy)]
pub struct Contact {
    pub normal: Point,
    pub depth: f32,
    /// The point that is this deep, unless the contact is on the triangle's face.
    pub witness: Option<(Point, FeatureId)>,
}

impl<L: Lanes> Selection<'_, L> {
    /// The point of the core that is deepest along a normal.
    #[inline]
    pub fn lowest(&self, normal: Point) -> Point {
        self.lowest_vertex(normal).1
    }

    /// The same with its number.
    #[inline]
    pub fn lowest_vertex(&self, normal: Point) -> (u32, Point) {
        L::enter(
            #[inline(always)]
            || self.body.support::<L>(-normal),
        )
    }

    pub fn on_face(&self, place: Place) -> Contact {
        let (block, lane) = (self.block(place), place.lane());
        Contact { normal: block.face(lane), depth: block.face_depth[lane], witness: None }
    }

    /// The contact along a normal of an edge or a vertex of a triangle, which is at `witness`.
    pub fn on_edge(&self, place: Place, normal: Point, witness: Point) -> Contact {
        let depth = self.height(place, normal) - self.lowest(normal).dot(normal) + self.body.radius;
        Contact {
            normal,
            depth,
            witness: Some((witness, FeatureId::new(Feature::Edge(0), Feature::Edge(0)))),
        }
    }

    /// Whether a triangle can push along `normal`: not out of its back if it has none.
    pub fn can_push(&self, place: Place, normal: Point) -> bool {
        self.body.has_back || normal.dot(self.block(place).front.lane(place.lane())) > -1e-3
    }

    /// Whether all the triangles at the witness of a contact are in the blocks. A witness can be as far
    /// outside the core as that is deep.
    pub fn is_at_hand(&self, witness: Point, depth: f32) -> bool {
        let body = self.body;
        let in_level = (body.axes.rotate(witness) + body.position[0]).0;
        let is_in_region =
            (0..3).all(|k| (body.region.min()[k]..=body.region.max()[k]).contains(&in_level[k]));
        let is_in_box =
            |half: Point| (0..3).all(|k| witness[k].abs() <= half[k] + 0.5 * body.slack);
        depth - body.radius <= body.slack
            || is_in_region && self.blocks.len() < FEW_BLOCKS
            || matches!(body.lanes, LaneCore::Cuboid(half) if is_in_box(half))
    }

    /// How near to a point a neighbour must be to hold it.
    pub fn neighbour_reach(&self, tolerance: f32) -> f32 {
        2.0 * tolerance + 1e-4 * self.body.reach
    }

    /// The point of a triangle that is as deep as its plane. There is none if that is only a bound.
    pub fn locate(&mut self, place: Place) -> Option<(Point, FeatureId)> {
        let (body, block, lane) = (self.body, &self.blocks[place.block()], place.lane());
        let (normal, known) = (block.normal.lane(lane), block.witness.lane(lane));
        if !known[0].is_nan() {
            return Some((known, self.id_at(known, normal, block.tolerance[lane])));
        } else if matches!(body.lanes, LaneCore::Point(_)) || normal[0].is_nan() {
            return None;
        }
        let limit = body.radius - block.depth[lane] + 2.0 * block.tolerance[lane];
        let mut deepest = None::<Clipped>;
        self.footprint.aim::<L>(body, normal);
        self.footprint.clip::<L>(block, 1 << lane, limit, &mut |found| {
            if deepest.is_none_or(|deepest| found.separation < deepest.separation) {
                deepest = Some(found);
            }
        });
        deepest.map(|deepest| (deepest.point, deepest.id))
    }

    /// The features at a nearest point of a triangle: a vertex of the core, or else its edge.
    fn id_at(&self, point: Point, normal: Point, tolerance: f32) -> FeatureId {
        let (vertex, lowest) = self.lowest_vertex(normal);
        let is_vertex = (lowest - point).cross(normal).length() <= 4.0 * tolerance;
        FeatureId::new(
            Feature::Edge(0),
            if is_vertex { Feature::Vertex(vertex) } else { Feature::Edge(0) },
        )
    }

    /// Replaces a triangle's plane with the scalar crate's contact, and opens it again if that is within
    /// the margin. This is for slivers, and for a vertex that is nearest to an edge.
    #[cold]
    pub fn refine(&mut self, place: Place) -> Option<()> {
        let (body, block, lane) = (self.body, &mut self.blocks[place.block()], place.lane());
        let ([a, b, c], origin) = (block.triangle(lane), &Pose::IDENTITY);
        let triangle = Triangle::new(a.0, b.0, c.0);
        let found =
            find_manifold((&triangle).into(), origin, body.shape, origin, body.margin).ok()?;
        let deepest = |found: Manifold<3>| {
            let point = found.points().min_by(|a, b| a.separation().total_cmp(&b.separation()))?;
            Some((Vector(found.normal()), Vector(point.offset()), point.separation()))
        };
        let Some((normal, middle, separation)) = found.and_then(deepest) else {
            block.near &= !(1 << lane);
            return Some(());
        };
        block.depth[lane] = -separation;
        block.normal.set(lane, normal);
        block.witness.set(lane, middle - normal * (0.5 * separation));
        block.on_faces &= !(1 << lane);
        block.open |= 1 << lane;
        Some(())
    }

    /// Whether a triangle holds a point of the one at `place`, and rises above it along `normal`.
    pub fn rises_at(&self, place: Place, point: Point, normal: Point) -> bool {
        let tolerance = self.block(place).tolerance[place.lane()];
        let height = self.height(place, normal).greater(point.dot(normal)) + tolerance;
        let reach = self.neighbour_reach(tolerance);
        L::enter(
            #[inline(always)]
            || {
                for block in &*self.blocks {
                    let facets = block.facets::<L>();
                    let rising =
                        facets.height(Vectors::splat(normal.0)).gt(height).bits() & block.present;
                    if rising != 0
                        && facets
                            .hold(Vectors::splat(point.0), facets.tolerance.greater(reach))
                            .bits()
                            & rising
                            != 0
                    {
                        return true;
                    }
                }
                false
            },
        )
    }

    #[inline(always)]
    pub fn height(&self, place: Place, normal: Point) -> f32 {
        let [a, b, c] = self.block(place).triangle(place.lane());
        a.dot(normal).greater(b.dot(normal)).greater(c.dot(normal))
    }
}
