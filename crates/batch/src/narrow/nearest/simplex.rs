//! The simplexes of GJK: Johnson's distance subalgorithm, with no branch on what a lane holds.
//!
//! The nearest feature must hold the new support point w, so only those at w are tried. With e[i] the
//! edge from w to old point i, and m = e[i] x e[j] the normal of a triangle:
//!
//! ```text
//! edge i         is nearest within itself if 0 < -w . e[i] <= |e[i]|^2
//!                squared distance |w x e[i]|^2 / |e[i]|^2
//! triangle i, j  barycentric weights -m . (w x e[j]) and m . (w x e[i]), over |m|^2
//!                squared distance (m . w)^2 / |m|^2
//! tetrahedron    barycentric weights -m . w for each triangle, over the signed volume
//! ```
//!
//! Every feature is measured in every lane, and the nearest whose weights are in range wins.

use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// Up to `D` points of B - A, the newest first.
///
/// A slot that is empty holds NaN, so every test of a feature that would need it fails by itself.
#[derive(Clone, Copy)]
pub struct Simplex<L: Lanes, const D: usize> {
    pub points: [Vectors<L, D>; D],
    /// The vertex of A in the high half and that of B in the low; all ones in an empty slot.
    pub ids: [Ints<L>; D],
    /// No lane has more points than this. Skipping the tests that need more changes no result.
    pub max_len: usize,
}

/// Which of the old points stay with a new one.
struct Choice<L: Lanes> {
    /// The lanes where the first to stay is the second old point, or the third.
    first_is: [Mask<L>; 2],
    /// The lanes where at least one stays, and where two do: that one and the next in turn.
    keeps: [Mask<L>; 2],
    encloses_origin: Mask<L>,
}

