//! From one contact to a manifold.
//!
//! Each core has a patch that faces the other along the normal: a `face`, a `rim` (an edge), or a
//! point. Seen along the normal the two patches intersect in a polygon, whose corners are the
//! `touch`es. Neither patch is a reference for the other, so there are no roles to flip.

mod face;
mod intersect;
mod rim;
mod touch;
mod window;

use collide8_geometry::QueryError;

use self::face::Face;
use self::rim::Rim;
use self::touch::Collector;
pub use self::touch::{Request, Touch, Touches, choose};
use crate::precise::vector::Wide;

/// The points of a 2D manifold. None, if a witness is needed and the request has none.
#[inline(always)]
pub fn touches_in_plane(request: &Request<2>, touches: &mut Touches<2>) -> Result<(), QueryError> {
    between_rims(request, &rims(request)?, |_, _| Some(request.normal.perpendicular()), touches);
    Ok(())
}

/// The points of a 3D manifold. None, if a witness is needed and the request has none.
#[inline(always)]
pub fn touches_in_space(request: &Request<3>, touches: &mut Touches<3>) -> Result<(), QueryError> {
    let (pair, rims) = (request.pair, rims(request)?);
    let are_segments = pair.a.core.as_segment().is_some() && pair.b.core.as_segment().is_some();
    if are_segments || !with_faces(request, &rims, touches) {
        between_rims(
            request,
            &rims,
            #[inline(always)]
            |a, b| intersect::shared_axis(a, b, request.normal),
            touches,
        );
    }
    Ok(())
}

/// Finds the points where neither patch is a face. Rims touch at two if they have a shared axis.
#[inline(always)]
fn between_rims<const D: usize>(
    request: &Request<D>,
    rims: &[Rim<D>; 2],
    shared_axis: impl FnOnce(&Rim<D>, &Rim<D>) -> Option<Wide<D>>,
    touches: &mut Touches<D>,
) {
    let [a, b] = rims;
    let mut found = Collector::<D, 3>::new(request, [a.span(), b.span()], a.ends[0]);
    if let Some(axis) = shared_axis(a, b)
        && a.is_level(request.normal) & b.is_level(request.normal)
    {
        intersect::rims(a, b, axis, &mut found);
    }
    found.finish(rims, [None; 2], touches);
}

/// Finds the points if either patch is a face, and says whether one is.
fn with_faces(request: &Request<3>, rims: &[Rim<3>; 2], touches: &mut Touches<3>) -> bool {
    let (pair, normal, [a, b]) = (request.pair, request.normal, rims);
    let (mut face_a, mut face_b) = (Face::new(), Face::new());
    face_a.find(&pair.a.core, a, normal);
    face_b.find(&pair.b.core, b, pair.rotation.unrotate(-normal));
    face_b.place(pair);
    let spans = [face_a.span().unwrap_or(a.span()), face_b.span().unwrap_or(b.span())];
    let mut found = Collector::<3, { 3 * face::MAX_CORNERS }>::new(request, spans, a.ends[0]);
    match (face_a.index, face_b.index) {
        (None, None) => return false,
        (Some(_), Some(_)) => intersect::faces(&face_a, &face_b, &mut found),
        (Some(_), None) if b.is_level(normal) => {
            intersect::face_and_rim(&face_a, b, false, &mut found)
        }
        (None, Some(_)) if a.is_level(normal) => {
            intersect::face_and_rim(&face_b, a, true, &mut found)
        }
        _ => {}
    }
    found.finish(rims, [face_a.index, face_b.index], touches);
    true
}

/// The rims of A and B, in A's frame.
#[inline(always)]
fn rims<const D: usize>(request: &Request<D>) -> Result<[Rim<D>; 2], QueryError>
where
    Rim<D>: rim::OfHull<D>,
{
    let (pair, normal) = (request.pair, request.normal);
    let a = Rim::find(&pair.a.core, normal).ok_or(QueryError::InvalidShapeA)?;
    let b = Rim::find(&pair.b.core, pair.rotation.unrotate(-normal))
        .ok_or(QueryError::InvalidShapeB)?;
    Ok([a, Rim { ends: [pair.place(b.ends[0]), pair.place(b.ends[1])], ..b }])
}
