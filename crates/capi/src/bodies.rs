//! Bodies, and the pairs that are left out.

use collide8::BodyHandle;

use crate::memory::{Place, c8Strided};
use crate::status::{Outcome, c8Status};
use crate::values::{body, c8BodyId, c8ColliderId, c8Pose, c8Poses, collider};
use crate::world::{c8World, on_world};

/// Adds a body, which moves the colliders that are attached to it. Those never meet each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_insert_body(
    world: *mut c8World,
    pose: c8Pose,
    id: *mut c8BodyId,
) -> c8Status {
    on_world!(mut world => Place::new(id, "id")?.put(world.insert_body(pose.get())?.to_bits())?)
}

/// Removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_remove_body(world: *mut c8World, id: c8BodyId) -> c8Status {
    on_world!(mut world => world.remove_body(body(id)?)?)
}

/// Attaches a collider to a body at a pose in its frame. With body 0, it detaches the collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_attach(
    world: *mut c8World,
    id: c8ColliderId,
    body: c8BodyId,
    local_pose: c8Pose,
) -> c8Status {
    on_world!(mut world => match body {
        0 => world.detach(collider(id)?)?,
        _ => world.attach(collider(id)?, self::body(body)?, local_pose.get())?,
    })
}

unsafe fn bodies(ids: c8Strided, count: usize) -> Outcome<Vec<BodyHandle>> {
    unsafe { ids.read(count, "ids") }?.map(body).collect()
}

/// Moves bodies, each by its `c8BodyId`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_body_poses(
    world: *mut c8World,
    ids: c8Strided,
    poses: c8Poses,
    count: usize,
) -> c8Status {
    on_world!(mut world => {
        let mut read = Vec::new();
        poses.read(count, &mut read)?;
        world.set_body_poses(&bodies(ids, count)?, &read)?;
    })
}

/// The same with positions that are doubles, for a large world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_body_far_poses(
    world: *mut c8World,
    ids: c8Strided,
    poses: c8Poses,
    count: usize,
) -> c8Status {
    on_world!(mut world => world.set_body_far_poses(&bodies(ids, count)?, &poses.read_far(count)?)?)
}

/// Has two colliders ignore each other, or meet again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_ignored(
    world: *mut c8World,
    one: c8ColliderId,
    other: c8ColliderId,
    is_ignored: bool,
) -> c8Status {
    on_world!(mut world => world.set_ignored(collider(one)?, collider(other)?, is_ignored)?)
}

/// The same for all the colliders of two bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_set_bodies_ignored(
    world: *mut c8World,
    one: c8BodyId,
    other: c8BodyId,
    is_ignored: bool,
) -> c8Status {
    on_world!(mut world => world.set_bodies_ignored(body(one)?, body(other)?, is_ignored)?)
}

/// Lets a collider fall through a one-way platform, until the two have parted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_drop_through(
    world: *mut c8World,
    id: c8ColliderId,
    platform: c8ColliderId,
) -> c8Status {
    on_world!(mut world => world.drop_through(collider(id)?, collider(platform)?)?)
}
