//! Two boxes, by the separating axis test (SAT).
//!
//! In A's frame, let B be at t with axes b_j, and let the half extents be α and β. Along a unit axis n
//! the boxes are apart by
//!
//! ```text
//! |n · t| - Σ α_i |n_i| - Σ β_j |n · b_j|
//! ```
//!
//! The axes to try are the face normals of both, and in 3D the cross product of an edge of each. The
//! best of them gives the depth of boxes that overlap, and a lower bound on the distance of others.

use core::array::from_fn;
use core::hint::select_unpredictable;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{Core, corner};

use super::pair::{Gap, PRECISION, ShapePair};
use crate::precise::vector::{Wide, cross, magnitude};

/// A pair whose cores are both boxes.
pub struct Boxes<'a, const D: usize> {
    pair: &'a ShapePair<'a, D>,
    half_a: Wide<D>,
    half_b: Wide<D>,
    /// The gap that counts as none.
    tolerance: f64,
}

/// The axis along which two boxes are farthest apart, or overlap least.
#[derive(Clone, Copy)]
pub struct Axis<const D: usize> {
    /// From A to B.
    pub normal: Wide<D>,
    /// Exact if the boxes touch or overlap, and otherwise at most the distance.
    pub separation: f64,
    /// The faces of A, then those of B, then `2 * D + i * D + j` for edge `i` of A and `j` of B.
    index: usize,
}

impl<'a, const D: usize> Boxes<'a, D> {
    #[inline(always)]
    pub fn new(pair: &'a ShapePair<'a, D>) -> Option<Self> {
        let (Core::Cuboid(half_a), Core::Cuboid(half_b)) = (pair.a.core, pair.b.core) else {
            return None;
        };
        let tolerance = PRECISION * (magnitude(half_a) + magnitude(half_b));
        Some(Self { pair, half_a, half_b, tolerance })
    }

    /// The best axis, or `None` if the cores are more than `cutoff` apart along it.
    #[inline(always)]
    pub fn best_axis(&self, cutoff: f64) -> Option<Axis<D>> {
        let ShapePair { rotation, translation, .. } = *self.pair;
        let (mut best, mut separation) = self.best_face_axis();
        if separation > cutoff + self.tolerance {
            return None;
        }
        let mut normal = [from_fn(|k| Vector::along(k, 1.0)), rotation.0][best / D][best % D];
        if D == 3 {
            let (edges, edge_normal, gap) = self.best_edge_axis();
            // A face wins a tie, since its normal is exact.
            if gap > separation + self.tolerance {
                (normal, separation, best) = (edge_normal, gap, 2 * D + edges);
            }
        }
        let normal = normal * 1.0f64.copysign(normal.dot(translation));
        let separation = if separation.abs() > self.tolerance { separation } else { 0.0 };
        (separation <= cutoff + self.tolerance).then_some(Axis { normal, separation, index: best })
    }

    /// The best face normal's index, and the separation along it.
    #[inline(always)]
    fn best_face_axis(&self) -> (usize, f64) {
        let ShapePair { rotation, translation, .. } = *self.pair;
        let absolute = rotation.0.map(|axis| axis.map(f64::abs));
        let reach_b =
            (1..D).fold(absolute[0] * self.half_b[0], |sum, k| sum + absolute[k] * self.half_b[k]);
        let reach_a = Vector(from_fn(|k| absolute[k].dot(self.half_a)));
        let separations = [
            translation.map(f64::abs) - self.half_a - reach_b,
            rotation.unrotate(translation).map(f64::abs) - self.half_b - reach_a,
        ];
        let (mut best, mut separation) = (0, separations[0][0]);
        for face in 1..2 * D {
            let gap = separations[face / D][face % D];
            best = select_unpredictable(gap > separation, face, best);
            separation = gap.greater(separation);
        }
        (best, separation)
    }

    /// The edges, one of each box, with the best cross product; that axis; and the separation along it.
    fn best_edge_axis(&self) -> (usize, Wide<D>, f64) {
        let (mut best, mut best_signed_square) = (0, f64::NEG_INFINITY);
        for i in 0..D {
            for j in 0..D {
                let signed_square = self.signed_square_across_edges(i, j);
                best = select_unpredictable(signed_square > best_signed_square, i * D + j, best);
                best_signed_square = signed_square.greater(best_signed_square);
            }
        }
        let axis = cross(Vector::along(best / D, 1.0), self.pair.rotation.0[best % D]).resized();
        let separation = best_signed_square.abs().root().copysign(best_signed_square);
        (best, axis / axis.length(), separation)
    }

