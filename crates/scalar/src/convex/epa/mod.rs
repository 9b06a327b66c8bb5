//! The depth of two cores that overlap: the expanding polytope algorithm (EPA).
//!
//! A polytope grows inside the Minkowski difference A - B, around the origin. Its nearest facet bounds
//! the depth from below, and the support point along that facet's normal bounds it from above. That
//! point is added to the polytope until the bounds meet. Where it has no room for that, polytopes
//! are finished by an `exhaustive` search.

mod exhaustive;
pub mod polygon;
pub mod polyhedron;
mod polytope;
mod vertices;

use collide8_geometry::QueryError;
use collide8_geometry::internal::math::{Real, Vector};

use self::polytope::{Facet, Polytope};
use self::vertices::Vertices;
use super::gjk::Gjk;
use super::pair::{Gap, ShapePair, Vertex};
use super::simplex::Simplex;
use crate::precise::vector::{Wide, cross, unit_or_x};

/// The relative error that is accepted when the polytope can grow no further.
const LAST_RESORT: f64 = 2.5e-4;

/// The depth of cores that `gjk` found to touch.
#[inline]
pub fn depth<const D: usize, P: Polytope<D>>(
    pair: &ShapePair<D>,
    gjk: &Gjk<D>,
) -> Result<Gap<D>, QueryError> {
    let (gap, error) = expand::<D, P>(pair, gjk)?;
    if error <= pair.stalled_precision() {
        return Ok(gap);
    }
    let last_resort = (error <= LAST_RESORT).then_some(gap);
    exhaustive::depth(pair).or(last_resort).ok_or(QueryError::NotConverged)
}

/// The best answer that the polytope gives, and its relative error.
#[inline(never)]
fn expand<const D: usize, P: Polytope<D>>(
    pair: &ShapePair<D>,
    gjk: &Gjk<D>,
) -> Result<(Gap<D>, f64), QueryError> {
    let mut vertices = Vertices::new();
    let simplex = &mut vertices.whole;
    simplex.extend(gjk.simplex.vertices().iter().copied());
    let mut size = gjk.size;
    while simplex.len() <= D {
        // The origin is on the simplex. If A - B reaches no further along a normal of the simplex,
        // the origin is on its boundary too, as it always is when A - B is flat.
        let normal = normal_of(simplex);
        let vertex = pair.support(normal)?;
        size = size.greater(pair.size_at(&vertex));
        let base = normal.dot(simplex[0].difference).greater(0.0);
        if normal.dot(vertex.difference) - base <= pair.precision() * size {
            return Ok((Gap { normal, separation: 0.0, witness: gjk.simplex.witness() }, 0.0));
        }
        simplex.push(vertex);
    }
    orient(simplex);
    vertices.points.extend(simplex.iter().map(|vertex| vertex.difference));

    let mut polytope = P::empty();
    polytope.start(&vertices.points);
    let (mut normal, mut depth) = (Vector::along(0, 1.0), f64::INFINITY);
    let mut lower_bound = 0.0;
    let (nearest, tolerance) = loop {
        let index = nearest_facet(polytope.offsets());
        let facet = polytope.facet(index, &vertices.points);
        let vertex = pair.support(facet.normal)?;
        size = size.greater(pair.size_at(&vertex));
        let (height, tolerance) = (facet.normal.dot(vertex.difference), pair.precision() * size);
        if height <= depth {
            (normal, depth) = (facet.normal, height);
        }
        lower_bound = facet.offset.greater(lower_bound);
        let goes_on = depth - lower_bound > tolerance
            && vertices.push(vertex, &facet)
            && polytope.grow(&vertices.points, index, 1e-13 * size);
        if !goes_on {
            break (facet, tolerance);
        }
    };
    let error = (depth - lower_bound) / size;
    let depth = if depth > tolerance { depth } else { 0.0 };
    let facets = polytope.offsets().enumerate().map(|(i, _)| polytope.facet(i, &vertices.points));
    let witness =
        witness(pair, &vertices, [nearest].into_iter().chain(facets), normal * depth, tolerance)?;
    Ok((Gap { normal, separation: -depth, witness }, error))
}

/// Gives a full simplex a positive area or volume.
#[inline(always)]
fn orient<const D: usize>(vertices: &mut [Vertex<D>]) {
    let edge = |i: usize| vertices[i].difference - vertices[0].difference;
    let up = if D == 2 { Vector::along(2, 1.0) } else { edge(D).resized() };
    if cross(edge(1), edge(2)).dot(up) < 0.0 {
        vertices.swap(0, 1);
    }
}

/// A unit vector at right angles to a simplex of `D` vertices or fewer.
fn normal_of<const D: usize>(vertices: &[Vertex<D>]) -> Wide<D> {
    let edge = |i: usize| vertices[i].difference - vertices[0].difference;
    let normal = match vertices.len() {
        1 => Vector::ZERO,
        2 => {
            let [x, y, z] = edge(1).resized().0;
            Vector(if D == 2 || x.abs() > z.abs() { [-y, x, 0.0] } else { [0.0, z, -y] })
        }
        _ => cross(edge(1), edge(2)),
    };
    unit_or_x(normal.resized())
}

#[inline]
fn nearest_facet(offsets: impl Iterator<Item = f64>) -> usize {
    let (mut best, mut least) = (0, f64::INFINITY);
    for (index, offset) in offsets.enumerate() {
        best = core::hint::select_unpredictable(offset < least, index, best);
        least = offset.lesser(least);
    }
    best
}

/// The point of A that goes with `target`, on the polytope. That is on the first of `facets`, which is
/// the nearest, or on another in the same plane.
fn witness<const D: usize>(
    pair: &ShapePair<D>,
    vertices: &Vertices<D>,
    facets: impl Iterator<Item = Facet<D>>,
    target: Wide<D>,
    tolerance: f64,
) -> Result<Wide<D>, QueryError> {
    let (mut witness, mut least) = (Vector::ZERO, f64::INFINITY);
    for facet in facets {
        if (facet.offset - facet.normal.dot(target)).abs() > least {
            continue;
        }
        let mut simplex = Simplex::EMPTY;
        for corner in facet.corners {
            simplex.push(vertices.get(corner.into(), pair)?);
        }
        let miss = simplex.reduce(target, false).length();
        if miss < least {
            (witness, least) = (simplex.witness(), miss);
        }
        if least <= tolerance {
            break;
        }
    }
    Ok(witness)
}
