//! The corners of the intersection of two faces, seen along the normal.
//!
//! One face is the window and the other is clipped to it. The window is the caller's A, unless it has only a rim
//! there. A vertex that is outside the window by no more than the bias counts as inside, so flush
//! shapes keep their ids.

use super::candidates::{Candidates, View};
use super::face::{Corners, Faces, MAX_CORNERS};
use super::rim::feature_id;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// A face in the axes of a view: two across the normal, and the height along it.
struct Outline<L: Lanes> {
    corners: [Corners<L, 3>; MAX_CORNERS + 1],
    /// The unit inward normal of each edge; zero for one of no length.
    walls: [Vectors<L, 2>; MAX_CORNERS],
    /// How fast the height of the face grows along the two axes.
    slope: Vectors<L, 2>,
    feature: Ints<L>,
    counts: Floats<L>,
    len: usize,
}

/// Scratch memory for clipping.
pub struct Clipper<L: Lanes> {
    window: Outline<L>,
    subject: Outline<L>,
}

impl<L: Lanes> Outline<L> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            corners: [Corners::zero(); MAX_CORNERS + 1],
            walls: [Vectors::zero(); MAX_CORNERS],
            slope: Vectors::zero(),
            feature: Ints::splat(0),
            counts: Floats::zero(),
            len: 0,
        }
    }

    /// Becomes B's face in the lanes where `is_b` holds, and A's in the others.
    #[inline(always)]
    fn project<const D: usize>(
        &mut self,
        view: &View<L, D>,
        [a, b]: &[Faces<L, D>; 2],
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
            let wall = (self.flat(i + 1) - self.flat(i)).perpendicular().negated_where(is_b);
            self.walls[i] = wall * wall.inverse_square().sqrt();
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

    /// How far inside a wall a point is.
    #[inline(always)]
    fn depth(&self, wall: usize, point: Vectors<L, 2>) -> Floats<L> {
        self.walls[wall].dot(point - self.flat(wall))
    }

    /// Whether a point is inside, to within `noise`. Beyond a sharp corner a point can be near two
    /// walls and yet far away, so it must also be within the corners' bounds.
    #[inline(always)]
    fn holds(&self, point: Vectors<L, 2>, noise: Floats<L>) -> Mask<L> {
        let (mut holds, mut low, mut high) = (!Mask::none(), self.flat(0), self.flat(0));
        for i in 0..self.len {
            holds = holds & self.depth(i, point).ge(-noise);
            (low, high) = (low.lesser(self.flat(i)), high.greater(self.flat(i)));
        }
        holds & (point - point.clamped(low, high)).largest_component().le(noise)
    }

    #[inline(always)]
    fn height_at(&self, point: Vectors<L, 2>) -> Floats<L> {
        self.corners[0].point[2] + self.slope.dot(point - self.flat(0))
    }
}

