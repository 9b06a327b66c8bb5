//! The corners of the intersection of two convex faces, seen along the normal, by Cyrus-Beck clipping.
//!
//! One face is the clip polygon: the caller's A, unless that has only an edge there. Each edge p + t v
//! of the other, the subject, is clipped to it. With d0 and d1 the depths of its ends inside a side,
//!
//! ```text
//! t = d0 / (d0 - d1)     is where it enters if d0 < 0, and where it leaves if d1 < 0
//! ```
//!
//! and it is inside from the last entry to the first exit. The corners of the clip polygon that are
//! inside the subject complete the list. Unlike Sutherland-Hodgman clipping, this takes the same steps
//! in every lane, and keeps no polygon of changing length.
//!
//! A vertex that is outside by no more than the bias counts as inside, so flush shapes keep their ids.

use super::candidates::{Candidates, View};
use super::support_edge::feature_id;
use super::support_face::{Corners, MAX_CORNERS, SupportFaces};
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// A face in the axes of a view: two across the normal, and the height along it.
struct Polygon<L: Lanes> {
    corners: [Corners<L, 3>; MAX_CORNERS + 1],
    /// The unit inward normal of each edge; zero for one of no length.
    sides: [Vectors<L, 2>; MAX_CORNERS],
    /// How fast the height of the face grows along the two axes.
    slope: Vectors<L, 2>,
    feature: Ints<L>,
    counts: Floats<L>,
    len: usize,
}

/// Scratch memory for clipping.
pub struct Clipper<L: Lanes> {
    clip: Polygon<L>,
    subject: Polygon<L>,
}

impl<L: Lanes> Polygon<L> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            corners: [Corners::zero(); MAX_CORNERS + 1],
            sides: [Vectors::zero(); MAX_CORNERS],
            slope: Vectors::zero(),
            feature: Ints::splat(0),
            counts: Floats::zero(),
            len: 0,
        }
    }

    /// Takes B's face in the lanes where `is_b` holds, and A's in the others.
    #[inline(always)]
    fn project<const D: usize>(
        &mut self,
        view: &View<L, D>,
        [a, b]: &[SupportFaces<L, D>; 2],
        is_b: Mask<L>,
    ) {
        self.len = match is_b.bits() {
            0 => a.len,
            u8::MAX => b.len,
            _ => a.len.max(b.len),
        };
        for i in 0..self.len {
            let (of_a, of_b) = (
                &a.corners[if i < a.len { i } else { 0 }],
                &b.corners[if i < b.len { i } else { 0 }],
            );
            let Corners { point, vertex, edge } = Corners::select(is_b, of_b, of_a);
            self.corners[i] = Corners { point: view.project(point), vertex, edge };
        }
        self.corners[self.len] = self.corners[0];
        for i in 0..self.len {
            // B's face looks the other way, so it winds the other way.
            let side = (self.flat(i + 1) - self.flat(i)).perpendicular().negated_where(is_b);
            self.sides[i] = side * side.inverse_square().sqrt();
        }
        let normal = view.project(Vectors::select(is_b, b.normal, a.normal));
        self.slope = normal.resized() * (Floats::splat(-1.0) / normal[2]);
        (self.feature, self.counts) =
            (is_b.select_ints(b.feature, a.feature), is_b.select(b.counts, a.counts));
    }

    #[inline(always)]
    fn flat(&self, corner: usize) -> Vectors<L, 2> {
        self.corners[corner].point.resized()
    }

    /// How far inside a side a point is.
    #[inline(always)]
    fn depth(&self, side: usize, point: Vectors<L, 2>) -> Floats<L> {
        self.sides[side].dot(point - self.flat(side))
    }

    /// Whether a point is inside, to within `tolerance`. Beyond a sharp corner a point can be near two
    /// sides and yet far away, so it must also be within the corners' bounds.
    #[inline(always)]
    fn holds(&self, point: Vectors<L, 2>, tolerance: Floats<L>) -> Mask<L> {
        let (mut holds, mut low, mut high) = (!Mask::none(), self.flat(0), self.flat(0));
        for i in 0..self.len {
            holds = holds & self.depth(i, point).ge(-tolerance);
            (low, high) = (low.lesser(self.flat(i)), high.greater(self.flat(i)));
        }
        holds & (point - point.clamped(low, high)).largest_component().le(tolerance)
    }

    #[inline(always)]
    fn height_at(&self, point: Vectors<L, 2>) -> Floats<L> {
        self.corners[0].point[2] + self.slope.dot(point - self.flat(0))
    }
}

