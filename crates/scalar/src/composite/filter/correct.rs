//! The contact that stands in for one whose normal is not admissible.

use alloc::vec::Vec;

use super::neighbours::Surroundings;
use crate::composite::pair::{Contact, PiecePair};
use crate::composite::piece::Piece;
use crate::composite::push::least_push;
use crate::composite::wedge::Wedge;
use crate::convex::{Dim, Dimension};
use crate::precise::vector::Wide;

/// The most pieces that the way out of a solid is followed through.
const MAX_STEPS: usize = 4096;
/// Enough for the three sides of an inner corner, and for curved ones to be met twice.
const MAX_PUSHES: usize = 6;
/// A way out must be this many tolerances wide, which the seam between two flush solids is not.
pub const CLEARANCE: f64 = 2.0;

impl<const D: usize> Surroundings<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The admissible contact of least depth, for pieces that overlap at `near`.
    ///
    /// The depth is least at a face of the pieces' Minkowski difference. That comes from a face of
    /// the level, from one of its edges, or from one of its vertices on a face of the body.
    pub fn corrected(&self, pair: &PiecePair<'_, D>, near: Wide<D>) -> Option<Contact<D>> {
        let (PiecePair { level, body, tolerance }, mut best) = (pair, None::<Contact<D>>);
        // An earlier contact wins a tie, so faces do.
        let limit = |best: Option<Contact<D>>| best.map_or(f64::MAX, |it| it.depth - tolerance);
        level.for_each_face(|normal| {
            if pair.depth(normal) < limit(best) && self.admit_near(pair, normal, near) {
                best = Some(pair.on_face(normal));
            }
        });
        level.for_each_edge(|ends| {
            best = self.least_on_edge(pair, ends, near, limit(best)).or(best);
        });
        let mut try_vertex = |normal: Wide<D>| {
            if pair.depth(normal) < limit(best) && self.admit_near(pair, normal, near) {
                best = Some(pair.on_edge(normal, level.support_near(normal, near)));
            }
        };
        body.for_each_face(|face| try_vertex(-face));
        if body.is_curved() || body.radius > 0.0 {
            level.for_each_vertex(|at| {
                pair.normal_at_vertex(at).into_iter().for_each(&mut try_vertex)
            });
        }
        best
    }

    /// The admissible contact of least depth on an edge, if that is below `limit`.
    fn least_on_edge(
        &self,
        pair: &PiecePair<'_, D>,
        ends: [Wide<D>; 2],
        near: Wide<D>,
        limit: f64,
    ) -> Option<Contact<D>> {
        let PiecePair { level, body, tolerance } = *pair;
        let mut wedge = Wedge::new(ends, near, tolerance);
        let (point, core_limit) = (wedge.point, limit - level.radius - body.radius);
        wedge.cut(tolerance, |normal| level.support(normal).1 - point);
        wedge.least_depth(&body, core_limit, tolerance)?;

        for other in self.level.holding(point, pair.neighbour_reach()) {
            let growth = other.radius - level.radius;
            wedge.cut(tolerance, |normal| other.support(normal).1 + normal * growth - point);
        }
        let normal = wedge.least_depth(&body, core_limit, 0.25 * tolerance)?;
        let contact = pair.on_edge(normal, point + normal * level.radius);
        let on_body = body.support_near(-normal, near);
        if self.body.rising(&body, on_body, -normal, pair).is_none() {
            return (self.can_push(pair, normal) && contact.depth < limit).then_some(contact);
        }
        // That normal comes from a seam of the body. An edge that runs on across the seam may be open.
        let mut best = None::<Contact<D>>;
        pair.for_each_crossing(ends, |normal| {
            if pair.depth(normal) < best.map_or(limit, |best| best.depth)
                && self.admit_near(pair, normal, near)
            {
                best = Some(pair.on_edge(normal, level.support_near(normal, near)));
            }
        });
        best
    }

    /// The admissible contact of least depth below `limit` that parts a pair, among those of all the
    /// pieces that near. A slim tip can leave over the edge of a piece that it does not touch.
    pub fn corrected_nearby(
        &self,
        pair: &PiecePair<'_, D>,
        near: Wide<D>,
        limit: f64,
    ) -> Option<Contact<D>> {
        let level = self.scene.level();
        let pieces = level.pieces_in(level.box_around(|axis| pair.body.extent(axis), limit));
        let contacts =
            pieces.filter_map(|other| self.corrected(&self.scene.pair(other, pair.body), near));
        contacts
            .filter(|it| it.depth < limit && pair.depth(it.normal) <= it.depth + pair.tolerance)
            .min_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// The length of a push that is found to free the body, if that is below `limit`. It starts from these
    /// half-spaces and that of `first`. Each round adds that of the piece which the push leaves the
    /// body deepest in.
    pub fn lead_out(
        &self,
        mut half_spaces: Vec<(Wide<D>, f64)>,
        first: &Contact<D>,
        limit: f64,
        tolerance: f64,
    ) -> Option<f64> {
        let clearance = CLEARANCE * tolerance;
        half_spaces.push((first.normal, first.depth + clearance));
        for _ in 0..MAX_PUSHES {
            let push = least_push(&half_spaces);
            if push.length() >= limit {
                return None;
            }
            let pairs = Surroundings::new(&self.scene.moved(push), 0.0).pairs(0.0);
            let overlaps = pairs.iter().filter_map(PiecePair::penetration);
            match overlaps.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((normal, depth)) if depth > 0.25 * tolerance => {
                    half_spaces.push((normal, depth + push.dot(normal) + clearance));
                }
                _ => return Some(push.length()),
            }
        }
        None
    }

    /// The shortest way out for a body in a piece that has no open face: along the normal of one of
    /// its faces, through all the pieces in line.
    pub fn way_through(&self, pair: &PiecePair<'_, D>) -> Option<Contact<D>> {
        let mut best = None::<Contact<D>>;
        pair.level.for_each_face(|normal| {
            let limit = best.map_or(f64::MAX, |best| best.depth - pair.tolerance);
            let above = |piece: &Piece<'_, D>| {
                pair.body.center + normal * (piece.extent(normal) - pair.body.center.dot(normal))
            };
            let mut last = *pair;
            for _ in 0..MAX_STEPS {
                if last.depth(normal) >= limit {
                    return;
                }
                match self.level.rising(&last.level, above(&last.level), normal, pair) {
                    Some(next) => last.level = next,
                    None => break,
                }
            }
            best = Some(last.on_face(normal));
        });
        best
    }

    /// The contact on the face of a piece that is across a gap, and whose nearest point is in an
    /// inner corner. The body can only reach that piece over its face.
    pub fn face_ahead(&self, pair: &PiecePair<'_, D>, own: &Contact<D>) -> Option<Contact<D>> {
        let (level, mut best) = (&pair.level, None::<Contact<D>>);
        level.for_each_face(|normal| {
            let contact = pair.on_face(normal);
            if contact.depth < best.map_or(0.0, |best| best.depth)
                && self.level.rising(level, own.witness, normal, pair).is_some()
                && self.admit_near(pair, normal, own.witness)
            {
                best = Some(contact);
            }
        });
        best
    }
}
