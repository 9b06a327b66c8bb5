//! Asking a world what a ray, a shape or a region meets.
//!
//! A `scope` says which colliders count, and finds those near a path or a box. The `casts` and the
//! `overlaps` test each of them. Ties go to the lowest index and lists are sorted, so no answer
//! depends on the shape of the trees.

mod casts;
mod hit;
mod overlaps;
mod record;
mod scope;
mod subject;

pub use hit::{QueryOverlap, Visits, WorldHit};
pub use record::QueryRecord;
pub use scope::Query;
pub use subject::{ShapeCast, Subject};
