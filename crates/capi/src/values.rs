//! The small structs that many calls share. These never grow.

use std::array::from_fn;

use collide8::{
    Aabb, BodyHandle, CastOptions, FarPose, Filter, Handle, Identity, Part, Pose, Ray, StartPolicy,
    WorldError,
};

use crate::dimension::downcast;
use crate::memory::{Grows, c8Strided};
use crate::status::{Failure, Outcome, c8Status};

/// Names a collider of a world, and never another after that is removed. 0 names none.
pub type c8ColliderId = u64;
/// Names a body of a world. 0 names none.
pub type c8BodyId = u64;

/// The piece of a convex shape, which has none.
pub const C8_NO_PIECE: u32 = 0xFFFF_FFFF;

/// A cast that starts in overlap hits at fraction 0, with no normal.
pub const C8_START_REPORT: u32 = 0;
/// It does not hit what it starts in.
pub const C8_START_MISS: u32 = 1;
/// It hits that only if it leads deeper, so a body can slide.
pub const C8_START_IGNORE_UNLESS_APPROACHING: u32 = 2;
/// It hits at fraction 0, with the normal and the depth of the deepest contact.
pub const C8_START_DEEPEST: u32 = 3;

/// A position and a rotation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct c8Pose {
    /// Where it is.
    pub position: [f32; 3],
    /// A unit quaternion x, y, z, w, or in 2D the cosine and the sine. All zeros mean no rotation.
    pub rotation: [f32; 4],
}

/// Poses in your own structs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Poses {
    /// Two floats in 2D and three in 3D, or doubles where a call says so.
    pub positions: c8Strided,
    /// The cosine and the sine in 2D, and a unit quaternion x, y, z, w in 3D. With null data, none is turned.
    pub rotations: c8Strided,
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct c8Aabb {
    /// Its lowest corner.
    pub min: [f32; 3],
    /// Its highest.
    pub max: [f32; 3],
}

/// A segment, from fraction 0 to 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Ray {
    /// Its start.
    pub origin: [f32; 3],
    /// The way to its end.
    pub translation: [f32; 3],
}

/// Two things meet if the category of each shares a bit with the mask of the other.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Filter {
    /// The layers that it is on.
    pub category: u64,
    /// The layers that it meets.
    pub mask: u64,
}

/// A collider, as results name it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct c8Identity {
    /// Its id, or 0 for none.
    pub id: c8ColliderId,
    /// Your number for it.
    pub user_data: u64,
}

/// A piece of a shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct c8Part {
    /// The number of the triangle, segment, child or cell, or else `C8_NO_PIECE`.
    pub piece: u32,
    /// Its material.
    pub material: u32,
}

/// Two indices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Pair {
    /// The first.
    pub a: u32,
    /// The second.
    pub b: u32,
}

impl Grows for c8Aabb {}

/// The first `D` numbers of a vector of the header.
#[inline(always)]
pub(crate) fn truncated<T: Copy, const D: usize>(vector: [T; 3]) -> [T; D] {
    from_fn(|k| vector[k])
}

/// A vector as the header has it: three floats, the last of them 0 in 2D.
#[inline(always)]
pub(crate) fn padded<const D: usize>(vector: [f32; D]) -> [f32; 3] {
    from_fn(|k| if k < D { vector[k] } else { 0.0 })
}

pub(crate) fn padded_or_zero<const D: usize>(vector: Option<[f32; D]>) -> [f32; 3] {
    vector.map_or([0.0; 3], padded)
}

#[inline(always)]
fn pose_of<const D: usize>(position: [f32; D], rotation: [f32; 4]) -> Pose<D> {
    let planar = Pose::from_cos_sin([0.0; 2], [rotation[0], rotation[1]]);
    let spatial = Pose::from_quaternion([0.0; 3], rotation);
    let turned: &Pose<D> = downcast(&planar).or(downcast(&spatial)).unwrap_or(&Pose::IDENTITY);
    turned.with_position(position)
}

impl c8Pose {
    pub(crate) fn get<const D: usize>(&self) -> Pose<D> {
        let position = truncated(self.position);
        if self.rotation == [0.0; 4] {
            Pose::at(position)
        } else {
            pose_of(position, self.rotation)
        }
    }

    /// The same, for a call that would not check it itself.
    pub(crate) fn valid<const D: usize>(&self) -> Outcome<Pose<D>> {
        let pose = self.get();
        if pose.is_valid() { Ok(pose) } else { Err(WorldError::InvalidNewPose.into()) }
    }
}

