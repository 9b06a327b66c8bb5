//! From a normal to the points of a manifold, as the scalar crate does it and with its feature ids.
//!
//! Each core has a patch that faces the other: its `support_face`, or its `support_edge`, which may
//! be a point. Seen along the normal, the corners of their intersection (`clip`) are the `candidates`.
//! One of them must be as deep as the gap along the normal, which proves that the normal is right.

mod candidates;
mod clip;
mod curved;
mod rough;
mod support_edge;
mod support_face;

pub use candidates::ContactPoints;
pub use curved::clip_curved;

use self::candidates::{Candidates, View};
use self::clip::Clipper;
use self::support_edge::{SupportEdges, VERTEX, feature_id};
use self::support_face::SupportFaces;
use super::block::Block;
use super::nearest::{NearestPair, nearest_of_segments};
use super::sat::Axis;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// How far outside a patch still counts as inside, relative to the smaller patch.
const BIAS: f32 = 1.0 / 65536.0;

/// Scratch memory for finding manifolds.
pub struct ManifoldBuilder<L: Lanes, const D: usize> {
    /// Made when it is first needed, since it is large.
    faces: Option<FaceScratch<L, D>>,
    candidates: Candidates<L>,
    points: ContactPoints<L, D>,
}

struct FaceScratch<L: Lanes, const D: usize> {
    faces: [SupportFaces<L, D>; 2],
    clipper: Clipper<L>,
}

impl<L: Lanes, const D: usize> FaceScratch<L, D> {
    /// Out of line, for the same reason as [`ManifoldBuilder::new`].
    #[inline(never)]
    fn put_in(place: &mut Option<Self>) {
        *place = Some(Self {
            faces: [SupportFaces::new(), SupportFaces::new()],
            clipper: Clipper::new(),
        });
    }
}

impl<L: Lanes, const D: usize> ManifoldBuilder<L, D> {
    /// A function of its own, so that its temporaries are not in the frame of each caller.
    #[inline(never)]
    pub fn new() -> Self {
        Self { faces: None, candidates: Candidates::new(), points: ContactPoints::new() }
    }

    /// Up to `most` points with gaps up to `cutoff`, in the lanes where `axis` is the true contact.
    ///
    /// Where B is a point the axis is not checked.
    pub fn build(
        &mut self,
        block: &Block<'_, L, D>,
        axis: &Axis<L, D>,
        cutoff: Floats<L>,
        most: usize,
    ) -> &ContactPoints<L, D> {
        let has_faces = D == 3 && !block.route.is_linear();
        if has_faces && self.faces.is_none() {
            FaceScratch::put_in(&mut self.faces);
        }
        let Self { faces, candidates, points } = self;
        L::enter(
            #[inline(always)]
            || {
                let mut scratch = faces.as_mut().filter(|_| D == 3 && has_faces);
                let (normal, turned) = (axis.normal, block.rotation.unrotate(-axis.normal));

                // Find the two patches, in A's frame.
                let a = SupportEdges::find(&block.a, normal);
                if let Some(scratch) = &mut scratch {
                    scratch.faces[0].find(&block.a, &a, normal);
                }
                if block.route.has_point() {
                    let face = scratch.map(|scratch| &scratch.faces[0]);
                    return contact_of_point(block, axis, &a, face, points);
                }
                let b = SupportEdges::find(&block.b, turned);
                if let Some(scratch) = &mut scratch {
                    scratch.faces[1].find(&block.b, &b, turned);
                    scratch.faces[1].place(block);
                }
                let b = b.placed(block);

                // Clip them to each other where either is a face.
                let view = View::along(normal);
                candidates.start(axis.gap, cutoff, block.tolerance);
                candidates.bias = a.span().lesser(b.span()) * BIAS + block.tolerance;
                let (mut is_clipped, mut failed) = (Mask::none(), !block.live);
                if let Some(FaceScratch { faces, clipper }) = &mut scratch {
                    is_clipped = faces[0].exists | faces[1].exists;
                    failed = failed | clipper.clip(&view, faces, block.flipped, candidates);
                    rough::settle(block, &view, faces, candidates);
                    failed = failed | spoiled_by_thinning(faces, candidates);
                }

                // Elsewhere two edges run along each other, or meet at one point.
                if (block.live & !is_clipped).any() {
                    let drift = allowed_drift(block, most);
                    overlap_edges(block, &view, [&a, &b], !is_clipped, drift, candidates);
                }
                let lacks_deepest = block.live & !candidates.holds_deepest();
                if lacks_deepest.any() {
                    offer_witness(block, axis, &view, [&a, &b], lacks_deepest, candidates);
                }

                candidates.reduce(&view, most, points);
                points.is_found = points.is_found & !failed;
                if most > 1 {
                    let faces = scratch.map(|scratch| &scratch.faces);
                    name_single_points(block, axis, [&a, &b], faces, candidates.bias, points);
                }
            },
        );
        &self.points
    }
}

