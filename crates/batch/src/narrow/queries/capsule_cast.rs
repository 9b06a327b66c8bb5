//! Guessing the normal at which a moving capsule or ball meets a capsule.
//!
//! That is a ray against the Minkowski difference B - A, a rounded parallelogram: four balls, four
//! cylinders and, in 3D, a face. The caller measures the gap along the guess, so a bad one costs only
//! time.

use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::block::Block;

/// The normal where the ray first enters a ball or a cylinder, or else where it comes nearest to one.
/// It is NaN if there is none.
#[inline(always)]
pub fn normal_of_edges<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    velocity: Vectors<L, D>,
) -> Vectors<L, D> {
    let (edges, heading) = (edges(block), velocity.normalized());
    let start = block.place_point(block.b.points[0]) - block.a.points[0];
    let starts = [start, start + edges[0], start + edges[1], start + edges[0] + edges[1]];
    let mut best = Best { rank: f32::INFINITY.into(), offset: Vectors::zero() };
    // A ball has one end and no edge.
    let ends = if block.route.has_point() { 1 } else { 2 };
    for &start in &starts[..2 * ends] {
        best.offer(block, &Approach::by_ball(block, start, heading, 1.0.into()), block.live);
    }
    for i in 0..ends {
        let dual = edges[i] * edges[i].inverse_square();
        let slide = heading.dot(dual);
        let across = heading - edges[i] * slide;
        let per_across = across.inverse_square();
        for &start in &[starts[0], starts[2 - i]][..ends] {
            let along = start.dot(dual);
            let approach = Approach::by_ball(block, start - edges[i] * along, across, per_across);
            let along = along + slide * approach.distance;
            best.offer(block, &approach, along.gt(-1.0) & along.lt(0.0));
        }
    }
    best.offset.surely_normalized()
}

/// The normal of the face that the ray comes toward; NaN for parallel segments.
#[inline(always)]
pub fn normal_of_face<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    velocity: Vectors<L, D>,
) -> Vectors<L, D> {
    let [first, second] = edges(block);
    let normal = first.cross(second).surely_normalized();
    normal.negated_where(normal.dot(velocity).gt(0.0))
}

/// The edges of B - A.
#[inline(always)]
fn edges<L: Lanes, const D: usize>(block: &Block<'_, L, D>) -> [Vectors<L, D>; 2] {
    let (a, b) = (&block.a.points, &block.b.points);
    [a[0] - a[1], block.rotation.rotate(b[1] - b[0])]
}

/// Where a ray enters a ball about the origin, or else is nearest to it.
struct Approach<L: Lanes, const D: usize> {
    distance: Floats<L>,
    offset: Vectors<L, D>,
    /// The squared distance of the ray's line, less the squared radius.
    clearance: Floats<L>,
}

impl<L: Lanes, const D: usize> Approach<L, D> {
    #[inline(always)]
    fn by_ball(
        block: &Block<'_, L, D>,
        start: Vectors<L, D>,
        heading: Vectors<L, D>,
        inverse_square: Floats<L>,
    ) -> Self {
        let ahead = -start.dot(heading) * inverse_square;
        let aside = start + heading * ahead;
        let clearance = aside.length_squared() - block.radii * block.radii;
        let half_chord = (-clearance * inverse_square).greater(0.0).sqrt();
        Self { distance: ahead - half_chord, offset: aside - heading * half_chord, clearance }
    }
}

struct Best<L: Lanes, const D: usize> {
    rank: Floats<L>,
    offset: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> Best<L, D> {
    #[inline(always)]
    fn offer(&mut self, block: &Block<'_, L, D>, approach: &Approach<L, D>, lanes: Mask<L>) {
        // No hit is three sizes away, so hits rank below zero and misses above.
        let rank = approach
            .clearance
            .lt(0.0)
            .select(approach.distance - block.size * 3.0, approach.clearance);
        let is_better = lanes & rank.lt(self.rank);
        self.rank = is_better.select(rank, self.rank);
        self.offset = Vectors::select(is_better, approach.offset, self.offset);
    }
}
