//! Settling the ghosts that touch: each is covered, freed by a push, found to be real, or corrected.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Wide};
use collide8_scalar::internal::{PARALLEL, least_push};

use super::Point;
use super::block::{Block, planes_of};
use super::contact::Contact;
use super::select::{Ghost, Place, Selection};
use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::composite::limits::{MAX_ACCEPTED, MAX_GHOSTS, MAX_PUSHES};

/// Unit normals, each with the depth that a push along it must have.
type HalfSpaces = ArrayVec<(Wide<3>, f64), { MAX_ACCEPTED + MAX_PUSHES + 1 }>;

impl<L: Lanes> Selection<'_, L> {
    /// Takes the ghosts from the shallowest correction on. `None` if the general filter is needed.
    #[inline(never)]
    pub fn accept_corrections(&mut self) -> Option<()> {
        let mut push = least_push(&self.half_spaces()).narrowed();
        // Ghosts beside a real contact are common, and its push frees most of them.
        let is_freed = |ghost: &Ghost| self.overlap_after(ghost.place, push).is_none();
        if self.ghosts.iter().all(is_freed) {
            return Some(());
        } else if !self.body.has_back {
            // A push may lead through the backs of triangles.
            return None;
        }
        let mut corrections = ArrayVec::<(Place, Point, Contact), MAX_GHOSTS>::new();
        for &Ghost { place, witness } in &self.ghosts {
            let correction = self.least_admissible(place, witness)?;
            let index = corrections.partition_point(|other| other.2.depth <= correction.depth);
            corrections.insert(index, (place, witness, correction));
        }
        for &(place, witness, correction) in &corrections {
            let left = if self.is_covered(place) { None } else { self.overlap_after(place, push) };
            let Some(normal) = left else { continue };
            // In an inner corner a neighbour hides a contact that is real. Its push then leads out.
            let (block, lane) = (self.block(place), place.lane());
            let own = block.normal.lane(lane);
            let normal = if normal.dot(own) >= PARALLEL as f32 { own } else { normal };
            let plain = self.on_edge(place, normal, witness);
            let limit = (0.9 * correction.depth).lesser(8.0 * (block.depth[lane] + push.length()));
            let is_real = self.can_push(place, normal)
                && self.leads_out(&plain, limit, block.tolerance[lane])?;
            let contact = if is_real { plain } else { correction };
            self.accept(place, Contact { depth: contact.depth.greater(0.0), ..contact });
            self.drop_covered_by_last();
            push = least_push(&self.half_spaces()).narrowed();
        }
        Some(())
    }

    fn half_spaces(&self) -> HalfSpaces {
        self.accepted
            .iter()
            .map(|it| (it.contact.normal.widened(), f64::from(it.contact.depth)))
            .collect()
    }

    /// A triangle that the body is behind is admissible too, until the way out covers it.
    fn drop_covered_by_last(&mut self) {
        let (blocks, mark) = (&*self.blocks, self.accepted[self.accepted.len() - 1].mark);
        self.accepted.retain(|old| {
            old.mark == mark || blocks[old.place.block()].marks[old.place.lane()] & mark == 0
        });
        self.covering = self.accepted.iter().fold(0, |all, it| all | it.mark);
    }

    /// The normal of a triangle's contact after a push, unless that frees the body from it.
    fn overlap_after(&self, place: Place, push: Point) -> Option<Point> {
        let (block, lane) = (self.block(place), place.lane());
        let (own, tolerance) = (block.normal.lane(lane), block.tolerance[lane]);
        if self.accepted.is_empty() {
            return Some(own);
        } else if push.dot(own) >= block.depth[lane] - tolerance
            || push.dot(block.face(lane)) >= block.face_depth[lane] - tolerance
        {
            return None;
        }
        let (normal, depth) = self.deepest_after(block, 1 << lane, push);
        (depth > tolerance).then_some(normal)
    }

    /// The deepest contact of the `wanted` triangles of a block after a push.
    #[inline(never)]
    fn deepest_after(&self, block: &Block, wanted: u8, push: Point) -> (Point, f32) {
        L::enter(
            #[inline(always)]
            || {
                let (mut facets, push) = (block.facets::<L>(), Vectors::splat(push.0));
                let [a, b, c] = facets.corners;
                facets.corners = [a - push, b - push, c - push];
                let (_, planes) = planes_of(self.body, &facets, wanted, 0.0);
                let is_real = Mask::from_bits(wanted) & planes.normal.length_squared().gt(0.0);
                let depths = is_real
                    .select(-planes.separation + self.body.radius, f32::MIN)
                    .greater(f32::MIN);
                let lane = depths.lane_of_greatest();
                (planes.normal.lane(lane), depths.lane(lane))
            },
        )
    }

    /// Whether a push that is shorter than `limit` is found to free the body, starting from the accepted
    /// contacts and `plain`. Each round adds the contact that the push leaves deepest. `None` if it frees
    /// the body by leaving the triangles that are at hand.
    fn leads_out(&self, plain: &Contact, limit: f32, tolerance: f32) -> Option<bool> {
        let mut half_spaces = self.half_spaces();
        half_spaces.push((plain.normal.widened(), plain.depth.into()));
        for _ in 0..MAX_PUSHES {
            let push = least_push(&half_spaces).narrowed();
            let (length, mut deepest) = (push.length(), (Point::ZERO, 0.25 * tolerance));
            if length >= limit {
                return Some(false);
            }
            for block in &*self.blocks {
                let wanted = L::enter(
                    #[inline(always)]
                    || Floats::<L>::new(block.depth).ge(-length).bits() & block.present,
                );
                if wanted != 0 {
                    let found = self.deepest_after(block, wanted, push);
                    deepest = if found.1 > deepest.1 { found } else { deepest };
                }
            }
            let (normal, depth) = deepest;
            if normal == Point::ZERO {
                return (length <= self.body.slack).then_some(true);
            }
            half_spaces.push((normal.widened(), f64::from(depth + push.dot(normal))));
        }
        Some(false)
    }
}
