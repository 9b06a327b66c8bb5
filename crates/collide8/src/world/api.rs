//! The world, and the calls that change it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use collide8_batch::Executor;
use collide8_batch::internal::jobs::SharedExecutor;
use collide8_batch::{InstructionSet, Shape, precompiled};
use collide8_geometry::internal::math::is_length;
use collide8_geometry::{Filter, Pose};
use collide8_scalar::{Dim, Dimension};

use super::collider::Collider;
use super::error::WorldError;
use super::event::{Event, SweptHit};
use super::handle::Handle;
use super::index::Index;
use super::state::{Pages, Slots, State, Tag};
use super::update::{Scratch, Update, UpdateOptions, UpdateStats};

/// Colliders, the contacts between them, and events when those begin and end.
///
/// Insert colliders, move them, and [`update`](Self::update). Any two that touch are reported, unless
/// both are fixed or a filter parts them.
///
/// ```
/// use collide8::{Ball, Collider, Cuboid, EventKind, Pose, d2};
///
/// let mut world = d2::World::new();
/// world.insert(Collider::new(Cuboid::new([50.0, 0.5])).fixed())?;
/// let ball = world.insert(Collider::new(Ball::from_radius(0.5)).at(Pose::at([0.0, 3.0])))?;
/// world.set_pose(ball, Pose::at([0.0, 0.75]))?;
/// world.update()?;
///
/// let event = world.events()[0];
/// assert_eq!((event.kind(), event.b().handle()), (EventKind::Begin, ball));
/// assert_eq!(world.contacts().next().unwrap().separation(), Some(-0.25));
/// # Ok::<(), collide8::WorldError>(())
/// ```
///
/// The same calls give the same bits in the same order on every machine and thread count. A clone
/// or a [snapshot](Self::snapshot) goes on exactly as the original does.
///
/// # Errors
///
/// A call with a stale handle, an invalid pose or an invalid shape names it, and changes nothing.
pub struct World<const D: usize> {
    pub(super) state: State<D>,
    pub(super) index: Index<D>,
    pub(super) instruction_set: InstructionSet,
    pub(super) executor: SharedExecutor,
    scratch: Scratch<D>,
}

impl<const D: usize> World<D> {
    /// The most colliders in a world, with those removed since the last update: 2^27.
    pub const MAX_COLLIDERS: usize = Slots::<D>::MAX;

    /// The pair limit of a new world: 2^24.
    pub const DEFAULT_PAIR_LIMIT: usize = 1 << 24;

    /// An empty world, with no margin.
    pub fn new() -> Self {
        precompiled!(|pair_limit: u32| -> World<D> {
            let (slots, pages) = (Slots::default(), Pages::default());
            World::of(State {
                slots,
                pages,
                events: Vec::new(),
                swept_hits: Vec::new(),
                margin: 0.0,
                reuse_distance: 0.0,
                pair_limit,
            })
        })(Self::DEFAULT_PAIR_LIMIT as u32)
    }

    /// A world with this state, and a new index.
    pub(super) fn of(state: State<D>) -> Self {
        let (instruction_set, mut scratch) = (InstructionSet::best(), Scratch::default());
        let executor = SharedExecutor::default();
        let index = Index::of((instruction_set, &*executor), &state);
        scratch.note_copy_of(&state);
        Self { state, index, instruction_set, executor, scratch }
    }

    /// How many colliders there are, enabled or not.
    pub fn len(&self) -> usize {
        self.state.slots.live
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle names a collider.
    pub fn contains(&self, handle: Handle) -> bool {
        self.state.slots.find(handle).is_ok()
    }

    /// The handle of each collider, in the order of their indices.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.state.slots.having(Tag::LIVE).map(|slot| self.state.slots.handle(slot))
    }

    /// A copy of a collider as it is now.
    pub fn get(&self, handle: Handle) -> Result<Collider<D>, WorldError> {
        precompiled!(|slots: &Slots<D>, handle: Handle| -> Result<Collider<D>, WorldError> {
            Ok(slots.describe(slots.find(handle)?))
        })(&self.state.slots, handle)
    }

