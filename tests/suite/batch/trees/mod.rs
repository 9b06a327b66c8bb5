//! The tree and the rays through it, against brute force.

mod boxes;
mod layouts;
mod surfaces;
