//! A world and its colliders.

use collide8::{Collider, Handle, Pose, World};

use crate::dimension::{Either, make, with};
use crate::executor::{self, c8Executor};
use crate::levels::{c8Cell, read_cells};
use crate::memory::{
    Grows, Options, Place, c8Strided, create, destroy, list, object, object_mut, read_options,
    write_default,
};
use crate::shapes::{c8Shape, shape};
use crate::status::{Failure, Outcome, c8Status, guarded};
use crate::values::{c8ColliderId, c8Filter, c8Pose, c8Poses, checked_flags, collider, truncated};

/// Colliders, with their contacts and events. It moves nothing itself.
pub struct c8World(pub(crate) Either<BufferedWorld<2>, BufferedWorld<3>>);

/// A world with the buffers that strided ids and poses are read into, kept from frame to frame.
pub(crate) struct BufferedWorld<const D: usize> {
    pub world: World<D>,
    pub handles: Vec<Handle>,
    pub poses: Vec<Pose<D>>,
}

impl<const D: usize> From<World<D>> for BufferedWorld<D> {
    fn from(world: World<D>) -> Self {
        Self { world, handles: Vec::new(), poses: Vec::new() }
    }
}

/// Evaluates an expression for the [`World`] behind a pointer, within a guard.
macro_rules! on_world {
    (mut $world:ident => $body:expr) => {
        $crate::status::guarded(|| unsafe {
            $crate::dimension::with!(&mut $crate::memory::object_mut($world, "the world")?.0,
                $crate::world::BufferedWorld { world: $world, .. } => { $body; Ok(()) })
        })
    };
    ($world:ident => $body:expr) => {
        $crate::status::guarded(|| unsafe {
            $crate::dimension::with!(&$crate::memory::object($world, "the world")?.0,
                $crate::world::BufferedWorld { world: $world, .. } => { $body; Ok(()) })
        })
    };
}
pub(crate) use on_world;

/// It is part of the level, and never meets another that is. It may still move.
pub const C8_FIXED: u32 = 1;
/// It is fixed, and one level without seams with all others that are welded. This is chosen at insertion.
pub const C8_WELDED: u32 = 2;
/// Its pairs get events, but no manifolds.
pub const C8_SENSOR: u32 = 4;
/// It meets what it passes between updates.
pub const C8_SWEPT: u32 = 8;
/// Updates and queries do not see it.
pub const C8_DISABLED: u32 = 16;

/// What a collider has beside its shape and its pose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8ColliderOptions {
    /// Set by the default call.
    pub size: usize,
    /// The default meets everything.
    pub filter: c8Filter,
    /// Your number, which comes with each event, contact and hit.
    pub user_data: u64,
    /// Any of `C8_FIXED`, `C8_WELDED`, `C8_SENSOR`, `C8_SWEPT` and `C8_DISABLED`.
    pub flags: u32,
    /// Unless this is zero, things pass through it this way, in its own frame, and are held from that side.
    pub one_way: [f32; 3],
}

impl Grows for c8ColliderOptions {}

impl Options for c8ColliderOptions {
    const DEFAULT: Self = Self {
        size: 0,
        filter: c8Filter { category: !0, mask: !0 },
        user_data: 0,
        flags: 0,
        one_way: [0.0; 3],
    };
}

/// Fills in the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_collider_options_default(
    options: *mut c8ColliderOptions,
    size: usize,
) -> c8Status {
    unsafe { write_default(options, size) }
}

impl c8ColliderOptions {
    fn applied_to<const D: usize>(&self, mut collider: Collider<D>) -> Outcome<Collider<D>> {
        type Mark<const D: usize> = fn(Collider<D>) -> Collider<D>;
        let has =
            checked_flags(self.flags, C8_FIXED | C8_WELDED | C8_SENSOR | C8_SWEPT | C8_DISABLED)?;
        let marks: [(u32, Mark<D>); 5] = [
            (C8_FIXED, Collider::fixed),
            (C8_WELDED, Collider::welded),
            (C8_SENSOR, Collider::sensor),
            (C8_SWEPT, Collider::swept),
            (C8_DISABLED, Collider::disabled),
        ];
        collider = marks.iter().filter(|it| has(it.0)).fold(collider, |it, (_, mark)| mark(it));
        if truncated::<_, D>(self.one_way) != [0.0; D] {
            collider = collider.one_way(truncated::<_, D>(self.one_way));
        }
        Ok(collider.with_filter(self.filter.into()).with_user_data(self.user_data))
    }
}

