//! Moving a character in a straight line up to what it hits, and sliding it along that.
//!
//! The padded shape stays a small clearance from everything. So a cast along a floor or a wall touches
//! neither, and knows nothing of their seams.

use alloc::vec::Vec;
use core::cell::Cell;
use core::future::poll_fn;
use core::task::Poll;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Wide, unit_or_x, wide};
use collide8_geometry::{CastOptions, Pose, StartPolicy};
use collide8_scalar::internal::least_push;
use collide8_scalar::{Dim, Dimension};

use super::body::Character;
use super::movement::{CharacterHit, MAX_HITS};
use super::passing::Passing;
use super::planes::{MAX_SWEEPS, Plane, Planes};
use super::rule::{MoveFilter, one_way};
use crate::world::error::WorldError;
use crate::world::query::{OneHit, Query, ShapeCast, WorldHit, WorldManifold};

/// The most pushes out of an overlap.
const MAX_PUSHES: usize = 4;
/// Normals that are this near each other belong to one hit.
const SAME_NORMAL: f64 = 0.999;

/// Where a paused move leaves its cast and finds the answer.
#[derive(Default)]
pub struct Exchange<'c, const D: usize> {
    pub cast: Cell<Option<(ShapeCast<D>, MoveFilter<'c, D>)>>,
    /// With whether the way there leads into a one-way collider.
    pub answer: Cell<Option<(OneHit<D>, bool)>>,
}

/// Why a sweep could not be made.
pub enum SweepError {
    StartsInOverlap,
    Failed(WorldError),
}

impl From<WorldError> for SweepError {
    fn from(error: WorldError) -> Self {
        Self::Failed(error)
    }
}

/// The end of a sweep that hit something.
pub struct Stop<const D: usize> {
    pub hit: WorldHit<D>,
    pub plane: Plane<D>,
    /// How much of the motion into the plane is left.
    blocked: f64,
}

/// A character on its way.
pub struct Sweeper<'s, 'c, const D: usize> {
    pub query: &'s Query<'s, D>,
    exchange: &'s Exchange<'c, D>,
    pub filter: MoveFilter<'c, D>,
    pub clearance: f64,
    /// Whether it may overlap something, which takes the slower sliding cast.
    pub may_overlap: bool,
    /// Whether this move has gone into a one-way collider.
    pub has_passed: bool,
    pub pose: Pose<D>,
    pub hits: ArrayVec<CharacterHit<D>, MAX_HITS>,
}

