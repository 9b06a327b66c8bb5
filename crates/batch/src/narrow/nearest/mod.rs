//! The nearest points of two cores.
//!
//! The solver keeps an upper and a lower bound on the distance, and stops each lane as soon as they
//! answer the query. Points and segments, and a point against a box, triangle, polygon or cone, have a
//! `closed_form`. The rest go by `gjk`.

mod bounds;
mod closed_form;
mod gjk;
mod kept_points;
mod resting;
mod segments;
mod simplex;

pub use bounds::{DistanceBounds, Termination};
pub use resting::Resting;
pub use segments::{NearestPair, nearest_of_segments};

use self::gjk::Gjk;
use super::block::Block;
use super::job::Notes;
use super::route::Nearest as Method;
use crate::lanes::{Ints, Lanes, Mask, Vectors};

/// The vertices, edges or faces of two cores that are nearest.
pub struct Features<L: Lanes, const D: usize> {
    /// A point on that of A, and one on that of B.
    pub points: [Vectors<L, D>; 2],
    /// The `D - 1` directions that span them, each as a step along A and one along B, or zero.
    pub spans: [[Vectors<L, D>; 2]; 2],
}

/// Finds a block's nearest points by one method.
pub struct NearestSolver<L: Lanes, const D: usize> {
    gjk: Gjk<L, D>,
    method: Method,
    /// Whether a closed form's point on each segment is between its ends.
    is_inner: [Mask<L>; 2],
}

impl<L: Lanes, const D: usize> NearestSolver<L, D> {
    #[inline(always)]
    pub fn new(method: Method) -> Self {
        Self { gjk: Gjk::new(), method, is_inner: [Mask::none(); 2] }
    }

    #[inline(always)]
    pub fn bounds(&self) -> &DistanceBounds<L, D> {
        &self.gjk.bounds
    }

    /// How many support points each lane has taken since the start.
    #[inline(always)]
    pub fn iterations(&self) -> Ints<L> {
        self.gjk.iterations
    }

    /// What the last run ended on.
    #[inline(always)]
    pub fn features(&self, block: &Block<'_, L, D>) -> Features<L, D> {
        let zero = Vectors::zero();
        if self.method != Method::Gjk {
            let (DistanceBounds { on_a, step, .. }, a, b) = (self.gjk.bounds, &block.a, &block.b);
            let along_a = (a.points[1] - a.points[0]).only(self.is_inner[0]);
            let along_b = block.rotation.rotate(b.points[1] - b.points[0]).only(self.is_inner[1]);
            // In the plane, segments that are both met between their ends are parallel.
            let first = if D == 2 { along_b.only(!self.is_inner[0]) } else { zero };
            let spans = [[along_a, first], [zero, along_b]];
            return Features { points: [on_a, on_a + step], spans };
        }
        let simplex = &self.gjk.simplex;
        let (first, mut spans) = (self.gjk.vertex_of_a(block, simplex.ids[0]), [[zero; 2]; 2]);
        for slot in 1..D {
            let of_a = self.gjk.vertex_of_a(block, simplex.ids[slot]) - first;
            let of_b = of_a + (simplex.points[slot] - simplex.points[0]);
            spans[slot - 1] =
                [of_a.only(simplex.is_filled(slot)), of_b.only(simplex.is_filled(slot))];
        }
        Features { points: [first, first + simplex.points[0]], spans }
    }

    /// Starts on a new block, from its pairs' caches if they have any.
    #[inline(always)]
    pub fn start(&mut self, block: &Block<'_, L, D>, notes: &Notes<'_, D>) {
        if self.method != Method::Gjk {
            self.gjk.iterations = 0.into();
        } else {
            self.gjk.start(block, notes.caches.as_deref());
        }
    }

    /// Looks first along `direction`, in the lanes where that is one.
    #[inline(always)]
    pub fn aim(&mut self, direction: Vectors<L, D>) {
        if self.method == Method::Gjk {
            self.gjk.aim(direction);
        }
    }

    /// Follows B as it moves by `step` in the `live` lanes.
    #[inline(always)]
    pub fn shift(&mut self, step: Vectors<L, D>, live: Mask<L>) {
        if self.method == Method::Gjk {
            self.gjk.shift(step, live);
        }
    }

    /// Follows shapes that have moved and turned, and looks on along `normal` in the `live` lanes.
    #[inline(always)]
    pub fn follow(&mut self, block: &Block<'_, L, D>, normal: Vectors<L, D>, live: Mask<L>) {
        if self.method == Method::Gjk {
            self.gjk.follow(block);
            self.gjk.bounds.normal = Vectors::select(live, normal, self.gjk.bounds.normal);
        }
    }

    /// Narrows the bounds in the `live` lanes. The others keep theirs, unless their shapes moved.
    #[inline(always)]
    pub fn run(
        &mut self,
        block: &Block<'_, L, D>,
        live: Mask<L>,
        termination: &Termination<L>,
    ) -> &DistanceBounds<L, D> {
        if let Method::Closed(form) = self.method {
            closed_form::measure(block, form, &mut self.gjk.bounds, &mut self.is_inner);
        } else {
            self.gjk.run(block, live, termination);
        }
        &self.gjk.bounds
    }

    /// The same for GJK in 3D from caches, which also finds the contacts of cores that overlap a little.
    #[inline(always)]
    pub fn run_resting(
        &mut self,
        block: &mut Block<'_, L, D>,
        termination: &Termination<L>,
    ) -> Resting<L> {
        self.gjk.run_resting(block, termination)
    }

    /// Checks the upper bound, and updates the caches.
    #[inline(always)]
    pub fn prove(
        &mut self,
        block: &Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
    ) -> &DistanceBounds<L, D> {
        if self.method == Method::Gjk {
            self.gjk.prove(block, notes.caches.as_deref_mut());
        }
        &self.gjk.bounds
    }

    /// The same, and finds the witness on A.
    #[inline(always)]
    pub fn finish(
        &mut self,
        block: &Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
    ) -> &DistanceBounds<L, D> {
        self.prove(block, notes);
        if self.method == Method::Gjk {
            self.gjk.find_witness(block);
        }
        &self.gjk.bounds
    }

    /// Starts, runs and finishes.
    #[inline(always)]
    pub fn measure(
        &mut self,
        block: &Block<'_, L, D>,
        notes: &mut Notes<'_, D>,
        termination: &Termination<L>,
    ) -> &DistanceBounds<L, D> {
        self.start(block, notes);
        self.run(block, block.live, termination);
        self.finish(block, notes)
    }
}