    /// Where a collider is now, relative to the [origin](Self::set_origin).
    #[inline]
    pub fn pose(&self, handle: Handle) -> Result<Pose<D>, WorldError> {
        Ok(self.state.slots.bodies[self.state.slots.find(handle)?].pose)
    }

    /// Adds a collider.
    pub fn insert(&mut self, collider: Collider<D>) -> Result<Handle, WorldError> {
        precompiled!(|world: &mut World<D>, collider: Collider<D>| -> Result<Handle, WorldError> {
            let handle = world.state.slots.insert(&collider)?;
            if let Some(pose) = collider.far_pose {
                world.state.go_far();
                world.state.slots.put_position(handle.index as usize, pose.position);
                world.state.slots.start_history(handle.index as usize);
            }
            Ok(handle)
        })(self, collider)
    }

    /// Takes a collider out. The pairs that it has begun end in the next update.
    pub fn remove(&mut self, handle: Handle) -> Result<Collider<D>, WorldError> {
        precompiled!(|world: &mut World<D>, handle: Handle| -> Result<Collider<D>, WorldError> {
            let collider = world.get(handle)?;
            world.state.slots.remove(handle.index as usize);
            Ok(collider)
        })(self, handle)
    }

    /// Moves a collider. If it is swept, the next update sweeps it here from where it was at the last.
    ///
    /// The pose that it already has is no change, and costs the update nothing.
    #[inline]
    pub fn set_pose(&mut self, handle: Handle, pose: Pose<D>) -> Result<(), WorldError> {
        precompiled!(|slots: &mut Slots<D>,
                      handle: Handle,
                      pose: Pose<D>|
         -> Result<(), WorldError> { slots.move_one(handle, pose) })(
            &mut self.state.slots,
            handle,
            pose,
        )
    }

    /// Moves each collider to the pose beside it. After an error none has moved.
    pub fn set_poses(&mut self, handles: &[Handle], poses: &[Pose<D>]) -> Result<(), WorldError> {
        if handles.len() != poses.len() {
            return Err(WorldError::UnequalLengths { handles: handles.len(), poses: poses.len() });
        }
        precompiled!(|world: &mut World<D>,
                      handles: &[Handle],
                      poses: &[Pose<D>]|
         -> Result<(), WorldError> {
            world.state.slots.move_all(&*world.executor, handles, poses)
        })(self, handles, poses)
    }

    /// Moves a collider without sweeping it, even if it is swept.
    pub fn teleport(&mut self, handle: Handle, pose: Pose<D>) -> Result<(), WorldError> {
        self.set_pose(handle, pose)?;
        self.state.slots.note_jump(handle.index as usize);
        Ok(())
    }

    /// Gives a collider another shape. Its pairs that still touch go on without an event.
    pub fn set_shape(
        &mut self,
        handle: Handle,
        shape: impl Into<Shape<D>>,
    ) -> Result<(), WorldError> {
        precompiled!(|slots: &mut Slots<D>,
                      handle: Handle,
                      shape: Shape<D>|
         -> Result<(), WorldError> {
            slots.find(handle)?;
            slots.set_shape(handle.index, &shape).ok_or(WorldError::InvalidShape(handle))
        })(&mut self.state.slots, handle, shape.into())
    }

    /// Gives a collider other layers.
    pub fn set_filter(&mut self, handle: Handle, filter: Filter) -> Result<(), WorldError> {
        let slot = self.state.slots.find(handle)?;
        precompiled!(|slots: &mut Slots<D>, slot: usize, filter: Filter| {
            slots.set_filter(slot, filter);
        })(&mut self.state.slots, slot, filter);
        Ok(())
    }

    /// Has the next update ask its [pair filter](UpdateOptions::with_pair_filter) about a collider's
    /// pairs again, even if they rest.
    pub fn refilter(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.state.slots.find(handle)?;
        self.state.slots.edit(handle.index);
        Ok(())
    }

    /// Gives a collider other user data, which all its events from now on carry.
    pub fn set_user_data(&mut self, handle: Handle, user_data: u64) -> Result<(), WorldError> {
        self.refilter(handle)?;
        self.state.slots.user_data[handle.index as usize] = user_data;
        Ok(())
    }

