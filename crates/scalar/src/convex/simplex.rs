//! GJK's distance subalgorithm: the nearest point of a segment, a triangle or a tetrahedron.
//!
//! It goes by signed volumes. A vertex's barycentric weight is in proportion to the signed length,
//! area or volume of the simplex with the origin in that vertex's place. If all are positive, the
//! origin projects inside. Otherwise the nearest point is on a side opposite a vertex whose
//! weight is not.

use core::array::from_fn;

use collide8_geometry::internal::math::Vector;

use super::pair::Vertex;
use crate::precise::vector::{Wide, cross};

/// Up to `D + 1` vertices of A - B, and the weights of a point among them.
#[derive(Clone, Copy)]
pub struct Simplex<const D: usize> {
    vertices: [Vertex<D>; 4],
    /// Positive, but not scaled to sum to 1.
    weights: [f64; 4],
    len: usize,
}

impl<const D: usize> Simplex<D> {
    pub const EMPTY: Self = Self {
        vertices: [Vertex { difference: Vector::ZERO, a: Vector::ZERO, indices: [0; 2] }; 4],
        weights: [0.0; 4],
        len: 0,
    };

    #[inline(always)]
    pub fn vertices(&self) -> &[Vertex<D>] {
        &self.vertices[..self.len]
    }

    #[inline(always)]
    pub fn vertices_mut(&mut self) -> &mut [Vertex<D>] {
        &mut self.vertices[..self.len]
    }

    /// Adds a vertex to `D` or fewer.
    #[inline(always)]
    pub fn push(&mut self, vertex: Vertex<D>) {
        debug_assert!(self.len <= D, "a full simplex holds the origin, and needs no more vertices");
        self.vertices[self.len] = vertex;
        self.len += 1;
    }

    /// The weights of the point that [`reduce`](Self::reduce) found, summing to 1.
    #[inline(always)]
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        let scale = 1.0 / self.weights[..self.len].iter().sum::<f64>();
        self.weights[..self.len].iter().map(move |weight| weight * scale)
    }

    /// The point of A that goes with that point.
    #[inline(always)]
    pub fn witness(&self) -> Wide<D> {
        // Blending differences keeps a coordinate exact if all the vertices share it.
        let first = self.vertices[0].a;
        let blend = self.vertices().iter().zip(self.weights()).skip(1);
        blend.fold(first, |sum, (vertex, weight)| sum + (vertex.a - first) * weight)
    }

    /// Keeps only the vertices that span the point nearest to `target`, and returns the step from
    /// that point to `target`. It is zero if `D + 1` vertices are left.
    ///
    /// `last_stays` promises that the last vertex is among them, which saves work.
    #[inline(always)]
    pub fn reduce(&mut self, target: Wide<D>, last_stays: bool) -> Wide<D> {
        let point = |i: usize| self.vertices[i].difference - target;
        let nearest = match self.len {
            1 => Nearest::vertex(point(0), 0),
            2 => segment(point(0), point(1), [0, 1]),
            4 if D == 3 => tetrahedron(from_fn(point), last_stays),
            _ => triangle([point(0), point(1), point(2)], [0, 1, 2], last_stays),
        };
        let mut kept = 0;
        for i in 0..=D {
            (self.vertices[kept], self.weights[kept]) = (self.vertices[i], nearest.weights[i]);
            kept += usize::from(nearest.weights[i] > 0.0);
        }
        self.len = kept;
        debug_assert!(kept > 0, "the nearest point is spanned by a vertex at least");
        debug_assert!(
            kept <= D || nearest.point == Vector::ZERO,
            "a full simplex holds its target"
        );
        -nearest.point
    }
}

/// The point of a simplex that is nearest to the origin.
///
/// It is built from the simplex's edges, not blended from its vertices. Its direction is thus
/// normal to the edges even when they are a billion times longer than it is.
#[derive(Clone, Copy)]
struct Nearest<const D: usize> {
    point: Wide<D>,
    /// By the vertex's slot in the whole simplex.
    weights: [f64; 4],
}

impl<const D: usize> Nearest<D> {
    const NONE: Self = Self { point: Vector([f64::INFINITY; D]), weights: [0.0; 4] };

