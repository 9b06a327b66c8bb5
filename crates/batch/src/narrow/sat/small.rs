//! The separating axis test with a pair to a lane, for cores that are not hulls.
//!
//! Two boxes with half extents h and g are symmetric about their centres, which are t apart. With
//! R[j] the axes of B, the gap along n is
//!
//! ```text
//! |n . t| - sum(h[k] |n[k]|) - sum(g[j] |n . R[j]|)
//! ```

use super::axis::{Axis, unit_cross};
use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::polytope::SMALL_POLYGON;
use crate::narrow::route::Axes;

/// The axis with the widest gap. Faces win ties, A's first, so that resting contacts do not flicker.
pub fn widest_axis<L: Lanes, const D: usize>(block: &Block<'_, L, D>, axes: Axes) -> Axis<L, D> {
    L::enter(
        #[inline(always)]
        || {
            let mut best = Axis::none();
            let bias = block.tolerance * 0.25;
            for_each_axis(
                block,
                axes,
                #[inline(always)]
                |axis| best.improve(axis, bias),
            );
            best
        },
    )
}

/// The lanes where the cores surely overlap, and those where they are surely apart.
#[inline(always)]
pub fn test_overlap<L: Lanes, const D: usize>(block: &Block<'_, L, D>, axes: Axes) -> [Mask<L>; 2] {
    let mut gap = Floats::splat(f32::NEG_INFINITY);
    let has_box_edges = D == 3 && axes == Axes::Boxes;
    if has_box_edges {
        for_each_face_of_boxes(block, &mut widen(&mut gap));
    } else {
        for_each_axis(block, axes, widen(&mut gap));
    }
    let mut sure = [gap.lt(-block.tolerance), gap.gt(block.tolerance)];
    if has_box_edges {
        test_edges_across::<L, D, 0>(block, &mut sure);
        test_edges_across::<L, D, 1>(block, &mut sure);
        test_edges_across::<L, D, 2>(block, &mut sure);
    }
    sure
}

/// A visitor that keeps the widest gap.
#[inline(always)]
fn widen<L: Lanes, const D: usize>(gap: &mut Floats<L>) -> impl FnMut(Axis<L, D>) {
    #[inline(always)]
    |axis| *gap = axis.gap.greater(*gap)
}

/// Tests axis `OF_A` of A crossed with each axis of B. Only the sign of a gap matters here, so the
/// tolerance is scaled to the axis, which spares a root and a quotient.
#[inline(always)]
fn test_edges_across<L: Lanes, const D: usize, const OF_A: usize>(
    block: &Block<'_, L, D>,
    [overlap, apart]: &mut [Mask<L>; 2],
) {
    for j in 0..D {
        let normal = edge_axis::<L, D, OF_A>(block, j);
        let [offset, reach] = measure_across::<L, D, OF_A>(block, j, normal);
        // The sum of the components is no less than the axis's length.
        let length_bound = normal[(OF_A + 1) % D].abs() + normal[(OF_A + 2) % D].abs();
        // Parallel edges give an axis too short to measure along, which neither test heeds.
        let (gap, tolerance) =
            (offset.abs() - reach - f32::MIN_POSITIVE, block.tolerance * length_bound);
        (*overlap, *apart) = (*overlap & gap.lt(-tolerance), *apart | gap.gt(tolerance));
    }
}

/// Visits the normal of every face of B - A, and some other directions. Some may be NaN.
#[inline(always)]
pub fn for_each_axis<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axes: Axes,
    mut visit: impl FnMut(Axis<L, D>),
) {
    match axes {
        Axes::Boxes => {
            for_each_face_of_boxes(block, &mut visit);
            for_each_edge_of_boxes(block, &mut visit);
        }
        Axes::Polygons if D == 2 => for_each_edge_of_polygons(block, &mut visit),
        Axes::General | Axes::Polygons => {
            for_each_face(block, &mut visit);
            for_each_edge_pair(block, &mut visit);
        }
    }
}

/// In 3D, visits the cross product of each edge direction of A with each of B.
#[inline(always)]
fn for_each_edge_pair<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    let (a, b) = (&block.a, &block.b);
    if D == 3 {
        let mut directions = [Vectors::zero(); 3];
        for j in 0..b.direction_count() {
            directions[j] = block.rotation.rotate(b.direction(j));
        }
        for i in 0..a.direction_count() {
            let of_a = a.direction(i);
            for &of_b in &directions[..b.direction_count()] {
                visit_both_ways(block, unit_cross(of_a, of_b), visit);
            }
        }
    }
}

/// Along its own axes a box's extent needs no arithmetic.
#[inline(always)]
fn for_each_face_of_boxes<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    let (half_a, half_b, axes) = (block.a.half, block.b.half, &block.rotation.0);
    for k in 0..D {
        let reach = half_a[k]
            + half_b.dot(Vectors::from_fn(
                #[inline(always)]
                |j| axes[j][k].abs(),
            ));
        visit_symmetric(Vectors::unit(k), block.translation[k], reach, visit);
    }
    for k in 0..D {
        visit_symmetric(
            axes[k],
            axes[k].dot(block.translation),
            half_a.dot(axes[k].abs()) + half_b[k],
            visit,
        );
    }
}

