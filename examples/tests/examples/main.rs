//! The examples, held to what they claim.
mod obj;
mod particles;
mod stack;
mod walker;
