//! The plain data of collide8: shapes, poses, results and errors.
//!
//! Depend on `collide8`, which re-exports all of it. Types are generic over the dimension `D`,
//! which is 2 or 3. Vectors go in as anything that converts to `[f32; D]` and come out as arrays.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod cache;
mod codec;
mod error;
mod filter;
mod layout;
mod lines;
mod mass;
mod math;
mod options;
mod outline;
mod pair;
mod part;
mod pose;
mod ray;
mod results;
#[cfg(feature = "serde")]
mod serde_support;
mod shapes;
mod sweep;

#[doc(hidden)]
pub mod internal;

pub use cache::PairCache;
pub use error::QueryError;
pub use filter::Filter;
pub use mass::{MassError, MassProperties};
pub use math::MAX_LENGTH;
pub use options::{CastOptions, DistanceOptions, ImpactOptions, StartPolicy};
pub use outline::{OutlineEdge, OutlineError};
pub use pair::Pair;
pub use part::Part;
pub use pose::Pose;
pub use ray::{Moving, Ray};
pub use results::closest::{Closest, SegmentPoint};
pub use results::contact::Contact;
pub use results::distance::Distance;
pub use results::feature::{Feature, FeatureId};
pub use results::hit::Hit;
pub use results::impact::{Impact, ImpactStatus};
pub use results::manifold::{Manifold, ManifoldPoint};
pub use results::penetration::{Penetration, ShallowPenetration};
pub use results::shape_hit::ShapeHit;
pub use results::signed_distance::SignedDistance;
pub use results::simplex::Simplex;
pub use shapes::aabb::Aabb;
pub use shapes::ball::Ball;
pub use shapes::capsule::Capsule;
pub use shapes::composite::chain::Chain;
pub use shapes::composite::compound::{Child, Compound};
pub use shapes::composite::height_field::HeightField;
pub use shapes::composite::mesh::TriangleMesh;
pub use shapes::composite::voxels::VoxelGrid;
pub use shapes::cone::Cone;
pub use shapes::cuboid::Cuboid;
pub use shapes::cylinder::Cylinder;
pub use shapes::ellipsoid::Ellipsoid;
pub use shapes::error::ShapeError;
pub use shapes::flat_face::FlatFace;
pub use shapes::half_space::HalfSpace;
pub use shapes::hull::topology::{HullEdge, HullFace};
pub use shapes::hull::{Hull, HullError, Polygon};
pub use shapes::kind::ShapeKind;
pub use shapes::plane::Plane;
pub use shapes::point_cloud::PointCloud;
pub use shapes::shape_ref::ShapeRef;
pub use shapes::sides::Sides;
pub use shapes::support::Support;
pub use shapes::triangle::Triangle;
pub use sweep::Sweep;
