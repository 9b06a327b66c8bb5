//! Sweep and prune, in the cells of a k-d tree.
//!
//! A sweep along one axis tests every two boxes that overlap on that axis, which is far too many in
//! a large scene. So space is first cut by planes into columns a few boxes wide, and each column is
//! swept on its own:
//!
//! - `plan` decides from a `sample` whether to cut a cell, and where, or to sweep it.
//! - `cell` does the cutting. A box that straddles a plane goes to both sides.
//! - `tiles` makes the first cuts, so that each tile is a job that fits in cache.
//! - `column` sorts a column, makes each box an `entry`, and rounds it by a `scale` to a `span` on the
//!   other axes.
//! - `scan` sweeps the spans, and `confirm` tests the boxes whose spans meet. A pair goes to `report`
//!   only from the column that holds the lowest corner of its overlap, so only once.
//! - `worker` takes a tile through those steps, and `frame` runs all the tiles of one call.
//!
//! A `few` boxes are all tested against each other instead. `contacts` and `manifolds` take the pairs
//! on to the narrow phase. `particles` is a shorter way to the contacts of balls of about one size.
//!
//! Nothing is carried from one call to the next but memory, so the pairs and their order depend on
//! the boxes alone.

mod api;
mod bounds;
mod cell;
mod column;
mod confirm;
mod contacts;
mod entry;
mod few;
mod frame;
mod manifolds;
mod particles;
mod plan;
mod report;
mod sample;
mod scale;
mod scan;
mod span;
mod tiles;
mod worker;

pub use api::SweepAndPrune;
pub use contacts::Primitive;
