//! The contact of two 3D cores that rest on each other, from where their last search ended.
//!
//! Such cores often overlap a little, and GJK then finds nothing. So B is lifted clear along the last
//! normal, which leaves GJK on a triangle of the Minkowski difference B - A near the origin. With n its
//! normal and g the gap along n, that is the contact of the cores where they are if
//!
//! ```text
//! n . (each corner) = g                         the triangle is on the face that n supports
//! the tetrahedron of the triangle and of an inner point of B - A holds a ball
//!     of radius max(-g, 0) about n max(g, 0)    no other face is nearer to the origin
//! ```
//!
//! Most often the last triangle passes as it is, for the price of one support point.

use super::bounds::Termination;
use super::gjk::Gjk;
use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::block::Block;

/// The cosine of the most that the last triangle may have turned from the last normal.
const SAME_FACE: f32 = 0.9;
/// The deepest overlap that is lifted, as a share of the smaller core's reach.
const SHALLOW: f32 = 0.125;
/// How far clear B is lifted, as a share of the pair's size.
const CLEAR: f32 = 1.0 / 2048.0;

/// What a warm search has found.
pub struct Resting<L: Lanes> {
    /// The lanes whose normal is proven, and the gap of the cores along it.
    pub is_proven: Mask<L>,
    pub gap: Floats<L>,
    /// The lanes whose distance bounds are those of the cores where they are.
    pub has_bounds: Mask<L>,
}

impl<L: Lanes, const D: usize> Gjk<L, D> {
    /// As [`run`](Self::run) after a start from caches, and finds the contacts of shallow overlaps too.
    pub fn run_resting(
        &mut self,
        block: &mut Block<'_, L, D>,
        termination: &Termination<L>,
    ) -> Resting<L> {
        L::enter(
            #[inline(always)]
            || {
                let facet = self.simplex.direction().surely_normalized();
                let agreement = facet.dot(self.bounds.normal);
                let has_facet = self.simplex.is_filled(D - 1) & agreement.abs().gt(SAME_FACE);
                let facet = facet.negated_where(agreement.lt(0.0));
                self.bounds.normal = Vectors::select(has_facet, facet, self.bounds.normal);
                let first_gap = self.look_along_normal(block);
                let is_unchanged =
                    has_facet & self.proves_contact(block, first_gap, Vectors::zero());
                let live = block.live & !is_unchanged;
                if !live.any() {
                    return Resting { is_proven: block.live, gap: first_gap, has_bounds: live };
                }

                let is_shallow = first_gap.gt(block.a.reach.lesser(block.b.reach) * -SHALLOW);
                let is_lifted = live & self.is_warm & is_shallow & first_gap.lt(block.tolerance);
                let lift = (self.bounds.normal * (block.size * CLEAR - first_gap)).only(is_lifted);
                let translation = block.translation;
                block.translation = Vectors::select(is_lifted, translation + lift, translation);
                self.shift(lift, is_lifted);
                let beyond = is_lifted.select(f32::INFINITY, termination.beyond);
                self.run(block, live, &Termination { beyond, ..*termination });
                block.translation = translation;

                let gap = self.bounds.lower - self.bounds.normal.dot(lift);
                let is_found = is_lifted & self.proves_contact(block, gap, lift);
                Resting {
                    is_proven: block.live & (is_unchanged | is_found),
                    gap: is_unchanged.select(first_gap, gap),
                    has_bounds: live & !is_lifted,
                }
            },
        )
    }

    /// Whether the simplex, less `lift`, proves that the normal and its `gap` are those of the contact.
    fn proves_contact(
        &self,
        block: &Block<'_, L, D>,
        gap: Floats<L>,
        lift: Vectors<L, D>,
    ) -> Mask<L> {
        L::enter(
            #[inline(always)]
            || {
                let (normal, corners) = (self.bounds.normal, &self.simplex.points);
                let apex = block.place_point(block.b.center) - block.a.center + lift;
                let center = normal * gap.greater(0.0) + lift;
                let radius = (-gap).greater(0.0) + block.tolerance * 4.0;
                let mut holds = block.live;
                for i in 0..D {
                    let (corner, opposite) = (corners[i], corners[(i + 2) % D]);
                    let side = (corners[(i + 1) % D] - corner).cross(apex - corner);
                    let (length, altitude) = (side.length(), side.dot(opposite - corner));
                    let depth = side.dot(center - corner).flipped_by(altitude);
                    let is_level = (normal.dot(corner - lift) - gap).le(block.tolerance);
                    // In a flat tetrahedron, rounding would choose the inner side.
                    let is_solid = (altitude.abs() * 1024.0).gt(length * block.size);
                    holds = holds & is_level & is_solid & depth.gt(radius * length);
                }
                holds
            },
        )
    }
}
