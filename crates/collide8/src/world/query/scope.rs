//! Which colliders a query sees, and finding those near it.

use core::cell::Cell;
use core::fmt;
use core::ops::ControlFlow::{self, Continue};

use collide8_batch::internal::trees::Target;
use collide8_geometry::internal::math::Real;
use collide8_geometry::{Aabb, Filter, Moving, QueryError};
use collide8_scalar::aabb;

use super::hit::{Visits, WorldHit};
use super::record::{QueryRecord, Recorder};
use super::subject::Subject;
use crate::world::api::World;
use crate::world::error::WorldError;
use crate::world::handle::{Handle, Identity};
use crate::world::state::Tag;

pub const QUERIES_IN_A_JOB: usize = 64;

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
/// Queries see the world as it is now, with every change since the last update. Changed colliders are
/// in no tree until the next, so each query tests their bounds one by one: update before you ask much
/// of a world in which much has moved.
///
/// Any number of threads may ask at once. The batch forms use the caller's current rayon pool, and
/// give what the single forms give.
///
/// # Errors
///
/// The query's own input is not valid, or a collider on its way has no answer for it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'w, const D: usize> {
    pub(super) world: &'w World<D>,
    filter: Option<Filter>,
    excluded: Option<Handle>,
    only: Option<Handle>,
    sees_sensors: bool,
    /// How far from its path a search looks.
    reach: f32,
    predicate: Option<&'w (dyn Fn(Identity) -> bool + Sync)>,
    tag: Option<(&'static str, u64, &'w Recorder<'w, D>)>,
}

impl<const D: usize> World<D> {
    /// Starts a query that sees every enabled collider, whatever its filter.
    pub fn query(&self) -> Query<'_, D> {
        let (filter, excluded, only, predicate, tag) = Default::default();
        Query {
            world: self,
            filter,
            excluded,
            only,
            sees_sensors: true,
            reach: 0.0,
            predicate,
            tag,
        }
    }
}

impl<'w, const D: usize> Query<'w, D> {
    /// Sees only the colliders whose filters [match](Filter::matches) this one. Unlike no filter at
    /// all, even the default one hides the colliders whose category or mask is 0.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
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
        Self { tag: Some((name, id, recorder)), ..self }
    }

    /// The same query, for one of a batch.
    pub(super) fn numbered(self, position: usize) -> Self {
        let tag =
            self.tag.map(|(name, id, recorder)| (name, id.wrapping_add(position as u64), recorder));
        Self { tag, ..self }
    }

    /// The same query, whose searches look this far from their paths.
    pub(super) fn reaching(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    pub(super) fn record(
        &self,
        subject: &Subject<D>,
        hits: &[WorldHit<D>],
        overlaps: &[Identity],
        visits: Visits,
    ) {
        if let Some((name, id, recorder)) = self.tag {
            let (subject, hits, overlaps) = (subject.clone(), hits.into(), overlaps.into());
            recorder(QueryRecord { name, id, subject, hits, overlaps, visits });
        }
    }

    /// Visits the slots that the query sees and `path` may touch by `limit`. `visit` may lower that.
    pub(super) fn search(
        &self,
        (path, mut limit): (Moving<Aabb<D>, D>, f32),
        mut visit: impl FnMut(u32) -> ControlFlow<(), f32>,
    ) -> Result<Visits, WorldError> {
        let World { state, index, instruction_set, .. } = self.world;
        let (slots, path) =
            (&state.slots, Moving::new(path.shape().grown(self.reach), path.translation()));
        let (nodes, mut leaves) = (Cell::new(0), 0);
        let mut offer = |slot: u32| {
            leaves += 1;
            if self.sees(slot) { visit(slot) } else { Continue(f32::INFINITY) }
        };
        let only = self.only.map(|handle| slots.find(handle)).transpose()?;
        let is_still = path.translation() == [0.0; D];
        let mut search = || {
            let in_no_tree = only.map(|slot| slot as u32).into_iter();
            for slot in in_no_tree.chain(slots.changes.iter().take_while(|_| only.is_none())) {
                if slots.tags[slot as usize].has(Tag::ENABLED)
                    && is_on_path(&slots.bounds(slot as usize, state.margin), &path, limit)
                {
                    limit = offer(slot)?.lesser(limit);
                }
            }
            for (_, stand) in index.forest.trees().take_while(|_| only.is_none()) {
                let target =
                    if is_still { Target::In(*path.shape()) } else { Target::Along(path, limit) };
                stand.tree.search(*instruction_set, target, &nodes, &mut |slot, _| {
                    // The trees hold fat AABBs, which no answer may depend on.
                    let is_near = || {
                        !index.bounds.is_enlarged(slot)
                            || is_on_path(&index.bounds.tight[slot as usize], &path, limit)
                    };
                    if !slots.changes.has(slot) && is_near() {
                        limit = offer(slot)?.lesser(limit);
                    }
                    Continue(limit)
                })?;
            }
            Continue(())
        };
        let _: ControlFlow<()> = search();
        Ok(Visits { nodes: nodes.get(), leaves })
    }

    /// Visits the slots whose bounds meet a box.
    pub(in crate::world) fn for_each_near(&self, region: &Aabb<D>, visit: &mut dyn FnMut(u32)) {
        let _ = self.search((Moving::new(*region, [0.0; D]), 0.0), |slot| {
            visit(slot);
            Continue(0.0)
        });
    }

    pub(super) fn sees(&self, slot: u32) -> bool {
        let slots = &self.world.state.slots;
        self.filter.is_none_or(|filter| filter.matches(&slots.filter(slot as usize)))
            && (self.sees_sensors || !slots.tags[slot as usize].has(Tag::SENSOR))
            && self.excluded.is_none_or(|handle| handle != slots.handle(slot))
            && self.only.is_none_or(|handle| handle == slots.handle(slot))
            && self.predicate.is_none_or(|sees| sees(slots.identity(slot)))
    }
}

