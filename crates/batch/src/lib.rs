//! The fast half of collide8: the scalar crate's answers, eight at a time.
//!
//! Depend on `collide8`, which re-exports all of it.
//!
//! - [`SweepAndPrune`] finds the pairs that overlap among boxes, and the contacts of boxes or balls.
//! - [`Colliders`] answers every query on any pairs of [`Shape`]s, convex or large.
//! - [`Bvh`] finds the boxes that a box, a ray or another tree meets.
//! - [`Batch`] tests boxes, balls and rays that are stored in [`Columns`].

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod buffer;
mod bvh;
mod columns;
mod error;
mod executor;
mod jobs;
mod kernels;
#[allow(unsafe_code)]
mod lanes;
mod midphase;
mod narrow;
mod precompiled;
mod saved;
mod sort;
mod sweep;

#[doc(hidden)]
pub mod internal;

pub use bvh::{Bvh, BvhHit, CastGoal};
pub use columns::{BitMask, ColumnVec, Columns, Contacts, Element, Hits, ResultElement, Results};
pub use error::BatchError;
pub use executor::Executor;
pub use kernels::{Batch, Meets};
pub use lanes::InstructionSet;
pub use narrow::{Answers, Colliders, PairList, PairManifold, Shape};
pub use sweep::{Primitive, SweepAndPrune};
