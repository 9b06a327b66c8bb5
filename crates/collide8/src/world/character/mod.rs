//! A kinematic character controller.
//!
//! A `mover` takes one character through its move by a series of `sweep`s, each of which is a shape cast.
//! It is `async` only so that it can pause at each: the `rounds` gather the casts of many movers, and send
//! them through the lanes together. A `rule` says which hits count, and `passing` which one-way colliders a
//! character is on its way through.

mod body;
#[cfg(feature = "serde")]
mod forms;
mod movement;
mod mover;
mod options;
mod passing;
mod planes;
mod rounds;
mod rule;
mod sweep;

pub use body::Character;
pub use movement::{CharacterHit, Ground, Movement};
pub use options::CharacterOptions;
