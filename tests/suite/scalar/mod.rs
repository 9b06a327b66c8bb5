//! What only the scalar crate offers.

mod convex;
mod routines;
