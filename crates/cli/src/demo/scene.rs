//! What the demo needs of a scene.

use collide8::scalar::broad::{one_axis_sweep, uniform_grid};
use collide8::{Aabb, BatchError, Pair, Pose, Shape, SweepAndPrune};

use super::picture::Picture;

/// How far two ways may differ on a separation: 8 epsilons of a pair's size, which here is under 2.
pub const TOLERANCE: f32 = 16.0 * f32::EPSILON;

/// The separation of each pair that touches. They are only gathered to be checked, which is not timed.
pub type Separations<'a> = Box<dyn Iterator<Item = (Pair, f32)> + 'a>;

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

/// Moving shapes, whose contacts the batch crate, the scalar crate and a world each find.
pub trait Scene<const D: usize>: Sync {
    /// What one of the shapes is called.
    fn noun(&self) -> &'static str;

    fn step(&mut self);

    /// Where each shape is.
    fn poses(&self) -> &[Pose<D>];

    fn shape(&self, index: usize) -> Shape<D>;

    /// The separation of each pair that touches, by the scalar crate.
    fn run_scalar(&self, reference: Reference) -> Vec<(Pair, f32)>;

    /// The same contacts, by the sweep and the kernels of the batch crate.
    fn run_batch<'a>(&self, sweep: &'a mut SweepAndPrune<D>)
    -> Result<Separations<'a>, BatchError>;

    /// How far a world's separations may be from those.
    fn world_tolerance(&self) -> f32 {
        TOLERANCE
    }

    /// The shapes, without contacts.
    fn draw(&self) -> Picture;
}
