//! Pairs with a mesh, height field, chain, compound or voxel grid, as pairs of convex pieces.
//!
//! The `trees` of a pair name the pieces that may matter, and the midphase `cull` drops the triangles
//! among them that cannot. For overlaps, distances and casts, `gather` keeps the rest, those of many
//! pairs go through the convex lanes as one `pair_batch`, and `expand` hands the answers to
//! `collectors`. Contacts need all the answers at once, and go through the internal-edge `filter`, or
//! through its faster forms for a convex body on `facets` or on the `blocks` of a grid, and for the
//! `children` of small compounds.
//!
//! What is gathered for a pair, and in which order, depends on that pair alone.

mod blocks;
mod body_core;
mod casts;
mod children;
mod collectors;
mod compound_rays;
mod contacts;
mod cull;
mod expand;
mod facets;
mod filter;
mod gather;
mod half_space;
mod impact;
mod inside;
mod limits;
mod meshes;
mod pair_batch;
mod prefetch;
mod queries;
mod rays;
mod single;
mod touched_parts;
mod trees;

pub use casts::{cast_at_welded, slide_on_welded};
pub use contacts::{ReportWelded, all_manifolds, welded_manifolds};
pub use filter::{Slide, Welded};
pub use half_space::has_half_space;
pub use meshes::{gap_of_mesh_and_ball, overlap_of_mesh_and_ball};
pub use queries::CompositeQuery;
pub use rays::{ray_at_composite, rays_at_composite};
pub use touched_parts::{ReportPart, touched_parts};
