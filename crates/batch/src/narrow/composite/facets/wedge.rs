//! The admissible contact of least depth on one facet: on its face, a side or a vertex.
//!
//! The normals of a convex side form a wedge, from the facet's face to its neighbour's. In the plane
//! across the side, the body's depth along n is the greatest of (side - point) · n over its points.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector};

use super::contact::{Contact, Place};
use super::select::Selection;
use crate::lanes::{Floats, Lanes, Mask, Vectors, set_bits};

/// A vector across a side: along the face's normal, and out of the facet in its plane.
type Across = Vector<2>;

/// A polytope needs a few probes.
const MAX_PROBES: usize = 24;

/// A side, seen along itself.
struct Section<const D: usize> {
    point: Vector<D>,
    face: Vector<D>,
    outward: Vector<D>,
}

impl<const D: usize> Section<D> {
    #[inline(always)]
    fn normal(&self, across: Across) -> Vector<D> {
        self.face * across[0] + self.outward * across[1]
    }

    /// The step to the side from a point.
    #[inline(always)]
    fn step_from(&self, point: Vector<D>) -> Across {
        Vector([(self.point - point).dot(self.face), (self.point - point).dot(self.outward)])
    }
}

/// A normal, and the step to the side from the point of the core that is deepest along it.
#[derive(Clone, Copy)]
struct Probe {
    normal: Across,
    step: Across,
}

/// What the neighbours at a side leave of its normals.
enum Wedge {
    /// The side is flat, or has neighbours both in front and behind.
    Closed,
    /// Those from the face's to this one.
    Convex(Across),
    /// The same, as seen from the other face.
    Concave(Across),
    /// No neighbour is at hand.
    Open,
}

