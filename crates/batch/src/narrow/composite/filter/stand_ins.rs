//! Accepting the contacts that are no piece's own: corrections, ways out, and faces across a gap.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Wide};
use collide8_scalar::internal::{Contact, FAR_SIDE, OPPOSED, PARALLEL, least_push};
use collide8_scalar::{Dim, Dimension};

use super::candidates::Candidate;
use super::correct::{Corrector, HalfSpaces};
use super::level::can_push;
use super::select::{Accepted, Selection};
use crate::narrow::composite::limits::{CLEARANCE, MAX_GHOSTS, SHALLOW};

impl<'a, const D: usize> Selection<'_, 'a, D>
where
    Dim<D>: Dimension<D>,
{
    fn corrector(&self, index: usize) -> Corrector<'_, 'a, D> {
        let place = self.candidates.list[index].place;
        Corrector {
            level: self.level,
            scene: &self.pieces.member(place).1.scene,
            pair: self.pair(index),
        }
    }

    fn half_spaces(&self) -> HalfSpaces<D> {
        self.accepted.iter().map(|it| (it.contact.normal, it.contact.depth)).collect()
    }

    /// Whether a push surely parts the pieces of a ghost, by a plane that is at hand.
    fn is_freed_by(&self, index: usize, push: Wide<D>) -> bool {
        let (Candidate { own, tolerance, .. }, pair) =
            (self.candidates.list[index], self.pair(index));
        let face = pair.level.face_towards(pair.body.center);
        push.dot(own.normal) >= own.depth - tolerance
            || face.is_some_and(|face| push.dot(face) >= pair.depth(face) - tolerance)
    }

    #[inline(never)]
    pub(super) fn accept_corrections(&mut self) {
        let push = least_push(&self.half_spaces());
        let mut corrections = ArrayVec::<_, MAX_GHOSTS>::new();
        // Ghosts beside a real contact are common, and its push frees most of them.
        if !self.accepted.is_empty()
            && self
                .ghosts
                .iter()
                .all(|&index| self.is_freed_by(index, push) || !self.overlaps_after(index, push))
        {
            return;
        }
        let depth = |correction: &Option<Contact<D>>| correction.map_or(f64::MAX, |it| it.depth);
        let mut deepest = 0.0;
        for &index in &self.ghosts {
            let own = &self.candidates.list[index].own;
            let corrector = self.corrector(index);
            let correction = corrector.least_admissible(own.witness, f64::MAX);
            deepest = own.depth.greater(deepest);
            let most = depth(&correction) + corrector.pair.tie();
            let place = corrections.partition_point(|(_, other)| depth(other) <= most);
            corrections.insert(place, (index, correction));
        }
        for (index, correction) in corrections {
            if self.is_covered(index) {
                continue;
            }
            let (half_spaces, own) = (self.half_spaces(), self.candidates.list[index].own);
            let (push, corrector) = (least_push(&half_spaces), self.corrector(index));
            let pair = &corrector.pair;
            let left = pair.moved(push).penetration();
            let Some((normal, _)) =
                left.filter(|&(_, depth)| depth > pair.tolerance || self.accepted.is_empty())
            else {
                continue;
            };
            // In an inner corner a neighbour hides a contact that is real. Its push then leads out.
            let plain = if normal.dot(own.normal) >= PARALLEL {
                own
            } else {
                pair.on_edge(normal, own.witness)
            };
            let shorter = 0.9 * depth(&correction);
            let near = 8.0 * (deepest + push.length() + f64::from(CLEARANCE) * pair.tolerance);
            let nearby = (shorter < f64::from(SHALLOW) * pair.body.span)
                .then(|| corrector.least_nearby(own.witness, shorter))
                .flatten()
                .filter(|contact| {
                    corrector.leads_out(self.half_spaces(), contact, shorter).is_some()
                });
            let correction = nearby.or(correction);
            // With seams in the body too, both sides of a corner can be hidden, and neither leads out alone.
            let with_seams = correction.filter(|_| corrector.scene.body().composite().is_some());
            let whole_way =
                with_seams.and_then(|it| corrector.leads_out(self.half_spaces(), &it, near));
            let limit = near.lesser(0.9 * whole_way.unwrap_or(depth(&correction)));
            let is_real = can_push(corrector.scene, &pair.level, plain.normal)
                && corrector.leads_out(half_spaces, &plain, limit).is_some();
            if let Some(contact) = if is_real { Some(plain) } else { correction } {
                let mark = self.accept(index, pair.in_place_of(&own, contact));
                self.drop_covered_by(mark);
            }
        }
    }

    fn overlaps_after(&self, index: usize, push: Wide<D>) -> bool {
        let pair = self.pair(index);
        pair.moved(push).penetration().is_some_and(|(_, depth)| depth > pair.tolerance)
    }

    /// A facet that the body is behind is admissible too, until the way out covers it.
    fn drop_covered_by(&mut self, mark: u32) {
        let candidates = &*self.candidates;
        self.accepted.retain(|old| old.mark == mark || candidates.marks(old.index) & mark == 0);
        self.covering = self.accepted.iter().fold(0, |all, it| all | it.mark);
    }

    /// Shapes that touch get a contact, even where no piece has an open face.
    #[cold]
    pub(super) fn accept_way_out(&mut self, deepest: usize) {
        let list = &self.candidates.list;
        let is_inside = |&index: &usize| {
            let (level, body) =
                (self.pieces.level(list[index].place), self.pieces.body(list[index].place));
            !level.is_facet() && level.holds(body.center, list[index].tolerance)
        };
        let deeper = |a: usize, b: usize| if list[b].own.depth > list[a].own.depth { b } else { a };
        let inside = (0..list.len()).filter(is_inside).reduce(deeper);
        let through = inside.and_then(|index| Some((index, self.corrector(index).way_through()?)));
        let (index, contact) = through.unwrap_or((deepest, list[deepest].own));
        self.accept(index, contact);
    }

    /// Whether a piece may be on the far side of the body from an accepted contact.
    pub(super) fn may_pinch(&self, number: usize) -> bool {
        let (Accepted { index, contact, .. }, list) =
            (&self.accepted[number], &self.candidates.list);
        let reach = 2.0 * FAR_SIDE * self.pieces.body(list[*index].place).span;
        let opposes = |other: &Candidate<D>| {
            other.own.depth >= -reach && other.own.normal.dot(contact.normal) < 0.5 * OPPOSED
        };
        (self.margin < reach || list.iter().any(opposes))
            && self.pair(*index).may_be_at_rim(contact)
    }

    /// Says whether an accepted contact pinches the body, and the way over a rim has been accepted.
    #[inline(never)]
    pub(super) fn accept_rim(&mut self, number: usize) -> bool {
        let Accepted { index, contact, .. } = self.accepted[number];
        let corrector = self.corrector(index);
        let Some(rim) = corrector.over_rim(&contact) else { return false };
        let tolerance = corrector.pair.tolerance;
        let is_parted = |index: usize| self.pair(index).depth(rim.normal) <= rim.depth + tolerance;
        let kept = self.accepted.iter().filter(|old| !is_parted(old.index));
        let others = kept.map(|it| (it.contact.normal, it.contact.depth)).collect();
        let limit = 2.0 * (rim.depth + contact.depth + f64::from(CLEARANCE) * tolerance);
        let leads_out = corrector.leads_out(others, &rim, limit).is_some();
        if leads_out {
            let mark = self.accept_beside(index, rim, is_parted(index));
            self.drop_covered_by(mark);
        }
        leads_out
    }

    /// A piece across a gap whose nearest point is in an inner corner can only be reached over its face.
    pub(super) fn accept_faces_ahead(&mut self) {
        for place in 0..self.ghosts.len() {
            let index = self.ghosts[place];
            if self.is_covered(index) {
                continue;
            }
            let (corrector, witness) =
                (self.corrector(index), self.candidates.list[index].own.witness);
            let mut best = None::<Contact<D>>;
            corrector.pair.level.for_each_face(|normal| {
                let contact = corrector.pair.on_face(normal);
                if contact.depth < best.map_or(0.0, |best| best.depth)
                    && self.rises_at(index, normal)
                    && corrector.is_admissible_near(normal, witness)
                {
                    best = Some(contact);
                }
            });
            // A plane that is nearer than the level itself runs through open space there.
            let nearest = self.accepted.iter().map(|it| it.contact.depth).reduce(f64::greater);
            let allowed = -self.margin..=nearest.unwrap_or(0.0) + corrector.pair.tolerance;
            if let Some(contact) = best.filter(|contact| allowed.contains(&contact.depth)) {
                self.accept(index, contact);
            }
        }
    }
}
