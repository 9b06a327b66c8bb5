//! The contact of a body with each of eight facets alone.

use collide8_geometry::internal::math::Vector;

use super::body::Body;
use super::geometry::{Column, Columns, Corners, Facets};
use super::sat::{Faces, Planes};
use super::{nearest, sat};
use crate::lanes::{Floats, LANES, Lanes, Mask, Vectors};
use crate::narrow::composite::body_core::Core;

#[derive(Clone, Copy)]
pub struct OwnContacts<const D: usize> {
    /// Out of the facet.
    pub normal: Columns<D>,
    /// The point of the facet that is as deep as its plane, or NaN.
    pub witness: Columns<D>,
    /// The true one, or more for a facet that is apart.
    pub depth: Column,
    /// That along the normal of its face.
    pub face_depth: Column,
    /// These have a bit for each lane: whether the body is behind it,
    pub backs: u8,
    /// whether its contact is on its face,
    pub on_faces: u8,
    /// and whether its plane only stands in for its contact. The axes of a hull are costly, and a facet
    /// that is covered never needs them.
    pub bounds: u8,
    /// The bounds for which the faces of the hull have been tried, but not its edges.
    halfway: u8,
    /// For each side, the bounds that may have a better plane through it.
    doubtful_sides: [u8; D],
}

impl<const D: usize> OwnContacts<D> {
    pub const ZERO: Self = Self {
        normal: Columns::ZERO,
        witness: Columns::ZERO,
        depth: [0.0; LANES],
        face_depth: [0.0; LANES],
        backs: 0,
        on_faces: 0,
        bounds: 0,
        halfway: 0,
        doubtful_sides: [0; D],
    };

    /// Finds those of a body that has moved by `push`, and returns the `wanted` facets that can push it.
    /// The others, and those beyond `margin`, may get any bound.
    #[inline(always)]
    pub fn measure<L: Lanes>(
        &mut self,
        body: &Body<'_, D>,
        facets: &Facets<D>,
        push: Vector<D>,
        wanted: u8,
        margin: f32,
    ) -> u8 {
        L::enter(
            #[inline(always)]
            move || {
                let (mut corners, front) = (facets.load::<L>(), facets.front.load());
                (0..D).for_each(|k| corners.0[k] = corners.0[k] - Vectors::splat(push.0));
                let height = front.dot(Vectors::splat(body.center.0) - corners.0[0]);
                let (is_behind, tie) = (height.lt(0.0), Floats::new(facets.tolerance) * 0.25);
                let facing = if body.has_back { wanted } else { wanted & !is_behind.bits() };
                let (faces, lowest) = Faces::of(&body.core, corners.0[0], front, is_behind);
                let cutoff = Floats::new(facets.tolerance) + (margin + body.radius);
                let wanted = faces.separation.le(cutoff).bits() & facing;

                let mut is_bound = Mask::none();
                let planes = match &body.core {
                    _ if wanted == 0 => faces.planes(),
                    Core::Point(point) => nearest::to_point(*point, facets, &corners, &faces),
                    Core::Segment(ends) => {
                        nearest::to_segment(ends, facets, &corners, &faces, wanted)
                    }
                    Core::Cuboid(half) => sat::with_cuboid(*half, &corners, &faces, tie),
                    Core::Hull(_) => {
                        for k in 0..D {
                            let clearance = facets.inward[k].load().dot(lowest - corners.0[k]);
                            let is_doubtful =
                                !is_well_inside(clearance, -faces.separation, height.abs(), body)
                                    | is_behind ^ faces.is_back;
                            self.doubtful_sides[k] = is_doubtful.bits();
                            is_bound = is_bound | is_doubtful;
                        }
                        let witness =
                            (lowest - faces.normal * faces.separation).nan_where(is_bound);
                        // Of facets that tie, one that needs no more work goes first.
                        let separation = faces.separation + tie.only(is_bound);
                        Planes { normal: faces.normal, separation, witness }
                    }
                };
                // Where only rounding tells the depths apart, the face is the better normal.
                let is_tie = (planes.separation - faces.separation).le(tie);
                let is_on_face = is_tie & planes.normal.dot(faces.normal).gt(0.99);
                self.normal.store(Vectors::select(is_on_face, faces.normal, planes.normal));
                self.witness.store(planes.witness);
                self.depth = (-planes.separation + body.radius).to_array();
                self.face_depth = (-faces.separation + body.radius).to_array();
                (self.backs, self.on_faces) =
                    (faces.is_back.bits(), (is_on_face | is_bound).bits());
                (self.bounds, self.halfway) = (is_bound.bits() & wanted, 0);
                facing
            },
        )
    }

    /// Tries the faces of a hull on a bound, or its edges if those have been tried. It is a bound no more
    /// once it is the contact, or beyond `margin`.
    #[inline(always)]
    pub fn tighten<L: Lanes>(
        &mut self,
        body: &Body<'_, D>,
        facets: &Facets<D>,
        push: Vector<D>,
        lane: usize,
        margin: f32,
    ) {
        L::enter(
            #[inline(always)]
            move || {
                let (Core::Hull(hull), lane) = (body.core, lane % LANES) else { return };
                let (bit, tolerance) = (1 << lane, facets.tolerance[lane]);
                let corners = Corners::<L, D>::from_fn(
                    #[inline(always)]
                    |k| Vectors::splat((facets.corners[k].lane(lane) - push).0),
                );
                let is_on_face = self.on_faces & bit != 0;
                let depth = if is_on_face { self.face_depth[lane] } else { self.depth[lane] };
                let least = body.radius - depth + 0.25 * tolerance;
                let is_last = D == 2 || self.halfway & bit != 0;
                let better = if D == 3 && is_last {
                    let sides = self.doubtful_sides.map(|bits| bits & bit != 0);
                    sat::best_edges(hull, &corners, sides, least)
                } else {
                    Some(sat::best_face(hull, &corners)).filter(|best| best.1 > least)
                };
                if let Some((normal, separation)) = better {
                    self.normal.set(lane, normal);
                    self.depth[lane] = body.radius - separation;
                    self.on_faces &= !bit;
                } else if is_last {
                    self.depth[lane] = depth;
                }
                self.halfway |= bit;
                if is_last || self.depth[lane] < -(tolerance + margin) {
                    self.bounds &= !bit;
                }
            },
        );
    }
}

/// Whether the face surely beats all planes through a side, for a core whose lowest vertex is `sunk` under
/// the face and `clearance` inside the side, and whose centre is at `height`.
///
/// The way from that vertex to the centre is then as far inside the side as it is sunk, until it is as
/// far above the face. No shorter push takes that way over the side.
#[inline(always)]
fn is_well_inside<L: Lanes, const D: usize>(
    clearance: Floats<L>,
    sunk: Floats<L>,
    height: Floats<L>,
    body: &Body<'_, D>,
) -> Mask<L> {
    let needed = sunk.greater(0.0) * (height + 4.0 * body.reach);
    (clearance * height).gt(needed) & height.ge(sunk)
}
