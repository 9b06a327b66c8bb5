//! Meshes, height fields, chains and compounds.

mod agreement;
mod bad_input;
mod both;
mod features;
mod floors;
mod ghosts;
mod inside;
mod landings;
