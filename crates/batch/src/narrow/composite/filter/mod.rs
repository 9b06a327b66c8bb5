//! The internal-edge filter, for speed.
//!
//! It keeps the contacts that the scalar crate's does, by a search of its own; they share the geometry of two
//! pieces and the reduction of points.
//!
//! The `queue` takes the pieces near many bodies through the convex lanes together. Those that answer become the
//! `candidates` of their `level`, eight to a block, where one pass finds all that a contact covers or
//! that hold a point. `select` accepts their own contacts, and `stand_ins` the others: those that
//! `correct` finds for ghosts, and the way over the `rim` of a gap. `points` spreads each contact over what
//! the body stands on, and a cast may `slide` from them.

mod candidates;
mod correct;
mod level;
mod points;
mod queue;
mod rim;
mod scratch;
mod select;
mod slide;
mod stand_ins;

pub use level::{Level, Welded};
pub use queue::{Queue, for_each_selection};
pub use select::Selection;
pub use slide::{Slide, on_open_face};
