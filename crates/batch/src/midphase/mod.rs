//! The midphase: meshes, height fields, chains, compounds and voxel grids, with what finds their pieces.
//!
//! Everything here is in the shape's own frame.

mod cells;
mod child_boxes;
mod facet;
mod height_field;
mod limit;
mod mesh;
mod mesh_nearest;
mod mesh_pair;
mod mesh_rays;
mod packet;
mod prepared;
mod ray_packet;
mod sheared_ray;
mod triangle_hit;
mod triangles;
mod voxel_ray;
mod voxel_search;

pub use child_boxes::{ChildBoxes, RoundedBox};
pub use mesh::Mesh;
pub use prepared::{Prepared, Surface};
pub use triangles::Triangles;
