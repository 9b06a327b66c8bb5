//! The colliders, in columns.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use collide8_batch::Shape;
use collide8_geometry::internal::math::{Wide, rotation_of, wide};
use collide8_geometry::{Aabb, Filter, Pose, Sweep};

use super::far::Far;
use super::history::History;
use super::layers::Layers;
use super::moved::Moved;
use super::rules::Rules;
use super::shapes::{ShapeId, Shapes};
use super::slot_set::SlotSet;
use super::versions::{Chunks, Differences, Stamp};
use super::welds::Welds;
use crate::world::collider::Collider;
use crate::world::error::WorldError;
use crate::world::handle::{Handle, Identity};

/// What the narrow phase reads of a collider.
#[derive(Clone, Copy)]
pub struct Body<const D: usize> {
    pub pose: Pose<D>,
    pub shape_id: ShapeId,
}

/// What a slot holds. It is vacant if it has no flags.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tag {
    pub flags: u8,
    pub layer: u8,
}

impl Tag {
    pub const LIVE: u8 = 1;
    pub const ENABLED: u8 = 1 << 1;
    pub const FIXED: u8 = 1 << 2;
    pub const SENSOR: u8 = 1 << 3;
    pub const SWEPT: u8 = 1 << 4;
    /// Swept, and on its way from its pose in `starts`.
    pub const UNDER_WAY: u8 = 1 << 5;
    /// Inserted since the last update, so that no contact refers to it.
    pub const NEW: u8 = 1 << 6;
    /// Removed, but kept until the next update has ended its contacts.
    pub const RETIRED: u8 = 1 << 7;

    #[inline]
    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn set(&mut self, flags: u8, value: bool) {
        self.flags = if value { self.flags | flags } else { self.flags & !flags };
    }
}

/// A collider's slot is the index of its handle.
#[derive(Clone, Default)]
pub struct Slots<const D: usize> {
    pub bodies: Vec<Body<D>>,
    pub tags: Vec<Tag>,
    pub generations: Vec<NonZeroU32>,
    pub user_data: Vec<u64>,
    /// Only as long as it takes to reach every collider whose layer is shared.
    overflow_filters: Vec<Filter>,
    /// Only as long as it takes to reach every swept collider.
    pub starts: Vec<Pose<D>>,
    pub shapes: Shapes<D>,
    pub layers: Layers,
    pub welds: Welds<D>,
    pub rules: Rules<D>,
    pub far: Option<Far<D>>,
    pub history: Option<History<D>>,
    /// The slots that have changed since the last update.
    pub changes: SlotSet,
    /// Those of them of which more than the pose has changed.
    pub edits: SlotSet,
    /// Where the changed ones are, for queries.
    pub moved: Moved<D>,
    pub chunks: Chunks,
    /// The last is used first.
    pub vacant: Vec<u32>,
    pub retired: Vec<u32>,
    pub live: usize,
}

impl<const D: usize> Slots<D> {
    pub const MAX: usize = 1 << 27;

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    #[inline]
    pub fn find(&self, handle: Handle) -> Result<usize, WorldError> {
        let slot = handle.index as usize;
        if self.generations.get(slot) == Some(&handle.generation) && self.tags[slot].has(Tag::LIVE)
        {
            Ok(slot)
        } else {
            Err(WorldError::StaleHandle(handle))
        }
    }

    /// The slots of two different colliders.
    pub fn find_pair(&self, [one, other]: [Handle; 2]) -> Result<[u32; 2], WorldError> {
        let pair = [self.find(one)? as u32, self.find(other)? as u32];
        if one == other { Err(WorldError::SameCollider(one)) } else { Ok(pair) }
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle { index: slot, generation: self.generations[slot as usize] }
    }

    #[inline]
    pub fn identity(&self, slot: u32) -> Identity {
        Identity { handle: self.handle(slot), user_data: self.user_data[slot as usize] }
    }

    /// The slots that have `flag`, in order.
    pub fn having(&self, flag: u8) -> impl Iterator<Item = u32> {
        (0..).zip(&self.tags).filter(move |(_, tag)| tag.has(flag)).map(|(slot, _)| slot)
    }

