//! Solid geometry: planes, oriented boxes and triangles. Most of it works in 2D too.
//!
//! Shapes are closed, so touching counts. A degenerate triangle is the segment or point that it
//! spans, rounding radii are honoured, and invalid input gives `false` or `None`.

mod cuboids;
mod planes;
mod triangles;

pub use cuboids::cuboids_overlap;
pub use planes::{aabb_meets_plane, cuboid_meets_plane, three_planes_point};
pub use triangles::{triangle_aabb_overlap, triangle_ball_contact, triangles_overlap};
