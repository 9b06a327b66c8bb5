//! The colliders of a job's pairs, as the narrow phase reads them.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use collide8_batch::Shape;
use collide8_batch::internal::buffer::{clear_and_reserve, set_bits};
use collide8_batch::internal::dispatch::{self, LoadedPairs, PairSource, Placed};
use collide8_geometry::{Pose, Sweep};

use crate::world::state::{Body, Entry, ShapeId, Slots};

/// One collider of a pair.
#[derive(Clone, Copy)]
struct Side {
    slot: u32,
    /// In place of a radius, it has a number among the balls.
    shape: ShapeId,
}

/// The A and B of up to [`JOB_SIZE`](dispatch::JOB_SIZE) pairs.
#[derive(Default)]
pub struct Sides<const D: usize> {
    pairs: Vec<[Side; 2]>,
    /// The shapes that the world keeps as a radius alone.
    balls: Vec<Shape<D>>,
    /// Those of each pair relative to its A, if positions are `f64`.
    poses: Vec<[Pose<D>; 2]>,
}

impl<const D: usize> Sides<D> {
    /// Becomes the pairs of the entries at some positions.
    #[inline(never)]
    pub fn look_up(&mut self, slots: &Slots<D>, entries: &[Entry], positions: &[u32]) {
        let bodies = &slots.bodies[..];
        let side = |slot: u32| Side { slot, shape: bodies[slot as usize].shape_id };
        clear_and_reserve(&mut self.pairs, positions.len());
        let pairs = positions.iter().map(|&position| &entries[position as usize]);
        self.pairs.extend(pairs.map(|entry| [side(entry.a), side(entry.b)]));
        clear_and_reserve(&mut self.balls, 2 * positions.len());
        // Which shapes are balls cannot be predicted, so they are picked out by bits.
        for sides in self.pairs.as_flattened_mut().chunks_mut(64) {
            let is_ball = |side: &Side| u64::from(side.shape.radius().is_some());
            for bit in set_bits(sides.iter().rfold(0, |bits, side| bits << 1 | is_ball(side))) {
                let id =
                    core::mem::replace(&mut sides[bit].shape, ShapeId::of_ball(self.balls.len()));
                self.balls.push(dispatch::ball(id.as_radius()));
            }
        }
        self.poses.clear();
        if let Some(far) = &slots.far {
            clear_and_reserve(&mut self.poses, positions.len());
            self.poses.extend(self.pairs.iter().map(|[a, b]| far.pair(bodies, a.slot, b.slot)));
        }
    }

    #[inline(always)]
    fn finder<'a>(&'a self, slots: &'a Slots<D>) -> Finder<'a, D> {
        Finder { balls: &self.balls, shared: slots.shapes.all_shared(), bodies: &slots.bodies }
    }
}

/// The lists that sides point into. A loop that has its own copy keeps them in registers.
#[derive(Clone, Copy)]
struct Finder<'a, const D: usize> {
    balls: &'a [Shape<D>],
    shared: &'a [Shape<D>],
    bodies: &'a [Body<D>],
}

impl<'a, const D: usize> Finder<'a, D> {
    #[inline(always)]
    fn shape(self, Side { shape, .. }: Side) -> &'a Shape<D> {
        &select_unpredictable(shape.radius().is_some(), self.balls, self.shared)[shape.number()]
    }

    #[inline(always)]
    fn placed(self, [a, b]: [Side; 2]) -> Placed<'a, D, Pose<D>> {
        let pose = |side: Side| &self.bodies[side.slot as usize].pose;
        [(self.shape(a), pose(a)), (self.shape(b), pose(b))]
    }

    #[inline(always)]
    fn placed_at<P>(self, [a, b]: [Side; 2], [of_a, of_b]: &'a [P; 2]) -> Placed<'a, D, P> {
        [(self.shape(a), of_a), (self.shape(b), of_b)]
    }
}

/// The pairs where their colliders are now.
pub struct Posed<'a, const D: usize> {
    pub slots: &'a Slots<D>,
    pub sides: &'a Sides<D>,
}

impl<const D: usize> PairSource<D, Pose<D>> for Posed<'_, D> {
    fn count(&self) -> usize {
        self.sides.pairs.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Pose<D>>> {
        let (finder, pair) = (self.sides.finder(self.slots), self.sides.pairs[position]);
        Some(
            self.sides
                .poses
                .get(position)
                .map_or_else(|| finder.placed(pair), |it| finder.placed_at(pair, it)),
        )
    }

    fn shape_count(&self) -> usize {
        self.slots.shapes.all_shared().len()
    }

    fn load<'a>(&'a self, loaded: &mut LoadedPairs<'a, D, Pose<D>>) -> Option<()> {
        let (finder, pairs) = (self.sides.finder(self.slots), &self.sides.pairs[..]);
        match &self.sides.poses[..] {
            [] => loaded.fill(pairs.len(), move |position| Some(finder.placed(pairs[position]))),
            poses => {
                loaded.fill(pairs.len(), move |at| Some(finder.placed_at(pairs[at], &poses[at])))
            }
        }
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
        Some(
            self.sides
                .finder(self.slots)
                .placed_at(self.sides.pairs[position], &self.sweeps[position]),
        )
    }
}