    pub fn describe(&self, slot: usize) -> Collider<D> {
        let (Body { pose, shape_id }, tag) = (self.bodies[slot], self.tags[slot]);
        Collider {
            shape: self.shapes.get(shape_id).into_owned(),
            pose,
            far_pose: self.far.as_ref().map(|_| self.far_pose(slot)),
            filter: self.filter(slot),
            user_data: self.user_data[slot],
            one_way: self.rules.one_way(slot as u32),
            is_fixed: tag.has(Tag::FIXED),
            is_welded: self.welds.has(slot as u32),
            is_sensor: tag.has(Tag::SENSOR),
            is_swept: tag.has(Tag::SWEPT),
            is_enabled: tag.has(Tag::ENABLED),
        }
    }

    pub fn insert(&mut self, collider: &Collider<D>) -> Result<Handle, WorldError> {
        if !collider.pose.is_valid() || collider.far_pose.is_some_and(|pose| !pose.is_valid()) {
            return Err(WorldError::InvalidNewPose);
        } else if collider.one_way.is_some_and(|direction| !is_unit(direction)) {
            return Err(WorldError::InvalidDirection);
        } else if self.vacant.is_empty() && self.len() == Self::MAX {
            return Err(WorldError::TooManyColliders { limit: Self::MAX });
        }
        let shape_id = self
            .shapes
            .add(&collider.shape, collider.is_welded)
            .ok_or(WorldError::InvalidNewShape)?;
        let slot = self.vacant.pop().unwrap_or_else(|| self.add_slot());
        let mut flags = Tag::LIVE | Tag::NEW;
        for (flag, is_set) in [
            (Tag::ENABLED, collider.is_enabled),
            (Tag::FIXED, collider.is_fixed),
            (Tag::SENSOR, collider.is_sensor),
            (Tag::SWEPT, collider.is_swept),
        ] {
            flags |= flag * u8::from(is_set);
        }
        self.fill(slot as usize, flags, Body { pose: collider.pose, shape_id }, collider.filter);
        self.user_data[slot as usize] = collider.user_data;
        if collider.is_welded {
            self.welds.set(slot, Aabb::EMPTY);
        }
        if collider.one_way.is_some() {
            self.rules.of_slots.edit(slot).one_way = collider.one_way;
            self.keep_history();
        }
        self.put_position(slot as usize, self.origin() + wide(collider.pose.position()));
        self.start_history(slot as usize);
        self.edit(slot);
        Ok(self.handle(slot))
    }

    /// Has the next update find a collider's pairs and contacts anew.
    pub fn edit(&mut self, slot: u32) {
        self.changes.add(slot);
        self.edits.add(slot);
        self.moved.note([slot].into_iter());
    }

    /// The same for every collider that is enabled.
    pub fn edit_all(&mut self) {
        for slot in 0..self.len() {
            if self.tags[slot].has(Tag::ENABLED) {
                self.edit(slot as u32);
            }
        }
    }

    /// Adds a slot that is in no list.
    pub fn add_slot(&mut self) -> u32 {
        push(&mut self.bodies, Body { pose: Pose::IDENTITY, shape_id: ShapeId::POINT });
        push(&mut self.tags, Tag::default());
        push(&mut self.generations, NonZeroU32::MIN);
        push(&mut self.user_data, 0);
        self.changes.reserve_slots(self.len());
        self.edits.reserve_slots(self.len());
        self.chunks.reserve_slots(self.len());
        self.len() as u32 - 1
    }

    /// Puts a live collider in a vacant slot.
    pub fn fill(&mut self, slot: usize, flags: u8, body: Body<D>, filter: Filter) {
        (self.tags[slot].flags, self.bodies[slot]) = (flags, body);
        self.join_layer(slot, filter);
        self.prepare_to_sweep(slot);
        self.live += 1;
    }

    pub fn remove(&mut self, slot: usize) {
        self.shapes.release(core::mem::replace(&mut self.bodies[slot].shape_id, ShapeId::POINT));
        self.layers.leave(self.tags[slot].layer, self.tags[slot].has(Tag::FIXED));
        self.rules.forget(slot as u32);
        self.live -= 1;
        self.edit(slot as u32);
        if self.tags[slot].has(Tag::NEW) {
            self.vacate(slot as u32);
        } else {
            self.tags[slot].flags = self.tags[slot].flags & Tag::FIXED | Tag::RETIRED;
            self.retired.push(slot as u32);
        }
    }

