//! Checks of the large shapes: the batch crate's trees and lanes against the scalar crate's loops,
//! and every route against the laws of contact.

pub mod agreement;
pub mod landings;
pub mod trial;