    /// The separation along the cross product of A's axis `i` and B's axis `j`, times its own
    /// magnitude. That orders axes as the separation does, and needs no root.
    #[inline(always)]
    fn signed_square_across_edges(&self, i: usize, j: usize) -> f64 {
        let (axes_b, translation) = (&self.pair.rotation.0, &self.pair.translation);
        let (i1, i2, j1, j2) = ((i + 1) % D, (i + 2) % D, (j + 1) % D, (j + 2) % D);
        let edge = axes_b[j];
        let between_centers = (translation[i2] * edge[i1] - translation[i1] * edge[i2]).abs();
        let past_a =
            between_centers - self.half_a[i1] * edge[i2].abs() - self.half_a[i2] * edge[i1].abs();
        let gap =
            past_a - self.half_b[j1] * axes_b[j2][i].abs() - self.half_b[j2] * axes_b[j1][i].abs();
        let sine_squared = edge[i1] * edge[i1] + edge[i2] * edge[i2];
        // The cross product of parallel edges is all rounding error, and a face does as well.
        if sine_squared > 1e-16 { gap * gap.abs() / sine_squared } else { f64::NEG_INFINITY }
    }

    /// The corner of each box that is farthest towards the other along `normal`.
    #[inline(always)]
    fn deepest_corners(&self, normal: Wide<D>) -> [Wide<D>; 2] {
        let of_b = self.half_b.zip(self.pair.rotation.unrotate(-normal), f64::copysign);
        [self.half_a.zip(normal, f64::copysign), self.pair.place(of_b)]
    }

    /// The gap of two rectangles that overlap least along `axis`.
    #[inline(always)]
    pub fn overlap_of_rectangles(&self, axis: Axis<D>) -> Gap<D> {
        let (pair, Axis { normal, separation, index }) = (self.pair, axis);
        let step = normal * separation;
        let [deepest_a, deepest_b] = self.deepest_corners(normal);
        // Where two sides are parallel a corner may overhang, and the clamp moves it to the other's.
        let under_b = clamp(deepest_b - step, self.half_a);
        let over_a = pair.place(clamp(pair.unplace(deepest_a + step), self.half_b));
        Gap { normal, separation, witness: [over_a - step, under_b][usize::from(index < D)] }
    }

    /// The gap of two boxes in space that overlap least along `axis`, if the corner or the edges that
    /// make that axis prove it. Where faces or edges are parallel they may overhang, and do not.
    #[inline(always)]
    pub fn overlap_of_boxes(&self, axis: Axis<D>) -> Option<Gap<D>> {
        let (pair, Axis { normal, separation, index }) = (self.pair, axis);
        let step = normal * separation;
        let [deepest_a, deepest_b] = self.deepest_corners(normal);
        let mut witness = select_unpredictable(index < D, deepest_b - step, deepest_a);
        if let Some(edges) = index.checked_sub(2 * D) {
            // Slide along A's edge to the plane through B's edge and the normal.
            let plane_normal: Wide<D> = cross(pair.rotation.0[edges % D], normal).resized();
            witness[edges / D] += plane_normal.dot(deepest_b - deepest_a) / plane_normal[edges / D];
        }
        let holds = |half: Wide<D>, point| magnitude(point - clamp(point, half)) <= self.tolerance;
        let is_on_both =
            holds(self.half_a, witness) && holds(self.half_b, pair.unplace(witness + step));
        is_on_both.then_some(Gap { normal, separation, witness })
    }

    /// The gap from a corner of one rectangle to the other, for the corner that is nearest. That is
    /// the gap of rectangles that are apart. For a corner inside it is zero, with no valid normal.
    #[inline(always)]
    pub fn gap_of_rectangles(&self) -> Gap<D> {
        let pair = self.pair;
        let corners: [[Wide<D>; 4]; 2] = [
            from_fn(|i| pair.place(corner(self.half_b, i as u32))),
            from_fn(|i| pair.unplace(corner(self.half_a, i as u32))),
        ];
        let (mut best, mut least) = (0, f64::INFINITY);
        for i in 0..8 {
            let outside = corners[i / 4][i % 4].map(f64::abs) - [self.half_a, self.half_b][i / 4];
            let squared = outside.map(|x| x.greater(0.0)).length_squared();
            best = select_unpredictable(squared < least, i, best);
            least = squared.lesser(least);
        }
        let (point, separation) = (corners[best / 4][best % 4], least.root());
        let foot = clamp(point, [self.half_a, self.half_b][best / 4]);
        let outward = point - foot;
        let from_b = [-pair.rotation.rotate(outward), corner(self.half_a, best as u32)];
        let [step, witness] = [[outward, foot], from_b][best / 4];
        Gap { normal: step / separation, separation, witness }
    }
}

/// The point of a box about the origin that is nearest to `point`.
#[inline(always)]
fn clamp<const D: usize>(point: Wide<D>, half: Wide<D>) -> Wide<D> {
    point.zip(half, |x, half| x.clamped(-half, half))
}
