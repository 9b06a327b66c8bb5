//! What the demo needs of a scene.

use collide8::scalar::broad::{one_axis_sweep, uniform_grid};
use collide8::{Aabb, Pair, Pose, Shape};

use super::picture::Picture;

/// A broad phase of the scalar crate.
#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Grid,
    Sweep,
}

impl Reference {
    pub fn pairs<const D: usize>(self, boxes: &[Aabb<D>]) -> Vec<Pair> {
        match self {
            // Shapes are about one unit across, and cells do best at twice that.
            Self::Grid => uniform_grid(boxes, 2.0).expect("the cell size is positive"),
            Self::Sweep => one_axis_sweep(boxes),
        }
    }
}

/// Moving shapes, for a world to follow and for the scalar crate to check.
pub trait Scene<const D: usize> {
    /// What one of the shapes is called.
    fn noun(&self) -> &'static str;

    fn step(&mut self);

    /// Where each shape is.
    fn poses(&self) -> &[Pose<D>];

    fn shape(&self, index: usize) -> Shape<D>;

    /// The separation of each pair that touches, by the scalar crate.
    fn run_scalar(&self, reference: Reference) -> Vec<(Pair, f32)>;

    /// How far those may be from a world's: 8 epsilons of a pair's size, which here is under 2.
    fn tolerance(&self) -> f32 {
        16.0 * f32::EPSILON
    }

    /// The shapes, without contacts.
    fn draw(&self) -> Picture;
}
