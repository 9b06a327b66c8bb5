//! From one contact to a manifold, by clipping.
//!
//! Each core has a patch that faces the other along the normal: its support face, its support edge,
//! or a point. Seen along the normal the two patches intersect in a polygon, whose corners are the
//! contact points. Unlike in reference-face clipping, neither patch is a reference for the other, so
//! there are no roles to flip between frames.
//!
//! 1. Find each core's support edge, and in 3D the support face at that edge.
//! 2. `intersect` the patches; `clip` does that against a polygon, and `disc` against a round face.
//! 3. The `collector` drops far and repeated points, makes sure of the deepest, and keeps up to four.

mod clip;
mod collector;
mod disc;
mod intersect;

use collide8_geometry::QueryError;
use collide8_geometry::internal::shapes::{Disc, SupportEdge, SupportFace};

use self::collector::Collector;
pub use self::collector::{ContactPoint, ContactPoints, Request, reduce_points};
use self::disc::ClipDisc;
use crate::precise::vector::Wide;

/// The points of a 2D manifold. None, if a witness is needed and the request has none.
#[inline(always)]
pub fn contacts_in_plane(
    request: &Request<2>,
    contacts: &mut ContactPoints<2>,
) -> Result<(), QueryError> {
    between_edges(
        request,
        &support_edges(request)?,
        |_, _| Some(request.normal.perpendicular()),
        false,
        contacts,
    );
    Ok(())
}

/// The points of a 3D manifold. None, if a witness is needed and the request has none.
#[inline(always)]
pub fn contacts_in_space(
    request: &Request<3>,
    contacts: &mut ContactPoints<3>,
) -> Result<(), QueryError> {
    let (pair, edges) = (request.pair, support_edges(request)?);
    let are_segments = pair.a.core.as_segment().is_some() && pair.b.core.as_segment().is_some();
    let shared_axis = |a: &_, b: &_| intersect::shared_axis(a, b, request.normal);
    let has_faces = !are_segments && with_faces(request, &edges, contacts);
    if (pair.a.core.has_ruled_side() || pair.b.core.has_ruled_side()) && contacts.len() < 2 {
        // A search leaves the normal on a curved side a little off, so the side's support edge can
        // miss an edge that it lies along.
        let mut on_sides = ContactPoints::new();
        between_edges(request, &edges, shared_axis, true, &mut on_sides);
        if on_sides.len() > contacts.len() {
            *contacts = on_sides;
        }
    } else if !has_faces {
        between_edges(request, &edges, shared_axis, false, contacts);
    }
    Ok(())
}

/// Finds the points where neither patch is a face. Edges touch at two if they have a shared axis.
#[inline(always)]
fn between_edges<const D: usize>(
    request: &Request<D>,
    edges: &[SupportEdge<D>; 2],
    shared_axis: impl FnOnce(&SupportEdge<D>, &SupportEdge<D>) -> Option<Wide<D>>,
    is_on_sides: bool,
    contacts: &mut ContactPoints<D>,
) {
    let [a, b] = edges;
    let mut collector = Collector::<D, 3>::new(request, [a.span(), b.span()], a.ends[0]);
    collector.is_on_sides = is_on_sides;
    if let Some(axis) = shared_axis(a, b)
        && a.is_facing(request.normal) & b.is_facing(request.normal)
    {
        intersect::edges(a, b, axis, &mut collector);
    }
    collector.finish(edges, [None; 2], contacts);
}

/// Finds the points if either patch is a face, and says whether one is.
fn with_faces(
    request: &Request<3>,
    edges: &[SupportEdge<3>; 2],
    contacts: &mut ContactPoints<3>,
) -> bool {
    let (pair, normal, [a, b]) = (request.pair, request.normal, edges);
    let (mut face_a, mut face_b) = (SupportFace::none(), SupportFace::none());
    let towards_a = pair.rotation.unrotate(-normal);
    pair.a.core.support_face(a, normal, &mut face_a);
    pair.b.core.support_face(b, towards_a, &mut face_b);
    let bases = [pair.a.core.widen_to_base(&mut face_a), pair.b.core.widen_to_base(&mut face_b)];
    face_b.normal = pair.rotation.rotate(face_b.normal);
    for corner in &mut face_b.corners {
        corner.point = pair.place(corner.point);
    }
    let spans = [face_a.span().unwrap_or(a.span()), face_b.span().unwrap_or(b.span())];
    let mut collector =
        Collector::<3, { 3 * SupportFace::MAX_CORNERS }>::new(request, spans, a.ends[0]);
    collector.bases = bases;
    match (face_a.index, face_b.index) {
        (None, None) => return false,
        _ if pair.is_curved() && with_discs([&face_a, &face_b], edges, &mut collector) => {}
        (Some(_), Some(_)) => intersect::faces(&face_a, &face_b, &mut collector),
        (Some(_), None) if b.is_facing(normal) => {
            intersect::face_and_edge(&face_a, b, false, &mut collector)
        }
        (None, Some(_)) if a.is_facing(normal) => {
            intersect::face_and_edge(&face_b, a, true, &mut collector)
        }
        _ => {}
    }
    collector.finish(edges, [face_a.index, face_b.index], contacts);
    true
}

/// Offers the points if either face is round, and says whether one is.
#[inline(never)]
fn with_discs<const N: usize>(
    faces: [&SupportFace; 2],
    edges: &[SupportEdge<3>; 2],
    collector: &mut Collector<3, N>,
) -> bool {
    let Request { pair, normal, .. } = *collector.request;
    let of_b = pair.b.core.support_disc(pair.rotation.unrotate(-normal)).map(|disc| Disc {
        center: pair.place(disc.center),
        radii: disc.radii.map(|radius| pair.rotation.rotate(radius)),
        ..disc
    });
    let a = pair.a.core.support_disc(normal).map(|disc| ClipDisc::new(disc, normal, false));
    let (disc, other) = match (a, of_b.map(|disc| ClipDisc::new(disc, normal, true))) {
        (None, None) => return false,
        (Some(a), Some(b)) => {
            a.with_disc(&b, collector);
            return true;
        }
        (Some(a), None) => (a, 1),
        (None, Some(b)) => (b, 0),
    };
    if faces[other].index.is_some() {
        disc.with_face(faces[other], collector);
    } else if edges[other].is_facing(normal) {
        disc.with_edge(&edges[other], collector);
    }
    true
}

/// The support edges of A and B, in A's frame.
#[inline(always)]
fn support_edges<const D: usize>(request: &Request<D>) -> Result<[SupportEdge<D>; 2], QueryError> {
    let (pair, normal) = (request.pair, request.normal);
    let a = pair.a.core.support_edge(normal).ok_or(QueryError::InvalidShapeA)?;
    let towards_a = pair.rotation.unrotate(-normal);
    let b = pair.b.core.support_edge(towards_a).ok_or(QueryError::InvalidShapeB)?;
    Ok([a, SupportEdge { ends: [pair.place(b.ends[0]), pair.place(b.ends[1])], ..b }])
}
