//! The growing polygon of EPA in 2D.

use arrayvec::ArrayVec;

use super::polytope::{Facet, MAX_VERTICES, Polytope};
use crate::precise::vector::Wide;

/// Edges, in counter-clockwise order.
pub struct Polygon(ArrayVec<Facet<2>, MAX_VERTICES>);

impl Polytope<2> for Polygon {
    #[inline]
    fn empty() -> Self {
        Self(ArrayVec::new())
    }

    #[inline]
    fn start(&mut self, points: &[Wide<2>]) {
        for corners in [[0, 1], [1, 2], [2, 0]] {
            self.0.push(Facet::new(corners, points));
        }
    }

    #[inline]
    fn offsets(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|edge| edge.offset)
    }

    #[inline]
    fn facet(&self, index: usize, _: &[Wide<2>]) -> Facet<2> {
        self.0[index]
    }

    #[inline]
    fn grow(&mut self, points: &[Wide<2>], mut seen: usize, slack: f64) -> bool {
        let (edges, new) = (&mut self.0, points.len() - 1);
        let point = points[new];
        let [mut from, mut to] = edges[seen].corners;
        // A vertex from a warm start may lie inside A - B, and then its other edge goes too.
        while edges.len() > 2 {
            let before = if seen == 0 { edges.len() - 1 } else { seen - 1 };
            let after = if seen + 1 == edges.len() { 0 } else { seen + 1 };
            let hidden = if edges[before].faces(point, slack) {
                from = edges[before].corners[0];
                before
            } else if edges[after].faces(point, slack) {
                to = edges[after].corners[1];
                after
            } else {
                break;
            };
            edges.remove(hidden);
            seen -= usize::from(hidden < seen);
        }
        edges[seen] = Facet::new([new as u16, to], points);
        edges.insert(seen, Facet::new([from, new as u16], points));
        true
    }
}
