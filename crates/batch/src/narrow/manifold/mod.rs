//! From a normal to the points of a manifold, as the scalar crate does it and with its feature ids.
//!
//! Each core has a patch that faces the other: a `face`, or a `rim`, which is an edge or a point.
//! Seen along the normal, the corners of their intersection (`clip`) are the `candidates`. One of
//! them must be as deep as the gap along the normal, which proves that the normal is right.

mod candidates;
mod clip;
mod face;
mod rim;

pub use candidates::Touches;

use self::candidates::{Candidates, View};
use self::clip::Clipper;
use self::face::Faces;
use self::rim::{Rims, VERTEX, feature_id};
use super::axes::Axis;
use super::block::Block;
use super::search::{Nearest, nearest_of_segments};
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// How far outside a patch still counts as inside, relative to the smaller patch.
const BIAS: f32 = 1.0 / 65536.0;

/// Scratch memory for finding manifolds.
pub struct Patches<L: Lanes, const D: usize> {
    /// Made when it is first needed, since it is large.
    solid: Option<([Faces<L, D>; 2], Clipper<L>)>,
    candidates: Candidates<L>,
    touches: Touches<L, D>,
}

impl<L: Lanes, const D: usize> Patches<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { solid: None, candidates: Candidates::new(), touches: Touches::new() }
    }

    /// Up to `most` points with gaps up to `cutoff`, in the lanes where `axis` is the true contact.
    ///
    /// Where B is a point the axis is taken on trust.
    pub fn touches(
        &mut self,
        block: &Block<'_, L, D>,
        axis: &Axis<L, D>,
        cutoff: Floats<L>,
        most: usize,
    ) -> &Touches<L, D> {
        L::enter(
            #[inline(always)]
            || {
                let (normal, turned) = (axis.normal, block.rotation.unrotate(-axis.normal));
                let has_faces = D == 3 && !block.route.is_linear();
                let a = Rims::find(&block.a, normal);
                if has_faces && self.solid.is_none() {
                    self.solid = Some(([Faces::new(), Faces::new()], Clipper::new()));
                }
                let mut solid = self.solid.as_mut().filter(|_| has_faces);
                if let Some((faces, _)) = &mut solid {
                    faces[0].find(&block.a, &a, normal);
                }
                if block.route.has_point() {
                    return touch_of_point(
                        block,
                        axis,
                        &a,
                        solid.map(|solid| &solid.0[0]),
                        &mut self.touches,
                    );
                }
                let b = Rims::find(&block.b, turned);
                let (mut is_clipped, mut is_usable) = (Mask::none(), block.live);
                let (view, candidates) = (View::along(normal), &mut self.candidates);
                if let Some((faces, _)) = &mut solid {
                    faces[1].find(&block.b, &b, turned);
                    faces[1].place(block);
                }
                let b = b.placed(block);
                candidates.start(axis.gap, cutoff, block.noise);
                candidates.bias = a.span().lesser(b.span()) * BIAS + block.noise;
                if let Some((faces, clipper)) = &mut solid {
                    is_clipped = faces[0].exists | faces[1].exists;
                    is_usable = is_usable & !(faces[0].is_too_large | faces[1].is_too_large);
                    is_usable = is_usable & !clipper.clip(&view, faces, block.flipped, candidates);
                }
                if (block.live & !is_clipped).any() {
                    // Rims that are not quite parallel drift apart sideways, which two round ones can bear.
                    let is_round = block.a.radius.lesser(block.b.radius).gt(0.0);
                    let play = (block.radii * if most > 1 { 0.1 } else { 0.0 }).only(is_round);
                    overlap_rims(block, &view, [&a, &b], !is_clipped, play, candidates);
                }
                let lacks_deepest = block.live & !candidates.holds_deepest();
                if lacks_deepest.any() {
                    offer_witness(block, axis, &view, [&a, &b], lacks_deepest, candidates);
                }
                candidates.choose(&view, most, &mut self.touches);
                self.touches.is_found = self.touches.is_found & is_usable;
                // A round shape can rest exactly on a corner or an edge of a patch, where rounding would
                // pick among the names that clipping gives.
                let is_lone = self.touches.count.eq(1) & block.radii.gt(0.0);
                if most > 1 && is_lone.any() {
                    let (middle, across) = (self.touches.middles[0], normal * (axis.gap * 0.5));
                    let of_a = feature_at(
                        middle - across,
                        &a,
                        solid.as_ref().map(|solid| &solid.0[0]),
                        candidates.bias,
                    );
                    let of_b = feature_at(
                        middle + across,
                        &b,
                        solid.as_ref().map(|solid| &solid.0[1]),
                        candidates.bias,
                    );
                    self.touches.ids[0] =
                        is_lone.select_ints(feature_id(of_a, of_b), self.touches.ids[0]);
                }
            },
        );
        &self.touches
    }
}

