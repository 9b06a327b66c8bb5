//! The nearest points of eight facets to a point or a segment.

use collide8_geometry::internal::math::Vector;

use super::geometry::{Corners, Facets};
use super::sat::{self, Faces, Planes};
use crate::lanes::{Floats, Lanes, Mask, Vectors};

/// The shortest step so far from the sides of each facet to a core.
struct Shortest<L: Lanes, const D: usize> {
    from: Vectors<L, D>,
    step: Vectors<L, D>,
    square: Floats<L>,
}

impl<L: Lanes, const D: usize> Shortest<L, D> {
    #[inline(always)]
    fn of_each(ends: impl Fn(usize) -> [Vectors<L, D>; 2]) -> Self {
        let [from, to] = ends(0);
        let mut shortest = Self { from, step: to - from, square: (to - from).length_squared() };
        for side in 1..D {
            let [from, to] = ends(side);
            let (step, square) = (to - from, (to - from).length_squared());
            let is_shorter = square.lt(shortest.square);
            shortest.from = Vectors::select(is_shorter, from, shortest.from);
            shortest.step = Vectors::select(is_shorter, step, shortest.step);
            shortest.square = square.lesser(shortest.square);
        }
        shortest
    }

    /// The planes across these steps, but those of the faces where `is_on_face`, with `lowest` on them.
    #[inline(always)]
    fn or_faces(
        &self,
        is_on_face: Mask<L>,
        faces: &Faces<L, D>,
        lowest: Vectors<L, D>,
    ) -> Planes<L, D> {
        let (distance, foot) = (self.square.sqrt(), lowest - faces.normal * faces.separation);
        // A step this short has no direction, and no point is claimed for it.
        let is_blurred = distance.le(self.from.largest_component() * 1e-3) & !is_on_face;
        Planes {
            normal: Vectors::select(is_on_face, faces.normal, self.step / distance),
            separation: is_on_face.select(faces.separation, distance),
            witness: Vectors::select(is_on_face, foot, self.from).nan_where(is_blurred),
        }
    }
}

#[inline(always)]
pub fn to_point<L: Lanes, const D: usize>(
    point: Vector<D>,
    facets: &Facets<D>,
    corners: &Corners<L, D>,
    faces: &Faces<L, D>,
) -> Planes<L, D> {
    let point = Vectors::splat(point.0);
    let shortest = Shortest::of_each(
        #[inline(always)]
        |side| {
            let (corner, edge) = (corners.0[side], corners.edge(side));
            let share = (edge.dot(point - corner) / edge.length_squared()).clamped(0.0, 1.0);
            [if D == 2 { corner } else { corner + edge * share }, point]
        },
    );
    shortest.or_faces(facets.clearance(corners, point).ge(0.0), faces, point)
}

/// A segment that crosses a facet gets the plane of least depth.
#[inline(always)]
pub fn to_segment<L: Lanes, const D: usize>(
    ends: &[Vector<D>; 2],
    facets: &Facets<D>,
    corners: &Corners<L, D>,
    faces: &Faces<L, D>,
    wanted: u8,
) -> Planes<L, D> {
    let (start, along) = (Vectors::<L, D>::splat(ends[0].0), Vectors::splat((ends[1] - ends[0]).0));
    let per_own = Floats::splat(1.0) / along.length_squared();
    let shortest = Shortest::of_each(
        #[inline(always)]
        |side| {
            let (mut on_side, edge) = (corners.0[side], corners.edge(side));
            if const { D == 3 } {
                // Cross products keep the digits that nearly parallel lines would cancel.
                let (offset, across) = (on_side - start, along.cross(edge));
                let of_lines = offset.cross(edge).dot(across) / across.length_squared();
                let share = (of_lines.clamped(0.0, 1.0) * edge.dot(along) - offset.dot(edge))
                    / edge.length_squared();
                on_side = on_side + edge * share.clamped(0.0, 1.0);
            }
            [on_side, start + along * ((on_side - start).dot(along) * per_own).clamped(0.0, 1.0)]
        },
    );

    let slope = faces.normal.dot(along);
    let is_falling = slope.lt(0.0);
    let (lowest, rising) = (start + along.only(is_falling), along.negated_where(is_falling));
    // The point in the plane if there is one, and else the nearest to it.
    let share = (-faces.separation / slope.abs()).clamped(0.0, 1.0);
    let is_over = facets.clearance(corners, lowest + rising * share).ge(0.0);
    let crosses = is_over & faces.separation.le(0.0);
    let planes = shortest.or_faces(is_over, faces, lowest);
    if crosses.bits() & wanted == 0 {
        return planes;
    }
    let tolerance = Floats::new(facets.tolerance);
    let deep = sat::with_segment([start, along], corners, faces, tolerance * 0.25);
    // The way out over a side is as long as the step to that side.
    let is_at_side = (shortest.square.sqrt() + deep.separation).abs().le(tolerance * 2.0);
    Planes {
        normal: Vectors::select(crosses, deep.normal, planes.normal),
        separation: crosses.select(deep.separation, planes.separation),
        witness: Vectors::select(crosses, shortest.from.nan_where(!is_at_side), planes.witness),
    }
}