/// The lanes where a thinned face may have lost a part that touches. It has not if it lies wholly
/// within the other patch, or that lies within it.
#[inline(always)]
fn spoiled_by_thinning<L: Lanes, const D: usize>(
    [a, b]: &[SupportFaces<L, D>; 2],
    candidates: &Candidates<L>,
) -> Mask<L> {
    let is_thinned = a.is_thinned | b.is_thinned;
    if !is_thinned.any() {
        return is_thinned;
    }
    is_thinned & (candidates.has_crossing() | !candidates.holds_deepest())
}

/// How far apart sideways two edges that are not quite parallel may be at a point of their manifold.
/// Only two rounded shapes still touch there.
#[inline(always)]
fn allowed_drift<L: Lanes, const D: usize>(block: &Block<'_, L, D>, most: usize) -> Floats<L> {
    let are_rounded = block.a.radius.lesser(block.b.radius).gt(0.0);
    (block.radii * if most > 1 { 0.1 } else { 0.0 }).only(are_rounded)
}

/// Gives the only point of a rounded shape the id of the features that hold it. It can rest exactly on
/// a corner or an edge of a patch, where rounding would pick among the ids that clipping gives.
#[inline(always)]
fn name_single_points<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    [a, b]: [&SupportEdges<L, D>; 2],
    faces: Option<&[SupportFaces<L, D>; 2]>,
    bias: Floats<L>,
    points: &mut ContactPoints<L, D>,
) {
    let is_single = points.count.eq(1) & block.radii.gt(0.0);
    if is_single.any() {
        let (middle, half_gap) = (points.middles[0], axis.normal * (axis.gap * 0.5));
        let of_a = feature_at(middle - half_gap, a, faces.map(|faces| &faces[0]), bias);
        let of_b = feature_at(middle + half_gap, b, faces.map(|faces| &faces[1]), bias);
        points.ids[0] = is_single.select_ints(feature_id(of_a, of_b), points.ids[0]);
    }
}

/// The vertex or edge of a support edge that holds `point`, or else the face.
#[inline(always)]
fn feature_at<L: Lanes, const D: usize>(
    point: Vectors<L, D>,
    edge: &SupportEdges<L, D>,
    face: Option<&SupportFaces<L, D>>,
    tolerance: Floats<L>,
) -> Ints<L> {
    let (feature, is_on_edge) = edge.feature_at(point, tolerance * 2.0);
    match face {
        Some(face) => (face.exists & !is_on_edge).select_ints(face.feature, feature),
        None => feature,
    }
}

/// The manifold where B is a point.
#[inline(always)]
fn contact_of_point<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    edge: &SupportEdges<L, D>,
    face: Option<&SupportFaces<L, D>>,
    points: &mut ContactPoints<L, D>,
) {
    let on_a = block.place_point(block.b.points[0]) - axis.normal * axis.gap;
    let feature = feature_at(on_a, edge, face, block.tolerance);
    (points.is_found, points.count) = (block.live, Ints::splat(1));
    points.middles[0] = on_a + axis.normal * (axis.gap * 0.5);
    (points.gaps[0], points.ids[0]) = (axis.gap, feature_id(feature, Ints::splat(VERTEX)));
}

