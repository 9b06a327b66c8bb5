//! Queries on any two convex shapes.
//!
//! Every shape is a core and a radius (`solid`). A query puts B in A's frame, in `f64` (`pair`), and
//! studies the difference of the cores, A - B, which holds the origin when they touch. `gjk` finds
//! its nearest point from outside and `epa` from inside, unless `proximity` knows a closed form.
//! `raycast` and `advance` follow it through motion, and `patch` widens one contact to a manifold.

mod advance;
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
mod solid;

pub use dimension::{Dim, Dimension};
pub use query::cast::{cast_ray, cast_shape};
pub use query::distance::{distance, distance_traced, distance_with, overlap};
pub use query::impact::time_of_impact;
pub use query::manifold::{manifold, manifold_from_contact};
pub use query::penetration::{deep_penetration, penetration, shallow_penetration};
