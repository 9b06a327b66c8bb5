//! From the contacts of all pieces to those of the whole shapes. It accepts
//!
//! 1. the admissible contacts that touch, deepest first;
//! 2. the corrections of the ghosts that touch, shallowest first;
//! 3. the way over the rim of a gap, in place of contacts that pinch the body;
//! 4. the contacts across a gap, nearest first.
//!
//! It skips a pair that is covered: an accepted contact's plane already parts its pieces. That is
//! what keeps the face of a cliff from pushing a plank that lies over its edge.

use alloc::vec::Vec;

use collide8_geometry::QueryError;
use collide8_geometry::internal::math::Real;

use super::correct::CLEARANCE;
use super::neighbours::Surroundings;
use crate::composite::pair::{Contact, PiecePair};
use crate::composite::push::least_push;
use crate::composite::reduce::PARALLEL;
use crate::composite::scene::Scene;
use crate::convex::{ContactPoints, Dim, Dimension, find_manifold};
use crate::precise::vector::Wide;

/// Each of these steps looks at all the pieces near the body, so their numbers are bounded.
const MAX_ACCEPTED: usize = 32;
const MAX_GHOSTS: usize = 32;
/// Up to this share of a body's span, a correction is compared with those of the pieces around.
const SHALLOW: f64 = 0.05;

/// Two pieces that are within the margin, with the answer of their convex query.
#[derive(Clone)]
pub struct Candidate<'a, const D: usize> {
    pub pair: PiecePair<'a, D>,
    pub own: Contact<D>,
    pub points: ContactPoints<D>,
}

impl<const D: usize> Candidate<'_, D> {
    /// Whether its own normal would share a manifold with that of `contact`.
    pub fn is_parallel_to(&self, contact: &Contact<D>) -> bool {
        self.own.normal.dot(contact.normal) >= PARALLEL
    }

    pub fn is_covered_by(&self, contact: &Contact<D>) -> bool {
        let allowed = contact.depth + self.pair.tolerance;
        self.own.depth <= allowed
            && (self.is_parallel_to(contact) || self.pair.depth(contact.normal) <= allowed)
    }
}

/// The contacts of two shapes.
pub struct Selection<'a, const D: usize> {
    pub surroundings: Surroundings<'a, D>,
    /// By the body's piece, and then by the level's.
    pub candidates: Vec<Candidate<'a, D>>,
    /// Each with the index of its candidate.
    pub accepted: Vec<(usize, Contact<D>)>,
    /// The ghosts across a gap that nothing covers.
    pub ghosts_apart: Vec<usize>,
}

