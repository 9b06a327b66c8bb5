//! The midphase: meshes, height fields, chains and compounds, with the trees that find their pieces.
//!
//! Everything here is in the shape's own frame.

mod cells;
mod child_boxes;
mod facet;
mod height_field;
mod mesh;
mod packet;
mod prepared;
mod sheared_ray;
mod triangles;

pub use child_boxes::{ChildBoxes, RoundedBox};
pub use prepared::{Prepared, Surface};
pub use triangles::Triangles;
