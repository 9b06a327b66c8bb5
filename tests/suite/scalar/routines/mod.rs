//! The named routines of the scalar crate.

mod bad_input;
mod broad;
mod cast_properties;
mod closest;
mod draw;
mod moving;
mod overlap_properties;
mod planar;
mod rays;
mod reference;
mod solid;