impl<L: Lanes, const D: usize> Simplex<L, D> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self {
            points: [Vectors::splat([f32::NAN; D]); D],
            ids: [Ints::splat(u32::MAX); D],
            max_len: 0,
        }
    }

    #[inline(always)]
    pub fn holds(&self, id: Ints<L>) -> Mask<L> {
        self.ids[0].eq(id) | self.ids[1].eq(id) | self.ids[D - 1].eq(id)
    }

    #[inline(always)]
    pub fn is_filled(&self, slot: usize) -> Mask<L> {
        !self.ids[slot].eq(u32::MAX)
    }

    /// In the `live` lanes, keeps only the feature at `support` that is nearest to the origin. Lanes that
    /// `may_enclose` it and do are left as they were, and returned.
    #[inline(always)]
    pub fn add(
        &mut self,
        support: Vectors<L, D>,
        id: Ints<L>,
        live: Mask<L>,
        may_enclose: Mask<L>,
        tolerance: Floats<L>,
    ) -> Mask<L> {
        self.max_len += 1;
        if self.max_len == 1 {
            self.points[0] = Vectors::select(live, support, self.points[0]);
            self.ids[0] = live.select_ints(id, self.ids[0]);
            return Mask::none();
        }
        let mut edges = self.points;
        for i in 0..D {
            edges[i] = edges[i] - support;
        }
        let choice = if self.max_len == 2 {
            choose_on_line(support, edges[0])
        } else if D == 2 {
            choose_in_plane(support, &edges)
        } else if self.max_len == 3 {
            choose_in_space::<L, D, 2>(support, &edges, tolerance)
        } else {
            choose_in_space::<L, D, D>(support, &edges, tolerance)
        };
        let enclosed = choice.encloses_origin & may_enclose & live;
        let (old, changes) = (*self, live & !enclosed);
        for slot in 1..D {
            let (mut point, mut id) = (old.points[slot - 1], old.ids[slot - 1]);
            for turn in 1..D {
                let (from, is_chosen) = ((slot - 1 + turn) % D, choice.first_is[turn - 1]);
                point = Vectors::select(is_chosen, old.points[from], point);
                id = is_chosen.select_ints(old.ids[from], id);
            }
            let is_empty = !choice.keeps[slot - 1];
            self.points[slot] =
                Vectors::select(changes, point.nan_where(is_empty), old.points[slot]);
            self.ids[slot] = changes.select_ints(id | is_empty.to_ints(), old.ids[slot]);
        }
        self.points[0] = Vectors::select(changes, support, old.points[0]);
        self.ids[0] = changes.select_ints(id, old.ids[0]);
        enclosed
    }

    /// Asserts what must hold in the `lanes` that have just taken the point `newest`.
    pub fn check(&self, lanes: Mask<L>, newest: Ints<L>) {
        L::enter(
            #[inline(always)]
            || {
                assert!(!(lanes & !self.ids[0].eq(newest)).any(), "the newest point is first");
                for slot in 0..D {
                    let (is_filled, x) = (lanes & self.is_filled(slot), self.points[slot][0]);
                    assert!(!((lanes & x.eq(x)) ^ is_filled).any(), "only empty slots hold NaN");
                    assert!(slot < self.max_len || !is_filled.any(), "`max_len` is a bound");
                    let follows_gap = is_filled & !self.is_filled(slot.saturating_sub(1));
                    assert!(!follows_gap.any(), "the filled slots come first");
                }
            },
        );
    }

    /// The direction from the origin to the nearest point, of any length.
    ///
    /// It comes from the edges, which stay long when the distance is short, and so stays accurate.
    #[inline(always)]
    pub fn direction(&self) -> Vectors<L, D> {
        let (point, edge) = (self.points[0], self.points[1] - self.points[0]);
        let mut direction = point;
        if D == 3 && self.max_len > 1 {
            direction = Vectors::select(self.is_filled(1), edge.cross(point.cross(edge)), point);
        }
        if self.max_len < D {
            return direction;
        }
        let facet = if D == 2 {
            edge.perpendicular()
        } else {
            // Making the edges orthogonal first keeps a sliver's normal at right angles to both.
            let second = self.points[D - 1] - point;
            edge.cross(second - edge * (second.dot(edge) / edge.length_squared()))
        };
        Vectors::select(
            self.is_filled(D - 1),
            facet.negated_where(facet.dot(point).lt(0.0)),
            direction,
        )
    }

    /// The barycentric weights of the later points and then of `support` that reach `target` from the first point,
    /// and the least altitude of the simplex. Only `enclosed` lanes use the support point.
    #[inline(always)]
    pub fn weights(
        &self,
        support: Vectors<L, D>,
        enclosed: Mask<L>,
        target: Vectors<L, D>,
    ) -> ([Floats<L>; D], Floats<L>) {
        let (mut edges, mut duals) = (self.points, self.points);
        // Gram-Schmidt makes the edges orthogonal, so that the weights can be solved one by one.
        let (mut orthogonal, mut thinnest) = (self.points, Floats::splat(f32::INFINITY));
        for i in 0..D {
            let (point, is_used) = if i + 1 < D {
                (self.points[i + 1], self.is_filled(i + 1))
            } else {
                (support, enclosed)
            };
            edges[i] = (point - self.points[0]).only(is_used);
            orthogonal[i] = edges[i];
            for j in 0..i {
                orthogonal[i] = orthogonal[i] - orthogonal[j] * orthogonal[i].dot(duals[j]);
            }
            duals[i] = orthogonal[i] * orthogonal[i].inverse_square();
            if i + 1 < D {
                thinnest = orthogonal[i].length_squared().lesser(thinnest);
            }
        }
        // A second pass removes most of the rounding that a thin simplex leaves in the first.
        let (mut weights, mut rest) = ([Floats::zero(); D], target - self.points[0]);
        for _ in 0..2 {
            for i in (0..D).rev() {
                let weight = rest.dot(duals[i]);
                (weights[i], rest) = (weights[i] + weight, rest - edges[i] * weight);
            }
        }
        // Clamping makes them those of a point in the simplex, however they were rounded.
        let mut free = Floats::splat(1.0);
        for weight in &mut weights {
            *weight = weight.clamped(0.0, free);
            free = free - *weight;
        }
        (weights, thinnest.sqrt())
    }
}

/// Whether the point of an edge from `support` that is nearest to the origin lies along it.
#[inline(always)]
fn projects_onto<L: Lanes, const D: usize>(support: Vectors<L, D>, edge: Vectors<L, D>) -> Mask<L> {
    let ahead = -support.dot(edge);
    ahead.gt(0.0) & ahead.le(edge.length_squared())
}

#[inline(always)]
fn choose_on_line<L: Lanes, const D: usize>(
    support: Vectors<L, D>,
    edge: Vectors<L, D>,
) -> Choice<L> {
    let none = Mask::none();
    Choice {
        first_is: [none; 2],
        keeps: [projects_onto(support, edge), none],
        encloses_origin: none,
    }
}

