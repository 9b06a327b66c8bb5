//! The points where two shapes rest on each other.

use collide8_geometry::internal::math::{Real, Vector, unit_or_x, wide};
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
                slack: 0.0,
            };
            if let Some(manifold) = build(&request, pose_a, margin)? {
                return Ok(Some(manifold));
            }
        }
    }
    let Some(Gap { normal, separation, witness }) = signed_gap(pair, cutoff)? else {
        return Ok(None);
    };
    build(
        &Request { pair, normal, separation, witness: Some(witness), cutoff, slack: 0.0 },
        pose_a,
        margin,
    )
}

/// The contact of two cores that another search has found, in the world's axes.
pub struct KnownContact<const D: usize> {
    /// From A to B.
    pub normal: [f32; D],
    /// The gap along that.
    pub separation: f32,
    /// The point of A's core, from A's position.
    pub witness: [f32; D],
    /// How much too deep the separation may be.
    pub slack: f32,
}

/// The manifold about such a contact, which is within the margin.
pub fn manifold_about<'a, const D: usize>(
    [(a, pose_a), (b, pose_b)]: [(ShapeRef<'a, D>, &Pose<D>); 2],
    known: &KnownContact<D>,
    margin: f32,
) -> Result<Option<Manifold<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = &ShapePair::new(a, pose_a, b, pose_b)?;
    let request = Request {
        pair,
        normal: unit_or_x(pair.frame.unrotate(wide(known.normal))),
        separation: known.separation.into(),
        witness: Some(pair.frame.unrotate(wide(known.witness))),
        cutoff: pair.core_cutoff(margin.into()),
        slack: known.slack.into(),
    };
    build(&request, pose_a, margin)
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
