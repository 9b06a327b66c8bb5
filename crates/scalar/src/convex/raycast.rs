//! The first contact under a translation: van den Bergen's GJK ray cast.
//!
//! B moves by t, so the cores touch when the point x = λ t enters the Minkowski difference A - B. The
//! support point w along a unit normal n gives a plane that bounds the difference. While x is in front
//! of it, λ can safely grow by
//!
//! ```text
//! (n · (x - w) - reach) / (-n · t)
//! ```
//!
//! The same point goes into a simplex, whose nearest point to x gives the next normal.

use collide8_geometry::QueryError;
use collide8_geometry::internal::math::{Real, Vector};

use super::gjk::MAX_ITERATIONS;
use super::pair::ShapePair;
use super::simplex::Simplex;
use crate::precise::vector::{Wide, unit_or_x};

/// Where a cast stopped.
pub struct Stop<const D: usize> {
    /// `None` if the shapes touched at the start.
    pub fraction: Option<f64>,
    /// Out of A; zero at the start.
    pub normal: Wide<D>,
    /// On A's surface, or in both shapes at the start.
    pub point: Wide<D>,
    pub iterations: u32,
}

/// Moves B along `translation` until the cores are `reach` apart.
pub fn first_touch<const D: usize>(
    pair: &ShapePair<D>,
    translation: Wide<D>,
    max_fraction: f32,
    reach: f64,
) -> Result<Option<Stop<D>>, QueryError> {
    let max_fraction = f64::from(max_fraction.lesser(f32::MAX));
    let mut simplex = Simplex::EMPTY;
    let (mut fraction, mut moved, mut last_plane) = (0.0, Vector::ZERO, None);
    let (mut normal, mut distance) = (unit_or_x(pair.translation), f64::INFINITY);
    let mut size = reach;
    for iterations in 1..=MAX_ITERATIONS {
        let vertex = pair.support(normal)?;
        size = size.greater(pair.size_at(&vertex));
        let tolerance = pair.precision() * size;

        // Advance up to the support plane.
        let clearance = normal.dot(moved - vertex.difference);
        let advances = clearance - reach > tolerance;
        if advances {
            let closing = -normal.dot(translation);
            if clearance - reach - closing * (max_fraction - fraction) > tolerance {
                return Ok(None);
            }
            fraction = (fraction + (clearance - reach) / closing).lesser(max_fraction);
            (moved, last_plane) = (translation * fraction, Some(normal));
        }

        // Update the simplex. A vertex in the plane of the simplex would flatten it.
        let is_new = distance - clearance > tolerance;
        if is_new {
            simplex.push(vertex);
        }
        let step = simplex.reduce(moved, is_new && !advances);

        // Test for convergence.
        let previous = core::mem::replace(&mut distance, step.length());
        let has_stalled = !advances && distance >= previous || iterations == MAX_ITERATIONS;
        let allowed = if has_stalled { pair.stalled_precision() * size } else { tolerance };
        // Cores that touch have no direction between them. Between others, the direction is the
        // normal only once a support point has confirmed it.
        let has_direction = last_plane.is_some() && reach > 1024.0 * tolerance && distance > 0.0;
        let is_confirmed = !(is_new || advances) || has_stalled;
        if distance - reach > allowed || has_direction && !is_confirmed {
            normal = step * (1.0 / distance);
            continue;
        }

        let witness = simplex.witness();
        let Some(plane) = last_plane else {
            let point = pair.shared_point(witness, step);
            return Ok(Some(Stop { fraction: None, normal: Vector::ZERO, point, iterations }));
        };
        let outward = if has_direction { step / distance } else { plane };
        // The last plane holds both shapes too, and opposes even a motion that grazes.
        let normal = if step.dot(translation) < 0.0 { outward } else { plane };
        let point = witness + outward * pair.a.radius;
        return Ok(Some(Stop { fraction: Some(fraction), normal, point, iterations }));
    }
    Err(QueryError::NotConverged)
}
