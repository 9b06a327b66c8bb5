//! The world, against a brute-force model and case by case.

mod bad_input;
mod batches;
mod bodies;
mod determinism;
mod edits;
mod events;
mod far;
mod limits;
mod memory;
mod model;
mod model_distances;
mod model_queries;
mod nearness;
mod one_way;
mod panics;
mod properties;
mod queries;
mod reuse;
mod roles;
mod serde;
mod setup;
mod snapshots;
mod swept_hits;
mod welded;