/// The squared distance of each edge from the origin; infinite where its nearest point is an end.
#[inline(always)]
fn edge_distances<L: Lanes, const D: usize>(
    support: Vectors<L, D>,
    edges: &[Vectors<L, D>; D],
    areas_squared: [Floats<L>; D],
) -> [Floats<L>; D] {
    let mut distances = areas_squared;
    for i in 0..D {
        distances[i] = projects_onto(support, edges[i])
            .select(areas_squared[i] / edges[i].length_squared(), f32::INFINITY);
    }
    distances
}

#[inline(always)]
fn choose_in_plane<L: Lanes, const D: usize>(
    support: Vectors<L, D>,
    edges: &[Vectors<L, D>; D],
) -> Choice<L> {
    let areas = [support.wedge(edges[0]), support.wedge(edges[1])];
    let mut squared = [areas[0] * areas[0]; D];
    squared[1] = areas[1] * areas[1];
    let distances = edge_distances(support, edges, squared);
    let whole = edges[0].wedge(edges[1]);
    let weights = [(-areas[1]).flipped_by(whole), areas[0].flipped_by(whole)];
    let keeps_one = distances[0].lesser(distances[1]).lt(f32::INFINITY);
    Choice {
        first_is: [distances[1].lt(distances[0]); 2],
        keeps: [keeps_one; 2],
        encloses_origin: weights[0].lesser(weights[1]).ge(0.0)
            & (weights[0] + weights[1]).lt(whole.abs()),
    }
}

/// Only the first `EDGES` can be filled.
#[inline(always)]
fn choose_in_space<L: Lanes, const D: usize, const EDGES: usize>(
    support: Vectors<L, D>,
    edges: &[Vectors<L, D>; D],
    tolerance: Floats<L>,
) -> Choice<L> {
    let (mut areas, mut squared) = (*edges, [Floats::zero(); D]);
    for i in 0..D {
        areas[i] = support.cross(edges[i]);
        squared[i] = areas[i].length_squared();
    }
    let mut of_edges = edge_distances(support, edges, squared);
    let none = Floats::splat(f32::INFINITY);
    of_edges[EDGES..].fill(none);

    // Triangle `i` has edges `i` and `i + 1`.
    let (mut of_triangles, mut heights, mut volume) = ([none; D], [none; D], Floats::zero());
    for i in 0..if EDGES == D { D } else { 1 } {
        let next = (i + 1) % D;
        let normal = edges[i].cross(edges[next]);
        let (weights, whole) =
            ([-normal.dot(areas[next]), normal.dot(areas[i])], normal.length_squared());
        let is_inner = weights[0].lesser(weights[1]).gt(0.0) & (weights[0] + weights[1]).le(whole);
        heights[i] = -normal.dot(support);
        of_triangles[i] = is_inner.select(heights[i] / whole * heights[i], f32::INFINITY);
        if i == 0 {
            volume = normal.dot(edges[D - 1]);
        }
    }
    let (mut least, mut sum) = (Floats::splat(f32::INFINITY), Floats::zero());
    for height in heights {
        (least, sum) = (height.flipped_by(volume).lesser(least), sum + height.flipped_by(volume));
    }

    // Near an edge the two distances differ by less than their rounding, so the triangle wins ties.
    let (nearest_edge, nearest_triangle) = (least_of(of_edges), least_of(of_triangles));
    let to_beat = nearest_edge.sqrt() + tolerance;
    let is_triangle = nearest_triangle.lt(to_beat * to_beat);
    let mut first_is = [is_triangle; 2];
    for turn in 1..D {
        first_is[turn - 1] = (is_triangle & of_triangles[turn].eq(nearest_triangle))
            | (!is_triangle & of_edges[turn].eq(nearest_edge));
    }
    Choice {
        first_is,
        keeps: [is_triangle | nearest_edge.lt(f32::INFINITY), is_triangle],
        encloses_origin: if EDGES == D {
            least.ge(0.0) & sum.lt(volume.abs())
        } else {
            Mask::none()
        },
    }
}

#[inline(always)]
fn least_of<L: Lanes, const D: usize>(values: [Floats<L>; D]) -> Floats<L> {
    values[0].lesser(values[1]).lesser(values[D - 1])
}
