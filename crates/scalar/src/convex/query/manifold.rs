//! The points where two shapes rest on each other.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{self, require};
use collide8_geometry::{Manifold, Pose, QueryError, ShapeRef};

use crate::convex::boxes::Boxes;
use crate::convex::dimension::{Dim, Dimension, Steps};
use crate::convex::pair::{Gap, ShapePair};
use crate::convex::patch::{ContactPoints, Request};
use crate::convex::proximity::signed_gap;

/// [`manifold`](crate::manifold) for shapes that are known to be convex.
pub fn find_manifold<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
    margin: f32,
) -> Result<Option<Manifold<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = &ShapePair::new(a, pose_a, b, pose_b)?;
    require(margin >= 0.0, QueryError::InvalidMargin)?;
    let cutoff = pair.core_cutoff(margin.into());
    if let Some(boxes) = Boxes::new(pair).filter(|_| D == 3) {
        let Some(axis) = boxes.best_axis(cutoff) else { return Ok(None) };
        if axis.separation <= 0.0 {
            let request = Request {
                pair,
                normal: axis.normal,
                separation: axis.separation,
                witness: None,
                cutoff,
            };
            if let Some(manifold) = build(&request, pose_a, margin)? {
                return Ok(Some(manifold));
            }
        }
    }
    let Some(Gap { normal, separation, witness }) = signed_gap(pair, cutoff)? else {
        return Ok(None);
    };
    build(&Request { pair, normal, separation, witness: Some(witness), cutoff }, pose_a, margin)
}

/// `None` if the patches do not hold the deepest point, and the request has no witness.
#[inline(always)]
fn build<const D: usize>(
    request: &Request<D>,
    pose_a: &Pose<D>,
    margin: f32,
) -> Result<Option<Manifold<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (pair, mut contacts) = (request.pair, ContactPoints::new());
    Dim::<D>::contacts(request, &mut contacts)?;
    let to_surfaces = request.normal * (0.5 * (pair.a.radius - pair.b.radius));
    let points = contacts.iter().map(
        #[inline(always)]
        |contact| {
            let separation = (pair.surface_separation(contact.separation) as f32).lesser(margin);
            (pair.to_world(contact.middle + to_surfaces), separation, contact.id)
        },
    );
    let normal = pair.to_world(request.normal);
    Ok((!contacts.is_empty()).then(|| results::manifold(normal, Vector(pose_a.position()), points)))
}
