//! Paths against triangles, sharp or rounded.
//!
//! The sharp test is watertight. Each vertex is projected along the path on its own, so triangles
//! that share it see the same point, and the side of an edge on which the path passes is then
//! decided without error.

use collide8_geometry::internal::math::{Real, Vector};

use super::cast::{Entry, Path, earliest};
use super::nearest::{self, edges_of};
use super::round::{enter_capsule, is_within};
use super::vector::{Wide, cross, square_to, unit};

/// The stretch of a whole line that is in a shape.
#[derive(Clone, Copy)]
pub struct Passage<const D: usize> {
    /// Its fraction may be negative.
    pub entry: Entry<D>,
    pub exit: f64,
    /// A bound on the rounding error of the two fractions.
    pub error: f64,
}

impl<const D: usize> Passage<D> {
    /// The first touch from fraction 0 on.
    #[inline]
    pub fn first_touch(self) -> Option<Entry<D>> {
        if self.entry.fraction > self.error {
            Some(self.entry)
        } else {
            (self.exit >= -self.error).then_some(Entry::START)
        }
    }
}

/// Where a path first comes within `radius` of a triangle.
#[inline]
pub fn cast<const D: usize>(
    vertices: [Wide<D>; 3],
    radius: f64,
    path: Path<D>,
) -> Option<Entry<D>> {
    if radius == 0.0 {
        return cast_along_line(path, |line| passage(vertices, line));
    }
    if is_within(radius, nearest::on_triangle(vertices, path.start), path.start) {
        return Some(Entry::START);
    }
    let edges = edges_of(vertices).into_iter();
    enter_face(vertices, radius, path)
        .or_else(|| earliest(edges.filter_map(|edge| enter_capsule(edge, radius, path))))
}

/// The first touch of a path on a shape, given the passage of any line through that shape.
#[inline]
pub fn cast_along_line<const D: usize>(
    path: Path<D>,
    passage: impl FnOnce(Path<D>) -> Option<Passage<D>>,
) -> Option<Entry<D>> {
    // A point is in the shape if a line from it, whichever way, starts there.
    let is_still = path.step == Wide::ZERO;
    let line = if is_still { Path { step: Wide::along(0, 1.0), ..path } } else { path };
    passage(line)?.first_touch().filter(|entry| !is_still || entry.is_start())
}

/// Where a path from outside enters a flat face of a rounded triangle. There are none in 2D.
#[inline]
fn enter_face<const D: usize>(
    vertices: [Wide<D>; 3],
    radius: f64,
    path: Path<D>,
) -> Option<Entry<D>> {
    let front: Wide<D> = nearest::face_normal(vertices)?.resized();
    let normal = if front.dot(path.step) > 0.0 { -front } else { front };
    if normal.dot(path.step) == 0.0 {
        return None;
    }
    let face = vertices.map(|vertex| vertex + normal * radius);
    let Passage { entry, error, .. } = passage(face, path)?;
    (entry.fraction >= -error).then(|| Entry { fraction: entry.fraction.greater(0.0), normal })
}

/// A vertex as seen along a line.
#[derive(Clone, Copy)]
struct Projected {
    /// Where it is beside the line, which is at the origin.
    beside: Wide<2>,
    /// How far along the line it is.
    fraction: f64,
}