impl<L: Lanes> Clipper<L> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { window: Outline::new(), subject: Outline::new() }
    }

    /// Offers the corners, in the lanes where either core has a face. Returns the lanes where one
    /// could not be placed on both.
    pub fn clip<const D: usize>(
        &mut self,
        view: &View<L, D>,
        faces: &[Faces<L, D>; 2],
        flipped: Mask<L>,
        candidates: &mut Candidates<L>,
    ) -> Mask<L> {
        L::enter(
            #[inline(always)]
            || {
                let (has_a, has_b) = (faces[0].exists, faces[1].exists);
                let window_is_b = has_b & (flipped | !has_a);
                self.window.project(view, faces, window_is_b);
                self.subject.project(view, faces, !window_is_b);
                let (window, subject, bias) = (&self.window, &self.subject, candidates.bias);
                let (noise, mut failed) = (candidates.noise, Mask::none());
                let mut offers = Offers { candidates, window_is_b };

                for i in 0..subject.len {
                    let Corners { point, vertex, edge } = subject.corners[i];
                    let along = subject.corners[i + 1].point - point;
                    let Passage { lanes, fractions, walls, clearance } =
                        pass(window, [subject.flat(i), subject.flat(i + 1)], bias);
                    let lanes = lanes & (has_a | has_b) & subject.counts.gt(i as f32);
                    // The edge gives where it enters, which may be its start, and where it leaves.
                    let is_given = [lanes, lanes & !walls[1].eq(NO_WALL)];
                    let mut ends = [point + along * fractions[0], point + along * fractions[1]];
                    // Where the edge only clips a corner, rounding decides how far along it that is.
                    let length = (ends[1] - ends[0]).resized::<2>().largest_component();
                    let is_brief = length.le(bias) & !(walls[0].eq(NO_WALL) & walls[1].eq(NO_WALL));
                    let is_marginal = lanes & (clearance.le(bias) | is_brief);
                    if is_marginal.any() {
                        for end in 0..2 {
                            let (moved, is_on_both) = self.settle(ends[end], has_a & has_b, noise);
                            ends[end] = Vectors::select(is_marginal, moved, ends[end]);
                            failed = failed | (is_marginal & is_given[end] & !is_on_both);
                        }
                    }
                    let starts_inside = walls[0].eq(NO_WALL);
                    let features = [
                        [
                            starts_inside.select_ints(window.feature, walls[0]),
                            starts_inside.select_ints(vertex, edge),
                        ],
                        [walls[1], edge],
                    ];
                    for end in 0..2 {
                        let at = ends[end].resized();
                        offers.offer(
                            is_given[end],
                            at,
                            [window.height_at(at), ends[end][2]],
                            features[end],
                        );
                    }
                }

                for i in 0..if (has_a & has_b).any() { window.len } else { 0 } {
                    let (at, corner) = (window.flat(i), &window.corners[i]);
                    let mut lanes = has_a & has_b & window.counts.gt(i as f32);
                    // Those on the subject's outline have been offered already.
                    for wall in 0..subject.len {
                        lanes = lanes
                            & (subject.depth(wall, at).gt(bias * 0.5)
                                | subject.counts.le(wall as f32));
                    }
                    offers.offer(
                        lanes,
                        at,
                        [corner.point[2], subject.height_at(at)],
                        [corner.vertex, subject.feature],
                    );
                }
                failed
            },
        )
    }

    /// Moves a point of the subject that only the bias let in onto the window, and says whether it is
    /// then on both. The bias decides ids, not places.
    #[cold]
    fn settle(
        &self,
        point: Vectors<L, 3>,
        subject_is_face: Mask<L>,
        noise: Floats<L>,
    ) -> (Vectors<L, 3>, Mask<L>) {
        L::enter(
            #[inline(always)]
            || {
                let (Self { window, subject }, mut at) = (self, point.resized());
                for wall in 0..window.len {
                    at = at - window.walls[wall] * window.depth(wall, at).lesser(0.0);
                }
                let pull = at - point.resized();
                let is_unmoved = pull.largest_component().le(noise);
                let height = point[2] + subject.slope.dot(pull).only(subject_is_face);
                let is_on_subject = is_unmoved | (subject_is_face & subject.holds(at, noise));
                (Vectors([at[0], at[1], height]), window.holds(at, noise) & is_on_subject)
            },
        )
    }
}

/// Candidates, taken in the order of window and subject.
struct Offers<'a, L: Lanes> {
    candidates: &'a mut Candidates<L>,
    window_is_b: Mask<L>,
}

impl<L: Lanes> Offers<'_, L> {
    #[inline(always)]
    fn offer(
        &mut self,
        lanes: Mask<L>,
        at: Vectors<L, 2>,
        heights: [Floats<L>; 2],
        [window, subject]: [Ints<L>; 2],
    ) {
        let gap = (heights[1] - heights[0]).negated_where(self.window_is_b);
        let id =
            self.window_is_b.select_ints(feature_id(subject, window), feature_id(window, subject));
        self.candidates.offer(
            lanes,
            Vectors([at[0], at[1], (heights[0] + heights[1]) * 0.5]),
            gap,
            id,
        );
    }
}

const NO_WALL: u32 = u32::MAX;

/// The part of an edge that is inside a window.
struct Passage<L: Lanes> {
    lanes: Mask<L>,
    /// Where it enters and leaves, and through which edges; [`NO_WALL`] at an end that is inside.
    fractions: [Floats<L>; 2],
    walls: [Ints<L>; 2],
    /// How near either end is to the line of any wall.
    clearance: Floats<L>,
}

#[inline(always)]
fn pass<L: Lanes>(
    window: &Outline<L>,
    [start, end]: [Vectors<L, 2>; 2],
    bias: Floats<L>,
) -> Passage<L> {
    let (mut entry, mut exit, mut walls) =
        (Floats::zero(), Floats::splat(1.0), [Ints::splat(NO_WALL); 2]);
    let (mut misses, mut clearance) = (Mask::none(), Floats::splat(f32::INFINITY));
    for wall in 0..window.len {
        let (from, to) = (window.depth(wall, start), window.depth(wall, end));
        let (starts_outside, ends_outside) = (from.lt(-bias), to.lt(-bias));
        let crossing = (from / (from - to)).clamped(0.0, 1.0);
        let (enters, leaves) =
            (starts_outside & crossing.ge(entry), ends_outside & crossing.le(exit));
        (entry, exit) = (enters.select(crossing, entry), leaves.select(crossing, exit));
        let edge = window.corners[wall].edge;
        walls = [enters.select_ints(edge, walls[0]), leaves.select_ints(edge, walls[1])];
        misses = misses | (starts_outside & ends_outside);
        clearance =
            from.abs().lesser(to.abs()).nan_where(window.counts.le(wall as f32)).lesser(clearance);
    }
    Passage { lanes: !misses & entry.le(exit), fractions: [entry, exit], walls, clearance }
}