impl<const D: usize> From<Pose<D>> for c8Pose {
    fn from(pose: Pose<D>) -> Self {
        let planar =
            downcast::<Pose<2>>(&pose).map(Pose::cos_sin).map(|[cos, sin]| [cos, sin, 0.0, 0.0]);
        let rotation =
            planar.or(downcast::<Pose<3>>(&pose).map(Pose::quaternion)).unwrap_or_default();
        Self { position: padded(pose.position()), rotation }
    }
}

impl c8Poses {
    /// Replaces `poses` with `count` of these.
    pub(crate) unsafe fn read<const D: usize>(
        &self,
        count: usize,
        poses: &mut Vec<Pose<D>>,
    ) -> Outcome {
        unsafe {
            self.read_as(count, poses, |position: [f32; D], turn| turn.with_position(position))
        }
    }

    /// The same for positions that are doubles.
    pub(crate) unsafe fn read_far<const D: usize>(&self, count: usize) -> Outcome<Vec<FarPose<D>>> {
        let mut poses = Vec::new();
        unsafe {
            self.read_as(count, &mut poses, |position: [f64; D], turn| FarPose::new(position, turn))
        }?;
        Ok(poses)
    }

    #[inline(always)]
    unsafe fn read_as<P: Copy, T, const D: usize>(
        &self,
        count: usize,
        poses: &mut Vec<T>,
        place: impl Fn(P, Pose<D>) -> T,
    ) -> Outcome {
        let positions = unsafe { self.positions.read::<P>(count, "positions") }?;
        poses.clear();
        if self.rotations.data.is_null() {
            poses.extend(positions.map(|position| place(position, Pose::IDENTITY)));
        } else if D == 2 {
            let turns = unsafe { self.rotations.read::<[f32; 2]>(count, "rotations") }?;
            let turns = turns.map(|[cos, sin]| pose_of([0.0; D], [cos, sin, 0.0, 0.0]));
            poses.extend(positions.zip(turns).map(|(position, turn)| place(position, turn)));
        } else {
            let turns =
                unsafe { self.rotations.read(count, "rotations") }?.map(|it| pose_of([0.0; D], it));
            poses.extend(positions.zip(turns).map(|(position, turn)| place(position, turn)));
        }
        Ok(())
    }
}

impl c8Aabb {
    pub(crate) fn get<const D: usize>(&self) -> Aabb<D> {
        Aabb::new(truncated(self.min), truncated(self.max))
    }
}

impl<const D: usize> From<Aabb<D>> for c8Aabb {
    fn from(aabb: Aabb<D>) -> Self {
        Self { min: padded(aabb.min()), max: padded(aabb.max()) }
    }
}

impl c8Ray {
    pub(crate) fn get<const D: usize>(&self) -> Ray<D> {
        Ray::new(truncated(self.origin), truncated(self.translation))
    }
}

impl From<c8Filter> for Filter {
    fn from(filter: c8Filter) -> Self {
        Self::new(filter.category, filter.mask)
    }
}

impl From<Identity> for c8Identity {
    #[inline]
    fn from(identity: Identity) -> Self {
        Self { id: identity.handle().to_bits(), user_data: identity.user_data() }
    }
}

impl From<Part> for c8Part {
    #[inline]
    fn from(part: Part) -> Self {
        Self {
            piece: part.child().or(part.piece()).unwrap_or(C8_NO_PIECE),
            material: part.material().into(),
        }
    }
}

#[cold]
fn stale(kind: &str, id: u64) -> Failure {
    Failure(c8Status::C8_STALE_ID, format!("{id} is the id of no {kind}"))
}

#[inline]
pub(crate) fn collider(id: c8ColliderId) -> Outcome<Handle> {
    Handle::from_bits(id).ok_or_else(|| stale("collider", id))
}

#[inline]
pub(crate) fn body(id: c8BodyId) -> Outcome<BodyHandle> {
    BodyHandle::from_bits(id).ok_or_else(|| stale("body", id))
}

pub(crate) fn cast_options(start_policy: u32) -> Outcome<CastOptions> {
    Ok(CastOptions::default().with_start_policy(match start_policy {
        C8_START_REPORT => StartPolicy::Report,
        C8_START_MISS => StartPolicy::Miss,
        C8_START_IGNORE_UNLESS_APPROACHING => StartPolicy::IgnoreUnlessApproaching,
        C8_START_DEEPEST => StartPolicy::Deepest,
        other => return Err(Failure::invalid(format!("{other} is no start policy"))),
    }))
}

/// A test for each flag of `flags`. It refuses those that are not among `all`.
pub(crate) fn checked_flags(flags: u32, all: u32) -> Outcome<impl Fn(u32) -> bool> {
    match flags & !all {
        0 => Ok(move |flag: u32| flags & flag != 0),
        unknown => Err(Failure::invalid(format!("the flags {unknown:#x} mean nothing here"))),
    }
}
