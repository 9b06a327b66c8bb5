//! A world's state as bytes, and its checksum.
//!
//! A snapshot is a header, the state, and a hash of both. The manual's page on determinism has the
//! layout. Any change to it needs a new [`VERSION`], and must go on reading the old ones.

mod bodies;
mod checksum;
mod error;
mod far;
mod markers;
mod meshes;
mod read;
mod rules;
mod write;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use collide8_batch::{Shape, precompiled};
use collide8_geometry::internal::codec::{Sink, Source};
use collide8_geometry::internal::shapes::ShapeView;
use xxhash_rust::xxh3::xxh3_64;

pub use self::error::SnapshotError;
use self::read::{Resolve, Stop};
use super::api::World;
use super::digest::key_of;
use super::state::Tag;

const MAGIC: &[u8; 8] = b"collide8";
const VERSION: u32 = 2;
/// The magic, the version, the dimension and the length.
const HEADER_LEN: usize = 24;
const HASH_LEN: usize = 8;

impl<const D: usize> World<D> {
    /// A hash of the whole state: settings, colliders, handles yet to be given, contacts, impulses and
    /// events. It is the same on every machine after the same calls, so peers can compare theirs to
    /// detect a desync.
    ///
    /// It reads the colliders and contacts that have changed since it was last asked for, and no mesh
    /// or hull again. Of a custom shape it takes the [key](crate::Support::key).
    #[must_use]
    pub fn checksum(&self) -> u64 {
        precompiled!(|world: &World<D>| -> u64 { checksum::checksum(&world.state) })(self)
    }

    /// The whole state, shapes and pending changes included, as bytes that any machine can load.
    ///
    /// To roll back within one process, a clone is quicker, as it shares the shapes.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, d3};
    /// let mut world = d3::World::new();
    /// let ball = world.insert(Collider::new(Ball::from_radius(1.0)))?;
    /// let copy = d3::World::from_snapshot(&world.snapshot()?)?;
    /// assert!(copy.contains(ball) && copy.checksum() == world.checksum());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A custom shape has no [key](crate::Support::key).
    pub fn snapshot(&self) -> Result<Vec<u8>, SnapshotError> {
        precompiled!(|world: &World<D>| -> Result<Vec<u8>, SnapshotError> {
            let slots = &world.state.slots;
            let has_no_key = |&slot: &u32| {
                let shape_id = slots.bodies[slot as usize].shape_id;
                shape_id.radius().is_none() && key_of(slots.shapes.shared(shape_id)) == Some(None)
            };
            if let Some(slot) = slots.having(Tag::LIVE).find(has_no_key) {
                return Err(SnapshotError::NoKey(slots.handle(slot)));
            }

            let (mut bytes, mut numbers, mut originals) =
                (MAGIC.to_vec(), BTreeMap::new(), BTreeMap::new());
            bytes.words(&[VERSION, D as u32, 0, 0]);
            write::state(&mut bytes, &world.state, |bytes, shape_id| {
                let (next, digests) = (numbers.len() as u32, slots.shapes.digests(shape_id));
                let number = *numbers.entry(digests.whole).or_insert(next);
                bytes.word(number);
                if number == next {
                    let original = *originals.entry(digests.original).or_insert(number);
                    match ShapeView::of(slots.shapes.shared(shape_id)) {
                        ShapeView::Mesh(mesh) if original != number => {
                            meshes::write_copy(bytes, original, mesh)
                        }
                        shape => shape.encode(bytes),
                    }
                }
            });
            let len = (bytes.len() + HASH_LEN) as u64;
            bytes[HEADER_LEN - 8..HEADER_LEN].copy_from_slice(&len.to_le_bytes());
            bytes.long(xxh3_64(&bytes));
            Ok(bytes)
        })(self)
    }

    /// The world that gave a [`snapshot`](Self::snapshot). It goes on bit for bit as that one does.
    ///
    /// # Errors
    ///
    /// The bytes are truncated, corrupt, newer or of the other dimension, or have a custom shape.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self, SnapshotError> {
        Self::from_snapshot_with(bytes, |_| None)
    }

    /// As [`from_snapshot`](Self::from_snapshot). `resolve` is asked once for the custom shape with
    /// each [key](crate::Support::key).
    pub fn from_snapshot_with(
        bytes: &[u8],
        mut resolve: impl FnMut(u64) -> Option<Shape<D>>,
    ) -> Result<Self, SnapshotError> {
        precompiled!(|bytes: &[u8], resolve: &mut Resolve<'_, D>| -> Loaded<D> {
            load(bytes, resolve)
        })(bytes, &mut resolve)
    }
}

type Loaded<const D: usize> = Result<World<D>, SnapshotError>;

fn load<const D: usize>(bytes: &[u8], resolve: &mut Resolve<'_, D>) -> Loaded<D> {
    let mut source = Source(payload::<D>(bytes)?);
    match read::state(&mut source, resolve) {
        Ok(state) => Ok(World::of(state)),
        Err(Stop::UnknownKey(key)) => Err(SnapshotError::UnknownKey(key)),
        Err(Stop::Fault(fault)) => {
            Err(SnapshotError::Malformed { offset: bytes.len() - HASH_LEN - source.0.len(), fault })
        }
    }
}

/// The bytes of the state, if the header and the hash are right.
fn payload<const D: usize>(bytes: &[u8]) -> Result<&[u8], SnapshotError> {
    if !bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
        return Err(SnapshotError::NotASnapshot);
    }
    let found = bytes.len() as u64;
    let too_short = || SnapshotError::Truncated { found, expected: (HEADER_LEN + HASH_LEN) as u64 };
    let mut header = Source(bytes.get(MAGIC.len()..).ok_or_else(too_short)?);
    let version = header.word().map_err(|_| too_short())?;
    if version > VERSION {
        return Err(SnapshotError::NewerVersion { found: version, supported: VERSION });
    }
    let (Ok(dimension), Ok(expected)) = (header.word(), header.long()) else {
        return Err(too_short());
    };
    if found < expected {
        return Err(SnapshotError::Truncated { found, expected });
    }
    let (hashed, hash) =
        bytes[..expected as usize].split_last_chunk().ok_or(SnapshotError::Corrupt)?;
    if hashed.len() < HEADER_LEN || xxh3_64(hashed) != u64::from_le_bytes(*hash) {
        Err(SnapshotError::Corrupt)
    } else if found > expected {
        Err(SnapshotError::TrailingBytes(found - expected))
    } else if version == 0 {
        Err(SnapshotError::NotASnapshot)
    } else if dimension != D as u32 {
        Err(SnapshotError::WrongDimension { found: dimension, expected: D as u32 })
    } else {
        Ok(&hashed[HEADER_LEN..])
    }
}
