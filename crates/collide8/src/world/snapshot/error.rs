//! Why a snapshot could not be saved or loaded.

use crate::world::handle::Handle;

/// Why a world could not be [saved](crate::World::snapshot) or [loaded](crate::World::from_snapshot).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// A collider's custom shape has no [key](crate::Support::key) to be saved by.
    #[error("collider {0} has a custom shape without a key, which cannot be saved")]
    NoKey(Handle),
    /// The bytes do not start as a snapshot does.
    #[error("this is not a collide8 snapshot")]
    NotASnapshot,
    /// The snapshot was cut short.
    #[error("the snapshot is truncated: it has {found} bytes, and needs {expected}")]
    #[non_exhaustive]
    Truncated {
        /// How many bytes there are.
        found: u64,
        /// How many there must be at least.
        expected: u64,
    },
    /// More bytes follow the snapshot.
    #[error("the snapshot is followed by {0} more bytes")]
    TrailingBytes(u64),
    /// A later release wrote the snapshot.
    #[error("the snapshot is of format version {found}, and this release reads up to {supported}")]
    #[non_exhaustive]
    NewerVersion {
        /// Its version.
        found: u32,
        /// The latest that is known.
        supported: u32,
    },
    /// The bytes do not have the checksum that they end with.
    #[error("the snapshot is corrupt: its checksum does not match")]
    Corrupt,
    /// The snapshot is of a 2D world and was loaded as a 3D one, or the reverse.
    #[error("the snapshot is of a {found}D world, not of a {expected}D one")]
    #[non_exhaustive]
    WrongDimension {
        /// Its dimension.
        found: u32,
        /// That of the world to be loaded.
        expected: u32,
    },
    /// The checksum matches, but no world could have written the snapshot.
    #[error("the snapshot is malformed before byte {offset}: {fault}")]
    #[non_exhaustive]
    Malformed {
        /// How many bytes had been read.
        offset: usize,
        /// What is wrong.
        fault: &'static str,
    },
    /// No valid custom shape with this key was given.
    #[error("the snapshot needs the custom shape with key {0}, and was not given it")]
    UnknownKey(u64),
}
