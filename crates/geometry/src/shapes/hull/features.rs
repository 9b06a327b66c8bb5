//! The support edge and the support face of a hull.

use core::hint::select_unpredictable;

use super::Hull;
use crate::math::wide::{Wide, wide};
use crate::shapes::feature::{Corner, MIN_FACING, SupportEdge, SupportFace, flattest};
use crate::shapes::point_cloud;

impl<const D: usize> Hull<D> {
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
        let (last, top) = (points.len() as u32 - 1, point_cloud::support(points, direction).0);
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
        let top = point_cloud::support(&self.vertices, direction).0;
        let edges = self.topology.vertex_edges.row(top as usize).iter().copied();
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
        (face.index, face.normal) = (Some(index), normal_of(index));
        let (vertices, edges) = (self.face_vertices(index), self.face_edges(index));
        let stride = vertices.len().div_ceil(SupportFace::MAX_CORNERS);
        for (&vertex, &edge) in vertices.iter().zip(edges).step_by(stride) {
            face.corners.push(Corner { point: wide(self.vertices[vertex as usize]), vertex, edge });
        }
    }
}
