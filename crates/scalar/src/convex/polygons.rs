//! The overlap of two small 2D cores, by separating axes.

use core::array::from_fn;
use core::hint::select_unpredictable;

use collide8_geometry::internal::{Real, Vector};

use super::pair::{Gap, PRECISION, ShapePair};
use super::solid::{Core, corner, magnitude};
use crate::precise::nearest::on_segment;
use crate::precise::vector::{Wide, unit, wide};

/// Up to this many vertices, trying every edge against every vertex is quicker than GJK and EPA.
pub const MAX_VERTICES: usize = 8;

/// Whether a core is a polygon with an area, so that its edges and the other's are all the axes.
#[inline(always)]
pub fn has_area(core: &Core<2>) -> bool {
    matches!(core, Core::Hull(hull) if hull.vertices().len() > 2)
}

/// The overlap of cores that touch, or `Some(None)` if they are more than `cutoff` apart.
///
/// `None` if the cores are apart within the cutoff, or are not both outlines of up to `N` vertices.
/// One of them must have an area, or they must be known to touch.
pub fn overlap<const N: usize>(pair: &ShapePair<2>, cutoff: f64) -> Option<Option<Gap<2>>> {
    let (a, local_b) = (outline::<N>(&pair.a.core)?, outline::<N>(&pair.b.core)?);
    let b = from_fn(|i| pair.place(local_b[i]));
    let ((edge_a, signed_square_a), (edge_b, signed_square_b)) =
        (best_edge(&a, &b), best_edge(&b, &a));
    let is_edge_of_a = signed_square_a >= signed_square_b;
    let signed_square = signed_square_a.greater(signed_square_b);
    let (own, other, edge) = select_unpredictable(is_edge_of_a, (&a, &b, edge_a), (&b, &a, edge_b));
    let ends = [own[edge], own[(edge + 1) % N]];
    let tolerance =
        PRECISION * (magnitude(pair.translation) + magnitude(ends[0]) + magnitude(ends[1]));
    if signed_square > (cutoff + tolerance) * (cutoff + tolerance) {
        return Some(None);
    }
    if signed_square > tolerance * tolerance {
        return None;
    }
    let outward = unit(-(ends[1] - ends[0]).perpendicular())?;
    let deeper = |best: Wide<2>, &point: &Wide<2>| {
        select_unpredictable(outward.dot(point) < outward.dot(best), point, best)
    };
    let deepest = other.iter().fold(other[0], deeper);
    let separation = outward.dot(deepest - ends[0]);
    let separation = if separation < -tolerance { separation } else { 0.0 };
    // Where two edges are parallel the vertex may overhang, and its foot is the other edge's end.
    let foot = on_segment(ends, deepest);
    let (normal, witness) = select_unpredictable(
        is_edge_of_a,
        (outward, foot),
        (-outward, foot + outward * separation),
    );
    Some(Some(Gap { normal, separation, witness }))
}

/// The vertices of a core, counter-clockwise, with the last one repeated to make `N`.
#[inline(always)]
fn outline<const N: usize>(core: &Core<2>) -> Option<[Wide<2>; N]> {
    let points = match *core {
        Core::Hull(hull) => hull.vertices(),
        Core::Points(points @ [_, _]) => points,
        Core::Cuboid(half) if N >= 4 => {
            return Some(from_fn(|i| corner(half, [0, 1, 3, 2][i.min(3)])));
        }
        _ => return None,
    };
    let last = points.last().filter(|_| points.len() <= N)?;
    Some(from_fn(|i| wide(*points.get(i).unwrap_or(last))))
}

/// The edge of `own` that `other` is farthest in front of, and that distance times its magnitude.
#[inline(always)]
fn best_edge<const N: usize>(own: &[Wide<2>; N], other: &[Wide<2>; N]) -> (usize, f64) {
    // An array for each coordinate lets the compiler take several edges at once.
    let xs: [f64; N] = from_fn(|i| own[(i + 1) % N][1] - own[i][1]);
    let ys: [f64; N] = from_fn(|i| own[i][0] - own[(i + 1) % N][0]);
    let mut lowest = [f64::INFINITY; N];
    for &Vector([x, y]) in other {
        for i in 0..N {
            lowest[i] = lowest[i].lesser(xs[i] * x + ys[i] * y);
        }
    }
    let mut best = (0, f64::NEG_INFINITY);
    for i in 0..N {
        let height = lowest[i] - (xs[i] * own[i][0] + ys[i] * own[i][1]);
        // An edge of no length gives NaN, which never wins.
        let signed_square = height * height.abs() / (xs[i] * xs[i] + ys[i] * ys[i]);
        best = (
            select_unpredictable(signed_square > best.1, i, best.0),
            signed_square.greater(best.1),
        );
    }
    best
}
