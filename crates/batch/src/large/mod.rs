//! Meshes, height fields, chains and compounds, with what it takes to find their pieces quickly.
//!
//! Everything here is in the shape's own frame.

mod cells;
mod facet;
mod height_field;
mod mesh;
mod packet;
mod prepared;
mod sight;
mod triangles;

pub use prepared::Prepared;
pub use triangles::Triangles;
