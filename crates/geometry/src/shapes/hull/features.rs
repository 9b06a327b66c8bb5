//! The support vertex, edge and face of a hull.

use core::hint::select_unpredictable;

use super::bases::Base;
use super::{Hull, base_of};
use crate::math::real::Real;
use crate::math::wide::{Wide, wide};
use crate::shapes::feature::{Corner, MIN_FACING, SupportEdge, SupportFace, flattest};
use crate::shapes::point_cloud;

impl<const D: usize> Hull<D> {
    /// The number and the place of a vertex that is farthest along `direction`.
    #[inline(always)]
    pub(crate) fn support(&self, direction: Wide<D>) -> (u32, Wide<D>) {
        match &self.support_map {
            None => point_cloud::support(&self.vertices, direction),
            Some(map) => self.support_among(map.candidates(direction), direction),
        }
    }

    fn support_among(&self, candidates: &[u32], direction: Wide<D>) -> (u32, Wide<D>) {
        let (mut best, mut best_height) = (candidates[0], f64::NEG_INFINITY);
        for &vertex in candidates {
            let height = wide(self.vertices[vertex as usize]).dot(direction);
            best = select_unpredictable(height > best_height, vertex, best);
            best_height = height.greater(best_height);
        }
        (best, wide(self.vertices[best as usize]))
    }

    #[inline(always)]
    pub(crate) fn support_edge(&self, direction: Wide<D>) -> SupportEdge<D> {
        if self.vertices.len() < 3 {
            point_cloud::support_edge(&self.vertices, direction)
        } else if D == 2 {
            self.polygon_support_edge(direction)
        } else {
            self.polyhedron_support_edge(direction)
        }
    }

    /// The flatter of the two edges at the support vertex. Edge `i` starts at vertex `i`.
    #[inline(always)]
    fn polygon_support_edge(&self, direction: Wide<D>) -> SupportEdge<D> {
        let points = &self.vertices[..];
        let (last, top) = (points.len() as u32 - 1, self.support(direction).0);
        let edge = |start: u32| {
            let end = select_unpredictable(start == last, 0, start + 1);
            SupportEdge::between(points, [start, end], start)
        };
        let previous = select_unpredictable(top == 0, last, top.wrapping_sub(1));
        let (after, before) = (edge(top).vector(), edge(previous).vector());
        let squared_rise = |along: Wide<D>| along.dot(direction) * along.dot(direction);
        let is_before_flatter = squared_rise(before) * after.length_squared()
            < squared_rise(after) * before.length_squared();
        edge(select_unpredictable(is_before_flatter, previous, top))
    }

    fn polyhedron_support_edge(&self, direction: Wide<D>) -> SupportEdge<D> {
        let edge = |index: u32| {
            SupportEdge::between(
                &self.vertices,
                self.topology.edges[index as usize].vertices(),
                index,
            )
        };
        let top = self.support(direction).0;
        let edges = self.topology.vertex_edges(top as usize).iter().copied();
        edge(flattest(edges, |index| edge(index).vector(), direction).unwrap_or(0))
    }
}

impl Hull<3> {
    /// Fills `face` with the better of the two faces at the support `edge`, unless it is too steep.
    #[inline]
    pub(crate) fn support_face(&self, edge: u32, direction: Wide<3>, face: &mut SupportFace) {
        let Some(edge) = self.edges().get(edge as usize) else { return };
        let normal_of = |index: u32| wide(self.faces()[index as usize].normal());
        let [first, second] = edge.faces();
        let is_first_better = (normal_of(first) - normal_of(second)).dot(direction) >= 0.0;
        let index = if is_first_better { first } else { second };
        if normal_of(index).dot(direction) < MIN_FACING {
            return;
        }
        self.fill_face(index, self.topology.ring(index as usize), face);
    }

    /// Widens `face` to the base that it is part of, if there is one.
    #[inline]
    pub(crate) fn widen_to_base(&self, face: &mut SupportFace) -> Option<Base<'_>> {
        let base = base_of(self, face.index?)?;
        face.corners.clear();
        self.fill_face(base.face, (base.vertices, base.edges), face);
        Some(base)
    }

    /// How far the surface is along `direction` from a point in the plane and the outline of a base.
    /// Steep lids stand back by `slack`, so that rounding does not send a point at the rim down them.
    pub(crate) fn rise_of_base(
        &self,
        base: &Base<'_>,
        point: Wide<3>,
        direction: Wide<3>,
        slack: f64,
    ) -> f64 {
        let most = f64::from(base.thickness) / MIN_FACING;
        let rises = (0..base.lid_count()).filter_map(|lid| {
            let lid = self.faces()[base.lid(lid)];
            let (normal, offset) = (wide(lid.normal()), f64::from(lid.offset()));
            let facing = normal.dot(direction);
            (facing > 0.0).then(|| (offset - normal.dot(point) + slack * (1.0 - facing)) / facing)
        });
        rises.fold(most, f64::lesser).greater(-most)
    }

    #[inline]
    fn fill_face(&self, index: u32, (vertices, edges): (&[u32], &[u32]), face: &mut SupportFace) {
        (face.index, face.normal) = (Some(index), wide(self.faces()[index as usize].normal()));
        let stride = vertices.len().div_ceil(SupportFace::MAX_CORNERS);
        for (&vertex, &edge) in vertices.iter().zip(edges).step_by(stride) {
            face.corners.push(Corner { point: wide(self.vertices[vertex as usize]), vertex, edge });
        }
    }
}
