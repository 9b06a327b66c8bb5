//! Making shapes, measuring them and changing them.

mod half_spaces;
mod limits;
mod mass;
mod outlines;
mod prepared;
mod resting;
mod scaling;
mod simplifying;
