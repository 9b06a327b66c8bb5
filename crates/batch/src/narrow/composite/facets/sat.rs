//! The separating axis test of eight facets with a core.
//!
//! Its plane is that of least depth where the two overlap. Where they are apart it is a lower bound,
//! which is exact unless a vertex is nearest to an edge or to another vertex.

use collide8_geometry::internal::math::Vector;

use super::geometry::Corners;
use crate::lanes::{Floats, Lanes, Mask, Vectors};
use crate::narrow::composite::body_core::Core;
use crate::narrow::polytope::Polytope;

/// The planes that part eight facets from a core.
pub struct Planes<L: Lanes, const D: usize> {
    /// Out of the facet.
    pub normal: Vectors<L, D>,
    /// The true one, or less if the shapes are apart and no `witness` is known.
    pub separation: Floats<L>,
    /// The facet's nearest point, or NaN.
    pub witness: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> Planes<L, D> {
    /// Takes the better way along an axis, given the separations along it and against it. It must win
    /// by more than `tie`, so that faces are preferred to edges.
    #[inline(always)]
    fn offer(&mut self, axis: Vectors<L, D>, [along, against]: [Floats<L>; 2], tie: Floats<L>) {
        let separation = along.greater(against);
        let wins = separation.gt(self.separation + tie);
        self.normal = Vectors::select(wins, axis.negated_where(against.gt(along)), self.normal);
        self.separation = wins.select(separation, self.separation);
    }
}

/// The side of each facet that a core is least deep in.
#[derive(Clone, Copy)]
pub struct Faces<L: Lanes, const D: usize> {
    pub is_back: Mask<L>,
    pub normal: Vectors<L, D>,
    /// Minus infinity where there is no area.
    pub separation: Floats<L>,
}

impl<L: Lanes, const D: usize> Faces<L, D> {
    /// For facets through `corner`, some of which have the core's centre behind them. With them comes
    /// the lowest vertex of a hull, as seen from the side of its centre.
    #[inline(always)]
    pub fn of(
        core: &Core<'_, D>,
        corner: Vectors<L, D>,
        front: Vectors<L, D>,
        is_behind: Mask<L>,
    ) -> (Self, Vectors<L, D>) {
        let (up, mut lowest) = (front.negated_where(is_behind), Vectors::zero());
        let (mut is_back, plane) = (is_behind, up.dot(corner));
        let separation = match core {
            Core::Point(point) => up.dot(Vectors::splat(point.0)) - plane,
            Core::Segment([start, end]) => {
                up.dot(Vectors::splat(start.0)).lesser(up.dot(Vectors::splat(end.0))) - plane
            }
            Core::Cuboid(half) => -up.abs().dot(Vectors::splat(half.0)) - plane,
            Core::Hull(hull) => {
                let (mut low, mut high) =
                    (Floats::splat(f32::INFINITY), Floats::splat(f32::NEG_INFINITY));
                for &row in &hull.rows[..hull.vertex_count] {
                    let vertex = Vectors::splat(Vector(row).resized().0);
                    let height = up.dot(vertex);
                    lowest = Vectors::select(height.lt(low), vertex, lowest);
                    (low, high) = (low.lesser(height), high.greater(height));
                }
                // The centre of a hull need not be midway between its extremes.
                is_back = is_back ^ (plane - high).gt(low - plane);
                (plane - high).greater(low - plane)
            }
        };
        let separation = separation.greater(f32::NEG_INFINITY);
        (Self { is_back, normal: front.negated_where(is_back), separation }, lowest)
    }

