//! The separating axis test of eight triangles with a core.
//!
//! Its plane is that of least depth where the two overlap. Where they are apart it is a lower bound,
//! which is exact unless a vertex is nearest to an edge or to another vertex.

use super::Point;
use super::block::{Columns, Faces, Facets, Planes};
use super::body::LaneCore;
use crate::lanes::{Floats, LANES, Lanes, Vectors, set_bits};
use crate::narrow::polytope::{Polytope, load};

/// The least and the greatest height of a core along each direction.
#[inline(always)]
pub fn extents<L: Lanes>(core: LaneCore<'_>, direction: Vectors<L, 3>) -> (Floats<L>, Floats<L>) {
    match core {
        LaneCore::Point(point) => {
            (direction.dot(Vectors::splat(point.0)), direction.dot(Vectors::splat(point.0)))
        }
        LaneCore::Segment([start, end]) => {
            let (start, end) =
                (direction.dot(Vectors::splat(start.0)), direction.dot(Vectors::splat(end.0)));
            (start.lesser(end), start.greater(end))
        }
        LaneCore::Cuboid(half) => {
            let reach = direction.abs().dot(Vectors::splat(half.0));
            (-reach, reach)
        }
        LaneCore::Hull(hull) => {
            let (mut low, mut high) =
                (Floats::splat(f32::INFINITY), Floats::splat(f32::NEG_INFINITY));
            for &[x, y, z, _] in &hull.rows[..hull.vertex_count] {
                let height = direction.dot(Vectors::splat([x, y, z]));
                (low, high) = (low.lesser(height), high.greater(height));
            }
            (low, high)
        }
    }
}

impl<L: Lanes> Planes<L> {
    /// Takes the better way along an axis, given the separations along it and against it. It must win
    /// by more than `tie`, so that faces are preferred to edges.
    #[inline(always)]
    fn offer(&mut self, axis: Vectors<L, 3>, [along, against]: [Floats<L>; 2], tie: Floats<L>) {
        let separation = along.greater(against);
        let wins = separation.gt(self.separation + tie);
        self.normal = Vectors::select(wins, axis.negated_where(against.gt(along)), self.normal);
        self.separation = wins.select(separation, self.separation);
    }
}

/// For a segment from a start along a vector.
#[inline(always)]
pub fn with_segment<L: Lanes>(
    [start, along]: [Vectors<L, 3>; 2],
    facets: &Facets<L>,
    faces: &Faces<L>,
) -> Planes<L> {
    let (edges, mut planes) = (facets.edges(), faces.planes());
    for edge in edges {
        let axis = along.cross(edge).surely_normalized();
        let (first, second) = (axis.dot(start), axis.dot(start + along));
        let separations = [
            first.lesser(second) - facets.height(axis),
            -first.greater(second) - facets.height(-axis),
        ];
        planes.offer(axis, separations, facets.tolerance * 0.25);
    }
    planes
}

