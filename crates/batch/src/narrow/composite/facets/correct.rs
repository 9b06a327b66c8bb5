//! Settling the ghosts that touch: each is covered, freed by a push, found to be real, or corrected.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector, Wide};
use collide8_scalar::internal::{PARALLEL, least_push};

use super::block::Block;
use super::contact::{Contact, Place};
use super::own::OwnContacts;
use super::select::{Ghost, Selection};
use crate::lanes::{Floats, Lanes, Mask, set_bits};
use crate::narrow::composite::limits::{
    CLEARANCE, MAX_ACCEPTED, MAX_GHOSTS, MAX_PUSHES, POINT_SLACK, SHALLOW, TIE,
};

/// Unit normals, each with the depth that a push along it must have.
type HalfSpaces<const D: usize> = ArrayVec<(Wide<D>, f64), { MAX_ACCEPTED + MAX_PUSHES + 1 }>;

impl<L: Lanes, const D: usize> Selection<'_, L, D> {
    /// Takes the ghosts from the shallowest correction on. `None` if the general filter is needed.
    #[inline(always)]
    pub fn accept_corrections(&mut self) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let half_spaces = &mut HalfSpaces::new();
                let mut push = self.push_of_accepted(half_spaces);
                // Ghosts beside a real contact are common, and its push frees most of them.
                if self.ghosts.iter().all(|ghost| self.overlap_after(ghost.place, push).is_none()) {
                    return Some(());
                } else if !self.body.has_back {
                    // A push may lead through the backs of facets.
                    return None;
                }
                let mut corrections = ArrayVec::<_, MAX_GHOSTS>::new();
                for ghost in &self.ghosts {
                    corrections.push((*ghost, self.least_admissible(ghost.place, ghost.witness)?));
                }
                let first = self.ghosts[0].place;
                let deepest = self.block(first).own.depth[first.lane()];
                while let Some(next) = shallowest(&corrections, TIE * self.tolerance(first)) {
                    let (ghost, correction) = corrections.remove(next);
                    let Some(normal) = self.overlap_after(ghost.place, push) else { continue };
                    let near = deepest + push.length() + CLEARANCE * self.tolerance(ghost.place);
                    let contact =
                        self.way_out(ghost, normal, correction, 8.0 * near, half_spaces)?;
                    self.accept(&self.in_place_of(ghost, contact));
                    self.drop_covered_by_last();
                    corrections.retain(|it| !self.is_covered(it.0.place));
                    push = self.push_of_accepted(half_spaces);
                }
                Some(())
            },
        )
    }

    /// The features that give a correction its depth may be far from each other. The contact then acts
    /// where the ghost does.
    #[inline(always)]
    fn in_place_of(&self, ghost: Ghost<D>, correction: Contact<D>) -> Contact<D> {
        let (body, normal, depth) = (self.body, correction.normal, correction.depth.greater(0.0));
        let (half_way, reach) = (normal * (0.5 * depth), 0.5 * depth + self.tolerance(ghost.place));
        let is_off_body =
            |point, reach: f32| body.core.least_distance::<L>(point) > body.radius + reach;
        let witness =
            correction.witness.map(|it| if is_off_body(it, reach) { ghost.witness } else { it });

        let on_face = || self.lowest(normal) + normal * (depth - body.radius);
        let (middle, reach) =
            (witness.unwrap_or_else(on_face) - half_way, reach + POINT_SLACK * body.reach);
        let mut holders = 0;
        for block in &*self.blocks {
            holders |= block.facets.hold::<L>(middle, reach).bits() & block.present;
        }
        if holders != 0 && !is_off_body(middle, reach) {
            return Contact { depth, witness, ..correction };
        }
        let (own, lane) = (&self.block(ghost.place).own, ghost.place.lane());
        let own_middle = ghost.witness - own.normal.lane(lane) * (0.5 * own.depth[lane]);
        Contact { depth, witness: Some(own_middle + half_way), ..correction }
    }

    /// The contact for a ghost that the accepted ones leave in overlap along `normal`.
    #[inline(always)]
    fn way_out(
        &self,
        Ghost { place, witness }: Ghost<D>,
        normal: Vector<D>,
        mut correction: Contact<D>,
        near: f32,
        half_spaces: &mut HalfSpaces<D>,
    ) -> Option<Contact<D>> {
        // In an inner corner a neighbour hides a contact that is real. Its push then leads out.
        let own = self.block(place).own.normal.lane(place.lane());
        let normal = if normal.dot(own) >= PARALLEL as f32 { own } else { normal };
        let depth = self.height(place, normal) - self.lowest(normal).dot(normal) + self.body.radius;
        let (plain, shorter) =
            (Contact { place, normal, depth, witness: Some(witness) }, 0.9 * correction.depth);
        if shorter < SHALLOW * self.body.reach
            && let Some(nearby) = self.least_nearby(place, witness, shorter)?
            && self.leads_out(half_spaces, &nearby, shorter)?
        {
            correction = nearby;
        }
        let is_real = self.leads_out(half_spaces, &plain, near.lesser(0.9 * correction.depth))?;
        Some(if is_real { plain } else { correction })
    }

    /// The admissible contact of least depth below `limit` that parts a facet from the body, among those
    /// of all the facets that near. A slim tip can leave over the edge of one that it does not touch.
    #[inline(always)]
    fn least_nearby(
        &self,
        ghost: Place,
        near: Vector<D>,
        limit: f32,
    ) -> Option<Option<Contact<D>>> {
        let mut best = None::<Contact<D>>;
        for (index, block) in self.blocks.iter().enumerate() {
            for lane in
                set_bits(Floats::<L>::new(block.own.depth).ge(-limit).bits() & block.present)
            {
                let place = Place::new(index, lane);
                let contact = self.least_admissible(place, near)?;
                let plane = self.height(place, contact.normal) + self.tolerance(ghost);
                if contact.depth < best.map_or(limit, |best| best.depth)
                    && self.height(ghost, contact.normal) <= plane
                {
                    best = Some(contact);
                }
            }
        }
        Some(best)
    }

    /// The least push that satisfies the accepted contacts, which replace `half_spaces`.
    #[inline(always)]
    fn push_of_accepted(&self, half_spaces: &mut HalfSpaces<D>) -> Vector<D> {
        half_spaces.clear();
        for Contact { normal, depth, .. } in self.accepted.iter().map(|it| it.contact) {
            half_spaces.push((normal.widened(), depth.into()));
        }
        least_push(half_spaces).narrowed()
    }

    /// A facet that the body is behind is admissible too, until the way out covers it.
    #[inline(always)]
    fn drop_covered_by_last(&mut self) {
        let (blocks, mark) = (&*self.blocks, self.accepted[self.accepted.len() - 1].mark);
        self.accepted.retain(|old| {
            let place = old.contact.place;
            old.mark == mark || blocks[place.block()].marks[place.lane()] & mark == 0
        });
        self.covering = self.accepted.iter().fold(0, |all, it| all | it.mark);
    }

    /// The normal of a facet's contact after a push, unless that frees the body from it.
    #[inline(always)]
    fn overlap_after(&self, place: Place, push: Vector<D>) -> Option<Vector<D>> {
        let (block, lane) = (self.block(place), place.lane());
        let (own, tolerance) = (block.own.normal.lane(lane), self.tolerance(place));
        if self.accepted.is_empty() {
            return Some(own);
        } else if push.dot(own) >= block.own.depth[lane] - tolerance
            || push.dot(block.face(lane)) >= block.own.face_depth[lane] - tolerance
        {
            return None;
        }
        Some(self.deepest_after(block, 1 << lane, push, tolerance)?.0)
    }

    /// The deepest contact of the `wanted` facets of a block after a push, if it is deeper than `least`.
    #[inline(always)]
    fn deepest_after(
        &self,
        block: &Block<D>,
        wanted: u8,
        push: Vector<D>,
        least: f32,
    ) -> Option<(Vector<D>, f32)> {
        L::enter(
            #[inline(always)]
            move || {
                let mut own = OwnContacts::ZERO;
                own.measure::<L>(self.body, &block.facets, push, wanted, 0.0);
                loop {
                    let has_normal = own.normal.load::<L>().length_squared().gt(0.0);
                    let is_real =
                        Mask::from_bits(own.bounds) | Mask::from_bits(wanted) & has_normal;
                    let depths = is_real.select(Floats::new(own.depth), least).greater(least);
                    let lane = depths.lane_of_greatest();
                    if depths.lane(lane) <= least {
                        return None;
                    } else if own.bounds >> lane & 1 == 0 {
                        return Some((own.normal.lane(lane), depths.lane(lane)));
                    }
                    own.tighten::<L>(self.body, &block.facets, push, lane, 0.0);
                }
            },
        )
    }

    /// Whether a push that is shorter than `limit` is found to free the body, starting from the accepted
    /// contacts and `first`. Each round adds the contact that the push leaves deepest. `None` if it frees
    /// the body by leaving the facets that are at hand.
    #[inline(always)]
    fn leads_out(
        &self,
        half_spaces: &mut HalfSpaces<D>,
        first: &Contact<D>,
        limit: f32,
    ) -> Option<bool> {
        L::enter(
            #[inline(always)]
            move || {
                let (tolerance, mut next) =
                    (self.tolerance(first.place), (first.normal, first.depth));
                half_spaces.truncate(self.accepted.len());
                for _ in 0..MAX_PUSHES {
                    half_spaces.push((next.0.widened(), f64::from(next.1 + CLEARANCE * tolerance)));
                    let push = least_push(half_spaces).narrowed();
                    let (length, mut deepest) = (push.length(), None::<(Vector<D>, f32)>);
                    if length >= limit {
                        return Some(false);
                    }
                    for block in &*self.blocks {
                        let least = deepest.map_or(0.25 * tolerance, |it| it.1);
                        let may_be = Floats::<L>::new(block.own.depth).ge(least - length).bits();
                        if may_be & block.present != 0 {
                            let found =
                                self.deepest_after(block, may_be & block.present, push, least);
                            deepest = found.or(deepest);
                        }
                    }
                    let Some((normal, depth)) = deepest else {
                        return (length <= self.body.slack).then_some(true);
                    };
                    next = (normal, depth + push.dot(normal));
                }
                Some(false)
            },
        )
    }
}

/// The index of the first correction of least depth, to within `tie`.
#[inline(always)]
fn shallowest<const D: usize>(corrections: &[(Ghost<D>, Contact<D>)], tie: f32) -> Option<usize> {
    let depth = |index: usize| corrections[index].1.depth;
    (0..corrections.len())
        .reduce(|best, next| if depth(next) < depth(best) - tie { next } else { best })
}
