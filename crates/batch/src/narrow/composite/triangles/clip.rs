//! Where the face, edge or vertex that a body rests on crosses eight triangles, seen along a normal.

use collide8_geometry::{Feature, FeatureId};

use super::Point;
use super::block::{Block, Facets};
use super::footprint::{Corner, Footprint};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors, set_bits};

/// A triangle whose front has a smaller cosine with the normal is seen on edge.
const MIN_FACING: f32 = 0.02;

/// A point of a triangle, with the separation of the core from it.
#[derive(Clone, Copy)]
pub struct Clipped {
    pub lane: usize,
    pub point: Point,
    pub separation: f32,
    /// With the triangle as A.
    pub id: FeatureId,
}

impl Footprint {
    /// Whether it is an edge that lies almost along an edge of one of the `wanted` triangles. Their
    /// crossing would not span the line that they share.
    #[inline(always)]
    pub fn lies_along<L: Lanes>(&self, facets: &Facets<L>, wanted: u8) -> bool {
        let [start, end] = &self.corners[..] else { return false };
        let (along, mut is_along) =
            (Vectors::<L, 3>::splat((end.point - start.point).0), Mask::none());
        for edge in facets.edges() {
            let limit = edge.length_squared() * along.length_squared() * 2.5e-3;
            is_along = is_along | edge.cross(along).length_squared().lt(limit);
        }
        is_along.bits() & wanted != 0
    }

    /// The triangles that one of its corners is over, and its separation from each.
    #[inline(always)]
    pub fn over<L: Lanes>(&self, corner: Point, facets: &Facets<L>) -> (Mask<L>, Floats<L>) {
        let (normal, corner) = (Vectors::<L, 3>::splat(self.normal.0), Vectors::splat(corner.0));
        let facing = facets.front.dot(normal);
        let is_over =
            facets.surround(corner, normal.negated_where(facing.lt(0.0)), facets.tolerance);
        (
            is_over & facing.abs().gt(MIN_FACING),
            facets.front.dot(corner - facets.corners[0]) / facing,
        )
    }

    /// Visits the corners of its overlap with each `wanted` triangle that are at most `limit` apart.
    #[inline(never)]
    pub fn clip<L: Lanes>(
        &self,
        block: &Block,
        wanted: u8,
        limit: f32,
        visit: &mut dyn FnMut(Clipped),
    ) {
        L::enter(
            #[inline(always)]
            || {
                let (normal, facets) = (Vectors::<L, 3>::splat(self.normal.0), &block.facets());
                let mut report = Report { wanted, limit, visit };
                let top = Mask::from_bits(wanted)
                    .select(facets.height(normal), f32::MIN)
                    .greatest()
                    .first();
                for corner in
                    self.corners.iter().filter(|it| it.point.dot(self.normal) - top <= limit)
                {
                    let (is_over, separation) = self.over(corner.point, facets);
                    let id = FeatureId::new(Feature::Face(0), Feature::Vertex(corner.vertex));
                    let feet = Vectors::splat(corner.point.0) - normal * separation;
                    report.all(is_over, feet, separation, |_| id);
                }
                match (self.face, &self.corners[..]) {
                    (Some(face), _) => self.clip_to_face(face, facets, &mut report),
                    (None, [start, end]) => self.cross_edge([start, end], facets, &mut report),
                    _ => {}
                }
            },
        );
    }