    /// Shows a collider to updates and queries, or hides it from them. It keeps its handle.
    pub fn set_enabled(&mut self, handle: Handle, is_enabled: bool) -> Result<(), WorldError> {
        if self.set_flag(handle, Tag::ENABLED, is_enabled)? {
            self.state.slots.edit(handle.index);
        }
        Ok(())
    }

    /// Makes a collider [swept](Collider::swept) from its next move on, or no longer.
    pub fn set_swept(&mut self, handle: Handle, is_swept: bool) -> Result<(), WorldError> {
        if self.set_flag(handle, Tag::SWEPT, is_swept)? {
            self.state.slots.prepare_to_sweep(handle.index as usize);
            self.state.slots.chunks.renew(handle.index as usize);
        }
        Ok(())
    }

    /// How far apart two colliders may be and still have a contact.
    pub fn margin(&self) -> f32 {
        self.state.margin
    }

    /// Keeps speculative contacts for pairs that are up to `margin` apart, unless one is a sensor.
    /// Events still come at a separation of zero. The next update tests every pair again.
    pub fn set_margin(&mut self, margin: f32) -> Result<(), WorldError> {
        if !is_length(margin) {
            return Err(WorldError::InvalidMargin);
        } else if margin != self.state.margin {
            self.state.margin = margin;
            self.state.slots.edit_all();
        }
        Ok(())
    }

    /// How far a pair may drift and keep its manifolds. It is 0, for exact contacts, in a new world.
    pub fn reuse_distance(&self) -> f32 {
        self.state.reuse_distance
    }

    /// Lets a pair keep its manifolds until it has drifted by `distance` from where they were found.
    /// Their normals and points move with the colliders meanwhile, and their separations are brought
    /// up to date. That is much quicker for stacks and heaps, but a separation may be off by up to
    /// twice `distance`. A tenth of a typical collider's radius suits most games.
    ///
    /// The next update tests every pair again.
    ///
    /// ```
    /// # use collide8::{Collider, Cuboid, Pose, d2};
    /// let mut world = d2::World::new();
    /// world.set_reuse_distance(0.05)?;
    /// world.insert(Collider::new(Cuboid::new([50.0, 0.5])).fixed())?;
    /// let block = world.insert(Collider::new(Cuboid::new([0.5, 0.5])).at(Pose::at([0.0, 0.99])))?;
    /// world.update()?;
    /// world.set_pose(block, Pose::at([0.01, 0.98]))?;
    /// world.update()?;
    /// assert!((world.contacts().next().unwrap().separation().unwrap() + 0.02).abs() < 1e-6);
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn set_reuse_distance(&mut self, distance: f32) -> Result<(), WorldError> {
        if !is_length(distance) {
            return Err(WorldError::InvalidReuseDistance);
        } else if distance != self.state.reuse_distance {
            self.state.reuse_distance = distance.abs();
            self.state.slots.edit_all();
        }
        Ok(())
    }

    /// The most [candidates](UpdateStats::candidates) that an update may find.
    pub fn pair_limit(&self) -> usize {
        self.state.pair_limit as usize
    }

    /// Sets the [`pair_limit`](Self::pair_limit), which guards memory against a scene that has
    /// collapsed into one place. A limit over 2^31 is taken as 2^31.
    pub fn set_pair_limit(&mut self, limit: usize) {
        self.state.pair_limit = limit.min(State::<D>::MOST_PAIRS as usize) as u32;
    }

    /// Runs in other instructions than the best, with the same results.
    pub fn set_instruction_set(&mut self, instruction_set: InstructionSet) {
        self.instruction_set = instruction_set;
    }

    /// Shares out its updates and its batches of queries on an executor, or with `None` in rayon's pool
    /// again. Clones keep it, and snapshots do not.
    pub fn set_executor(&mut self, executor: Option<Arc<dyn Executor>>) {
        self.executor = SharedExecutor::new(executor);
    }

    /// The pairs that began or ended in the last update, in the order of
    /// [`contacts`](Self::contacts). There are none after one that failed.
    pub fn events(&self) -> &[Event<D>] {
        &self.state.events
    }

