//! Whether two shapes touch, and how far apart they are.

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::{
    Distance, DistanceOptions, PairCache, Pose, QueryError, ShapeRef, Simplex,
};

use crate::convex::dimension::{Dim, Dimension};
use crate::convex::gjk::{Gjk, Proximity};
use crate::convex::pair::ShapePair;
use crate::convex::proximity::{closed_form, overlap};

/// [`overlap`](crate::overlap) for shapes that are known to be convex.
pub fn find_overlap<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
) -> Result<bool, QueryError> {
    overlap(&ShapePair::new(a, pose_a, b, pose_b)?)
}

/// [`distance`](crate::distance) for shapes that are known to be convex.
pub fn find_distance<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
) -> Result<Distance<D>, QueryError> {
    let pair = ShapePair::new(a, pose_a, b, pose_b)?;
    let (proximity, iterations) = match closed_form(&pair, f64::INFINITY) {
        Some(proximity) => (proximity, 0),
        None => {
            let mut gjk = Gjk::new(&pair);
            (gjk.run(&pair, pair.core_cutoff(0.0), f64::INFINITY)?, gjk.iterations)
        }
    };
    report(&pair, pose_a, proximity, f32::INFINITY, iterations).ok_or(QueryError::NotConverged)
}

/// [`distance_with`](crate::distance_with) for shapes that are known to be convex.
pub fn find_distance_with<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
    options: &DistanceOptions,
    cache: &mut PairCache<D>,
) -> Result<Option<Distance<D>>, QueryError> {
    let mut pair = ShapePair::new(a, pose_a, b, pose_b)?;
    let cutoff = apply_options(options, &mut pair)?;
    let (proximity, iterations) = match closed_form(&pair, cutoff) {
        Some(proximity) => (proximity, 0),
        None => with_cache(&pair, cache, |gjk| gjk.run(&pair, pair.core_cutoff(0.0), cutoff))?,
    };
    Ok(report(&pair, pose_a, proximity, options.cutoff(), iterations))
}

/// As [`distance_with`](crate::distance_with), but always by GJK, and showing `trace` each of its
/// simplexes in turn.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (tile, pose) = (Cuboid::new([1.0, 1.0]), Pose::at([0.5, 3.0]));
/// let (options, mut cache) = (DistanceOptions::default(), PairCache::default());
/// let mut steps = Vec::new();
/// distance_traced(&tile, &Pose::IDENTITY, &tile, &pose, &options, &mut cache, |simplex| {
///     steps.push(simplex.distance());
/// })?;
/// assert_eq!(steps.last(), Some(&1.0));
/// # Ok::<(), QueryError>(())
/// ```
pub fn distance_traced<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    options: &DistanceOptions,
    cache: &mut PairCache<D>,
    mut trace: impl FnMut(&Simplex<D>),
) -> Result<Option<Distance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let mut pair = ShapePair::new(a.into(), pose_a, b.into(), pose_b)?;
    let cutoff = apply_options(options, &mut pair)?;
    let show = |gjk: &Gjk<D>| trace(&snapshot(&pair, gjk));
    let (proximity, iterations) =
        with_cache(&pair, cache, |gjk| gjk.run_traced(&pair, 0.0, cutoff, show))?;
    Ok(report(&pair, pose_a, proximity, options.cutoff(), iterations))
}

/// Drops the radii if the options say so, and returns the cutoff for the cores.
#[inline(always)]
fn apply_options<const D: usize>(
    options: &DistanceOptions,
    pair: &mut ShapePair<D>,
) -> Result<f64, QueryError> {
    options.validate()?;
    if !options.radii() {
        (pair.a.radius, pair.b.radius) = (0.0, 0.0);
    }
    // A gap that rounds down to the cutoff is within it.
    Ok(pair.core_cutoff(options.cutoff().next_up().into()))
}

/// Runs a search from the cache and back into it. Also returns the number of iterations.
#[inline(always)]
fn with_cache<const D: usize>(
    pair: &ShapePair<D>,
    cache: &mut PairCache<D>,
    run: impl FnOnce(&mut Gjk<D>) -> Result<Proximity<D>, QueryError>,
) -> Result<(Proximity<D>, u32), QueryError> {
    let mut gjk = Gjk::new(pair);
    gjk.resume(pair, cache);
    let proximity = run(&mut gjk)?;
    *cache = gjk.cache();
    Ok((proximity, gjk.iterations))
}

#[inline(always)]
fn report<const D: usize>(
    pair: &ShapePair<D>,
    pose_a: &Pose<D>,
    proximity: Proximity<D>,
    cutoff: f32,
    iterations: u32,
) -> Option<Distance<D>> {
    let origin = Vector(pose_a.position());
    let (witness, step) = match proximity {
        Proximity::Beyond => return None,
        Proximity::Touching(witness, step) => (witness, step),
        Proximity::Apart(gap) => {
            let distance = pair.surface_separation(gap.separation) as f32;
            if distance > 0.0 {
                let [on_a, on_b] = pair.surface_points(&gap);
                let offsets = [pair.to_world(on_a), pair.to_world(on_b)];
                let normal = pair.to_world(gap.normal);
                return (distance <= cutoff)
                    .then(|| results::distance(normal, distance, origin, offsets, iterations));
            }
            (gap.witness, gap.normal * gap.separation)
        }
    };
    let shared = pair.to_world(pair.shared_point(witness, step));
    Some(results::distance(Vector::ZERO, 0.0, origin, [shared; 2], iterations))
}

fn snapshot<const D: usize>(pair: &ShapePair<D>, gjk: &Gjk<D>) -> Simplex<D> {
    let (mut offsets_a, mut offsets_b, mut weights) = ([[0.0; D]; 4], [[0.0; D]; 4], [0.0; 4]);
    let vertices = gjk.simplex.vertices();
    for (i, (vertex, weight)) in vertices.iter().zip(gjk.simplex.weights()).enumerate() {
        offsets_a[i] = pair.to_world(vertex.a).0;
        offsets_b[i] = pair.to_world(vertex.a - vertex.difference).0;
        weights[i] = weight as f32;
    }
    results::simplex(vertices.len(), offsets_a, offsets_b, weights, gjk.direction.length() as f32)
}