fn on_one_thread<const D: usize>(mut world: World<D>) -> BufferedWorld<D> {
    world.set_executor(Some(executor::none()));
    world.into()
}

/// An empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_create(dimension: u32, out: *mut *mut c8World) -> c8Status {
    unsafe { create(out, || Ok(c8World(make!(dimension, on_one_thread(World::new()))))) }
}

/// A copy that goes on exactly as the original does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_clone(world: *const c8World, out: *mut *mut c8World) -> c8Status {
    unsafe {
        create(out, || {
            Ok(c8World(match &object(world, "the world")?.0 {
                Either::Planar(it) => Either::Planar(it.world.clone().into()),
                Either::Spatial(it) => Either::Spatial(it.world.clone().into()),
            }))
        })
    }
}

/// Rolls a world back, or forward, to another. If one was a copy of the other, that costs what has changed since.
/// The world also takes the executor of the source, as a clone does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_copy_from(
    world: *mut c8World,
    source: *const c8World,
) -> c8Status {
    if std::ptr::eq(world, source) && !world.is_null() {
        return c8Status::C8_OK;
    }
    on_world!(mut world => {
        let source: &BufferedWorld<D> = object(source, "the source")?.0.get("the source")?;
        world.clone_from(&source.world);
    })
}

/// Destroys a world and its colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_destroy(world: *mut c8World) {
    unsafe { destroy(world) }
}

/// Shares out updates and batches of queries on your threads. With null, they stay on the calling one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_executor(
    world: *mut c8World,
    executor: *const c8Executor,
) -> c8Status {
    on_world!(mut world => world.set_executor(Some(executor::read(executor)?)))
}

/// Also keeps the contacts of pairs that are this near. It starts at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_margin(world: *mut c8World, margin: f32) -> c8Status {
    on_world!(mut world => world.set_margin(margin)?)
}

/// Lets a pair keep its manifolds until it has drifted this far. It starts at 0, for exact contacts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_reuse_distance(
    world: *mut c8World,
    distance: f32,
) -> c8Status {
    on_world!(mut world => world.set_reuse_distance(distance)?)
}

/// The most pairs of bounds that an update accepts. It starts at 2^24.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_pair_limit(world: *mut c8World, limit: usize) -> c8Status {
    on_world!(mut world => world.set_pair_limit(limit))
}

/// For a large world: what all float positions are relative to, as a double for each dimension. Nothing moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_origin(world: *mut c8World, origin: *const f64) -> c8Status {
    on_world!(mut world => world.set_origin(*object(origin.cast::<[f64; D]>(), "origin")?)?)
}

/// Adds a collider. The options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_insert(
    world: *mut c8World,
    shape: *const c8Shape,
    pose: c8Pose,
    options: *const c8ColliderOptions,
    id: *mut c8ColliderId,
) -> c8Status {
    on_world!(mut world => {
        let id = Place::new(id, "id")?;
        let collider = Collider::new(self::shape::<D>(shape)?).at(pose.get());
        let collider = read_options(options)?.applied_to(collider)?;
        id.put(world.insert(collider)?.to_bits())?;
    })
}

/// Removes a collider. Its pairs end in the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_remove(world: *mut c8World, id: c8ColliderId) -> c8Status {
    on_world!(mut world => world.remove(collider(id)?)?)
}

/// Where a collider is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_pose(
    world: *const c8World,
    id: c8ColliderId,
    pose: *mut c8Pose,
) -> c8Status {
    on_world!(world => Place::new(pose, "pose")?.put(world.pose(collider(id)?)?.into())?)
}

/// Moves colliders, each by its `c8ColliderId`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_poses(
    world: *mut c8World,
    ids: c8Strided,
    poses: c8Poses,
    count: usize,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(world, "the world")?.0, it => {
            read_handles(ids, count, &mut it.handles)?;
            poses.read(count, &mut it.poses)?;
            Ok(it.world.set_poses(&it.handles, &it.poses)?)
        })
    })
}