/// The stretch of a line that is in a triangle. The line's step must not be zero.
#[inline]
pub fn passage<const D: usize>(vertices: [Wide<D>; 3], line: Path<D>) -> Option<Passage<D>> {
    let step = line.step.resized::<3>();
    let z = (1..D).fold(0, |z, k| if step[k].abs() > step[z].abs() { k } else { z });
    let (x, y) = ((z + 1) % 3, (z + 2) % 3);
    let relative = vertices.map(|vertex| (vertex - line.start).resized::<3>());
    let beside = relative
        .map(|v| Vector([v[x] * step[z] - v[z] * step[x], v[y] * step[z] - v[z] * step[y]]));
    // Rounding can turn a side to zero but never to the other side, so the cheap form may reject.
    let sides = edges_of(beside);
    if are_mixed(sides.map(|[from, to]| from.cross(to))) {
        return None;
    }
    let [weight_c, weight_a, weight_b] = sides.map(|[from, to]| exact_cross(from, to));
    if are_mixed([weight_a, weight_b, weight_c]) {
        return None;
    }

    let [a, b, c] = relative.map(|v| v[z] / step[z]);
    let error = 16.0 * f64::EPSILON * (a.abs() + b.abs() + c.abs());
    let total = weight_a + weight_b + weight_c;
    if total == 0.0 {
        let projected = [0, 1, 2].map(|i| Projected { beside: beside[i], fraction: [a, b, c][i] });
        return edge_on(vertices, projected, line.step, error);
    }
    let fraction = (weight_a * a + weight_b * b + weight_c * c) / total;
    let front: Wide<D> = cross(vertices[1] - vertices[0], vertices[2] - vertices[0]).resized();
    let facing = if front.dot(line.step) > 0.0 { Wide::ZERO - front } else { front };
    let normal = unit(facing).or_else(|| unit(-line.step))?;
    Some(Passage { entry: Entry { fraction, normal }, exit: fraction, error })
}

/// The passage of a line that shares a plane with the triangle, and so enters through an edge.
fn edge_on<const D: usize>(
    vertices: [Wide<D>; 3],
    projected: [Projected; 3],
    step: Wide<D>,
    error: f64,
) -> Option<Passage<D>> {
    let (mut first, mut exit) = (None::<((f64, bool), Wide<D>)>, f64::MIN);
    for [from, to, other] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        let Some(fraction) = crossing(projected[from], projected[to]) else { continue };
        let across = square_to(vertices[to] - vertices[from], -step);
        // Two edges tie at a vertex, and only one that has the triangle behind it gives a normal.
        let is_unfit = across == Wide::ZERO || across.dot(vertices[other] - vertices[from]) > 0.0;
        let rank = (fraction, is_unfit);
        if first.is_none_or(|(best, _)| rank < best) {
            first = Some((rank, across));
        }
        exit = fraction.greater(exit);
    }
    let ((fraction, _), across) = first?;
    let normal = unit(across).or_else(|| unit(-step))?;
    Some(Passage { entry: Entry { fraction, normal }, exit, error })
}

/// Where the line crosses an edge that shares a plane with it. For an edge on the line this is the
/// edge's start; its end is the start of the next.
fn crossing(from: Projected, to: Projected) -> Option<f64> {
    if from.beside == Wide::ZERO {
        Some(from.fraction)
    } else if to.beside == Wide::ZERO {
        Some(to.fraction)
    } else {
        let (before, after) = (from.beside.length(), to.beside.length());
        (from.beside.dot(to.beside) < 0.0)
            .then(|| (from.fraction * after + to.fraction * before) / (before + after))
    }
}

#[inline]
fn are_mixed([a, b, c]: [f64; 3]) -> bool {
    ((a < 0.0) | (b < 0.0) | (c < 0.0)) & ((a > 0.0) | (b > 0.0) | (c > 0.0))
}

/// The cross product, accurate however much its two terms cancel.
#[inline]
fn exact_cross(a: Wide<2>, b: Wide<2>) -> f64 {
    let ([left, left_error], [right, right_error]) = (product(a[0], b[1]), product(a[1], b[0]));
    (left - right) + (left_error - right_error)
}

/// A rounded product and what the rounding lost, by Dekker's method.
#[inline]
fn product(a: f64, b: f64) -> [f64; 2] {
    let halves = |x: f64| {
        let spread = x * f64::from((1 << 27) + 1);
        let high = spread - (spread - x);
        [high, x - high]
    };
    let ([a_high, a_low], [b_high, b_low], rounded) = (halves(a), halves(b), a * b);
    [rounded, a_high * b_high - rounded + a_high * b_low + a_low * b_high + a_low * b_low]
}