    /// It fails if the shape is not valid.
    pub fn set_shape(&mut self, slot: u32, shape: &Shape<D>) -> Option<()> {
        let shape_id = self.shapes.add(shape, self.welds.has(slot))?;
        self.shapes.release(core::mem::replace(&mut self.bodies[slot as usize].shape_id, shape_id));
        self.edit(slot);
        Some(())
    }

    pub fn set_fixed(&mut self, slot: usize, is_fixed: bool) {
        let filter = self.filter(slot);
        self.layers.leave(self.tags[slot].layer, self.tags[slot].has(Tag::FIXED));
        self.tags[slot].set(Tag::FIXED, is_fixed);
        self.join_layer(slot, filter);
        self.edit(slot as u32);
    }

    pub fn set_filter(&mut self, slot: usize, filter: Filter) {
        self.layers.leave(self.tags[slot].layer, self.tags[slot].has(Tag::FIXED));
        self.join_layer(slot, filter);
        self.edit(slot as u32);
    }

    /// The filter of a live collider.
    #[inline]
    pub fn filter(&self, slot: usize) -> Filter {
        self.layers.filter(self.tags[slot].layer).unwrap_or_else(|| self.overflow_filters[slot])
    }

    #[inline]
    pub fn filters_match(&self, a: u32, b: u32) -> bool {
        self.filter(a as usize).matches(&self.filter(b as usize))
    }

    /// Ends an update: sweeps end, new colliders become old, and the slots of the removed ones are freed.
    /// `flags` must include each [`Tag::UNDER_WAY`] and [`Tag::NEW`] that a changed collider has.
    pub fn settle(&mut self, flags: Tag, stamp: Stamp) {
        const TRANSIENT: u8 = Tag::UNDER_WAY | Tag::NEW;
        self.settle_history();
        self.rules.settle(stamp);
        let Self { tags, changes, edits, chunks, shapes, .. } = self;
        let will_move = |slot: usize| !(tags[slot].has(Tag::FIXED) && edits.has(slot as u32));
        chunks.follow(changes.words(), stamp, will_move);
        shapes.settle(stamp);
        if flags.has(TRANSIENT) {
            changes.iter().for_each(|slot| tags[slot as usize].set(TRANSIENT, false));
        }
        changes.clear();
        edits.clear();
        self.moved.forget();
        while let Some(slot) = self.retired.pop() {
            self.vacate(slot);
        }
    }

    /// Becomes `source`, and lists the slots that it had to copy.
    pub fn roll_back(&mut self, source: &Self, differences: &mut Differences) {
        let Self {
            bodies,
            tags,
            generations,
            user_data,
            overflow_filters,
            starts,
            shapes,
            layers,
            welds,
            rules,
            far,
            history,
            changes,
            edits,
            moved: _,
            chunks,
            vacant,
            retired,
            live,
        } = source;
        self.chunks.roll_back(self.changes.words(), (chunks, changes.words()), differences);
        differences.copy(&mut self.bodies, bodies);
        differences.copy(&mut self.tags, tags);
        differences.copy(&mut self.generations, generations);
        differences.copy(&mut self.user_data, user_data);
        differences.copy(&mut self.overflow_filters, overflow_filters);
        differences.copy(&mut self.starts, starts);
        self.welds.roll_back(welds, differences);
        self.rules.roll_back(rules);
        match (&mut self.far, far) {
            (Some(own), Some(far)) => own.roll_back(far, differences),
            (own, _) => own.clone_from(far),
        }
        match (&mut self.history, history) {
            (Some(own), Some(history)) => own.roll_back(history, differences),
            (own, _) => own.clone_from(history),
        }
        self.shapes.roll_back(shapes);
        self.layers.roll_back(layers);
        self.changes.roll_back(changes);
        self.edits.roll_back(edits);
        self.moved.forget();
        self.vacant.clone_from(vacant);
        self.retired.clone_from(retired);
        self.live = *live;
    }

    /// Makes sure that a swept collider has a place for its start.
    pub fn prepare_to_sweep(&mut self, slot: usize) {
        if self.tags[slot].has(Tag::SWEPT) && self.starts.len() <= slot {
            self.starts.reserve_exact(self.bodies.capacity() - self.starts.len());
            self.starts.resize(slot + 1, Pose::IDENTITY);
        }
    }

    /// How a collider has moved since the last update. One that is not under way stands still.
    pub fn sweep(&self, slot: usize) -> Sweep<D> {
        let end = self.bodies[slot].pose;
        Sweep::new(if self.tags[slot].has(Tag::UNDER_WAY) { self.starts[slot] } else { end }, end)
    }

