//! The admissible contact of least depth on one triangle: on its face, an edge or a vertex.
//!
//! The normals of a convex edge form a wedge, from the triangle's face to its neighbour's. In the plane
//! across the edge, the body's depth along n is the greatest of (edge - point) · n over its points.

use collide8_geometry::internal::math::{Real, Vector};

use super::Point;
use super::body::LaneCore;
use super::contact::Contact;
use super::select::{Place, Selection};
use crate::lanes::{LANES, Lanes, Vectors, set_bits};
use crate::narrow::polytope::Face;

/// A vector across an edge: along the face's normal, and out of the triangle in its plane.
type Across = Vector<2>;

/// A polytope needs a few probes.
const MAX_PROBES: u32 = 8;

/// An edge, seen along itself.
struct Section {
    point: Point,
    face: Point,
    outward: Point,
}

impl Section {
    fn across(&self, step: Point) -> Across {
        Vector([step.dot(self.face), step.dot(self.outward)])
    }

    fn normal(&self, across: Across) -> Point {
        self.face * across[0] + self.outward * across[1]
    }
}

/// A normal, and the step to the edge from the point of the core that is deepest along it.
#[derive(Clone, Copy)]
struct Probe {
    normal: Across,
    step: Across,
}

impl<L: Lanes> Selection<'_, L> {
    /// For a triangle that the body overlaps at `near`. `None` if the general filter is needed.
    pub fn least_admissible(&self, place: Place, near: Point) -> Option<Contact> {
        let (block, lane) = (self.block(place), place.lane());
        let (corners, tolerance, mut best) =
            (block.triangle(lane), block.tolerance[lane], self.on_face(place));
        let (face, lowest) = (best.normal, self.lowest(best.normal));
        let sunk = (best.depth - self.body.radius).greater(0.0);
        if block.slivers >> lane & 1 == 1 {
            return None;
        }
        for k in 0..3 {
            let (start, edge) = (corners[k], corners[(k + 1) % 3] - corners[k]);
            let (length, along) = (edge.length(), edge / edge.length());
            let outward = along.cross(block.front.lane(lane));
            // No tilt makes a point shallower that is farther inside the edge than under the face.
            if outward.dot(start - lowest) >= sunk {
                continue;
            }
            let clearance = (8.0 * tolerance).greater(1e-3 * length).lesser(0.5 * length);
            let point =
                start + along * (near - start).dot(along).clamped(clearance, length - clearance);
            let section = Section { point, face, outward };
            let Some(end) = self.end_of_wedge(place, &section)? else { continue };
            let mut least = (None, best.depth - self.body.radius - tolerance);
            let first = Probe { normal: Vector([1.0, 0.0]), step: section.across(point - lowest) };
            let last = self.probe(&section, end, &mut least);
            self.search_arc(&section, [first, last], (MAX_PROBES, 0.25 * tolerance), &mut least);
            if let Some(normal) = least.0.filter(|&normal| self.can_push(place, normal)) {
                best = self.on_edge(place, normal, point);
            }
        }
        corners.into_iter().for_each(|corner| self.try_vertex(place, corner, &mut best));
        Some(best)
    }

    /// The normal at which an edge's wedge ends, if it is convex. `None` if no neighbour is at hand.
    fn end_of_wedge(&self, place: Place, section: &Section) -> Option<Option<Across>> {
        let tolerance = self.block(place).tolerance[place.lane()];
        let (reach, mut end) = (self.neighbour_reach(tolerance), None::<Across>);
        for block in &*self.blocks {
            let holders = L::enter(
                #[inline(always)]
                || {
                    let facets = block.facets::<L>();
                    facets
                        .hold(Vectors::splat(section.point.0), facets.tolerance.greater(reach))
                        .bits()
                },
            );
            for corner in
                set_bits(holders & block.present).flat_map(|lane| block.triangle(lane % LANES))
            {
                let Vector([rise, run]) = section.across(corner - section.point);
                if rise > tolerance || run > tolerance && rise >= -tolerance {
                    return Some(None);
                } else if rise < -tolerance {
                    let level = Vector([run, -rise]);
                    end = end.filter(|end| end.cross(level) > 0.0).or(Some(level));
                }
            }
        }
        end.map(|end| Some(end / end.length()))
    }

    /// Notes a normal in `least` if the core is less deep along it.
    fn probe(&self, section: &Section, across: Across, least: &mut (Option<Point>, f32)) -> Probe {
        let normal = section.normal(across);
        let step = section.across(section.point - self.lowest(normal));
        if step.dot(across) < least.1 {
            *least = (Some(normal), step.dot(across));
        }
        Probe { normal: across, step }
    }

    /// The steps at the ends of an arc bound the depth from below, so it probes where that bound is least.
    fn search_arc(
        &self,
        section: &Section,
        [first, last]: [Probe; 2],
        (probes, tolerance): (u32, f32),
        least: &mut (Option<Point>, f32),
    ) {
        let bound = |normal: Across| first.step.dot(normal).greater(last.step.dot(normal));
        let is_between =
            |&normal: &Across| first.normal.cross(normal) > 0.0 && normal.cross(last.normal) > 0.0;
        let choices = [(first.step - last.step).perpendicular(), -first.step, -last.step];
        let choices = choices.into_iter().filter(is_between).filter_map(Across::normalized);
        let best = choices.min_by(|&a, &b| bound(a).total_cmp(&bound(b)));
        if let Some(normal) =
            best.filter(|&normal| probes > 0 && bound(normal) < least.1 - tolerance)
        {
            let middle = self.probe(section, normal, least);
            self.search_arc(section, [first, middle], (probes - 1, tolerance), least);
            self.search_arc(section, [middle, last], (probes - 1, tolerance), least);
        }
    }

    /// Takes the normals by which the body would be pushed off a corner that is in it, if one is better.
    fn try_vertex(&self, place: Place, corner: Point, best: &mut Contact) {
        let (body, tolerance) = (self.body, self.block(place).tolerance[place.lane()]);
        let mut offer = |normal: Point, depth: f32| {
            if depth < best.depth - tolerance
                && self.height(place, normal) <= corner.dot(normal) + tolerance
                && self.can_push(place, normal)
                && !self.rises_at(place, corner, normal)
            {
                *best = self.on_edge(place, normal, corner);
            }
        };
        let mut offer_towards = |nearest: Point| {
            let (step, distance) = (nearest - corner, (nearest - corner).length());
            if distance < body.radius && distance > 64.0 * tolerance {
                offer(step / distance, body.radius - distance);
            }
        };
        match body.lanes {
            LaneCore::Point(point) => offer_towards(point),
            LaneCore::Segment([start, end]) => {
                let along = end - start;
                offer_towards(
                    start
                        + along
                            * (along.dot(corner - start) / along.length_squared())
                                .clamped(0.0, 1.0),
                );
            }
            LaneCore::Cuboid(half) if (0..3).all(|k| corner[k].abs() <= half[k] + body.slack) => {
                for (k, sign) in (0..6).map(|face| (face / 2, [1.0, -1.0][face % 2])) {
                    offer(Point::along(k, sign), sign * corner[k] + half[k] + body.radius);
                }
            }
            LaneCore::Hull(hull) => {
                let under = |face: &Face| {
                    face.normal
                        .dot(Vector(hull.corners[face.first_corner as usize]).resized() - corner)
                };
                if hull.faces.iter().all(|face| under(face) >= -body.slack) {
                    hull.faces
                        .iter()
                        .for_each(|face| offer(-face.normal, under(face) + body.radius));
                }
            }
            LaneCore::Cuboid(_) => {}
        }
    }
}
