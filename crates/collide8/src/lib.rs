//! 2D and 3D collision detection, eight pairs at a time.
//!
//! ```
//! use collide8::{Aabb, Pair, SweepAndPrune};
//!
//! let boxes = [Aabb::<2>::new([0.0, 0.0], [1.0, 1.0]), Aabb::new([1.0, 0.0], [2.0, 1.0])];
//! let mut sweep = SweepAndPrune::<2>::new(); // keep it between frames
//! assert_eq!(sweep.pairs(&boxes)?, [Pair { a: 0, b: 1 }]);
//! # Ok::<(), collide8::BatchError>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Keep colliders, move them, and get contacts, events and queries | [`World`], as [`d2::World`] or [`d3::World`] |
//! | Walk a player or a crowd through a world | [`Character`] |
//! | Find what touches among many boxes, balls or posed shapes | [`SweepAndPrune`] |
//! | Ask any query of a list of pairs or rays | [`Colliders`], with [`Shape`]s and [`Pose`]s |
//! | Test boxes, balls and rays in your own arrays | [`Batch`], with [`Columns`] |
//! | Search boxes that stay still | [`Bvh`] |
//! | Ask about one pair | [`scalar`], or [`prepared`] if a shape is large |
//!
//! Shapes are closed sets, so touching counts. Normals point from A to B. The same calls give the
//! same bits on every instruction set and thread count.
//!
//! The default features are `std`, which finds AVX2 at run time, and `parallel`, which runs large
//! inputs in the caller's rayon pool. Without them the crate needs only `alloc`. The `serde` feature
//! adds `Serialize` and `Deserialize` to shapes, poses, filters, handles and characters.
//!
//! Code that is generic over the dimension needs the bound that [`Dim`] shows.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod d2;
pub mod d3;
pub mod prepared;
pub mod scalar;
mod world;

pub use collide8_batch::{
    Answers, Batch, BatchError, BitMask, Bvh, BvhHit, CastGoal, Colliders, ColumnVec, Columns,
    Contacts, Element, Executor, Hits, InstructionSet, Meets, PairList, PairManifold, Primitive,
    ResultElement, Results, Shape, SweepAndPrune,
};
pub use collide8_geometry::{
    Aabb, Ball, Capsule, CastOptions, Chain, Child, Closest, Compound, Cone, Contact, Cuboid,
    Cylinder, Distance, DistanceOptions, Ellipsoid, Feature, FeatureId, Filter, FlatFace,
    HalfSpace, HeightField, Hit, Hull, HullEdge, HullError, HullFace, Impact, ImpactOptions,
    ImpactStatus, MAX_LENGTH, Manifold, ManifoldPoint, MassError, MassProperties, Moving,
    OutlineEdge, OutlineError, Pair, PairCache, Part, Penetration, Plane, PointCloud, Polygon,
    Pose, QueryError, Ray, SegmentPoint, ShallowPenetration, ShapeError, ShapeHit, ShapeKind,
    ShapeRef, Sides, SignedDistance, Simplex, StartPolicy, Support, Sweep, Triangle, TriangleMesh,
    VoxelGrid,
};
pub use collide8_scalar::{Dim, Dimension};
pub use world::{
    BodyHandle, Character, CharacterError, CharacterHit, CharacterOptions, Collider, ContactPair,
    DrawOptions, Event, EventKind, FarPose, FlatContacts, FlatManifold, FlatPoint, Ground, Handle,
    Identity, Line, LineKind, Movement, Query, QueryItem, QueryOverlap, QueryRecord, ShapeCast,
    SnapshotError, SweptHit, UpdateOptions, UpdateStats, Visits, World, WorldDistance, WorldError,
    WorldHit, WorldManifold, WorldPart,
};
