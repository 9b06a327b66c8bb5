//! Queries on any two convex shapes.
//!
//! Every shape is a core and a radius. A query puts B in A's frame, in `f64` (`pair`), and
//! studies the Minkowski difference of the cores, A - B, which holds the origin when they touch.
//! `gjk` finds its nearest point from outside and `epa` from inside, unless `proximity` knows a
//! closed form. `raycast` and `advance` follow it through motion, and `patch` widens one contact to
//! a manifold.

mod advance;
mod balls;
mod boxes;
mod dimension;
mod epa;
mod gjk;
mod pair;
mod patch;
mod polygons;
mod proximity;
mod query;
mod raycast;
mod segments;
mod simplex;

pub use balls::ball_manifold;
pub use collide8_geometry::internal::shapes::{Core, Solid};
pub use dimension::{Dim, Dimension};
pub use pair::{EPSILON, are_convex};
pub use patch::{ContactPoint, ContactPoints, reduce_points};
pub use query::cast::{find_ray_hit, find_shape_hit};
pub use query::distance::{distance_traced, find_distance, find_distance_with, find_overlap};
pub use query::impact::find_impact;
pub use query::manifold::{KnownContact, find_manifold, manifold_about};
pub use query::penetration::{
    deep_penetration, find_penetration, find_signed_distance, shallow_penetration,
};
