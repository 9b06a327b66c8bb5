//! Pairs with a mesh, height field, chain or compound, as pairs of convex pieces.
//!
//! The `trees` of a pair name the pieces that may matter, a `sieve` drops the triangles among them
//! that cannot, and `gather` keeps the rest. Those of many pairs share a `tray`, which goes through
//! the same lanes as any convex pairs. Then `expand` hands the answers to the scalar crate's folds.
//!
//! What is gathered for a pair, and in which order, depends on that pair alone.

mod expand;
mod folds;
mod gather;
mod impact;
mod prefetch;
mod queries;
mod rays;
mod sieve;
mod tray;
mod trees;

pub use queries::{CompositeQuery, all_manifolds};
pub use rays::{ray_at_composite, rays_at_composite};
