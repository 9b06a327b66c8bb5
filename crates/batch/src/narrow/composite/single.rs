//! What the filters share that begin from the convex manifold of each piece.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::{FeatureId, Manifold, Part};
use collide8_scalar::Manifolds;
use collide8_scalar::internal::{OPPOSED, push_manifold};

use super::limits::{FAR_SIDE, RIM_DEPTH};
use crate::narrow::query::Answer;

/// Adds a candidate after those that are as deep. `None` if the list is full.
#[inline(always)]
pub fn insert_by_depth<T, const N: usize>(
    candidates: &mut ArrayVec<T, N>,
    candidate: T,
    depth: impl Fn(&T) -> f32,
) -> Option<()> {
    candidates.try_push(candidate).ok()?;
    let mut place = candidates.len() - 1;
    while place > 0 && depth(&candidates[place - 1]) < depth(&candidates[place]) {
        candidates.swap(place - 1, place);
        place -= 1;
    }
    Some(())
}

/// Whether another piece, with this answer within `margin`, may push against a shallow `contact` of a body
/// of this `reach`.
#[inline(always)]
pub fn may_oppose<const D: usize>(
    contact: &Manifold<D>,
    other: &Answer<Option<Manifold<D>>>,
    margin: f32,
    reach: f32,
) -> bool {
    let is_in_the_way = match other {
        Ok(Some(other)) => {
            Vector(other.normal()).dot(Vector(contact.normal())) < 0.5 * OPPOSED as f32
                && other.separation() <= FAR_SIDE * reach
        }
        _ => margin < FAR_SIDE * reach,
    };
    is_in_the_way && (0.0..RIM_DEPTH * reach).contains(&-contact.separation())
}

/// Writes a manifold from the level to the body as one from A to B, unless two of its points have one id.
/// Says whether it did.
#[inline(always)]
pub fn write_single<const D: usize>(
    (mut normal, origin, mut parts): (Vector<D>, Vector<D>, [Part; 2]),
    points: impl Iterator<Item = (Vector<D>, f32, FeatureId)>,
    is_flipped: bool,
    found: &mut Manifolds<D>,
) -> bool {
    if is_flipped {
        (parts, normal) = ([parts[1], parts[0]], Vector::ZERO - normal);
    }
    let points = points.map(|(at, gap, id)| (at, gap, if is_flipped { id.flipped() } else { id }));
    let manifold = results::with_parts(results::manifold(normal, origin, points), parts);
    let ids = || manifold.points().map(|point| point.id());
    let are_distinct = ids().enumerate().all(|(i, id)| ids().take(i).all(|other| other != id));
    if are_distinct {
        push_manifold(found, manifold);
    }
    are_distinct
}