    #[inline(always)]
    pub fn planes(&self) -> Planes<L, D> {
        let witness = Vectors::splat([f32::NAN; D]);
        Planes { normal: self.normal, separation: self.separation, witness }
    }
}

/// For a segment from a start along a vector.
#[inline(always)]
pub fn with_segment<L: Lanes, const D: usize>(
    [start, along]: [Vectors<L, D>; 2],
    corners: &Corners<L, D>,
    faces: &Faces<L, D>,
    tie: Floats<L>,
) -> Planes<L, D> {
    let mut planes = faces.planes();
    for k in 0..if D == 2 { 1 } else { D } {
        let axis = if D == 2 { along.perpendicular() } else { along.cross(corners.edge(k)) };
        let axis = axis.surely_normalized();
        let (first, second) = (axis.dot(start), axis.dot(start + along));
        let separations = [
            first.lesser(second) - corners.height(axis),
            -first.greater(second) - corners.height(-axis),
        ];
        planes.offer(axis, separations, tie);
    }
    planes
}

#[inline(always)]
pub fn with_cuboid<L: Lanes, const D: usize>(
    half: Vector<D>,
    corners: &Corners<L, D>,
    faces: &Faces<L, D>,
    tie: Floats<L>,
) -> Planes<L, D> {
    let ((low, high), mut planes) = (corners.bounds(), faces.planes());
    for k in 0..D {
        planes.offer(Vectors::unit(k), [-high[k] - half[k], low[k] - half[k]], tie);
    }
    for side in 0..if D == 2 { 0 } else { D } {
        let (edge, on, off) = (corners.edge(side), corners.0[side], corners.0[(side + 2) % D]);
        for k in 0..D {
            let (i, j) = ((k + 1) % D, (k + 2) % D);
            let square = edge[i] * edge[i] + edge[j] * edge[j];
            let scale = (Floats::splat(1.0) / square.sqrt()).nan_where(square.lt(1e-30));
            let mut axis = Vectors::zero();
            (axis[i], axis[j]) = (-edge[j] * scale, edge[i] * scale);
            let (on, off) =
                (axis[i] * on[i] + axis[j] * on[j], axis[i] * off[i] + axis[j] * off[j]);
            let reach = axis[i].abs() * half[i] + axis[j].abs() * half[j];
            planes.offer(axis, [-on.greater(off) - reach, on.lesser(off) - reach], tie);
        }
    }
    planes
}

/// The normal and the separation of the face of a hull that best parts it from one facet.
///
/// A hull has more features than a body has facets, so here its faces and edges fill the lanes.
#[inline(always)]
pub fn best_face<L: Lanes, const D: usize>(
    hull: &Polytope,
    facet: &Corners<L, D>,
) -> (Vector<D>, f32) {
    let (mut best, mut normals) = (Floats::<L>::splat(f32::NEG_INFINITY), Vectors::zero());
    for block in 0..hull.plane_blocks::<D>() {
        let (outward, offset) = hull.planes(block);
        let (normal, separation) = (-outward, -facet.height(-outward) - offset);
        normals = Vectors::select(separation.gt(best), normal, normals);
        best = separation.greater(best);
    }
    let lane = best.lane_of_greatest();
    (normals.lane(lane), best.lane(lane))
}

/// The best plane through an edge of a hull and one of the `sides`, if its separation is above `least`.
#[inline(always)]
pub fn best_edges<L: Lanes, const D: usize>(
    hull: &Polytope,
    facet: &Corners<L, D>,
    sides: [bool; D],
    least: f32,
) -> Option<(Vector<D>, f32)> {
    let (mut best, mut normals) = (Floats::<L>::splat(least), Vectors::<L, D>::zero());
    for k in (0..D).filter(|&k| sides[k]) {
        let (corner, edge, to_third) = (facet.0[k], facet.edge(k), -facet.edge((k + 2) % D));
        let least_square = edge.length_squared() * 1e-8;
        hull.visit_silhouette::<L, D>(
            edge.lane(0),
            #[inline(always)]
            |block| {
                // An edge supports the hull across another only if it is on the outline seen along that.
                let slope = block.face_normals[0].dot(edge);
                let is_on_outline = (slope * block.face_normals[1].dot(edge)).lt(0.0);
                let axis = block.direction.cross(edge).negated_where(slope.lt(0.0));
                let square = axis.length_squared();
                let is_sound = is_on_outline & axis.dot(to_third).ge(0.0) & square.gt(least_square);
                let separation = axis.dot(corner - block.point) / square.sqrt();
                let wins = is_sound & separation.gt(best);
                normals = Vectors::select(wins, axis, normals);
                best = wins.select(separation, best);
            },
        );
    }
    let lane = best.lane_of_greatest();
    let normal = normals.lane(lane);
    (best.lane(lane) > least).then(|| (-normal / normal.length(), best.lane(lane)))
}