    /// The bounds of a collider where it is.
    #[inline(always)]
    pub fn bounds(&self, slot: usize, margin: f32) -> Aabb<D> {
        let Body { pose, shape_id } = &self.bodies[slot];
        self.bounds_at((pose, |far| far.positions[slot]), |pose| {
            self.shapes.bounds(*shape_id, pose, margin)
        })
    }

    /// Half the size of a collider's bounds, which its distance from the origin has not rounded.
    pub fn half_extents(&self, slot: usize) -> [f32; D] {
        let Body { pose, shape_id } = &self.bodies[slot];
        let pose = if self.far.is_some() { &pose.with_position([0.0; D]) } else { pose };
        self.shapes.bounds(*shape_id, pose, 0.0).half_extents()
    }

    /// Whether a collider is welded, and can be joined to others. A half-space has no border to join,
    /// and a one-way collider hides nothing.
    #[inline]
    pub fn is_joined(&self, slot: u32) -> bool {
        self.welds.has(slot)
            && self.shapes.reach(self.bodies[slot as usize].shape_id).is_finite()
            && self.rules.one_way(slot).is_none()
    }

    /// Whether a collider is part of the level that the welded ones make.
    #[inline]
    pub fn is_in_level(&self, slot: u32) -> bool {
        self.is_joined(slot)
            && self.tags[slot as usize].flags & (Tag::ENABLED | Tag::SENSOR) == Tag::ENABLED
    }

    /// The bounds of a welded collider, which are empty unless it is part of the level.
    pub fn bounds_in_level(&self, slot: u32) -> Aabb<D> {
        if self.is_in_level(slot) { self.bounds(slot as usize, 0.0) } else { Aabb::EMPTY }
    }

    /// The bounds of a swept collider over its whole motion.
    pub fn swept_bounds(&self, slot: usize, margin: f32) -> Aabb<D> {
        let (start, Body { pose: end, shape_id }) = (&self.starts[slot], &self.bodies[slot]);
        let turns = rotation_of(start) != rotation_of(end);
        let bounds = if turns { Shapes::bounds_of_any_turn } else { Shapes::bounds };
        let of_pose = |pose: &Pose<D>| bounds(&self.shapes, *shape_id, pose, margin);
        let at_start = self.bounds_at((start, |far| far.starts[slot]), of_pose);
        let at_end = self.bounds_at((end, |far| far.positions[slot]), of_pose);
        at_start.union(&at_end).union(&self.bounds(slot, margin))
    }

    /// What `of_pose` gives for a pose, or for its position in `f64` if it has one.
    #[inline(always)]
    fn bounds_at(
        &self,
        (pose, position): (&Pose<D>, impl FnOnce(&Far<D>) -> Wide<D>),
        of_pose: impl FnOnce(&Pose<D>) -> Aabb<D>,
    ) -> Aabb<D> {
        match &self.far {
            None => of_pose(pose),
            Some(far) => far.bounds((pose, position(far)), of_pose),
        }
    }

    fn join_layer(&mut self, slot: usize, filter: Filter) {
        self.tags[slot].layer = self.layers.join(filter, self.tags[slot].has(Tag::FIXED));
        if self.layers.filter(self.tags[slot].layer).is_none() {
            self.overflow_filters.resize(self.overflow_filters.len().max(slot + 1), filter);
            self.overflow_filters[slot] = filter;
        }
    }

    /// A slot that has run out of generations is never used again.
    fn vacate(&mut self, slot: u32) {
        self.tags[slot as usize] = Tag::default();
        self.welds.remove(slot);
        if let Some(next) = self.generations[slot as usize].checked_add(1) {
            self.generations[slot as usize] = next;
            self.vacant.push(slot);
        }
    }
}

/// Whether a vector has unit length, to within rounding.
pub fn is_unit<const D: usize>(vector: [f32; D]) -> bool {
    (wide(vector).length_squared() - 1.0).abs() < 1e-5
}

/// Grows by an eighth at a time, as doubling would leave much of a large world's memory unused.
fn push<T>(column: &mut Vec<T>, item: T) {
    if column.len() == column.capacity() {
        column.reserve_exact(column.len() / 8 + 16);
    }
    column.push(item);
}
