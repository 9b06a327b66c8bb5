//! Gathering the points of a manifold, and reducing them to at most four.
//!
//! The reduction is greedy: the deepest point, the one farthest from it, the one that makes the
//! largest triangle with those, and the one that adds the most area to that.

use arrayvec::ArrayVec;

use super::support_edge::EDGE;
use super::support_face::MAX_CORNERS;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// Two for each edge of one face and one for each corner of the other, two of support edges, and a witness.
const MAX_CANDIDATES: usize = 3 * MAX_CORNERS + 3;

/// A frame whose last axis is the normal. In 2D the second tangent is unused.
pub struct View<L: Lanes, const D: usize> {
    tangents: [Vectors<L, D>; 2],
    pub normal: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> View<L, D> {
    #[inline(always)]
    pub fn along(normal: Vectors<L, D>) -> Self {
        if D == 2 {
            return Self { tangents: [normal.perpendicular(), Vectors::zero()], normal };
        }
        let aside = Vectors::select(normal[0].abs().lt(0.7), Vectors::unit(0), Vectors::unit(1));
        let first = normal.cross(aside).normalized();
        Self { tangents: [first, normal.cross(first)], normal }
    }

    #[inline(always)]
    pub fn project(&self, point: Vectors<L, D>) -> Vectors<L, 3> {
        let second = if D == 2 { Floats::zero() } else { point.dot(self.tangents[1]) };
        Vectors([point.dot(self.tangents[0]), second, point.dot(self.normal)])
    }

    #[inline(always)]
    pub fn unproject(&self, point: Vectors<L, 3>) -> Vectors<L, D> {
        let in_plane = self.tangents[0] * point[0] + self.normal * point[2];
        if D == 2 { in_plane } else { in_plane + self.tangents[1] * point[1] }
    }
}

/// The points of eight manifolds, on the cores and in A's frame. The first is the deepest.
pub struct ContactPoints<L: Lanes, const D: usize> {
    pub is_found: Mask<L>,
    pub count: Ints<L>,
    /// Midway between the cores.
    pub middles: [Vectors<L, D>; 4],
    pub gaps: [Floats<L>; 4],
    pub ids: [Ints<L>; 4],
}

impl<L: Lanes, const D: usize> ContactPoints<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let (is_found, count) = (Mask::none(), Ints::splat(0));
        Self {
            is_found,
            count,
            middles: [Vectors::zero(); 4],
            gaps: [Floats::zero(); 4],
            ids: [count; 4],
        }
    }
}

/// A point in the axes of a view. In a lane that has none it is NaN, which loses every comparison.
#[derive(Clone, Copy)]
struct Candidate<L: Lanes> {
    middle: Vectors<L, 3>,
    gap: Floats<L>,
    id: Ints<L>,
}

impl<L: Lanes> Candidate<L> {
    #[inline(always)]
    fn none() -> Self {
        Self {
            middle: Vectors::splat([f32::NAN; 3]),
            gap: Floats::splat(f32::NAN),
            id: Ints::splat(0),
        }
    }

    #[inline(always)]
    fn replace(&mut self, lanes: Mask<L>, other: &Self) {
        self.middle = Vectors::select(lanes, other.middle, self.middle);
        (self.gap, self.id) =
            (lanes.select(other.gap, self.gap), lanes.select_ints(other.id, self.id));
    }
}

pub struct Candidates<L: Lanes> {
    /// The length across the normal that counts as none.
    pub bias: Floats<L>,
    /// The gap of the cores, and the widest at which a point is kept.
    gap: Floats<L>,
    cutoff: Floats<L>,
    pub tolerance: Floats<L>,
    least_gap: Floats<L>,
    list: ArrayVec<Candidate<L>, MAX_CANDIDATES>,
}

impl<L: Lanes> Candidates<L> {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = Floats::zero();
        Self {
            bias: zero,
            gap: zero,
            cutoff: zero,
            tolerance: zero,
            least_gap: zero,
            list: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, gap: Floats<L>, cutoff: Floats<L>, tolerance: Floats<L>) {
        (self.gap, self.cutoff, self.tolerance) = (gap, cutoff, tolerance);
        self.least_gap = Floats::splat(f32::INFINITY);
        self.list.clear();
    }

    /// Adds a point that is on both cores, and so bounds their gap.
    #[inline(always)]
    pub fn offer(&mut self, lanes: Mask<L>, middle: Vectors<L, 3>, gap: Floats<L>, id: Ints<L>) {
        self.offer_unproven(lanes, middle, gap, id);
        self.prove(lanes, gap);
    }

    /// Notes that the cores are no more than `gap` apart along the normal.
    #[inline(always)]
    pub fn prove(&mut self, lanes: Mask<L>, gap: Floats<L>) {
        self.least_gap = gap.nan_where(!lanes).lesser(self.least_gap);
    }

    /// Adds a point that may be a little beside one of the cores.
    #[inline(always)]
    pub fn offer_unproven(
        &mut self,
        lanes: Mask<L>,
        mut middle: Vectors<L, 3>,
        gap: Floats<L>,
        id: Ints<L>,
    ) {
        let is_out = !(lanes & gap.le(self.cutoff + self.tolerance));
        middle[0] = middle[0].nan_where(is_out);
        let gap = gap.nan_where(is_out);
        self.list.push(Candidate { middle, gap, id });
    }