    #[inline(always)]
    fn new<const N: usize>(point: Wide<D>, slots: [usize; N], own_weights: [f64; N]) -> Self {
        let mut weights = [0.0; 4];
        for i in 0..N {
            weights[slots[i]] = own_weights[i];
        }
        Self { point, weights }
    }

    #[inline(always)]
    fn vertex(point: Wide<D>, slot: usize) -> Self {
        Self::new(point, [slot], [1.0])
    }

    #[inline(always)]
    fn or_nearer(self, other: Self) -> Self {
        if other.point.length_squared() < self.point.length_squared() { other } else { self }
    }
}

#[inline(always)]
fn segment<const D: usize>(a: Wide<D>, b: Wide<D>, slots: [usize; 2]) -> Nearest<D> {
    let edge = b - a;
    let weights = [b.dot(edge), -a.dot(edge)];
    if weights[0] <= 0.0 {
        return Nearest::vertex(b, slots[1]);
    }
    if weights[1] <= 0.0 {
        return Nearest::vertex(a, slots[0]);
    }
    let across = if D == 2 {
        edge.resized::<2>().perpendicular().resized() * -cross(a, edge)[2]
    } else {
        edge.resized::<3>().cross(cross(a, edge)).resized()
    };
    Nearest::new(across * (1.0 / edge.length_squared()), slots, weights)
}

#[inline(always)]
fn triangle<const D: usize>(
    [a, b, c]: [Wide<D>; 3],
    [i, j, k]: [usize; 3],
    last_stays: bool,
) -> Nearest<D> {
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let normal = cross(ca, ab);
    let along_normal = |v: Wide<3>| if D == 2 { v[2] * normal[2] } else { v.dot(normal) };
    let area = along_normal(normal);
    // The normal of a triangle this thin is all rounding error; one of its edges does as well.
    let is_sliver = area <= 1e-28 * ab.length_squared() * ca.length_squared();
    let weights =
        [along_normal(cross(b, bc)), along_normal(cross(c, ca)), along_normal(cross(a, ab))];
    let [past_bc, past_ca, past_ab] = weights.map(|weight| weight <= 0.0 || is_sliver);
    if !(past_bc | past_ca | past_ab) {
        let point = if D == 2 { Vector::ZERO } else { normal * (normal.dot(a.resized()) / area) };
        return Nearest::new(point.resized(), [i, j, k], weights);
    }
    let mut nearest = Nearest::NONE;
    if past_bc {
        nearest = segment(b, c, [j, k]);
    }
    if past_ca {
        nearest = nearest.or_nearer(segment(a, c, [i, k]));
    }
    if past_ab && !(last_stays && (past_bc | past_ca)) {
        nearest = nearest.or_nearer(segment(a, b, [i, j]));
    }
    nearest
}

fn tetrahedron<const D: usize>(points: [Wide<D>; 4], last_stays: bool) -> Nearest<D> {
    /// The face opposite each vertex, all wound the same way, with the last vertex last.
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [2, 0, 3], [0, 1, 3], [1, 0, 2]];
    let normals = FACES.map(|[i, j, k]| cross(points[j] - points[i], points[k] - points[i]));
    let volumes: [f64; 4] = from_fn(|face| normals[face].dot(points[FACES[face][2]].resized()));
    let whole: f64 = volumes.iter().sum();
    let mut weights = volumes.map(|volume| volume * 1.0f64.copysign(whole));
    if weights.iter().all(|&weight| weight > 0.0) {
        // The volumes of a needle are inexact, and blend to a point beside the origin. Correct them.
        let residual = (0..4).fold(Vector::ZERO, |sum, i| sum + points[i] * weights[i]) / whole;
        weights = from_fn(|face| weights[face] + normals[face].dot(residual.resized()));
    }
    let is_past = weights.map(|weight| weight <= 0.0);
    if !is_past.contains(&true) {
        return Nearest { point: Vector::ZERO, weights };
    }
    let faces = if last_stays && is_past[..3].contains(&true) { 3 } else { 4 };
    let mut nearest = Nearest::NONE;
    for face in (0..faces).filter(|&face| is_past[face]) {
        let [i, j, k] = FACES[face];
        let corners = [points[i], points[j], points[k]];
        nearest = nearest.or_nearer(triangle(corners, [i, j, k], last_stays && face < 3));
    }
    nearest
}
