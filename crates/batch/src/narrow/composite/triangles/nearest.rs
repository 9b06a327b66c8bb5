//! The nearest points of eight triangles to a point or a segment.

use super::block::{Faces, Facets, Planes};
use super::{Point, sat};
use crate::lanes::{Floats, Lanes, Mask, Vectors};

/// The shortest step so far from each triangle to a core.
struct Shortest<L: Lanes> {
    from: Vectors<L, 3>,
    step: Vectors<L, 3>,
    square: Floats<L>,
}

impl<L: Lanes> Shortest<L> {
    #[inline(always)]
    fn new() -> Self {
        Self { from: Vectors::zero(), step: Vectors::zero(), square: Floats::splat(f32::INFINITY) }
    }

    #[inline(always)]
    fn offer(&mut self, from: Vectors<L, 3>, to: Vectors<L, 3>) {
        let (step, square) = (to - from, (to - from).length_squared());
        let is_shorter = square.lt(self.square);
        self.from = Vectors::select(is_shorter, from, self.from);
        self.step = Vectors::select(is_shorter, step, self.step);
        self.square = square.lesser(self.square);
    }

    /// The planes across these steps, but those of the faces where `is_on_face`, with `lowest` on them.
    #[inline(always)]
    fn or_faces(self, is_on_face: Mask<L>, faces: &Faces<L>, lowest: Vectors<L, 3>) -> Planes<L> {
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

/// The triangles that `point` is over.
#[inline(always)]
fn is_over<L: Lanes>(point: Vectors<L, 3>, facets: &Facets<L>) -> Mask<L> {
    let (edges, mut is_over) = (facets.edges(), !Mask::none());
    for k in 0..3 {
        is_over = is_over & facets.front.cross(edges[k]).dot(point - facets.corners[k]).ge(0.0);
    }
    is_over
}

#[inline(always)]
pub fn to_point<L: Lanes>(point: Point, facets: &Facets<L>, faces: &Faces<L>) -> Planes<L> {
    let (point, edges, mut shortest) = (Vectors::splat(point.0), facets.edges(), Shortest::new());
    for k in 0..3 {
        let (corner, edge) = (facets.corners[k], edges[k]);
        let share = (edge.dot(point - corner) / edge.length_squared()).clamped(0.0, 1.0);
        shortest.offer(corner + edge * share, point);
    }
    shortest.or_faces(is_over(point, facets), faces, point)
}

/// A segment that crosses a triangle gets the plane of least depth.
#[inline(always)]
pub fn to_segment<L: Lanes>(
    ends: [Point; 2],
    facets: &Facets<L>,
    faces: &Faces<L>,
    wanted: u8,
) -> Planes<L> {
    let (start, along) = (Vectors::<L, 3>::splat(ends[0].0), Vectors::splat((ends[1] - ends[0]).0));
    let (edges, mut shortest) = (facets.edges(), Shortest::new());
    let per_own = Floats::splat(1.0) / along.length_squared();
    for k in 0..3 {
        let (corner, edge, offset) = (facets.corners[k], edges[k], facets.corners[k] - start);
        let (square, shared) = (edge.length_squared(), edge.dot(along));
        // Cross products keep the digits that nearly parallel lines would cancel.
        let across = along.cross(edge);
        let of_lines = offset.cross(edge).dot(across) / across.length_squared();
        let share =
            ((of_lines.clamped(0.0, 1.0) * shared - offset.dot(edge)) / square).clamped(0.0, 1.0);
        let on_core = ((offset.dot(along) + share * shared) * per_own).clamped(0.0, 1.0);
        shortest.offer(corner + edge * share, start + along * on_core);
    }

    let slope = faces.normal.dot(along);
    let is_falling = slope.lt(0.0);
    let (lowest, rising) = (start + along.only(is_falling), along.negated_where(is_falling));
    // The point in the plane if there is one, and else the nearest to it.
    let share = (-faces.separation / slope.abs()).clamped(0.0, 1.0);
    let nearest = lowest + rising * share;
    let is_over = is_over(nearest, facets);
    let crosses = is_over & faces.separation.le(0.0);
    let planes = shortest.or_faces(is_over, faces, lowest);
    if crosses.bits() & wanted == 0 {
        return planes;
    }
    let deep = sat::with_segment([start, along], facets, faces);
    Planes {
        normal: Vectors::select(crosses, deep.normal, planes.normal),
        separation: crosses.select(deep.separation, planes.separation),
        witness: planes.witness.nan_where(crosses),
    }
}
