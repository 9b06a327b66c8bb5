//! The colliders of a job's pairs, as the narrow phase reads them.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use collide8_batch::Shape;
use collide8_batch::internal::buffer::clear_and_reserve;
use collide8_batch::internal::dispatch::{self, JOB_SIZE, PairSource, Placed};
use collide8_geometry::{Pose, Sweep};

use crate::world::state::{Entry, Slots};

/// One collider of a pair.
#[derive(Clone, Copy)]
struct Side {
    slot: u32,
    /// The number of its shape, above a bit that is set if that is among the balls.
    shape: u32,
}

/// The A and B of up to [`JOB_SIZE`] pairs.
#[derive(Default)]
pub struct Sides<const D: usize> {
    pairs: Vec<[Side; 2]>,
    /// The shapes that the world keeps as a radius alone.
    balls: Vec<Shape<D>>,
}

impl<const D: usize> Sides<D> {
    /// Becomes the pairs of the entries at some positions.
    #[inline(never)]
    pub fn look_up(&mut self, slots: &Slots<D>, entries: &[Entry], positions: &[u32]) {
        // Which shapes are balls cannot be predicted, so nothing here branches on it.
        let (mut radii, mut count) = ([0.0; 2 * JOB_SIZE + 1], 0);
        let mut side = |slot: u32| {
            let shape_id = slots.bodies[slot as usize].shape_id;
            let is_ball = shape_id.radius().is_some();
            let number = select_unpredictable(is_ball, count, shape_id.number());
            radii[count] = shape_id.as_radius();
            count += usize::from(is_ball);
            Side { slot, shape: (number as u32) << 1 | u32::from(is_ball) }
        };
        clear_and_reserve(&mut self.pairs, positions.len());
        let entries = positions.iter().map(|&position| &entries[position as usize]);
        self.pairs.extend(entries.map(|entry| [side(entry.a), side(entry.b)]));
        clear_and_reserve(&mut self.balls, 2 * positions.len());
        self.balls.extend(radii[..count].iter().map(|&radius| dispatch::ball(radius)));
    }

    #[inline(always)]
    fn shape<'a>(&'a self, slots: &'a Slots<D>, position: usize, side: usize) -> &'a Shape<D> {
        let shape = self.pairs[position][side].shape as usize;
        &select_unpredictable(shape & 1 == 1, &self.balls[..], slots.shapes.all_shared())
            [shape >> 1]
    }
}

/// The pairs where their colliders are now.
pub struct Resting<'a, const D: usize> {
    pub slots: &'a Slots<D>,
    pub sides: &'a Sides<D>,
}

impl<const D: usize> Resting<'_, D> {
    #[inline(always)]
    fn pose(&self, position: usize, side: usize) -> &Pose<D> {
        &self.slots.bodies[self.sides.pairs[position][side].slot as usize].pose
    }
}

impl<const D: usize> PairSource<D, Pose<D>> for Resting<'_, D> {
    fn count(&self) -> usize {
        self.sides.pairs.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        let side = |side| (self.sides.shape(self.slots, position, side), self.pose(position, side));
        Some([side(0), side(1)])
    }
}

/// The pairs with the sweeps of their colliders.
pub struct Swept<'a, const D: usize> {
    pub slots: &'a Slots<D>,
    pub sides: &'a Sides<D>,
    pub sweeps: &'a [[Sweep<D>; 2]],
}

impl<const D: usize> PairSource<D, Sweep<D>> for Swept<'_, D> {
    fn count(&self) -> usize {
        self.sides.pairs.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Sweep<D>>> {
        let sweeps = &self.sweeps[position];
        let side = |side| (self.sides.shape(self.slots, position, side), &sweeps[side]);
        Some([side(0), side(1)])
    }
}