    /// Reports the ends of the part of each triangle's edges that is under the face.
    #[inline(always)]
    fn clip_to_face<L: Lanes>(
        &self,
        (face, outward): (u32, Point),
        facets: &Facets<L>,
        report: &mut Report<'_>,
    ) {
        // The shares of each edge at which it enters and leaves, and the sides that it crosses there.
        let (mut enters, mut leaves) = ([Floats::<L>::zero(); 3], [Floats::<L>::splat(1.0); 3]);
        let (mut entries, mut exits) =
            ([Ints::<L>::splat(u32::MAX); 3], [Ints::<L>::splat(u32::MAX); 3]);
        let mut from = self.corners[self.corners.len() - 1];
        for &to in &self.corners {
            let inward = (to.point - from.point).cross(self.normal);
            let (offset, inward) = (inward.dot(from.point), Vectors::splat(inward.0));
            let [a, b, c] = facets.corners;
            let clearances =
                [a.dot(inward) - offset, b.dot(inward) - offset, c.dot(inward) - offset];
            for k in 0..3 {
                let (start, end) = (clearances[k], clearances[(k + 1) % 3]);
                let share = (end.lt(0.0) & start.lt(0.0)).select(2.0, start / (start - end));
                let (is_entry, is_exit) =
                    (start.lt(0.0) & share.ge(enters[k]), end.lt(0.0) & share.le(leaves[k]));
                (enters[k], leaves[k]) =
                    (is_entry.select(share, enters[k]), is_exit.select(share, leaves[k]));
                entries[k] = is_entry.select_ints(from.edge, entries[k]);
                exits[k] = is_exit.select_ints(from.edge, exits[k]);
            }
            from = to;
        }

        let slope = outward / outward.dot(self.normal);
        let (offset, slope, edges) =
            (Floats::splat(slope.dot(from.point)), Vectors::splat(slope.0), facets.edges());
        let crossing = |edge: u32| FeatureId::new(Feature::Edge(0), Feature::Edge(edge));
        for k in 0..3 {
            let (is_under, start, end) = (
                enters[k].le(leaves[k]),
                facets.corners[k] + edges[k] * enters[k],
                facets.corners[k] + edges[k] * leaves[k],
            );
            let (sides, is_cut) =
                ([entries[k].to_array(), exits[k].to_array()], !exits[k].eq(u32::MAX));
            report.all(is_under, start, offset - start.dot(slope), |lane| match sides[0][lane] {
                u32::MAX => FeatureId::new(Feature::Vertex(k as u32), Feature::Face(face)),
                edge => crossing(edge),
            });
            report.all(is_under & is_cut, end, offset - end.dot(slope), |lane| {
                crossing(sides[1][lane])
            });
        }
    }

    /// Reports where each triangle's edges pass under an edge.
    #[inline(always)]
    fn cross_edge<L: Lanes>(
        &self,
        [start, end]: [&Corner; 2],
        facets: &Facets<L>,
        report: &mut Report<'_>,
    ) {
        let along = end.point - start.point;
        let level = along - self.normal * along.dot(self.normal);
        let (aside, per_share) = (
            Vectors::splat(along.cross(self.normal).0),
            Vectors::splat((level / level.dot(along)).0),
        );
        let (origin, edges) = (Vectors::splat(start.point.0), facets.edges());
        let id = FeatureId::new(Feature::Edge(0), Feature::Edge(start.edge));
        for k in 0..3 {
            let on_edge = (origin - facets.corners[k]).dot(aside) / edges[k].dot(aside);
            let point = facets.corners[k] + edges[k] * on_edge;
            let share = (point - origin).dot(per_share);
            let crosses = on_edge.ge(0.0) & on_edge.le(1.0) & share.ge(0.0) & share.le(1.0);
            let separation = (origin + Vectors::splat(along.0) * share - point)
                .dot(Vectors::splat(self.normal.0));
            report.all(crosses, point, separation, |_| id);
        }
    }
}

struct Report<'r> {
    wanted: u8,
    limit: f32,
    visit: &'r mut dyn FnMut(Clipped),
}

impl Report<'_> {
    #[inline(always)]
    fn all<L: Lanes>(
        &mut self,
        is_real: Mask<L>,
        points: Vectors<L, 3>,
        separations: Floats<L>,
        id: impl Fn(usize) -> FeatureId,
    ) {
        for lane in set_bits((is_real & separations.le(self.limit)).bits() & self.wanted) {
            let lane = lane % LANES;
            (self.visit)(Clipped {
                lane,
                point: points.lane(lane),
                separation: separations.lane(lane),
                id: id(lane),
            });
        }
    }
}