/// The manifolds of points and segments that touch at their witness `on_a` alone, in the `lanes`
/// where they do. Most pairs of capsules need no more.
#[inline(always)]
pub fn contact_of_segments<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    on_a: Vectors<L, D>,
    lanes: Mask<L>,
    points: &mut ContactPoints<L, D>,
) {
    let (a, b) =
        (SupportEdges::of_segments(&block.a), SupportEdges::of_segments(&block.b).placed(block));
    let (across, tolerance) = (axis.normal * axis.gap, block.tolerance * 2.0);
    (points.is_found, points.count) = (lanes & !a.runs_along(&b, axis.normal), Ints::splat(1));
    (points.middles[0], points.gaps[0]) = (on_a + across * 0.5, axis.gap);
    points.ids[0] =
        feature_id(a.feature_at(on_a, tolerance).0, b.feature_at(on_a + across, tolerance).0);
}

/// Offers the two ends of the stretch that both support edges cover, where they run along each other.
#[inline(always)]
fn overlap_edges<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    view: &View<L, D>,
    [a, b]: [&SupportEdges<L, D>; 2],
    lanes: Mask<L>,
    allowed_drift: Floats<L>,
    candidates: &mut Candidates<L>,
) {
    let (normal, bias) = (view.normal, candidates.bias);
    let lanes = lanes & a.runs_along(b, normal);
    if !lanes.any() {
        return;
    }
    let tangent = if D == 2 {
        normal.perpendicular().negated_where(block.flipped)
    } else {
        normal.cross(a.along()).cross(normal).normalized()
    };
    let (a, b) = (a.ordered_along(tangent), b.ordered_along(tangent));
    let (places_a, places_b) = (
        [a.ends[0].dot(tangent), a.ends[1].dot(tangent)],
        [b.ends[0].dot(tangent), b.ends[1].dot(tangent)],
    );
    let places = [places_a[0].greater(places_b[0]), places_a[1].lesser(places_b[1])];
    let lanes = lanes & places[0].le(places[1] + block.tolerance);
    let (slope_a, slope_b) =
        (a.along() / (places_a[1] - places_a[0]), b.along() / (places_b[1] - places_b[0]));
    for end in 0..2 {
        // Where two ends meet, the point is named for that of the caller's B.
        let (at_a, at_b) = (
            (places_a[end] - places[end]).abs().le(bias),
            (places_b[end] - places[end]).abs().le(bias),
        );
        let is_end_of_b = at_b & !(at_a & block.flipped);
        let id = is_end_of_b
            .select_ints(feature_id(a.edge, b.vertices[end]), feature_id(a.vertices[end], b.edge));
        // Edges that miss each other by rounding still give points of their own.
        let on_a =
            a.ends[0] + slope_a * (places[end].clamped(places_a[0], places_a[1]) - places_a[0]);
        let on_b =
            b.ends[0] + slope_b * (places[end].clamped(places_b[0], places_b[1]) - places_b[0]);
        let gap = normal.dot(on_b - on_a);
        let drift = on_b - on_a - normal * gap;
        let middle = view.project(block.shared_point(on_a, drift) + normal * (gap * 0.5));
        let (drift, slack) = (drift.largest_component(), block.tolerance);
        candidates.offer_unproven(lanes & drift.le(allowed_drift + slack), middle, gap, id);
        candidates.prove(lanes & drift.le(slack), gap);
    }
}

/// Offers the point where the support edges meet once B is moved back by the gap, if they do.
#[inline(always)]
fn offer_witness<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    view: &View<L, D>,
    [a, b]: [&SupportEdges<L, D>; 2],
    lanes: Mask<L>,
    candidates: &mut Candidates<L>,
) {
    let (across, tolerance): (Vectors<L, D>, _) = (axis.normal * axis.gap, block.tolerance * 2.0);
    let NearestPair { point: on_a, step: miss, .. } =
        nearest_of_segments(a.ends[0], a.along(), b.ends[0] - across, b.along());
    let id = feature_id(a.feature_at(on_a, tolerance).0, b.feature_at(on_a + across, tolerance).0);
    let meet = miss.length_squared().le(tolerance * tolerance);
    // A point that clipping put beside it has the same features, and gives way.
    candidates.withdraw(lanes & meet, id);
    candidates.offer(lanes & meet, view.project(on_a + (across + miss) * 0.5), axis.gap, id);
}