impl<L: Lanes, const D: usize> Selection<'_, L, D> {
    /// For a facet that the body overlaps at `near`. `None` if the general filter is needed.
    #[inline(always)]
    pub fn least_admissible(&self, place: Place, near: Vector<D>) -> Option<Contact<D>> {
        L::enter(
            #[inline(always)]
            move || {
                let (block, lane, mut best) =
                    (self.block(place), place.lane(), self.on_face(place));
                if block.is_sliver(lane) {
                    return None;
                }
                let (corners, face) = (block.facets.get(lane), best.normal);
                let (lowest, sunk) =
                    (self.lowest(face), (best.depth - self.body.radius).greater(0.0));
                // With this point, which is as far over the face, the bound holds for the other face too.
                let rising = self.lowest(-face) - lowest;
                let over = lowest + rising * (2.0 * sunk / rising.dot(face)).clamped(0.0, 1.0);
                let mut sides = 0_u8;
                for k in 0..D {
                    // No tilt makes a point shallower that is farther inside the side than under the face.
                    let inward = block.facets.inward[k].lane(lane);
                    let clearance =
                        inward.dot(lowest - corners[k]).lesser(inward.dot(over - corners[k]));
                    sides |= u8::from(clearance < sunk) << k;
                }
                for k in set_bits(sides).map(|k| k % D) {
                    let ends = [corners[k], corners[(k + 1) % D]];
                    let point = clear_of_ends(ends, near, self.tolerance(place));
                    let outward = -block.facets.inward[k].lane(lane);
                    self.try_side(
                        Section { point, face, outward },
                        [lowest, lowest + rising],
                        &mut best,
                    )?;
                }
                if const { D == 3 } {
                    for corner in corners {
                        self.try_vertex(corner, &mut best)?;
                    }
                }
                Some(best)
            },
        )
    }

    /// Takes the best normal of a side's wedge, if that is better. The two points of the core are the
    /// lowest and the highest over the face.
    #[inline(always)]
    fn try_side(
        &self,
        mut section: Section<D>,
        [mut lowest, highest]: [Vector<D>; 2],
        best: &mut Contact<D>,
    ) -> Option<()> {
        let (radius, tolerance) = (self.body.radius, self.tolerance(best.place));
        // The ends of the arcs that are still to be searched, the next one last.
        let mut ends = ArrayVec::<Probe, { MAX_PROBES + 1 }>::new();
        let mut wanted = ArrayVec::<Across, 2>::new();
        match self.wedge_at(best.place, &section) {
            Wedge::Closed => return Some(()),
            Wedge::Convex(end) => wanted.push(end),
            Wedge::Concave(end) => {
                (section.face, lowest) = (-section.face, highest);
                wanted.push(end);
            }
            Wedge::Open if !self.is_at_hand(section.point) => return None,
            Wedge::Open => wanted.extend([Vector([0.0, 1.0]), Vector([-1.0, 0.0])]),
        }
        let mut first = Probe { normal: Vector([1.0, 0.0]), step: section.step_from(lowest) };
        let (mut least, mut winner) = (best.depth - radius - tolerance, None);
        while let Some(across) = wanted.pop().filter(|_| ends.len() < MAX_PROBES) {
            let step = section.step_from(self.lowest(section.normal(across)));
            if step.dot(across) < least {
                (least, winner) = (step.dot(across), Some(across));
            }
            ends.push(Probe { normal: across, step });
            while let (Some(&last), true) = (ends.last(), wanted.is_empty()) {
                match next_probe(&first, &last, least - 0.25 * tolerance) {
                    Some(middle) => wanted.push(middle),
                    None => first = ends.pop()?,
                }
            }
        }
        if let Some(normal) = winner.map(|across| section.normal(across)) {
            // A neighbour may leave a normal along which the facet's far corner is a little higher.
            let rise = self.height(best.place, normal) - section.point.dot(normal);
            let (depth, witness) = (least + rise + radius, Some(section.point));
            *best = Contact { normal, depth, witness, ..*best };
        }
        Some(())
    }

    #[inline(always)]
    fn wedge_at(&self, place: Place, section: &Section<D>) -> Wedge {
        let (tolerance, reach) = (self.tolerance(place), self.neighbour_reach(place));
        let (face, outward) = (Vectors::splat(section.face.0), Vectors::splat(section.outward.0));
        // The cotangent of the angle at which the wedge ends.
        let mut cotangent = Floats::<L>::splat(f32::NEG_INFINITY);
        let (mut is_flat, mut any_falls, mut any_rises) =
            (Mask::none(), Mask::none(), Mask::none());
        for block in &*self.blocks {
            let holds = block.facets.hold(section.point, reach) & Mask::from_bits(block.present);
            if !holds.any() {
                continue;
            }
            for corner in &block.facets.corners {
                let offset = corner.load() - Vectors::splat(section.point.0);
                let (rise, run) = (offset.dot(face), offset.dot(outward));
                let (falls, rises) = (holds & rise.lt(-tolerance), holds & rise.gt(tolerance));
                is_flat = is_flat | holds & run.gt(tolerance) & !(falls | rises);
                (any_falls, any_rises) = (any_falls | falls, any_rises | rises);
                cotangent = (falls | rises).select(run / rise.abs(), cotangent).greater(cotangent);
            }
        }
        let end = Vector([cotangent.greatest().first(), 1.0]);
        match (any_falls.any(), any_rises.any()) {
            _ if is_flat.any() => Wedge::Closed,
            (true, true) => Wedge::Closed,
            (true, false) => Wedge::Convex(end / end.length()),
            (false, true) => Wedge::Concave(end / end.length()),
            (false, false) => Wedge::Open,
        }
    }

    /// Takes the normals by which the body would be pushed off a corner that is in it, if one is better.
    #[inline(always)]
    fn try_vertex(&self, corner: Vector<D>, best: &mut Contact<D>) -> Option<()> {
        let (body, tolerance) = (self.body, self.tolerance(best.place));
        let Some(nearest) = body.core.nearest_if_linear(corner) else {
            return self.try_faces_at(corner, best);
        };
        let distance = (nearest - corner).length();
        let (normal, depth) = ((nearest - corner) / distance, body.radius - distance);
        if (depth > 0.0) & (distance > 64.0 * tolerance) & (depth < best.depth - tolerance)
            && self.height(best.place, normal) <= corner.dot(normal) + tolerance
            && !self.rises_at(best.place, corner, normal)
        {
            *best = Contact { normal, depth, witness: Some(corner), ..*best };
        }
        Some(())
    }

    /// The same for a polytope, which is pushed off by one of its faces. The plane of that face may pass
    /// a corner beside the body, which is `None`, as not all the neighbours there are at hand.
    #[inline(always)]
    fn try_faces_at(&self, corner: Vector<D>, best: &mut Contact<D>) -> Option<()> {
        let (body, place, point) = (self.body, best.place, Vectors::<L, D>::splat(corner.0));
        let (facet, tolerance) =
            (self.block(place).facets.get(place.lane()), self.tolerance(place));
        let (mut is_outside, mut is_taken) = (Mask::none(), false);
        for block in 0..body.core.plane_blocks() {
            let (outward, offset) = body.core.planes::<L>(block);
            is_outside = is_outside | (outward.dot(point) - offset).gt(body.slack);
            let depth = offset - outward.dot(point) + body.radius;
            let mut is_better = depth.lt(best.depth - tolerance);
            for other in facet {
                is_better = is_better & outward.dot(point - Vectors::splat(other.0)).le(tolerance);
            }
            for lane in set_bits(is_better.bits()) {
                let (normal, depth) = (-outward.lane(lane), depth.lane(lane));
                if depth < best.depth - tolerance && !self.rises_at(place, corner, normal) {
                    *best = Contact { place, normal, depth, witness: Some(corner) };
                    is_taken = true;
                }
            }
        }
        (!(is_taken && is_outside.any())).then_some(())
    }
}

/// The point of a side that is nearest to `near`, and clear of the other sides.
#[inline(always)]
fn clear_of_ends<const D: usize>(
    [start, end]: [Vector<D>; 2],
    near: Vector<D>,
    tolerance: f32,
) -> Vector<D> {
    if const { D == 2 } {
        return start;
    }
    let (edge, length) = (end - start, (end - start).length());
    let clearance = (8.0 * tolerance / length).clamped(1e-3, 0.5);
    start
        + edge * ((near - start).dot(edge) / (length * length)).clamped(clearance, 1.0 - clearance)
}

/// The steps at the ends of an arc bound the depth from below. This is the normal within the arc at which
/// that bound is least, if it is below `limit`.
#[inline(always)]
fn next_probe(first: &Probe, last: &Probe, limit: f32) -> Option<Across> {
    let (mut least, mut best) = (limit, None);
    for choice in [(first.step - last.step).perpendicular(), -first.step, -last.step] {
        if (first.normal.cross(choice) > 0.0) & (choice.cross(last.normal) > 0.0) {
            let normal = choice / choice.length();
            let bound = first.step.dot(normal).greater(last.step.dot(normal));
            if bound < least {
                (least, best) = (bound, Some(normal));
            }
        }
    }
    best
}
