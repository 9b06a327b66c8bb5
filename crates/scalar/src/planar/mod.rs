//! Plane geometry: areas, sides, crossings and convex polygons.
//!
//! A polygon is a slice of its vertices in order, in either winding. A point that is NaN or beyond
//! [`MAX_LENGTH`](collide8_geometry::MAX_LENGTH) gives `None` or `false`.

mod area;
mod containment;
mod crossing;
mod separating_axes;

pub use area::{are_on_opposite_sides, signed_area, twice_signed_area};
pub use containment::{point_in_polygon, point_in_triangle, polygon_meets_segment};
pub use crossing::segment_crossing;
pub use separating_axes::{polygon_contact, triangle_aabb_contact};
