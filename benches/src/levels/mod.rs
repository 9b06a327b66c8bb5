//! Seeded bodies that touch one mesh, and move a little from frame to frame.
//!
//! ```
//! # use collide8_benches::levels::{Gait, MeshScene};
//! let (scene, mut found) = (MeshScene::on_hills(Gait::Rolling, 20, 1), Vec::new());
//! for frame in 0..100 {
//!     scene.manifolds(frame, &mut found);
//!     assert!(found.len() >= 15);
//! }
//! ```

mod floor;
mod hills;
mod part;
mod scene;

pub use hills::Gait;
pub use part::link;
pub use scene::MeshScene;
