//! The batch narrow phase, set up on a workload.

use std::ops::Range;

use collide8::{Colliders, Pair, Shape, Sweep};

use crate::pairs::{self, Workload};

/// A [`Workload`] in the forms that [`Colliders`] takes.
pub struct Prepared<'a, const D: usize> {
    /// The workload.
    pub work: &'a Workload<D>,
    shapes: Vec<Shape<D>>,
    sweeps: Vec<Sweep<D>>,
    pairs: Vec<Pair>,
}

impl<'a, const D: usize> Prepared<'a, D> {
    /// Prepares the shapes, as an engine does once when it loads them.
    pub fn new(work: &'a Workload<D>) -> Self {
        Self {
            work,
            shapes: work.pool.iter().map(pairs::Shape::prepared).collect(),
            sweeps: work
                .starts
                .iter()
                .zip(&work.ends)
                .map(|(&start, &end)| Sweep::new(start, end))
                .collect(),
            pairs: (0..work.translations.len() as u32)
                .map(|i| Pair::new(2 * i, 2 * i + 1))
                .collect(),
        }
    }

    /// The pool of shapes.
    pub fn shapes(&self) -> &[Shape<D>] {
        &self.shapes
    }

    /// Some of the pairs.
    pub fn pairs(&self, range: Range<usize>) -> &[Pair] {
        &self.pairs[range]
    }

    /// The colliders for the queries without motion.
    pub fn resting(&self) -> Colliders<'_, D> {
        self.placed(&self.work.poses)
    }

    /// The colliders at the start of their casts.
    pub fn starting(&self) -> Colliders<'_, D> {
        self.placed(&self.work.starts)
    }

    /// The colliders with their sweeps.
    pub fn sweeping(&self) -> Colliders<'_, D, Sweep<D>> {
        self.placed(&self.sweeps)
    }

    fn placed<'s, P>(&'s self, placements: &'s [P]) -> Colliders<'s, D, P> {
        Colliders::instanced(&self.shapes, &self.work.shapes, placements)
            .expect("one for each collider")
    }
}
