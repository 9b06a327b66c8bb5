//! Names for colliders and bodies.

use core::fmt;
use core::num::NonZeroU32;

/// The name of a collider in a [`World`](crate::World). Once that is removed, it never names another.
///
/// Handles are part of a world's state, so they also work in its clones and snapshots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle {
    pub(super) index: u32,
    pub(super) generation: NonZeroU32,
}

impl Handle {
    /// A small number that no other collider in the world has, to index arrays of your own. The
    /// numbers of removed colliders are used again.
    #[inline]
    pub fn index(self) -> u32 {
        self.index
    }

    /// The handle as a number, which is never 0.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for, if any could.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)? })
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Handle({self})")
    }
}

/// The name of a body in a [`World`](crate::World). It is to bodies what a [`Handle`] is to colliders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyHandle(pub(super) Handle);

impl BodyHandle {
    /// A small number that no other body in the world has.
    #[inline]
    pub fn index(self) -> u32 {
        self.0.index
    }

    /// The handle as a number, which is never 0.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for, if any could.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        Handle::from_bits(bits).map(Self)
    }
}

impl fmt::Display for BodyHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for BodyHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "BodyHandle({self})")
    }
}

/// Which collider an event, a contact or a hit is about. It outlives the collider.
///
/// Equality, order and hashes include the user data, which may change. Key your maps by [`Handle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    pub(super) handle: Handle,
    pub(super) user_data: u64,
}

impl Identity {
    /// The collider's handle.
    #[inline]
    pub fn handle(self) -> Handle {
        self.handle
    }

    /// The collider's [user data](crate::Collider::with_user_data).
    #[inline]
    pub fn user_data(self) -> u64 {
        self.user_data
    }
}
