//! Which colliders a query sees.

use core::fmt;

use collide8_geometry::Filter;
use collide8_geometry::internal::math::Wide;

use super::hit::{Visits, WorldHit};
use super::record::{QueryRecord, Recorder};
use super::subject::Subject;
use crate::world::api::World;
use crate::world::handle::{BodyHandle, Handle, Identity};
use crate::world::state::Tag;

/// The colliders of a [`World`] that a query sees, with the queries as its methods.
///
/// ```
/// # use collide8::{Ball, Collider, Pose, Ray, d2};
/// let mut world = d2::World::new();
/// let shooter = world.insert(Collider::new(Ball::from_radius(1.0)))?;
/// let target = world.insert(Collider::new(Ball::from_radius(1.0)).at(Pose::at([5.0, 0.0])))?;
/// world.update()?;
/// let hit = world.query().excluding(shooter).cast_ray(&Ray::new([0.0, 0.0], [8.0, 0.0]))?.unwrap();
/// assert_eq!((hit.handle(), hit.fraction(), hit.normal()), (target, 0.5, Some([-1.0, 0.0])));
/// # Ok::<(), collide8::WorldError>(())
/// ```
///
/// Queries see the world as it is now, with every change since the last update. The first query after
/// a change takes it into a tree, so it is quick to move a collider, ask, and move the next.
///
/// Any number of threads may ask at once. The batch forms search the trees together, test eight pairs at a
/// time and use the caller's current rayon pool. They give the same bits as the single forms.
///
/// # Errors
///
/// The query's own input is not valid, or a collider on its way has no answer for it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'w, const D: usize> {
    pub(in crate::world) world: &'w World<D>,
    filter: Option<Filter>,
    excluded: Option<Handle>,
    pub(super) only: Option<Handle>,
    pub(super) excluded_body: Option<BodyHandle>,
    /// There is none if it is the world's.
    pub(super) origin: Option<Wide<D>>,
    sees_sensors: bool,
    predicate: Option<&'w (dyn Fn(Identity) -> bool + Sync)>,
    recording: Option<Recording<'w, D>>,
}

/// What [`Query::recorded`] was given.
#[derive(Clone, Copy)]
struct Recording<'w, const D: usize> {
    name: &'static str,
    id: u64,
    recorder: &'w Recorder<'w, D>,
}

impl<const D: usize> World<D> {
    /// Starts a query that sees every enabled collider, whatever its filter.
    pub fn query(&self) -> Query<'_, D> {
        Query {
            world: self,
            filter: None,
            excluded: None,
            excluded_body: None,
            only: None,
            origin: None,
            sees_sensors: true,
            predicate: None,
            recording: None,
        }
    }
}

impl<'w, const D: usize> Query<'w, D> {
    /// Sees only the colliders whose filters [match](Filter::matches) this one. Unlike no filter at
    /// all, even the default one hides the colliders whose category or mask is 0.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Lends `work` this query, without the slots that `sees` refuses. Unlike dropping answers afterwards,
    /// that keeps a welded collider from hiding its neighbours.
    pub(in crate::world) fn narrowed<R>(
        &self,
        sees: impl Fn(u32) -> bool + Sync,
        work: impl FnOnce(&Query<'_, D>) -> R,
    ) -> R {
        work(&self.with_predicate(&|it| {
            sees(it.handle().index) && self.predicate.is_none_or(|own| own(it))
        }))
    }

    /// Sees only the colliders for which `predicate` is true. It may be asked in any order.
    pub fn with_predicate(self, predicate: &'w (dyn Fn(Identity) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// Does not see sensors.
    pub fn without_sensors(self) -> Self {
        Self { sees_sensors: false, ..self }
    }

    /// Does not see one collider, such as the asker's own. A second call replaces the first, so to
    /// leave out more, use a predicate.
    pub fn excluding(self, handle: Handle) -> Self {
        Self { excluded: Some(handle), ..self }
    }

    /// Does not see the colliders of one body. A second call replaces the first, and a stale body makes
    /// each query an error.
    pub fn excluding_body(self, body: BodyHandle) -> Self {
        Self { excluded_body: Some(body), ..self }
    }

    /// Sees one collider at most, and searches no tree. A stale handle makes each query an error.
    pub fn only(self, handle: Handle) -> Self {
        Self { only: Some(handle), ..self }
    }

    /// Hands each query that succeeds to `recorder`, under a name and an id by which a recording can
    /// follow it across frames. Those of a batch count up from `id`, and may come in any order.
    pub fn recorded(
        self,
        name: &'static str,
        id: u64,
        recorder: &'w (dyn Fn(QueryRecord<D>) + Sync),
    ) -> Self {
        Self { recording: Some(Recording { name, id, recorder }), ..self }
    }

    #[inline]
    pub(super) fn is_recorded(&self) -> bool {
        self.recording.is_some()
    }

    /// Hands the recorder, if there is one, the query at a position of its batch.
    #[inline]
    pub(super) fn record(
        &self,
        (position, subject): (usize, impl FnOnce() -> Subject<D>),
        hits: &[WorldHit<D>],
        colliders: impl Iterator<Item = Identity>,
        visits: Visits,
    ) {
        if let Some(Recording { name, id, recorder }) = self.recording {
            let (id, subject) = (id.wrapping_add(position as u64), subject());
            let (hits, overlaps) = (hits.into(), colliders.collect());
            recorder(QueryRecord { name, id, subject, hits, overlaps, visits });
        }
    }

    #[inline]
    pub(in crate::world) fn sees(&self, slot: u32) -> bool {
        let slots = &self.world.state.slots;
        self.filter.is_none_or(|filter| filter.matches(&slots.filter(slot as usize)))
            && (self.sees_sensors || !slots.tags[slot as usize].has(Tag::SENSOR))
            && self.excluded.is_none_or(|handle| handle != slots.handle(slot))
            && self.excluded_body.is_none_or(|body| slots.rules.body_of(slot) != Some(body.0.index))
            && self.only.is_none_or(|handle| handle == slots.handle(slot))
            && self.predicate.is_none_or(|sees| sees(slots.identity(slot)))
    }
}

impl<const D: usize> fmt::Debug for Query<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Query");
        fields
            .field("filter", &self.filter)
            .field("excluded", &self.excluded)
            .field("excluded_body", &self.excluded_body)
            .field("only", &self.only)
            .field("origin", &self.origin());
        fields.field("sees_sensors", &self.sees_sensors).finish_non_exhaustive()
    }
}