    /// Where the [swept](Collider::swept) colliders first hit others in the last update, one for each
    /// pair and in the order of [`contacts`](Self::contacts).
    ///
    /// Unlike the events, these include pairs that already touched. Sliding along a floor is no hit,
    /// and running into a wall of the same mesh is.
    ///
    /// ```
    /// # use collide8::{Ball, Chain, Collider, Pose, d2};
    /// let mut world = d2::World::new();
    /// let room = Chain::open([[-9.0, 0.0], [3.0, 0.0], [3.0, 9.0], [3.1, 0.0], [19.0, 0.0]])?;
    /// world.insert(Collider::new(room).fixed())?;
    /// let ball = world.insert(Collider::new(Ball::from_radius(1.0)).at(Pose::at([0.0, 0.99])).swept())?;
    /// world.update()?;
    /// world.set_pose(ball, Pose::at([8.0, 0.99]))?;
    /// world.update()?;
    /// let hit = world.swept_hits().next().unwrap();
    /// assert_eq!((hit.b().handle(), hit.normal()), (ball, Some([-1.0, 0.0])));
    /// assert!((hit.fraction() - 0.25).abs() < 1e-5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn swept_hits(&self) -> impl ExactSizeIterator<Item = SweptHit<D>> + Clone {
        self.state.swept_hits.iter().copied()
    }

    /// Sets a flag that a collider needs to be under way, and says whether that is a change.
    fn set_flag(&mut self, handle: Handle, flag: u8, value: bool) -> Result<bool, WorldError> {
        let slot = self.state.slots.find(handle)?;
        let tag = &mut self.state.slots.tags[slot];
        let is_change = tag.has(flag) != value;
        tag.set(if value { flag } else { flag | Tag::UNDER_WAY }, value);
        Ok(is_change)
    }
}

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// Brings the contacts up to date with all changes since the last update, and replaces the events.
    ///
    /// Its cost follows what has changed. Large updates run in the caller's current rayon pool.
    ///
    /// # Errors
    ///
    /// There are more pairs than the [limit](Self::set_pair_limit), or than there is memory for. The
    /// contacts then stay as they were, and the next update that succeeds reports all that has changed
    /// since they were found. A panic in a pair filter or a [`Support`](crate::Support) leaves the
    /// world the same way.
    pub fn update(&mut self) -> Result<UpdateStats, WorldError> {
        self.update_with(&UpdateOptions::default())
    }

    /// As [`update`](Self::update), with a pair filter or a clock of your own.
    pub fn update_with(&mut self, options: &UpdateOptions<'_>) -> Result<UpdateStats, WorldError> {
        precompiled!(|world: &mut World<D>,
                      options: &UpdateOptions<'_>|
         -> Result<UpdateStats, WorldError> {
            let World { state, index, instruction_set, executor, scratch } = world;
            Update::new((*instruction_set, executor), state, index, scratch).run(options)
        })(self, options)
    }
}

impl<const D: usize> Default for World<D> {
    fn default() -> Self {
        Self::new()
    }
}

/// Clones share the data of their shapes. `clone_from` keeps the memory of its target, and copies only
/// what has changed in either world since one was a clone of the other.
impl<const D: usize> Clone for World<D> {
    fn clone(&self) -> Self {
        precompiled!(|world: &World<D>| -> World<D> {
            let (state, index) = (world.state.clone(), world.index.clone());
            let mut scratch = Scratch::default();
            scratch.note_copy_of(&state);
            World {
                state,
                index,
                instruction_set: world.instruction_set,
                executor: world.executor.clone(),
                scratch,
            }
        })(self)
    }

    fn clone_from(&mut self, source: &Self) {
        precompiled!(|world: &mut World<D>, source: &World<D>| {
            world.state.roll_back(&source.state, &mut world.scratch.differences);
            world.index.roll_back(&source.index, &world.scratch.differences);
            world.scratch.note_copy_of(&world.state);
            world.instruction_set = source.instruction_set;
            world.executor.clone_from(&source.executor);
        })(self, source);
    }
}

impl<const D: usize> fmt::Debug for World<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("colliders", &self.len()).field("contacts", &self.state.pages.count);
        fields.field("margin", &self.margin()).finish_non_exhaustive()
    }
}
