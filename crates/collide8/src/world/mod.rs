//! The collision world.
//!
//! Its `state` is the colliders, their contacts and the last events. The `index` holds trees over the
//! colliders, which speed things up and decide nothing. An `update` brings both up to date with what
//! has changed, a `query` reads them, a `character` moves by queries, and a `snapshot` saves the state.

mod api;
mod bodies;
mod character;
mod collider;
mod contact;
mod contacts;
mod digest;
mod draw;
mod edits;
mod error;
mod event;
mod far;
mod far_pose;
mod flat;
mod handle;
mod ignoring;
mod index;
mod one_way;
mod own_entries;
mod query;
mod roles;
mod snapshot;
mod state;
mod update;

pub use api::World;
pub use character::{Character, CharacterHit, CharacterOptions, Ground, Movement};
pub use collider::Collider;
pub use contact::ContactPair;
pub use draw::{DrawOptions, Line, LineKind};
pub use error::{CharacterError, WorldError};
pub use event::{Event, EventKind, SweptHit};
pub use far_pose::FarPose;
pub use flat::{FlatContacts, FlatManifold, FlatPoint};
pub use handle::{BodyHandle, Handle, Identity};
pub use query::{
    Query, QueryItem, QueryOverlap, QueryRecord, ShapeCast, Visits, WorldDistance, WorldHit,
    WorldManifold, WorldPart,
};
pub use snapshot::SnapshotError;
pub use update::{UpdateOptions, UpdateStats};