#[inline(always)]
pub fn with_cuboid<L: Lanes>(half: Point, facets: &Facets<L>, faces: &Faces<L>) -> Planes<L> {
    let ([a, b, c], tie, mut planes) = (facets.corners, facets.tolerance * 0.25, faces.planes());
    let (low, high) = (a.lesser(b).lesser(c), a.greater(b).greater(c));
    for k in 0..3 {
        planes.offer(Vectors::unit(k), [-high[k] - half[k], low[k] - half[k]], tie);
    }
    for (edge, [on, off]) in facets.edges().into_iter().zip([[a, c], [b, a], [c, b]]) {
        for k in 0..3 {
            let (i, j) = ((k + 1) % 3, (k + 2) % 3);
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

/// A hull has more features than a body has triangles, so here its faces and edges fill the lanes.
/// Triangles that are not `wanted` get their faces, and those beyond `cutoff` any plane that shows it.
#[inline(always)]
pub fn with_hull<L: Lanes>(
    hull: &Polytope,
    facets: &Facets<L>,
    faces: &Faces<L>,
    wanted: u8,
    cutoff: Floats<L>,
) -> Planes<L> {
    let (mut normals, mut separations) = (Columns::of(faces.normal), faces.separation.to_array());
    let [a, b, c] = facets.corners;
    let (corners, ties, cutoffs) = (
        [Columns::of(a), Columns::of(b), Columns::of(c)],
        (facets.tolerance * 0.25).to_array(),
        cutoff.to_array(),
    );
    for lane in set_bits(wanted).map(|lane| lane % LANES) {
        let triangle = [corners[0].lane(lane), corners[1].lane(lane), corners[2].lane(lane)];
        let (normal, separation) = best_face::<L>(hull, triangle);
        if separation > separations[lane] + ties[lane] {
            normals.set(lane, normal);
            separations[lane] = separation;
        }
        if separations[lane] <= cutoffs[lane]
            && let Some((normal, separation)) =
                best_edges::<L>(hull, triangle, separations[lane] + ties[lane])
        {
            normals.set(lane, normal);
            separations[lane] = separation;
        }
    }
    Planes { normal: normals.load(), separation: Floats::new(separations), ..faces.planes() }
}

/// The least height of a triangle along each direction.
#[inline(always)]
fn lowest<L: Lanes>([a, b, c]: [Point; 3], direction: Vectors<L, 3>) -> Floats<L> {
    let (a, b, c) = (Vectors::splat(a.0), Vectors::splat(b.0), Vectors::splat(c.0));
    direction.dot(a).lesser(direction.dot(b)).lesser(direction.dot(c))
}

#[inline(always)]
fn best_face<L: Lanes>(hull: &Polytope, triangle: [Point; 3]) -> (Point, f32) {
    let (mut best, mut normals) = (Floats::<L>::splat(f32::NEG_INFINITY), Vectors::<L, 3>::zero());
    for block in &hull.plane_blocks {
        let normal = load(&block.normal);
        let separation = lowest(triangle, normal) - Floats::new(block.offset.to_array());
        normals = Vectors::select(separation.gt(best), normal, normals);
        best = separation.greater(best);
    }
    let lane = best.lane_of_greatest();
    (-normals.lane(lane), best.lane(lane))
}

/// The best plane through an edge of each, if its separation is above `least`.
#[inline(always)]
fn best_edges<L: Lanes>(hull: &Polytope, triangle: [Point; 3], least: f32) -> Option<(Point, f32)> {
    let (mut best, mut normals) = (Floats::<L>::splat(least), Vectors::<L, 3>::zero());
    for block in &hull.edge_blocks {
        let (first, second) = (load(&block.face_normals[0]), load(&block.face_normals[1]));
        let (point, direction) = (load(&block.point), load(&block.direction));
        for k in 0..3 {
            let edge = Vectors::splat((triangle[(k + 1) % 3] - triangle[k]).0);
            // An edge supports the hull across another only if it is on the outline seen along that.
            let (slope, other_slope) = (first.dot(edge), second.dot(edge));
            let is_on_outline = (slope * other_slope).lt(0.0);
            let axis = direction.cross(edge).negated_where(slope.lt(0.0));
            let square = axis.length_squared();
            let gap = axis.dot(Vectors::splat(triangle[k].0) - point);
            let beyond = axis.dot(Vectors::splat((triangle[(k + 2) % 3] - triangle[k]).0));
            let is_sound = is_on_outline & beyond.ge(0.0) & square.gt(edge.length_squared() * 1e-8);
            let separation = gap / square.sqrt();
            let wins = is_sound & separation.gt(best);
            normals = Vectors::select(wins, axis, normals);
            best = wins.select(separation, best);
        }
    }
    let lane = best.lane_of_greatest();
    let normal = normals.lane(lane);
    (best.lane(lane) > least).then(|| (-normal / normal.length(), best.lane(lane)))
}
