//! The world, against a brute-force model and case by case.

mod bad_input;
mod determinism;
mod events;
mod limits;
mod model;
mod model_queries;
mod properties;
mod queries;
mod serde;
mod setup;
mod snapshots;
mod swept_hits;
mod welded;