impl<'a, const D: usize> Selection<'a, D>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(scene: &Scene<'a, D>, margin: f32) -> Result<Self, QueryError> {
        let (surroundings, mut candidates) = (Surroundings::new(scene, margin.into()), Vec::new());
        let mut buried = Vec::new();
        for &body in &surroundings.body.near {
            if let Some(exit) = scene.level().exit_for(body.center) {
                let pair = scene.pair(exit, body);
                candidates.push(Candidate {
                    pair,
                    own: pair.on_exit(),
                    points: ContactPoints::new(),
                });
                buried.push(body.part);
            }
        }
        for pair in surroundings.pairs(margin.into()) {
            let PiecePair { level, body, .. } = &pair;
            if !scene.faces(level, body.center) || buried.contains(&body.part) {
                continue;
            }
            let found = find_manifold(
                level.form.shape(),
                &level.pose,
                body.form.shape(),
                &body.pose,
                margin,
            );
            if let Some(manifold) = found.map_err(|error| scene.blame(error))? {
                let (own, points) = (pair.deepest(&manifold), pair.points(&manifold).collect());
                candidates.push(Candidate {
                    own: pair.tied_face(&own).unwrap_or(own),
                    pair,
                    points,
                });
            }
        }
        let order = by_depth(&candidates);
        let is_touching = |&index: &usize| candidates[index].own.depth >= 0.0;
        let (touching, apart) = order.split_at(order.partition_point(is_touching));

        let mut selection =
            Self { surroundings, candidates, accepted: Vec::new(), ghosts_apart: Vec::new() };
        let ghosts = selection.accept_admissible(touching);
        selection.accept_corrections(&ghosts);
        if let (Some(&deepest), []) = (touching.first(), &selection.accepted[..]) {
            selection.accept_way_out(deepest, touching);
        }
        selection.accept_rim();
        let ghosts = selection.accept_admissible(apart);
        selection.accept_faces_ahead(&ghosts, margin.into());
        Ok(Self { ghosts_apart: ghosts, ..selection })
    }

    pub fn is_covered(&self, index: usize) -> bool {
        self.accepted.iter().any(|(_, contact)| self.candidates[index].is_covered_by(contact))
    }

    fn accept(&mut self, index: usize, contact: Contact<D>) {
        if self.accepted.len() < MAX_ACCEPTED {
            self.accepted.push((index, contact));
        }
    }

    /// Returns the first ghosts that nothing covers.
    fn accept_admissible(&mut self, indices: &[usize]) -> Vec<usize> {
        let mut ghosts = Vec::new();
        for &index in indices {
            let Candidate { pair, own, .. } = self.candidates[index];
            if self.accepted.len() == MAX_ACCEPTED || self.is_covered(index) {
                continue;
            }
            // A facet's own normal needs no search for neighbours.
            let is_face = pair.level.has_face_normal(own.normal);
            if ghosts.len() == MAX_GHOSTS && !is_face {
                continue;
            } else if self.surroundings.admit(&pair, &own) {
                self.accept(index, own);
            } else if ghosts.len() < MAX_GHOSTS {
                ghosts.push(index);
            }
        }
        ghosts.retain(|&index| !self.is_covered(index));
        ghosts
    }

    fn accept_corrections(&mut self, ghosts: &[usize]) {
        let Some(deepest) = ghosts.first().map(|&it| self.candidates[it].own.depth) else { return };
        let depth = |correction: &Option<Contact<D>>| correction.map_or(f64::MAX, |it| it.depth);
        let mut corrections = Vec::new();
        for &index in ghosts {
            let Candidate { pair, own, .. } = &self.candidates[index];
            let correction = self.surroundings.corrected(pair, own.witness);
            let most = depth(&correction) + pair.tie();
            let place = corrections.partition_point(|(_, other)| depth(other) <= most);
            corrections.insert(place, (index, correction));
        }
        for (index, correction) in corrections {
            let (Candidate { pair, own, .. }, push) =
                (self.candidates[index].clone(), least_push(&self.half_spaces()));
            let left = (!self.is_covered(index)).then(|| pair.moved(push).penetration()).flatten();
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
            let near = 8.0 * (deepest + push.length() + CLEARANCE * pair.tolerance);
            let surroundings = &self.surroundings;
            let leads_out = |contact: &Contact<D>, limit: f64| {
                surroundings.lead_out(self.half_spaces(), contact, limit, pair.tolerance)
            };
            let nearby = (shorter < SHALLOW * pair.body.span)
                .then(|| surroundings.corrected_nearby(&pair, own.witness, shorter))
                .flatten();
            let correction =
                nearby.filter(|contact| leads_out(contact, shorter).is_some()).or(correction);
            // A seam of the body can hide one side of a corner while the level hides the other. Neither
            // contact then leads out alone, so the whole ways out are compared.
            let has_seams = surroundings.scene.body().composite().is_some();
            let whole_way = correction.filter(|_| has_seams).and_then(|it| leads_out(&it, near));
            let to_beat = 0.9 * whole_way.unwrap_or(depth(&correction));
            let is_real = surroundings.can_push(&pair, plain.normal)
                && leads_out(&plain, near.lesser(to_beat)).is_some();
            if let Some(contact) = if is_real { Some(plain) } else { correction } {
                // A facet that the body is behind is admissible too, until the way out covers it.
                self.accepted.retain(|&(old, _)| !self.candidates[old].is_covered_by(&contact));
                self.accept(index, pair.in_place_of(&own, contact));
            }
        }
    }

    /// Shapes that touch get a contact, even where no piece has an open face.
    fn accept_way_out(&mut self, deepest: usize, touching: &[usize]) {
        let is_inside = |&index: &usize| {
            let PiecePair { level, body, tolerance } = &self.candidates[index].pair;
            !level.is_facet() && level.holds(body.center, *tolerance)
        };
        let through = touching.iter().copied().find(is_inside).and_then(|index| {
            Some((index, self.surroundings.way_through(&self.candidates[index].pair)?))
        });
        self.accepted.push(through.unwrap_or((deepest, self.candidates[deepest].own)));
    }

    fn accept_rim(&mut self) {
        let found = self.accepted.iter().find_map(|(index, contact)| {
            let pair =
                Some(&self.candidates[*index].pair).filter(|it| it.may_be_at_rim(contact))?;
            let rim = self.surroundings.over_rim(pair, contact)?;
            let mut kept = self.accepted.clone();
            kept.retain(|&(old, _)| !self.candidates[old].is_covered_by(&rim));
            let others = kept.iter().map(|(_, it)| (it.normal, it.depth)).collect();
            let limit = 2.0 * (rim.depth + contact.depth + CLEARANCE * pair.tolerance);
            self.surroundings.lead_out(others, &rim, limit, pair.tolerance)?;
            kept.push((*index, rim));
            Some(kept)
        });
        if let Some(accepted) = found {
            self.accepted = accepted;
        }
    }

    fn accept_faces_ahead(&mut self, ghosts: &[usize], margin: f64) {
        for &index in ghosts {
            let Candidate { pair, own, .. } = &self.candidates[index];
            if !self.is_covered(index)
                && let Some(contact) = self.surroundings.face_ahead(pair, own)
                && -contact.depth <= margin
                && !self.is_nearer_than_all(&contact, pair.tolerance)
            {
                self.accept(index, contact);
            }
        }
    }

    /// A plane that is nearer than the level itself runs through open space there.
    fn is_nearer_than_all(&self, contact: &Contact<D>, tolerance: f64) -> bool {
        let nearest = self.accepted.iter().map(|(_, it)| it.depth).reduce(f64::greater);
        nearest.is_some_and(|nearest| contact.depth > nearest + tolerance)
    }

    fn half_spaces(&self) -> Vec<(Wide<D>, f64)> {
        self.accepted.iter().map(|(_, contact)| (contact.normal, contact.depth)).collect()
    }
}

/// The indices of the candidates, the deepest first.
fn by_depth<const D: usize>(candidates: &[Candidate<'_, D>]) -> Vec<usize> {
    let depth = |index: usize| candidates[index].own.depth;
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by(|&a, &b| depth(b).total_cmp(&depth(a)));
    let mut rest = &mut order[..];
    while let Some(&first) = rest.first() {
        let least = candidates[first].pair.least_tying_depth(depth(first));
        let ties;
        (ties, rest) = rest.split_at_mut(1 + rest[1..].partition_point(|&it| depth(it) >= least));
        ties.sort_by_key(|&index| candidates[index].pair.numbers());
    }
    order
}
