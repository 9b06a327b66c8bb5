//! Seeded scenes for the world.

mod assortment;
mod golden;
mod reference;
mod scenes;
mod staged;

pub use assortment::{Assortment, Egg};
pub use golden::{GOLDEN_FRAMES, golden_hash, golden_hash_with};
pub use scenes::{Actor, Cast, WorldScene};
pub use staged::Staged;
pub(crate) use staged::ground_shape;
