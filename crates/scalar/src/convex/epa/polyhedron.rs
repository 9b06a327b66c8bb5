//! The growing polyhedron of EPA in 3D.

use arrayvec::ArrayVec;

use super::polytope::{Facet, MAX_VERTICES, Polytope};
use crate::precise::vector::Wide;

/// By Euler's formula, a closed surface of triangles has fewer than two for each vertex.
const MAX_FACETS: usize = 2 * MAX_VERTICES;

/// Few polyhedra have more facets than this. The later ones work their normals out again when they
/// need them, which halves the stack that a query needs.
const KEPT_NORMALS: usize = 128;

/// Triangles that know their neighbours.
pub struct Polyhedron {
    corners: ArrayVec<[u16; 3], MAX_FACETS>,
    offsets: ArrayVec<f64, MAX_FACETS>,
    normals: ArrayVec<Wide<3>, KEPT_NORMALS>,
    /// For each facet, the one across the edge that starts at each corner.
    neighbours: ArrayVec<[u16; 3], MAX_FACETS>,
    /// Removed facets, whose slots can be used again.
    free: ArrayVec<u16, MAX_FACETS>,
}

/// An edge between a facet that the new vertex sees and one that it does not.
#[derive(Clone, Copy)]
struct HorizonEdge {
    from: u16,
    to: u16,
    outside: u16,
}

type Horizon = ArrayVec<HorizonEdge, MAX_VERTICES>;

impl Polytope<3> for Polyhedron {
    #[inline]
    fn empty() -> Self {
        Self {
            corners: ArrayVec::new(),
            offsets: ArrayVec::new(),
            normals: ArrayVec::new(),
            neighbours: ArrayVec::new(),
            free: ArrayVec::new(),
        }
    }

    fn start(&mut self, points: &[Wide<3>]) {
        let corners = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
        for corners in corners {
            self.add(Facet::new(corners, points));
        }
        self.neighbours.copy_from_slice(&[[3, 2, 1], [0, 2, 3], [0, 3, 1], [0, 1, 2]]);
    }

    #[inline]
    fn offsets(&self) -> impl Iterator<Item = f64> {
        self.offsets.iter().copied()
    }

    #[inline]
    fn facet(&self, index: usize, points: &[Wide<3>]) -> Facet<3> {
        let (corners, kept) = (self.corners[index], self.normals.get(index).copied());
        let normal = kept.unwrap_or_else(|| Facet::new(corners, points).normal);
        Facet { corners, normal, offset: self.offsets[index] }
    }

    fn grow(&mut self, points: &[Wide<3>], seen: usize, slack: f64) -> bool {
        let new = points.len() - 1;
        let first_visible = self.free.len();
        let mut horizon = Horizon::new();
        if self.find_horizon(points, seen, slack, &mut horizon).is_none() {
            self.free.truncate(first_visible);
            return false;
        }
        for &visible in &self.free[first_visible..] {
            self.offsets[usize::from(visible)] = f64::INFINITY;
        }
        let mut cone = ArrayVec::<u16, MAX_VERTICES>::new();
        for edge in &horizon {
            cone.push(self.add(Facet::new([edge.from, edge.to, new as u16], points)));
        }
        let mut before = cone[cone.len() - 1];
        for (i, edge) in horizon.iter().enumerate() {
            let after = *cone.get(i + 1).unwrap_or(&cone[0]);
            self.neighbours[usize::from(cone[i])] = [edge.outside, after, before];
            let outside = usize::from(edge.outside);
            let side = self.corners[outside].iter().position(|&corner| corner == edge.to);
            self.neighbours[outside][side.unwrap_or(0)] = cone[i];
            before = cone[i];
        }
        true
    }
}

impl Polyhedron {
    /// Appends the facets that the last point sees to `free`, and their border to `horizon`, in order.
    /// `None` if rounding has made the border anything but one loop.
    fn find_horizon(
        &mut self,
        points: &[Wide<3>],
        seen: usize,
        slack: f64,
        horizon: &mut Horizon,
    ) -> Option<()> {
        let first_visible = self.free.len();
        self.free.push(seen as u16);
        let mut next = first_visible;
        while let Some(&visible) = self.free.get(next) {
            let corners = self.corners[usize::from(visible)];
            for (side, outside) in self.neighbours[usize::from(visible)].into_iter().enumerate() {
                if self.free[first_visible..].contains(&outside) {
                    continue;
                }
                if self.facet(outside.into(), points).faces(points[points.len() - 1], slack) {
                    self.free.push(outside);
                } else {
                    let (from, to) = (corners[side], corners[(side + 1) % 3]);
                    horizon.try_push(HorizonEdge { from, to, outside }).ok()?;
                }
            }
            next += 1;
        }
        for i in 1..horizon.len() {
            let end = horizon[i - 1].to;
            let mut onward = (i..horizon.len()).filter(|&j| horizon[j].from == end);
            let j = onward.next()?;
            let (forks, closes_early) = (onward.next().is_some(), end == horizon[0].from);
            if forks || closes_early {
                return None;
            }
            horizon.swap(i, j);
        }
        (horizon.len() >= 3).then_some(())
    }

    #[inline]
    fn add(&mut self, Facet { corners, normal, offset }: Facet<3>) -> u16 {
        if let Some(slot) = self.free.pop() {
            let index = usize::from(slot);
            (self.corners[index], self.offsets[index]) = (corners, offset);
            if let Some(kept) = self.normals.get_mut(index) {
                *kept = normal;
            }
            return slot;
        }
        self.corners.push(corners);
        self.offsets.push(offset);
        self.neighbours.push([0; 3]);
        if !self.normals.is_full() {
            self.normals.push(normal);
        }
        (self.corners.len() - 1) as u16
    }
}