impl<L: Lanes> Clipper<L> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { clip: Polygon::new(), subject: Polygon::new() }
    }

    /// Offers the corners, in the lanes where either core has a face. Returns the lanes where one
    /// could not be placed on both.
    pub fn clip<const D: usize>(
        &mut self,
        view: &View<L, D>,
        faces: &[SupportFaces<L, D>; 2],
        flipped: Mask<L>,
        candidates: &mut Candidates<L>,
    ) -> Mask<L> {
        L::enter(
            #[inline(always)]
            || {
                let (has_a, has_b) = (faces[0].exists, faces[1].exists);
                let clip_is_b = has_b & (flipped | !has_a);
                self.clip.project(view, faces, clip_is_b);
                self.subject.project(view, faces, !clip_is_b);
                let mut offers = Offers { candidates, clip_is_b };
                let (either, both, mut failed) = (has_a | has_b, has_a & has_b, Mask::none());
                for edge in 0..self.subject.len {
                    failed = failed | self.offer_clipped_edge(edge, either, both, &mut offers);
                }
                if both.any() {
                    self.offer_inner_corners(both, &mut offers);
                }
                failed
            },
        )
    }

    /// Offers where an edge of the subject enters, which may be its start, and where it leaves, unless
    /// that is its end. Returns the lanes where one of those could not be placed on both faces.
    #[inline(always)]
    fn offer_clipped_edge(
        &self,
        i: usize,
        lanes: Mask<L>,
        subject_is_face: Mask<L>,
        offers: &mut Offers<'_, L>,
    ) -> Mask<L> {
        let Self { clip, subject } = self;
        let (bias, tolerance) = (offers.candidates.bias, offers.candidates.tolerance);
        let Corners { point, vertex, edge } = subject.corners[i];
        let along = subject.corners[i + 1].point - point;
        let ClippedEdge { exists, fractions, sides, clearance } =
            clip_edge(clip, [subject.flat(i), subject.flat(i + 1)], bias);
        let lanes = lanes & exists & subject.counts.gt(i as f32);
        let (starts_inside, ends_inside) = (sides[0].eq(NO_SIDE), sides[1].eq(NO_SIDE));
        let is_offered = [lanes, lanes & !ends_inside];
        let mut ends = [point + along * fractions[0], point + along * fractions[1]];

        // Near a side, or where the edge only cuts off a corner, the ends may be a little outside.
        let length = (ends[1] - ends[0]).resized::<2>().largest_component();
        let cuts_corner = length.le(bias) & !(starts_inside & ends_inside);
        let (is_marginal, mut failed) = (lanes & (clearance.le(bias) | cuts_corner), Mask::none());
        if is_marginal.any() {
            for end in 0..2 {
                let (moved, is_on_both) = self.pull_inside(ends[end], subject_is_face, tolerance);
                ends[end] = Vectors::select(is_marginal, moved, ends[end]);
                failed = failed | (is_marginal & is_offered[end] & !is_on_both);
            }
        }

        let at_entry = [
            starts_inside.select_ints(clip.feature, sides[0]),
            starts_inside.select_ints(vertex, edge),
        ];
        let features = [at_entry, [sides[1], edge]];
        for end in 0..2 {
            let at = ends[end].resized();
            offers.offer(is_offered[end], at, [clip.height_at(at), ends[end][2]], features[end]);
        }
        failed
    }

    /// Offers the corners of the clip polygon that are inside the subject. Those on its edges have
    /// been offered already.
    #[inline(always)]
    fn offer_inner_corners(&self, lanes: Mask<L>, offers: &mut Offers<'_, L>) {
        let (Self { clip, subject }, bias) = (self, offers.candidates.bias);
        for i in 0..clip.len {
            let (at, corner) = (clip.flat(i), &clip.corners[i]);
            let mut is_inside = lanes & clip.counts.gt(i as f32);
            for side in 0..subject.len {
                let is_padding = subject.counts.le(side as f32);
                is_inside = is_inside & (subject.depth(side, at).gt(bias * 0.5) | is_padding);
            }
            let heights = [corner.point[2], subject.height_at(at)];
            offers.offer(is_inside, at, heights, [corner.vertex, subject.feature]);
        }
    }

    /// Moves a point of the subject that only the bias let in onto the clip polygon, and says whether it is
    /// then on both. So the bias changes ids, but never positions.
    #[cold]
    fn pull_inside(
        &self,
        point: Vectors<L, 3>,
        subject_is_face: Mask<L>,
        tolerance: Floats<L>,
    ) -> (Vectors<L, 3>, Mask<L>) {
        L::enter(
            #[inline(always)]
            || {
                let (Self { clip, subject }, mut at) = (self, point.resized());
                for side in 0..clip.len {
                    at = at - clip.sides[side] * clip.depth(side, at).lesser(0.0);
                }
                let pull = at - point.resized();
                let is_unmoved = pull.largest_component().le(tolerance);
                let height = point[2] + subject.slope.dot(pull).only(subject_is_face);
                let is_on_subject = is_unmoved | (subject_is_face & subject.holds(at, tolerance));
                (Vectors([at[0], at[1], height]), clip.holds(at, tolerance) & is_on_subject)
            },
        )
    }
}