    /// Drops the points of some lanes that have an id.
    #[inline(always)]
    pub fn withdraw(&mut self, lanes: Mask<L>, id: Ints<L>) {
        for Candidate { middle, gap, id: own } in &mut self.list {
            let is_out = lanes & own.eq(id);
            (middle[0], *gap) = (middle[0].nan_where(is_out), gap.nan_where(is_out));
        }
    }

    /// Moves the points of some lanes, all of which were offered as proven. For the middle, gap and id
    /// of each, `rises` gives how much nearer to the other core the surfaces of A and B really are.
    #[inline(always)]
    pub fn raise_surfaces(
        &mut self,
        lanes: Mask<L>,
        rises: impl Fn(Vectors<L, 3>, Floats<L>, Ints<L>) -> [Floats<L>; 2],
    ) {
        self.least_gap = lanes.select(f32::INFINITY, self.least_gap);
        for Candidate { middle, gap, id } in &mut self.list {
            let [of_a, of_b] = rises(*middle, *gap, *id);
            middle[2] = lanes.select(middle[2] + (of_a - of_b) * 0.5, middle[2]);
            *gap = lanes.select(*gap - (of_a + of_b), *gap);
            self.least_gap = gap.nan_where(!lanes).lesser(self.least_gap);
            let is_out = gap.gt(self.cutoff + self.tolerance);
            (middle[0], *gap) = (middle[0].nan_where(is_out), gap.nan_where(is_out));
        }
    }

    /// The lanes with a point where an edge of each core crosses the other.
    #[inline(always)]
    pub fn has_crossing(&self) -> Mask<L> {
        let mut lanes = Mask::none();
        for Candidate { gap, id, .. } in &self.list {
            lanes = lanes | (gap.eq(*gap) & !(*id & (EDGE << 16 | EDGE)).eq(0));
        }
        lanes
    }

    /// The lanes where a point is as deep as the gap of the cores.
    #[inline(always)]
    pub fn holds_deepest(&self) -> Mask<L> {
        self.least_gap.le(self.gap + self.tolerance * 2.0)
    }

    /// Keeps the deepest point, the farthest from it, and then the two that add the most area.
    #[inline(always)]
    pub fn reduce<const D: usize>(
        &self,
        view: &View<L, D>,
        most: usize,
        points: &mut ContactPoints<L, D>,
    ) {
        // Among points that are equally deep to within rounding the first wins, so that it is stable.
        let (mut deepest, tie) = (Candidate::none(), self.least_gap + self.tolerance * 0.5);
        for candidate in self.list.iter().rev() {
            deepest.replace(candidate.gap.le(tie), candidate);
        }
        (points.is_found, points.count) =
            (self.holds_deepest() & deepest.gap.eq(deepest.gap), Ints::splat(0));
        self.keep(view, 0, &Candidate { gap: self.gap, ..deepest }, points);
        if most == 1 {
            return;
        }

        let (first, apart) = (deepest.middle.resized::<2>(), self.bias * 2.0);
        let second = self.best(
            apart * apart,
            #[inline(always)]
            |point| (point - first).length_squared(),
        );
        self.keep(view, 1, &second, points);
        if D == 2 || most == 2 {
            return;
        }
        let base = second.middle.resized::<2>() - first;
        let sliver = apart * base.length();
        let third = self.best(
            sliver,
            #[inline(always)]
            |point| base.wedge(point - first).abs(),
        );
        self.keep(view, 2, &third, points);
        let tip = third.middle.resized::<2>() - first;
        let is_clockwise = base.wedge(tip).lt(0.0);
        let (left, right) =
            (Vectors::select(is_clockwise, base, tip), Vectors::select(is_clockwise, tip, base));
        // The area outside each side. The last is NaN unless there was a third point.
        let fourth = self.best(
            sliver,
            #[inline(always)]
            |point| {
                let point = point - first;
                point
                    .wedge(right)
                    .greater(left.wedge(point))
                    .greater((point - right).wedge(left - right))
            },
        );
        self.keep(view, 3, &fourth, points);
    }

    /// The candidate with the highest score, if that is above `floor`.
    #[inline(always)]
    fn best(&self, floor: Floats<L>, score: impl Fn(Vectors<L, 2>) -> Floats<L>) -> Candidate<L> {
        let (mut best, mut to_beat) = (Candidate::none(), floor);
        for candidate in &self.list {
            let score = score(candidate.middle.resized());
            let is_better = score.gt(to_beat);
            best.replace(is_better, candidate);
            // A later point must be clearly better, or rounding would pick among equals.
            to_beat = is_better.select(score * 1.001, to_beat);
        }
        best
    }

    #[inline(always)]
    fn keep<const D: usize>(
        &self,
        view: &View<L, D>,
        slot: usize,
        point: &Candidate<L>,
        points: &mut ContactPoints<L, D>,
    ) {
        points.count = points.count.tally(point.middle[0].eq(point.middle[0]));
        points.middles[slot] = view.unproject(point.middle);
        (points.gaps[slot], points.ids[slot]) =
            (point.gap.clamped(self.gap, self.cutoff), point.id);
    }
}
