//! Proof of the large shapes: the batch crate's trees and lanes against the scalar crate's loops.

pub mod agreement;
pub mod landings;
pub mod trial;
