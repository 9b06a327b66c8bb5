//! Why a world refused a call.

use collide8_geometry::{QueryError, ShapeError};

use super::handle::{BodyHandle, Handle};

const BAD_POSE: &str = "has a NaN or too large position, or a rotation not of unit length";
const BAD_SHAPE: &str = "has a negative, NaN or too large size";

/// Why a [`Character`](crate::Character) was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CharacterError {
    /// The shape is not valid, or is large or without end.
    #[error("the shape of a character is not convex, has no end, or {BAD_SHAPE}")]
    InvalidShape,
    /// The up vector has no direction.
    #[error("the up vector is zero, NaN or too large")]
    InvalidUp,
    /// The slope limit is not an acute angle.
    #[error("the slope limit is not from 0 up to a right angle, in radians")]
    InvalidMaxSlope,
    /// The step height is not a length.
    #[error("the step height is negative, NaN or too large")]
    InvalidStepHeight,
    /// The snap distance is not a length.
    #[error("the snap distance is negative, NaN or too large")]
    InvalidSnapDistance,
    /// The skin is not a length.
    #[error("the skin is negative, NaN or too large")]
    InvalidSkin,
}

/// Why a [`World`](crate::World) refused a call. The call has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The collider has been removed, or was never in this world.
    #[error("collider {0} has been removed, or was never in this world")]
    StaleHandle(Handle),
    /// The new pose of a collider is not [valid](crate::Pose::is_valid).
    #[error("the pose for collider {0} {BAD_POSE}")]
    InvalidPose(Handle),
    /// The new shape of a collider is not [valid](crate::Shape::is_valid).
    #[error("the shape for collider {0} {BAD_SHAPE}")]
    InvalidShape(Handle),
    /// The pose of a collider or a body to insert, or of a query's shape, is not valid.
    #[error("the pose {BAD_POSE}")]
    InvalidNewPose,
    /// The shape of a collider to insert, or of a query, is not valid.
    #[error("the shape {BAD_SHAPE}")]
    InvalidNewShape,
    /// The box or point of a query is NaN or inverted.
    #[error("the box or point is NaN or inverted")]
    InvalidRegion,
    /// The margin is not a length.
    #[error("the margin is negative, NaN or too large")]
    InvalidMargin,
    /// There is not exactly one pose for each handle.
    #[error("there are {handles} handles, but {poses} poses")]
    #[non_exhaustive]
    UnequalLengths {
        /// How many handles were given.
        handles: usize,
        /// How many poses were given.
        poses: usize,
    },
    /// There is not exactly one pose for each shape of a batch of queries.
    #[error("there are {shapes} shapes, but {poses} poses")]
    #[non_exhaustive]
    UnequalShapesAndPoses {
        /// How many shapes were given.
        shapes: usize,
        /// How many poses were given.
        poses: usize,
    },
    /// The world is [full](crate::World::MAX_COLLIDERS).
    #[error("a world holds at most {limit} colliders")]
    #[non_exhaustive]
    TooManyColliders {
        /// How many it holds.
        limit: usize,
    },
    /// An update found more pairs than [`set_pair_limit`](crate::World::set_pair_limit) allows.
    #[error("the bounds of more than {limit} pairs overlap, which is the pair limit")]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force.
        limit: usize,
    },
    /// The ray, translation or options of a query are not valid.
    #[error(transparent)]
    InvalidQuery(QueryError),
    /// A query has no answer for one collider, which is its shape A.
    #[error("the query failed on collider {0}: {1}")]
    QueryFailed(Handle, QueryError),
    /// The reuse distance is not a length.
    #[error("the reuse distance is negative, NaN or too large")]
    InvalidReuseDistance,
    /// The skin of a cast is not a length, or its shape is a surface.
    #[error(
        "the skin is negative, NaN or too large, or is on a shape that is neither convex nor a compound"
    )]
    InvalidSkin,
    /// The allocator has no room for the contacts of all the pairs that an update found.
    #[error(
        "the bounds of {pairs} pairs overlap, and the {bytes} bytes that they may need cannot be had"
    )]
    #[non_exhaustive]
    OutOfMemory {
        /// How many pairs were found.
        pairs: usize,
        /// How much memory was asked for.
        bytes: usize,
    },
    /// The shape or an option of a [`Character`](crate::Character) is not valid.
    #[error(transparent)]
    InvalidCharacter(#[from] CharacterError),
    /// There is not exactly one motion for each character.
    #[error("there are {characters} characters, but {motions} motions")]
    #[non_exhaustive]
    UnequalCharactersAndMotions {
        /// How many characters were given.
        characters: usize,
        /// How many motions were given.
        motions: usize,
    },
    /// The shape of a collider cannot take an edit.
    #[error("the shape of collider {0} cannot be edited: {1}")]
    InvalidEdit(Handle, ShapeError),
    /// The direction of a [one-way](crate::Collider::one_way) collider to insert is not one.
    #[error("the one-way direction is zero, infinite or NaN")]
    InvalidDirection,
    /// The collider to drop through is not [one-way](crate::Collider::one_way).
    #[error("collider {0} is not one-way")]
    NotOneWay(Handle),
    /// A call about a pair names one collider twice.
    #[error("collider {0} makes no pair with itself")]
    SameCollider(Handle),
    /// A call about a pair names one body twice.
    #[error("body {0} makes no pair with itself")]
    SameBody(BodyHandle),
    /// The body has been removed, or was never in this world.
    #[error("body {0} has been removed, or was never in this world")]
    StaleBody(BodyHandle),
    /// The new pose of a body is not valid, or is beyond a quarter of [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("the pose for body {0} {BAD_POSE}")]
    InvalidBodyPose(BodyHandle),
    /// The world has as many bodies as it can have [colliders](crate::World::MAX_COLLIDERS).
    #[error("a world holds at most {limit} bodies")]
    #[non_exhaustive]
    TooManyBodies {
        /// How many it holds.
        limit: usize,
    },
    /// The origin of a world or a query is NaN, or beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("the origin is NaN or too large")]
    InvalidOrigin,
}
