//! From one contact to a manifold.
//!
//! Each core has a patch that faces the other along the normal: a `face`, a `rim` (an edge), or a
//! point. Seen along the normal the two patches intersect in a polygon, whose corners are the
//! `touch`es. Neither patch is a reference for the other, so there are no roles to flip.

mod face;
mod intersect;
mod rim;
mod touch;

use collide8_geometry::{FeatureId, QueryError};

use self::face::Face;
use self::rim::Rim;
use self::touch::Collector;
pub use self::touch::{Request, Touches};
use super::solid::Wide;

/// The points of a 2D manifold. None, if a witness is needed and the request has none.
#[inline]
pub fn touches_in_plane(request: &Request<2>, touches: &mut Touches<2>) -> Result<(), QueryError> {
    let [a, b] = rims(request)?;
    let mut found = Collector::<2, 3>::new(request, [a.span(), b.span()], a.ends[0]);
    if a.is_level(request.normal) && b.is_level(request.normal) {
        intersect::rims(&a, &b, request.normal.perpendicular(), &mut found);
    }
    found.finish(touches, |on_a, on_b, noise| {
        FeatureId::new(a.feature_at(on_a, noise, None), b.feature_at(on_b, noise, None))
    });
    Ok(())
}

/// The points of a 3D manifold. None, if a witness is needed and the request has none.
pub fn touches_in_space(request: &Request<3>, touches: &mut Touches<3>) -> Result<(), QueryError> {
    let (pair, normal) = (request.pair, request.normal);
    let [a, b] = rims(request)?;
    let (mut face_a, mut face_b) = (Face::new(), Face::new());
    face_a.find(&pair.a.core, &a, normal);
    face_b.find(&pair.b.core, &b, pair.rotation.unrotate(-normal));
    face_b.place(pair);
    let spans = [face_a.span().unwrap_or(a.span()), face_b.span().unwrap_or(b.span())];
    let mut found = Collector::<3, { 3 * face::MAX_CORNERS }>::new(request, spans, a.ends[0]);
    match (face_a.index, face_b.index) {
        (Some(_), Some(_)) => intersect::faces(&face_a, &face_b, &mut found),
        (Some(_), None) if b.is_level(normal) => {
            intersect::face_and_rim(&face_a, &b, false, &mut found)
        }
        (None, Some(_)) if a.is_level(normal) => {
            intersect::face_and_rim(&face_b, &a, true, &mut found)
        }
        (None, None) if a.is_level(normal) && b.is_level(normal) => {
            intersect::parallel_rims(&a, &b, &mut found)
        }
        _ => {}
    }
    found.finish(touches, |on_a: Wide<3>, on_b, noise| {
        FeatureId::new(
            a.feature_at(on_a, noise, face_a.index),
            b.feature_at(on_b, noise, face_b.index),
        )
    });
    Ok(())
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
