//! Poses and hulls.

mod hull;
mod poses;
mod saved_hulls;
