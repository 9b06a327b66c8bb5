//! Where the face or edge that a body rests on lies over eight facets, each seen along its own normal.

use collide8_geometry::internal::codec::feature_word;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Feature, FeatureId};

use super::footprint::{Corner, Footprint, unpacked};
use super::geometry::{Corners, Facets};
use super::points::Points;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// A facet whose front has a smaller cosine with the normal is seen on edge.
const MIN_FACING: f32 = 0.02;

/// The facets that a footprint is clipped to, and where its points go.
pub struct Clipper<'c, L: Lanes, const D: usize> {
    pub facets: &'c Facets<D>,
    pub wanted: u8,
    pub normal: Vectors<L, D>,
    /// What each facet's points are tagged with.
    pub tags: Ints<L>,
    /// The widest separation of a point.
    pub limit: f32,
    pub points: &'c mut Points<D>,
}

#[inline(always)]
fn word(of_facet: Feature, of_body: Feature) -> u32 {
    feature_word(FeatureId::new(of_facet, of_body))
}

impl<L: Lanes, const D: usize> Clipper<'_, L, D> {
    /// Adds the corners of the footprint's overlap with each facet. `None` if it is an edge that lies along
    /// the top of a wall, whose crossing would not span the line that they share.
    #[inline(always)]
    pub fn clip(&mut self, footprint: &Footprint<'_, D>) -> Option<()> {
        self.points.reserve(footprint.corners.len() + 2 * D);
        let (corners, front) = (self.facets.load::<L>(), self.facets.front.load());
        let facing = front.dot(self.normal);
        let per_height = (Floats::splat(1.0) / facing).nan_where(facing.abs().le(MIN_FACING));
        for corner in footprint.corners {
            let (point, vertex, _) = unpacked(corner);
            let point = Vectors::splat(point.0);
            let separation = front.dot(point - corners.0[0]) * per_height;
            if separation.le(self.limit).bits() & self.wanted != 0 {
                let foot = point - self.normal * separation;
                let is_over = self.facets.surround(foot, Floats::new(self.facets.tolerance));
                self.add(
                    is_over,
                    point,
                    separation,
                    word(Feature::Face(0), Feature::Vertex(vertex)),
                );
            }
        }
        match (footprint.face, footprint.corners) {
            (Some(face), ring) if D == 3 => self.clip_to_face(face, ring, &corners),
            (_, [start, end]) => return self.cross_edge([start, end], &corners, facing),
            _ => {}
        }
        Some(())
    }

    #[inline(always)]
    fn add(
        &mut self,
        is_real: Mask<L>,
        on_core: Vectors<L, D>,
        separation: Floats<L>,
        ids: impl Into<Ints<L>>,
    ) {
        let bits = (is_real & separation.le(self.limit)).bits() & self.wanted;
        self.points.extend(bits, on_core, separation, ids.into(), self.tags);
    }

    /// Adds the ends of the part of each triangle's edges that is under a face, by Cyrus-Beck clipping.
    #[inline(always)]
    fn clip_to_face(
        &mut self,
        (face, outward): (u32, Vector<D>),
        ring: &[Corner],
        corners: &Corners<L, D>,
    ) {
        // The shares of each edge at which it enters and leaves, and the ids of those points.
        let (mut enters, mut leaves) = ([Floats::<L>::zero(); D], [Floats::<L>::splat(1.0); D]);
        let (mut entries, mut exits) = ([Ints::<L>::splat(0); D], [Ints::<L>::splat(0); D]);
        for k in 0..D {
            entries[k] = Ints::splat(word(Feature::Vertex(k as u32), Feature::Face(face)));
        }
        let Some((mut from, _, mut edge)) = ring.last().map(unpacked::<D>) else { return };
        for corner in ring {
            let (to, _, next_edge) = unpacked(corner);
            let inward = Vectors::splat((to - from).0).cross(self.normal);
            let (offset, id) =
                (inward.dot(Vectors::splat(from.0)), word(Feature::Edge(0), Feature::Edge(edge)));
            let mut clearances = [offset; D];
            (0..D).for_each(|k| clearances[k] = corners.0[k].dot(inward) - offset);
            for k in 0..D {
                let (start, end) = (clearances[k], clearances[(k + 1) % D]);
                let share = (end.lt(0.0) & start.lt(0.0)).select(2.0, start / (start - end));
                let (is_entry, is_exit) =
                    (start.lt(0.0) & share.ge(enters[k]), end.lt(0.0) & share.le(leaves[k]));
                (enters[k], leaves[k]) =
                    (is_entry.select(share, enters[k]), is_exit.select(share, leaves[k]));
                (entries[k], exits[k]) =
                    (is_entry.select_ints(id, entries[k]), is_exit.select_ints(id, exits[k]));
            }
            (from, edge) = (to, next_edge);
        }

        let (on_face, outward) = (Vectors::splat(from.0), Vectors::splat(outward.0));
        let slope = outward * (Floats::splat(1.0) / outward.dot(self.normal));
        for k in 0..D {
            let is_under = enters[k].le(leaves[k]);
            // An edge that ends under the face leaves that point to the next.
            let ends = [
                (is_under, enters[k], entries[k]),
                (is_under & !exits[k].eq(0), leaves[k], exits[k]),
            ];
            for (is_real, share, ids) in ends {
                let point = corners.0[k] + corners.edge(k) * share;
                let separation = (on_face - point).dot(slope);
                self.add(is_real, point + self.normal * separation, separation, ids);
            }
        }
    }

    /// Adds the points at which each facet's sides pass under an edge.
    #[inline(always)]
    fn cross_edge(
        &mut self,
        [start, end]: [&Corner; 2],
        corners: &Corners<L, D>,
        facing: Floats<L>,
    ) -> Option<()> {
        let ((start, _, number), (end, ..)) = (unpacked::<D>(start), unpacked(end));
        let (origin, along) = (Vectors::<L, D>::splat(start.0), Vectors::splat((end - start).0));
        let level = along - self.normal * along.dot(self.normal);
        let (aside, per_share) = (along.cross(self.normal), level / level.dot(along));
        let is_wall = (facing.abs().lt(0.5) | !facing.eq(facing)).bits() & self.wanted;
        for k in 0..D {
            let (mut point, mut crosses) = (corners.0[k], !Mask::none());
            if const { D == 3 } {
                let edge = corners.edge(k);
                if is_wall != 0 {
                    let most = edge.length_squared() * along.length_squared() * 2.5e-3;
                    (edge.cross(along).length_squared().lt(most).bits() & is_wall == 0)
                        .then_some(())?;
                }
                let on_side = (origin - point).dot(aside) / edge.dot(aside);
                (point, crosses) = (point + edge * on_side, (on_side - 0.5).abs().le(0.5 + 1e-5));
            }
            let share = (point - origin).dot(per_share);
            let on_core = origin + along * share;
            let side = if D == 2 { Feature::Vertex(k as u32) } else { Feature::Edge(0) };
            let (is_real, id) =
                (crosses & share.ge(0.0) & share.le(1.0), word(side, Feature::Edge(number)));
            self.add(is_real, on_core, (on_core - point).dot(self.normal), id);
        }
        Some(())
    }
}