/// The vertex or edge of a rim that holds `point`, or else the face.
#[inline(always)]
fn feature_at<L: Lanes, const D: usize>(
    point: Vectors<L, D>,
    rim: &Rims<L, D>,
    face: Option<&Faces<L, D>>,
    noise: Floats<L>,
) -> Ints<L> {
    let (feature, is_on_rim) = rim.feature_at(point, noise * 2.0);
    match face {
        Some(face) => (face.exists & !is_on_rim).select_ints(face.feature, feature),
        None => feature,
    }
}

#[inline(always)]
fn touch_of_point<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    rim: &Rims<L, D>,
    face: Option<&Faces<L, D>>,
    touches: &mut Touches<L, D>,
) {
    let on_a = block.place_point(block.b.points[0]) - axis.normal * axis.gap;
    let feature = feature_at(on_a, rim, face, block.noise);
    (touches.is_found, touches.count) = (block.live, Ints::splat(1));
    touches.middles[0] = on_a + axis.normal * (axis.gap * 0.5);
    (touches.gaps[0], touches.ids[0]) = (axis.gap, feature_id(feature, Ints::splat(VERTEX)));
}

/// The manifolds of points and segments that touch at their witness `on_a` alone, in the `lanes`
/// where they do. That spares most capsules the rest.
#[inline(always)]
pub fn touch_of_segments<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    on_a: Vectors<L, D>,
    lanes: Mask<L>,
    touches: &mut Touches<L, D>,
) {
    let (a, b) = (Rims::of_segments(&block.a), Rims::of_segments(&block.b).placed(block));
    let (across, noise) = (axis.normal * axis.gap, block.noise * 2.0);
    (touches.is_found, touches.count) = (lanes & !a.runs_along(&b, axis.normal), Ints::splat(1));
    (touches.middles[0], touches.gaps[0]) = (on_a + across * 0.5, axis.gap);
    touches.ids[0] = feature_id(a.feature_at(on_a, noise).0, b.feature_at(on_a + across, noise).0);
}

/// Offers the two ends of the stretch that both rims cover, where they run along each other.
#[inline(always)]
fn overlap_rims<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    view: &View<L, D>,
    [a, b]: [&Rims<L, D>; 2],
    lanes: Mask<L>,
    play: Floats<L>,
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
    let lanes = lanes & places[0].le(places[1] + block.noise);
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
        // Rims that miss each other by rounding still give points of their own.
        let on_a =
            a.ends[0] + slope_a * (places[end].clamped(places_a[0], places_a[1]) - places_a[0]);
        let on_b =
            b.ends[0] + slope_b * (places[end].clamped(places_b[0], places_b[1]) - places_b[0]);
        let gap = normal.dot(on_b - on_a);
        let drift = on_b - on_a - normal * gap;
        let middle = view.project(block.shared_point(on_a, drift) + normal * (gap * 0.5));
        let (drift, slack) = (drift.largest_component(), block.noise);
        candidates.offer_unproven(lanes & drift.le(play + slack), middle, gap, id);
        candidates.prove(lanes & drift.le(slack), gap);
    }
}

/// Offers the point where the rims meet once B is moved back by the gap, if they do.
#[inline(always)]
fn offer_witness<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axis: &Axis<L, D>,
    view: &View<L, D>,
    [a, b]: [&Rims<L, D>; 2],
    lanes: Mask<L>,
    candidates: &mut Candidates<L>,
) {
    let (across, noise): (Vectors<L, D>, _) = (axis.normal * axis.gap, block.noise * 2.0);
    let Nearest { point: on_a, step: miss, .. } =
        nearest_of_segments(a.ends[0], a.along(), b.ends[0] - across, b.along());
    let id = feature_id(a.feature_at(on_a, noise).0, b.feature_at(on_a + across, noise).0);
    let meet = miss.length_squared().le(noise * noise);
    candidates.offer(lanes & meet, view.project(on_a + (across + miss) * 0.5), axis.gap, id);
}