/// Of the colliders that had no answer, the one in the lowest slot.
#[derive(Default)]
pub struct Failure(Option<(u32, QueryError)>);

impl Failure {
    pub fn note(&mut self, slot: u32, cause: QueryError) {
        self.0 = self.0.filter(|&(earlier, _)| earlier < slot).or(Some((slot, cause)));
    }

    pub fn check<const D: usize>(self, world: &World<D>) -> Result<(), WorldError> {
        let Some((slot, cause)) = self.0 else { return Ok(()) };
        Err(WorldError::QueryFailed(world.state.slots.handle(slot), cause))
    }
}

/// A fraction, and as much more as rounding could put between a hit and the entry into its bounds.
pub fn with_slack(fraction: f32) -> f32 {
    fraction * (1.0 + 64.0 * f32::EPSILON) + f32::MIN_POSITIVE
}

/// Whether a moving box may touch `bounds` by a fraction.
fn is_on_path<const D: usize>(bounds: &Aabb<D>, path: &Moving<Aabb<D>, D>, limit: f32) -> bool {
    let (start, translation) = (path.shape(), path.translation());
    if translation == [0.0; D] {
        return aabb::overlap(bounds, start);
    }
    let (mut entry, mut exit) = (0.0, limit);
    for k in 0..D {
        let gaps = [bounds.min()[k] - start.max()[k], bounds.max()[k] - start.min()[k]];
        let back = usize::from(translation[k].is_sign_negative());
        // A path in a plane of the bounds gives NaN, which in this order limits nothing.
        entry = (gaps[back] / translation[k]).greater(entry);
        exit = (gaps[1 - back] / translation[k]).lesser(exit);
    }
    entry <= with_slack(exit)
}

impl<const D: usize> fmt::Debug for Query<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Query");
        fields
            .field("filter", &self.filter)
            .field("excluded", &self.excluded)
            .field("only", &self.only);
        fields.field("sees_sensors", &self.sees_sensors).finish_non_exhaustive()
    }
}
