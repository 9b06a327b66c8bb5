//! The Shamos-Hoey sweep, which finds two edges that cross if any do.
//!
//! A line moves from left to right, and keeps the edges that it cuts in their order from below. The
//! first two edges to cross are neighbours in that order before they do, so only neighbours are tested.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Bound::{Excluded, Unbounded};

use super::error::OutlineError;
use super::rings::Rings;
use super::turn::{Point, turn};

/// The line reaches a corner.
pub struct Stop {
    pub corner: usize,
    /// The nearest edge below it, other than its own.
    pub below: Option<usize>,
}

/// The corners from left to right, if the rings bound a solid.
pub fn sweep(rings: &Rings) -> Result<Vec<Stop>, OutlineError> {
    let mut order: Vec<usize> = (0..rings.corners.len()).collect();
    order.sort_by(|&i, &j| {
        let ([x, y], [other_x, other_y]) = (rings.point(i), rings.point(j));
        x.total_cmp(&other_x).then(y.total_cmp(&other_y))
    });
    if let Some(two) = order.windows(2).find(|two| rings.point(two[0]) == rings.point(two[1])) {
        return Err(crossing(rings, two[0], two[1]));
    }
    let mut line = Line { rings, edges: BTreeSet::new() };
    let below = order.iter().map(|&corner| Ok(Stop { corner, below: line.pass(corner)? }));
    let stops: Vec<Stop> = below.collect::<Result<_, _>>()?;

    let is_stray = |stop: &&Stop| {
        let hole = rings.corners[stop.corner].name.hole;
        hole.is_some_and(|hole| rings.hole_starts[hole] == stop.corner)
            && !stop.below.is_some_and(|edge| rings.is_floor(edge))
    };
    match stops.iter().find(is_stray).and_then(|stop| rings.corners[stop.corner].name.hole) {
        Some(hole) => Err(OutlineError::StrayHole { hole }),
        None => Ok(stops),
    }
}

struct Line<'a> {
    rings: &'a Rings,
    edges: BTreeSet<Edge>,
}

impl Line<'_> {
    /// Moves past a corner, and returns the edge below it.
    fn pass(&mut self, corner: usize) -> Result<Option<usize>, OutlineError> {
        let point = self.rings.point(corner);
        let own = [self.rings.corners[corner].previous, corner].map(|it| Edge::new(self.rings, it));
        for edge in own.iter().filter(|edge| edge.right == point) {
            self.edges.remove(edge);
        }
        let [below, above] = self.around(&Edge { left: point, right: point, number: usize::MAX });
        // An edge through the corner sorts below it.
        if let Some(edge) = below.filter(|edge| edge.side_of(point).is_eq()) {
            return Err(crossing(self.rings, edge.number, corner));
        }
        self.check(below, above)?;
        for edge in own.into_iter().filter(|edge| edge.left == point) {
            for neighbour in self.around(&edge) {
                self.check(Some(edge), neighbour)?;
            }
            self.edges.insert(edge);
        }
        Ok(below.map(|edge| edge.number))
    }

    /// The edges just below and just above one that is not on the line.
    fn around(&self, edge: &Edge) -> [Option<Edge>; 2] {
        let below = self.edges.range(..edge).next_back();
        [below.copied(), self.edges.range((Excluded(edge), Unbounded)).next().copied()]
    }

    fn check(&self, first: Option<Edge>, second: Option<Edge>) -> Result<(), OutlineError> {
        match first.zip(second).filter(|(first, second)| first.meets(second)) {
            Some((first, second)) => Err(crossing(self.rings, first.number, second.number)),
            None => Ok(()),
        }
    }
}

fn crossing(rings: &Rings, first: usize, second: usize) -> OutlineError {
    let [first, second] = [first, second].map(|edge| rings.corners[edge].name);
    OutlineError::Crossing { edges: [first.min(second), first.max(second)] }
}

/// Edges that one line cuts, and that have not crossed, are ordered from below.
#[derive(Clone, Copy)]
struct Edge {
    left: Point,
    right: Point,
    number: usize,
}

impl Edge {
    fn new(rings: &Rings, number: usize) -> Self {
        let (start, end) = (rings.point(number), rings.point(rings.corners[number].next));
        let (left, right) = if start < end { (start, end) } else { (end, start) };
        Self { left, right, number }
    }

    /// `Greater` if a point is above this edge's line.
    fn side_of(&self, point: Point) -> Ordering {
        turn(self.left, self.right, point)
    }

    /// Whether two edges that one line cuts share more than the corner between them.
    fn meets(&self, other: &Self) -> bool {
        let sides = [other.left, other.right].map(|end| self.side_of(end));
        if self.left == other.left || self.right == other.right {
            return sides == [Ordering::Equal; 2];
        }
        // Two on one line are cut at one point, so they overlap.
        let is_across = |[first, second]: [Ordering; 2]| first != second || first.is_eq();
        is_across(sides) && is_across([self.left, self.right].map(|end| other.side_of(end)))
    }
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.number == other.number {
            return Ordering::Equal;
        }
        let side = |earlier: &Self, later: &Self| {
            earlier.side_of(later.left).then_with(|| earlier.side_of(later.right))
        };
        let order =
            if other.left < self.left { side(other, self) } else { side(self, other).reverse() };
        order.then(self.number.cmp(&other.number))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Edge {}
