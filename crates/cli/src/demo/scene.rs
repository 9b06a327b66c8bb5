//! What the demo needs of a scene.

use collide8::scalar::broad::{one_axis_sweep, uniform_grid};
use collide8::{Aabb, BatchError, Pair};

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

/// Moving shapes whose contacts can be found in two ways. Each way keeps its last answer.
pub trait Scene: Send {
    /// What one of the shapes is called.
    fn noun(&self) -> &'static str;

    fn step(&mut self);

    /// Finds the contacts by the batch crate, and returns how many there are.
    fn run_batch(&mut self) -> Result<usize, BatchError>;

    /// Finds the contacts by the scalar crate.
    fn run_scalar(&mut self, reference: Reference);

    /// Whether the batch crate gives the contacts that the scalar crate last gave.
    fn agrees(&mut self) -> Result<bool, BatchError>;

    fn draw(&mut self) -> Result<Picture, BatchError>;
}
