//! Collecting the hits of one ray or cast.

use alloc::vec::Vec;
use core::cmp::Ordering;

use collide8_batch::internal::trees::{Candidate, Seeker, Target};
use collide8_geometry::internal::math::Real;
use collide8_geometry::{Aabb, Moving, QueryError};

use super::hit::{Touch, Visits, WorldHit};
use super::question::{Ended, Failure};
use super::scope::Query;
use super::subject::Subject;
use crate::world::error::WorldError;
use crate::world::state::rounded_outward;

/// Which hits are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Closest,
    /// That on the collider whose bounds are entered first, which no order of search can change.
    FirstBounds,
    /// Whichever is found first.
    Any,
    All,
}

/// The hits so far.
#[derive(Default)]
pub struct Hits<const D: usize> {
    /// Under its rank and its slot.
    best: Option<((f32, u32), Touch<D>)>,
    pub all: Vec<WorldHit<D>>,
    failure: Failure,
}

impl<const D: usize> Hits<D> {
    /// Clears them, and gives the search along a valid path.
    #[inline(always)]
    pub fn start(&mut self, path: Moving<Aabb<D>, D>, max_fraction: f32) -> Target<D> {
        (self.best, self.failure) = (None, Failure::default());
        self.all.clear();
        Target::Along(Moving::new(rounded_outward(path.shape()), path.translation()), max_fraction)
    }

    /// Takes the answer of a candidate.
    #[inline(always)]
    pub fn take(
        &mut self,
        (query, wanted): (&Query<'_, D>, Wanted),
        (candidate, seeker): (&Candidate, &mut Seeker<D>),
        answer: &Result<Option<impl Into<Touch<D>> + Copy>, QueryError>,
    ) {
        let touch: Touch<D> = match *answer {
            Ok(None) => return,
            Ok(Some(hit)) => hit.into(),
            Err(cause) => return self.failure.note(candidate, cause),
        };
        let rank = match wanted {
            Wanted::Closest => touch.fraction.greater(candidate.measure),
            Wanted::FirstBounds => candidate.measure,
            Wanted::Any => -1.0,
            Wanted::All => {
                let collider = query.world.state.slots.identity(candidate.number);
                return self.all.push(WorldHit { touch, collider, visits: Visits::default() });
            }
        };
        if self.best.as_ref().is_none_or(|(best, _)| (rank, candidate.number) < *best) {
            self.best = Some(((rank, candidate.number), touch));
            seeker.lower_limit(rank);
        }
    }

    /// The best hit, with all of them in order if those were wanted. `complete` gets each with its slot.
    #[inline(always)]
    pub fn finish(
        &mut self,
        (query, ended): (&Query<'_, D>, Ended),
        subject: impl FnOnce() -> Subject<D>,
        complete: impl Fn(Touch<D>, u32) -> Touch<D>,
    ) -> Result<(Option<WorldHit<D>>, Visits), WorldError> {
        let (Ended { position, visits, .. }, slots) = (ended, &query.world.state.slots);
        self.failure.check(query, &ended)?;
        if !self.all.is_empty() {
            self.sort(visits, &complete);
        }
        let best = || {
            self.best.as_ref().map(|&((_, slot), touch)| WorldHit {
                touch: complete(touch, slot),
                collider: slots.identity(slot),
                visits,
            })
        };
        if query.is_recorded() {
            let best = best();
            let hits = if best.is_some() { best.as_slice() } else { &self.all };
            query.record((position, subject), hits, core::iter::empty(), visits);
        }
        Ok((best(), visits))
    }

    #[inline(never)]
    fn sort(&mut self, visits: Visits, complete: &dyn Fn(Touch<D>, u32) -> Touch<D>) {
        for hit in &mut self.all {
            (hit.touch, hit.visits) = (complete(hit.touch, hit.handle().index), visits);
        }
        self.all.sort_unstable_by(|a, b| {
            let by_fraction = a.fraction().partial_cmp(&b.fraction());
            by_fraction.unwrap_or(Ordering::Equal).then(a.collider.cmp(&b.collider))
        });
    }
}

/// The answer of a ray or a cast that wants one hit.
pub type OneHit<const D: usize> = Result<Option<WorldHit<D>>, WorldError>;
