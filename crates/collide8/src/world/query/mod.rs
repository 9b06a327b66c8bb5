//! Asking a world what a ray, a shape or a region meets, and what is near it.
//!
//! A `scope` says which colliders count, and a `search` finds those near one query or many. Each kind of
//! query is a `question`, which sends those candidates through the narrow phase. Ties go to the lowest
//! index and lists are sorted, so no answer depends on the trees, or on what else is asked with it.

mod ask;
mod boxes;
mod casts;
mod distances;
mod found;
mod hit;
mod hits;
mod level;
mod manifolds;
mod origin;
mod overlaps;
mod pairs;
mod question;
mod rays;
mod record;
mod scope;
mod search;
mod subject;

pub use casts::CastRule;
pub use found::{QueryItem, WorldDistance, WorldManifold, WorldPart};
pub use hit::{QueryOverlap, Touch, Visits, WorldHit};
pub use hits::OneHit;
pub use record::QueryRecord;
pub use scope::Query;
pub use subject::{ShapeCast, Subject};
