//! Joining triangles into convex parts, by the Hertel-Mehlhorn method.
//!
//! A diagonal goes if both its ends stay convex without it. Each that is left is needed by a concave
//! corner, which needs two at most. Lawson's flips first make the triangles Delaunay, so that the
//! diagonals are short and few parts are slivers.

use alloc::vec;
use alloc::vec::Vec;

use super::rings::Rings;
use super::turn::Point;
use crate::math::wide::wide;

/// Flips only improve the parts. Most outlines need one or two a triangle, but some need O(n).
const FLIPS_A_TRIANGLE: usize = 16;

/// The corners of each part, counter-clockwise.
pub fn convex_parts(rings: &Rings, triangles: &[[usize; 3]]) -> Vec<Vec<Point>> {
    let mut mesh = Mesh::new(rings, triangles);
    mesh.flip_to_delaunay(FLIPS_A_TRIANGLE * triangles.len());

    let mut is_done = vec![false; mesh.sides.len()];
    for (side, twin) in mesh.diagonals_by_worth() {
        if mesh.stays_convex(side, twin) && mesh.stays_convex(twin, side) {
            mesh.remove(side, twin);
            (is_done[side], is_done[twin]) = (true, true);
        }
    }

    let mut parts = Vec::new();
    for mut side in 0..mesh.sides.len() {
        let mut part = Vec::new();
        while !core::mem::replace(&mut is_done[side], true) {
            part.push(rings.point(mesh.sides[side].start));
            side = mesh.sides[side].next;
        }
        parts.extend((!part.is_empty()).then_some(part));
    }
    parts
}

/// A half-edge: a side of the part on its left.
#[derive(Clone, Copy)]
struct Side {
    start: usize,
    previous: usize,
    next: usize,
    /// The side that runs back along a diagonal.
    twin: Option<usize>,
}

struct Mesh<'a> {
    rings: &'a Rings,
    sides: Vec<Side>,
}

impl<'a> Mesh<'a> {
    fn new(rings: &'a Rings, triangles: &[[usize; 3]]) -> Self {
        let side = |(side, &start): (usize, &usize)| {
            let [previous, next] = [2, 1].map(|step| side - side % 3 + (side + step) % 3);
            Side { start, previous, next, twin: None }
        };
        let mut mesh =
            Self { rings, sides: triangles.as_flattened().iter().enumerate().map(side).collect() };
        let ends = |side: usize| {
            let (start, end) = (mesh.sides[side].start, mesh.end(side));
            ([start.min(end), start.max(end)], side)
        };
        let mut sorted: Vec<_> = (0..mesh.sides.len()).map(ends).collect();
        sorted.sort_unstable();
        for two in sorted.windows(2).filter(|two| two[0].0 == two[1].0) {
            let (side, twin) = (two[0].1, two[1].1);
            (mesh.sides[side].twin, mesh.sides[twin].twin) = (Some(twin), Some(side));
        }
        mesh
    }

    fn end(&self, side: usize) -> usize {
        self.sides[self.sides[side].next].start
    }

    fn diagonals(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.sides.iter().enumerate().filter_map(|(side, it)| Some((side, it.twin?)));
        pairs.filter(|(side, twin)| side < twin)
    }

    fn flip_to_delaunay(&mut self, mut flips_left: usize) {
        let mut pending: Vec<usize> = self.diagonals().map(|(side, _)| side).collect();
        while let Some(side) = pending.pop().filter(|_| flips_left > 0) {
            let Some(twin) = self.sides[side].twin else { continue };
            let around = [side, twin].map(|it| [self.sides[it].next, self.sides[it].previous]);
            // The quadrilateral is a, d, b, c, and the diagonal runs from a to b.
            let [[b, c], [a, d]] = around.map(|two| two.map(|it| self.sides[it].start));
            if self.is_in_circle([a, b, c], d)
                && self.rings.turns_left([c, a, d])
                && self.rings.turns_left([d, b, c])
            {
                let [[from_b, from_c], [from_a, from_d]] = around;
                (self.sides[side].start, self.sides[twin].start) = (d, c);
                for [first, second, third] in [[side, from_c, from_a], [twin, from_d, from_b]] {
                    self.link(first, second);
                    self.link(second, third);
                    self.link(third, first);
                }
                pending.extend(around.as_flattened());
                flips_left -= 1;
            }
        }
    }

    /// Whether a corner is clearly inside the circle through those of a triangle.
    fn is_in_circle(&self, triangle: [usize; 3], corner: usize) -> bool {
        let [a, b, c] =
            triangle.map(|it| wide(self.rings.point(it)) - wide(self.rings.point(corner)));
        let terms = [(a, b, c), (b, c, a), (c, a, b)].map(|(p, q, r)| p.dot(p) * q.cross(r));
        terms.iter().sum::<f64>() > 1e-9 * terms.iter().map(|term| term.abs()).sum::<f64>()
    }

    /// The diagonals that are least worth keeping come first: those with fewer concave ends, and of
    /// those the longer.
    fn diagonals_by_worth(&self) -> Vec<(usize, usize)> {
        let mut diagonals: Vec<_> = self.diagonals().collect();
        diagonals.sort_by_cached_key(|&(side, twin)| {
            let ends = [side, twin].map(|it| self.sides[it].start);
            let concave_ends = ends.iter().filter(|&&end| self.rings.is_concave(end)).count();
            let [start, end] = ends.map(|it| wide(self.rings.point(it)));
            (concave_ends, core::cmp::Reverse((end - start).length_squared().to_bits()))
        });
        diagonals
    }

    /// Whether the corner at the start of a diagonal would be convex without it.
    fn stays_convex(&self, side: usize, twin: usize) -> bool {
        let before = self.sides[self.sides[side].previous].start;
        let (corner, after) = (self.sides[side].start, self.end(self.sides[twin].next));
        !self.rings.turns_right([before, corner, after])
    }

    fn remove(&mut self, side: usize, twin: usize) {
        let (side, twin) = (self.sides[side], self.sides[twin]);
        self.link(side.previous, twin.next);
        self.link(twin.previous, side.next);
    }

    fn link(&mut self, first: usize, second: usize) {
        (self.sides[first].next, self.sides[second].previous) = (second, first);
    }
}