/// Candidates, taken in the order of clip polygon and subject.
struct Offers<'a, L: Lanes> {
    candidates: &'a mut Candidates<L>,
    clip_is_b: Mask<L>,
}

impl<L: Lanes> Offers<'_, L> {
    #[inline(always)]
    fn offer(
        &mut self,
        lanes: Mask<L>,
        at: Vectors<L, 2>,
        heights: [Floats<L>; 2],
        [clip, subject]: [Ints<L>; 2],
    ) {
        let gap = (heights[1] - heights[0]).negated_where(self.clip_is_b);
        let id = self.clip_is_b.select_ints(feature_id(subject, clip), feature_id(clip, subject));
        self.candidates.offer(
            lanes,
            Vectors([at[0], at[1], (heights[0] + heights[1]) * 0.5]),
            gap,
            id,
        );
    }
}

const NO_SIDE: u32 = u32::MAX;

/// The part of an edge that is inside a clip polygon.
struct ClippedEdge<L: Lanes> {
    exists: Mask<L>,
    /// Where it enters and leaves, and through which edges; [`NO_SIDE`] at an end that is inside.
    fractions: [Floats<L>; 2],
    sides: [Ints<L>; 2],
    /// How near either end is to the line of any side.
    clearance: Floats<L>,
}

#[inline(always)]
fn clip_edge<L: Lanes>(
    clip: &Polygon<L>,
    [start, end]: [Vectors<L, 2>; 2],
    bias: Floats<L>,
) -> ClippedEdge<L> {
    let (mut entry, mut exit, mut sides) =
        (Floats::zero(), Floats::splat(1.0), [Ints::splat(NO_SIDE); 2]);
    let (mut misses, mut clearance) = (Mask::none(), Floats::splat(f32::INFINITY));
    for side in 0..clip.len {
        let (from, to) = (clip.depth(side, start), clip.depth(side, end));
        let (starts_outside, ends_outside) = (from.lt(-bias), to.lt(-bias));
        let crossing = (from / (from - to)).clamped(0.0, 1.0);
        let (enters, leaves) =
            (starts_outside & crossing.ge(entry), ends_outside & crossing.le(exit));
        (entry, exit) = (enters.select(crossing, entry), leaves.select(crossing, exit));
        let edge = clip.corners[side].edge;
        sides = [enters.select_ints(edge, sides[0]), leaves.select_ints(edge, sides[1])];
        misses = misses | (starts_outside & ends_outside);
        clearance =
            from.abs().lesser(to.abs()).nan_where(clip.counts.le(side as f32)).lesser(clearance);
    }
    ClippedEdge { exists: !misses & entry.le(exit), fractions: [entry, exit], sides, clearance }
}