/// Crossed with an axis of the frame, an edge of B only exchanges two components, and that is exact.
#[inline(always)]
fn for_each_edge_of_boxes<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    if D == 3 {
        // Each call is unrolled by itself, so that the components stay in registers.
        for_each_edge_across::<L, D, 0>(block, visit);
        for_each_edge_across::<L, D, 1>(block, visit);
        for_each_edge_across::<L, D, 2>(block, visit);
    }
}

/// Visits axis `OF_A` of A crossed with each axis of B.
#[inline(always)]
fn for_each_edge_across<L: Lanes, const D: usize, const OF_A: usize>(
    block: &Block<'_, L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    let (u, v) = ((OF_A + 1) % D, (OF_A + 2) % D);
    for j in 0..D {
        let mut normal = edge_axis::<L, D, OF_A>(block, j);
        let squared = normal[v] * normal[v] + normal[u] * normal[u];
        let scale = (Floats::splat(1.0) / squared.sqrt()).nan_where(squared.lt(f32::MIN_POSITIVE));
        (normal[u], normal[v]) = (normal[u] * scale, normal[v] * scale);
        let [offset, reach] = measure_across::<L, D, OF_A>(block, j, normal);
        visit_symmetric(normal, offset, reach, visit);
    }
}

/// Axis `OF_A` of A crossed with axis `j` of B.
#[inline(always)]
fn edge_axis<L: Lanes, const D: usize, const OF_A: usize>(
    block: &Block<'_, L, D>,
    j: usize,
) -> Vectors<L, D> {
    let (u, v, mut normal) = ((OF_A + 1) % D, (OF_A + 2) % D, Vectors::zero());
    (normal[u], normal[v]) = (-block.rotation.0[j][v], block.rotation.0[j][u]);
    normal
}

/// Along a multiple of that axis, how far apart the centres are, and how far the boxes reach in all.
#[inline(always)]
fn measure_across<L: Lanes, const D: usize, const OF_A: usize>(
    block: &Block<'_, L, D>,
    j: usize,
    normal: Vectors<L, D>,
) -> [Floats<L>; 2] {
    let (half_a, half_b, axes) = (&block.a.half, &block.b.half, &block.rotation.0);
    let (u, v) = ((OF_A + 1) % D, (OF_A + 2) % D);
    let mut reach = half_a[u] * normal[u].abs() + half_a[v] * normal[v].abs();
    for k in [(j + 1) % D, (j + 2) % D] {
        reach = reach + half_b[k] * (axes[k][u] * normal[u] + axes[k][v] * normal[v]).abs();
    }
    [block.translation[u] * normal[u] + block.translation[v] * normal[v], reach]
}

/// Visits the edge normals of two polygons. With both classes known, the loops have no branches.
#[inline(always)]
fn for_each_edge_of_polygons<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    let (a, b) = (&block.a, &block.b);
    for i in 0..a.len.min(SMALL_POLYGON) {
        let normal = a.normals[i];
        let lowest = b.extent_of::<SMALL_POLYGON>(block.rotation.unrotate(normal))[0];
        visit(Axis { normal, gap: lowest + normal.dot(block.translation - a.points[i]) });
    }
    let origin_of_a = block.rotation.unrotate(-block.translation);
    for i in 0..b.len.min(SMALL_POLYGON) {
        let outward = block.rotation.rotate(b.normals[i]);
        let lowest = a.extent_of::<SMALL_POLYGON>(outward)[0];
        visit(Axis { normal: -outward, gap: lowest + b.normals[i].dot(origin_of_a - b.points[i]) });
    }
}

/// Visits an axis along which the centres are `offset` apart, and the shapes `reach` in all.
#[inline(always)]
fn visit_symmetric<L: Lanes, const D: usize>(
    normal: Vectors<L, D>,
    offset: Floats<L>,
    reach: Floats<L>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    visit(Axis { normal, gap: offset - reach });
    visit(Axis { normal: -normal, gap: -offset - reach });
}

/// Visits the normals of the faces of A, and then of B.
#[inline(always)]
fn for_each_face<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    let (a, b) = (&block.a, &block.b);
    // A polygon knows its own height along each of its normals, and needs only that side.
    if a.has_edge_normals() {
        for i in 0..a.len.min(SMALL_POLYGON) {
            let (normal, point) = (a.normals[i], a.points[i]);
            visit(Axis { normal, gap: block.extent_of_b(normal)[0] - normal.dot(point) });
        }
    } else {
        for i in 0..a.normal_count() {
            visit_both_ways(block, a.normal(i), visit);
        }
    }
    if b.has_edge_normals() {
        for i in 0..b.len.min(SMALL_POLYGON) {
            let (outward, point) = (b.normals[i], b.points[i]);
            let normal = -block.rotation.rotate(outward);
            let height = normal.dot(block.translation) - outward.dot(point);
            visit(Axis { normal, gap: height - a.extent(normal)[1] });
        }
    } else {
        for i in 0..b.normal_count() {
            visit_both_ways(block, block.rotation.rotate(b.normal(i)), visit);
        }
    }
}

#[inline(always)]
fn visit_both_ways<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    normal: Vectors<L, D>,
    visit: &mut impl FnMut(Axis<L, D>),
) {
    let ([low_a, high_a], [low_b, high_b]) = (block.a.extent(normal), block.extent_of_b(normal));
    visit(Axis { normal, gap: low_b - high_a });
    visit(Axis { normal: -normal, gap: low_a - high_b });
}