impl<'s, 'c, const D: usize> Sweeper<'s, 'c, D>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(
        query: &'s Query<'s, D>,
        exchange: &'s Exchange<'c, D>,
        character: &'c Character<D>,
    ) -> Self {
        let filter = MoveFilter { character, carrier: None, passes_all: false };
        let (clearance, pose, hits) = (character.clearance(), character.pose, ArrayVec::new());
        Self {
            query,
            exchange,
            filter,
            clearance,
            may_overlap: false,
            has_passed: false,
            pose,
            hits,
        }
    }

    #[inline]
    pub fn position(&self) -> Wide<D> {
        wide(self.pose.position())
    }

    #[inline]
    pub fn shift(&mut self, motion: Wide<D>) {
        self.pose = self.pose.with_position((self.position() + motion).narrowed().0);
    }

    /// Whether a sweep of a slide is worth making. Leaving out the least ones keeps it still in a corner.
    #[inline]
    pub fn is_worth(&self, motion: Wide<D>, sweeps_so_far: usize) -> bool {
        motion.length() > if sweeps_so_far == 0 { 0.0 } else { 0.25 * self.clearance }
    }

    /// Moves by `motion`, or up to the clearance from what is in the way.
    pub async fn sweep(&mut self, motion: Wide<D>) -> Result<Option<Stop<D>>, SweepError> {
        let reach = (motion * (1.0 + self.clearance / motion.length())).narrowed().0;
        let policy = if self.may_overlap {
            StartPolicy::IgnoreUnlessApproaching
        } else {
            StartPolicy::Report
        };
        let cast = ShapeCast::new(&self.filter.character.padded, self.pose, reach)
            .with_options(CastOptions::default().with_start_policy(policy));
        let passes_all = self.may_overlap || self.has_passed;
        self.exchange.cast.set(Some((cast, MoveFilter { passes_all, ..self.filter })));
        let (hit, passes) =
            poll_fn(|_| self.exchange.answer.take().map_or(Poll::Pending, Poll::Ready)).await;
        let Some(hit) = hit? else {
            self.has_passed |= passes;
            self.shift(motion);
            return Ok(None);
        };
        let normal = match hit.normal() {
            Some(normal) => wide(normal),
            None if self.may_overlap => -unit_or_x(motion),
            None => return Err(SweepError::StartsInOverlap),
        };
        self.has_passed |= passes;

        let approach = (-normal.dot(wide(reach))).greater(0.0);
        let spare = approach * f64::from(hit.fraction()) - self.clearance;
        // A gap that is about right is left as it is, so that pressing on a wall moves nothing.
        let is_far = spare > 0.5 * self.clearance;
        let is_near = spare < -0.5 * self.clearance && !self.may_overlap;
        let travel = if is_far { wide(reach) * (spare / approach) } else { Wide::ZERO };
        let bound = normal.dot(self.position() + travel) - if is_near { spare } else { 0.0 };
        self.shift(travel);
        Ok(Some(Stop { hit, plane: (normal, bound), blocked: normal.dot(travel - motion) }))
    }

    /// Adds a stop to the hits, unless it is among them.
    pub fn report(&mut self, &Stop { ref hit, plane: (normal, _), blocked }: &Stop<D>) {
        let is_same = |other: &CharacterHit<D>| {
            other.collider == hit.collider() && wide(other.normal).dot(normal) > SAME_NORMAL
        };
        if !self.hits.is_full() && !self.hits.iter().any(is_same) {
            self.hits.push(CharacterHit {
                collider: hit.collider(),
                part: hit.part(),
                point: hit.point(),
                normal: normal.narrowed().0,
                blocked: blocked.greater(0.0) as f32,
            });
        }
    }

    /// Goes as near to the end of `motion` as what it hits allows.
    pub async fn slide(&mut self, motion: Wide<D>) -> Result<(), SweepError> {
        let (goal, mut planes) = (self.position() + motion, Planes::default());
        for sweeps in 0..MAX_SWEEPS {
            let rest = goal - self.position();
            let allowed = rest + planes.correction(self.position(), rest);
            if !self.is_worth(allowed, sweeps) {
                break;
            }
            let Some(stop) = self.sweep(allowed).await? else { break };
            self.report(&stop);
            planes.0.push(stop.plane);
        }
        Ok(())
    }

    /// Leaves what it overlaps, without going deeper into anything. Gives the depth that is left.
    pub async fn push_out(&mut self) -> Result<f64, SweepError> {
        self.may_overlap = true;
        let mut pushes = 0;
        loop {
            let contacts = contacts(self.query, self.filter, &self.pose, 2.0 * self.clearance)?;
            let deepest = contacts.first().map_or(f64::MIN, |it| it.1);
            if deepest < -0.25 * self.clearance || pushes == MAX_PUSHES {
                return Ok(deepest);
            }
            let clear = |&(normal, depth): &Plane<D>| (normal, depth + self.clearance);
            let push = least_push(&contacts.iter().map(clear).collect::<Vec<_>>());
            self.slide(push).await?;
            pushes += 1;
        }
    }

    /// The one-way colliders that it ends in, but for a lift that could not push it out.
    pub fn passing(&self, has_risen: bool) -> Result<Passing, WorldError> {
        let &Self { query, filter, ref pose, may_overlap, has_passed, .. } = self;
        // No cast tells of a one-sided surface that it has come to from behind.
        let may_be_in = has_passed || may_overlap || has_risen || filter.character.passing.is_any();
        if !may_be_in || query.world.state.slots.rules.are_unused() {
            return Ok(Passing::default());
        }
        let (padded, mut overlaps, mut contacts) =
            (&filter.character.padded, Vec::new(), Vec::new());
        let sees = |slot| one_way(query, slot).is_some() && filter.sees(query, slot);
        query.narrowed(sees, |query| query.overlap_shape(padded, pose, &mut overlaps))?;
        if may_overlap && !overlaps.is_empty() {
            query.narrowed(sees, |query| query.manifolds(padded, pose, 0.0, &mut contacts))?;
            contacts.retain(|it| stops(query, filter, it));
            overlaps.retain(|&collider| contacts.iter().all(|it| it.collider() != collider));
        }
        Ok(Passing::of(overlaps.iter().map(|it| it.handle())))
    }
}

/// Whether a contact is one that the character is pushed out of.
fn stops<const D: usize>(
    query: &Query<'_, D>,
    filter: MoveFilter<'_, D>,
    contact: &WorldManifold<D>,
) -> bool {
    let (handle, normal) = (contact.collider().handle(), wide(contact.manifold().normal()));
    let is_low = -f64::from(contact.manifold().separation()) <= filter.character.highest_lift();
    one_way(query, handle.index)
        .is_none_or(|up| !filter.passes(handle) && filter.is_held(up, normal) && is_low)
}

/// The normal and the depth of each contact of the padded shape, the deepest first.
pub fn contacts<const D: usize>(
    query: &Query<'_, D>,
    filter: MoveFilter<'_, D>,
    pose: &Pose<D>,
    margin: f64,
) -> Result<Vec<Plane<D>>, WorldError>
where
    Dim<D>: Dimension<D>,
{
    let (mut found, mut contacts) = (Vec::new(), Vec::<Plane<D>>::new());
    query.narrowed(
        |slot| filter.sees(query, slot),
        |query| query.manifolds(&filter.character.padded, pose, margin as f32, &mut found),
    )?;
    for it in found.iter().filter(|it| stops(query, filter, it)) {
        contacts.push((wide(it.manifold().normal()), -f64::from(it.manifold().separation())));
    }
    contacts.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(contacts)
}
