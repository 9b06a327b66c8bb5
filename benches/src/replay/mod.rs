//! Seeded scenes for a physics engine to simulate, and a world that follows its poses.

mod follower;
mod scenes;
mod setup;

pub use follower::{Follower, Frame};
pub use scenes::Plot;
pub use setup::{Body, Figure, Motion, Setup};
