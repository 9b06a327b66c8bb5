//! The examples, held to what they claim.
mod obj;
mod particles;
mod robot;
mod stack;
mod walker;
