//! Gathering the answers for pairs of pieces into the answer for their shapes.

mod cast;
mod contact;
mod fold;
mod gap;
mod judge;

pub use cast::FirstHit;
pub use contact::{Contacts, deepest_overlap};
pub use fold::Fold;
pub use gap::{AnyOverlap, LeastGap};
