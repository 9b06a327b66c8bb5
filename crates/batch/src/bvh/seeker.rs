//! A search that can go through several trees, alone or with others, and finds the same either way.
//!
//! Each box that it finds comes with a measure that nothing in the box is below: the fraction at which
//! a path enters it, or its distance. The measure depends on that box alone, so a caller that ranks
//! its answers no lower than their measures gets a best one that no order of the search can change.

use core::cell::Cell;
use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Aabb, Moving};
use collide8_scalar::aabb;

use super::probe::{Counting, Path, Probe, Region, distance_between};
use super::search::Target;
use super::tree::Tree;
use crate::lanes::{InstructionSet, Lanes, Task};

/// A box that a seeker has found.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// The seeker's position among those that search together.
    pub seeker: u32,
    /// The box's number.
    pub number: u32,
    /// Never negative, and zero in a search for overlaps.
    pub measure: f32,
    /// The measure, until the caller has a higher one that nothing in the box is below.
    pub bound: f32,
}

impl Candidate {
    /// One whose bound is its measure.
    #[inline(always)]
    pub fn new(seeker: u32, number: u32, measure: f32) -> Self {
        Self { seeker, number, measure, bound: measure }
    }
}

/// Takes a candidate, and may lower its seeker's limit.
pub type TestOne<'a, const D: usize> = dyn FnMut(Candidate, &mut Seeker<D>) + 'a;

/// The kinds of [`Target`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    In,
    Near,
    Along,
}

/// The state of one search.
#[derive(Clone, Copy)]
pub struct Seeker<const D: usize> {
    pub(super) limit: f32,
    pub(super) kind: Kind,
    pub(super) path: Path<D>,
    start: Moving<Aabb<D>, D>,
    /// How many nodes it has tested.
    pub nodes: u32,
    /// For the caller to count its candidates in.
    pub leaves: u32,
}

impl<const D: usize> Seeker<D> {
    /// A search for a valid target.
    #[inline(always)]
    pub fn new(target: Target<D>) -> Self {
        let (kind, start, limit) = match target {
            Target::In(aabb) => (Kind::In, Moving::still(aabb), 0.0),
            Target::Near(aabb, limit) => (Kind::Near, Moving::still(aabb), limit),
            Target::Along(moving, limit) => (Kind::Along, moving, limit),
        };
        let path = if kind == Kind::Along { Path::of_valid_box(&start, None) } else { Path::NONE };
        Self { limit: f32::MAX.lesser(limit), kind, path, start, nodes: 0, leaves: 0 }
    }

    /// One that finds nothing.
    #[inline]
    pub fn idle() -> Self {
        Self { limit: -1.0, ..Self::new(Target::In(Aabb::EMPTY)) }
    }

    /// No box of a greater measure is wanted.
    #[inline]
    pub fn limit(&self) -> f32 {
        self.limit
    }

    /// Lowers the limit, if that is higher.
    #[inline]
    pub fn lower_limit(&mut self, limit: f32) {
        self.limit = limit.lesser(self.limit);
    }

    /// Ends the search.
    #[inline]
    pub fn finish(&mut self) {
        self.limit = -1.0;
    }

    /// Whether the search has ended.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.limit < 0.0
    }

    /// The box that it starts as.
    #[inline]
    pub fn start(&self) -> &Aabb<D> {
        self.start.shape()
    }

    /// What it has yet to look for.
    #[inline]
    pub fn target(&self) -> Target<D> {
        match self.kind {
            Kind::In => Target::In(*self.start()),
            Kind::Near => Target::Near(*self.start(), self.limit),
            Kind::Along => Target::Along(self.start, self.limit),
        }
    }

    /// The measure that a tree would give a box, bit for bit, if that is within the limit.
    #[inline]
    pub fn measure(&self, aabb: &Aabb<D>) -> Option<f32> {
        let measure = match self.kind {
            _ if !aabb.is_valid() => return None,
            Kind::In => aabb::overlap(aabb, self.start()).then_some(0.0)?,
            Kind::Near => distance_between(self.start(), aabb),
            Kind::Along => self.path.entry_into(aabb, self.limit)?.greater(0.0),
        };
        (measure <= self.limit).then_some(measure)
    }

    /// How much its measure grows over a length.
    pub(super) fn measure_of_length(&self, length: f32) -> f32 {
        let speed = Vector(self.start.translation()).length();
        if self.kind == Kind::Along { length / speed } else { length }
    }
}

/// A depth-first search of a tree of boxes.
pub fn search_alone<const D: usize>(
    set: InstructionSet,
    tree: &Tree<D>,
    seeker: &mut Seeker<D>,
    test: &mut TestOne<'_, D>,
) {
    if !seeker.is_finished() {
        set.run(Alone { tree, seeker, test });
    }
}

struct Alone<'a, 't, const D: usize> {
    tree: &'a Tree<D>,
    seeker: &'a mut Seeker<D>,
    test: &'a mut TestOne<'t, D>,
}

impl<const D: usize> Task for Alone<'_, '_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let (start, path) = (*self.seeker.start(), self.seeker.path);
        match self.seeker.kind {
            Kind::In => L::enter(
                #[inline(always)]
                || self.all_in(&Region::<L, D>::unscaled(&start)),
            ),
            Kind::Near => L::enter(
                #[inline(always)]
                || self.nearest_first(&Region::<L, D>::unscaled(&start)),
            ),
            Kind::Along => L::enter(
                #[inline(always)]
                || self.nearest_first::<L>(&path.unscaled()),
            ),
        }
    }
}

impl<const D: usize> Alone<'_, '_, D> {
    #[inline(always)]
    fn all_in<L: Lanes>(self, region: &Region<L, D>) {
        let (Self { tree, seeker, test }, nodes) = (self, Cell::new(1u32));
        let _ = tree.walk_some_in(
            region,
            #[inline(always)]
            |_| {
                nodes.set(nodes.get().wrapping_add(1));
                true
            },
            #[inline(always)]
            |number| {
                test(Candidate::new(0, number, 0.0), seeker);
                if seeker.is_finished() { Break(()) } else { Continue(()) }
            },
        );
        seeker.nodes = seeker.nodes.wrapping_add(nodes.get());
    }

    #[inline(always)]
    fn nearest_first<L: Lanes>(self, probe: &impl Probe<L, D>) {
        let (Self { tree, seeker, test }, probe) = (self, Counting { probe, count: Cell::new(0) });
        let _ = tree.walk_nearest(
            &probe,
            seeker.limit,
            #[inline(always)]
            |leaf, _| {
                test(Candidate::new(0, leaf.number, leaf.measure), seeker);
                Continue(seeker.limit)
            },
        );
        seeker.nodes = seeker.nodes.wrapping_add(probe.count.get());
    }
}