/// The same with positions that are doubles, for a large world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_far_poses(
    world: *mut c8World,
    ids: c8Strided,
    poses: c8Poses,
    count: usize,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(world, "the world")?.0, it => {
            read_handles(ids, count, &mut it.handles)?;
            Ok(it.world.set_far_poses(&it.handles, &poses.read_far(count)?)?)
        })
    })
}

unsafe fn read_handles(ids: c8Strided, count: usize, handles: &mut Vec<Handle>) -> Outcome {
    let mut ids = unsafe { ids.read::<c8ColliderId>(count, "ids") }?;
    handles.clear();
    handles.extend(ids.clone().map_while(Handle::from_bits));
    // If that stopped early, the next id is the one to blame.
    ids.nth(handles.len()).map_or(Ok(()), |stale| collider(stale).map(drop))
}

/// Moves a collider without sweeping it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_teleport(
    world: *mut c8World,
    id: c8ColliderId,
    pose: c8Pose,
) -> c8Status {
    on_world!(mut world => world.teleport(collider(id)?, pose.get())?)
}

/// Gives a collider another shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_shape(
    world: *mut c8World,
    id: c8ColliderId,
    shape: *const c8Shape,
) -> c8Status {
    on_world!(mut world => world.set_shape(collider(id)?, self::shape::<D>(shape)?)?)
}

/// Gives it another filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_filter(
    world: *mut c8World,
    id: c8ColliderId,
    filter: c8Filter,
) -> c8Status {
    on_world!(mut world => world.set_filter(collider(id)?, filter.into())?)
}

/// Gives it another number of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_user_data(
    world: *mut c8World,
    id: c8ColliderId,
    user_data: u64,
) -> c8Status {
    on_world!(mut world => world.set_user_data(collider(id)?, user_data)?)
}

/// Turns one of `C8_FIXED`, `C8_SENSOR`, `C8_SWEPT` and `C8_DISABLED` on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_flag(
    world: *mut c8World,
    id: c8ColliderId,
    flag: u32,
    is_on: bool,
) -> c8Status {
    on_world!(mut world => match flag {
        C8_FIXED => world.set_fixed(collider(id)?, is_on)?,
        C8_SENSOR => world.set_sensor(collider(id)?, is_on)?,
        C8_SWEPT => world.set_swept(collider(id)?, is_on)?,
        C8_DISABLED => world.set_enabled(collider(id)?, !is_on)?,
        other => Err(Failure::invalid(format!("{other:#x} is no flag that can be set")))?,
    })
}

/// Fills or empties cells of a collider's grid. Other colliders with that shape do not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_cells(
    world: *mut c8World,
    id: c8ColliderId,
    cells: *const c8Cell,
    count: usize,
) -> c8Status {
    on_world!(mut world => world.set_cells(collider(id)?, &read_cells(cells, count)?)?)
}

/// Finds the contacts and the events. Call it once a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_update(world: *mut c8World) -> c8Status {
    on_world!(mut world => world.update()?)
}

/// A hash of all that a snapshot holds. Peers that compare theirs find a desync at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_checksum(world: *const c8World, checksum: *mut u64) -> c8Status {
    on_world!(world => Place::new(checksum, "checksum")?.put(world.checksum())?)
}

/// Saves a world as bytes that any machine can load, and sets `size` to their number even if they do not fit.
/// `bytes` may be null if the capacity is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_snapshot(
    world: *const c8World,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> c8Status {
    on_world!(world => {
        let saved = world.snapshot()?;
        Place::new(size, "size")?.put(saved.len())?;
        if saved.len() > capacity {
            return Err(Failure::short_buffer("bytes", capacity, saved.len()));
        }
        // Only for its check of the pointer.
        Place::new(bytes, "bytes")?;
        bytes.copy_from_nonoverlapping(saved.as_ptr(), saved.len());
    })
}

/// The world of a snapshot, with the same ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_create_from_snapshot(
    dimension: u32,
    bytes: *const u8,
    size: usize,
    out: *mut *mut c8World,
) -> c8Status {
    unsafe {
        create(out, || {
            Ok(c8World(make!(
                dimension,
                on_one_thread(World::from_snapshot(list(bytes, size, "bytes")?)?)
            )))
        })
    }
}
