//! The examples, held to what they claim.
mod particles;
mod robot;
mod stack;
mod walker;
