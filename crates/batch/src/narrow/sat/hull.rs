//! The separating axis test where A is a hull: one pair at a time, with eight faces or edges in the
//! lanes. Its time grows as the product of the two sizes, so large hulls go to `epa`.
//!
//! Most pairs of edges need no measuring. A vertex of the other core that is deep behind both faces of
//! an edge is as deep along every axis that the edge can give, which rules out all but a few edges.
//!
//! On the Gauss map an edge is the arc between the normals of its two faces, and two edges make a face
//! of B - A only if the arc of one crosses the negated arc of the other. With d and e the edges'
//! directions, f[0] and f[1] the face normals at d, and g[0] and g[1] those at e, that is when
//!
//! ```text
//! f[0] . e and f[1] . e differ in sign     d is on A's silhouette, seen along e
//! g[0] . d and g[1] . d differ in sign     e is on B's silhouette, seen along d
//! f[0] . e and g[0] . d agree in sign      the two face each other
//! ```

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::short_indices;

use super::axis::{Axis, unit_cross};
use super::epa;
use super::pair::HullPair;
use crate::buffer::array_at_mut;
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors, set_bits};
use crate::narrow::block::Block;
use crate::narrow::cores::Cores;
use crate::narrow::polytope::{EdgeLanes, Polytope};

/// Beyond this, EPA is quicker.
const MAX_VERTICES: usize = 20;
/// By Euler's formula, these hold the faces and the edges of so many. They are powers of two, so that
/// an index needs no check.
const MAX_FACES: usize = 64;
const MAX_EDGES: usize = 64;

/// For each block of one core's faces, the height over them of each vertex of the other.
type Heights<L> = [[Floats<L>; MAX_VERTICES]; (2 * MAX_VERTICES - 4).div_ceil(LANES)];

/// Scratch memory for the test.
pub struct HullSat<'a, L: Lanes, const D: usize> {
    /// One pair's B in every lane, when it is not a hull.
    small: Cores<'a, L, D>,
    heights: [Heights<L>; 2],
    surfaces: epa::Surfaces,
}

/// The best axis of one pair so far.
struct Search<'p, 'a, const D: usize> {
    pair: &'p HullPair<'a, D>,
    normal: Vector<D>,
    gap: f32,
}

/// The numbers of the edges that are not ruled out.
struct OpenEdges {
    numbers: [u8; MAX_EDGES],
    len: usize,
}

impl<'a, L: Lanes, const D: usize> HullSat<'a, L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let heights = [[Floats::zero(); MAX_VERTICES]; _];
        Self { small: Cores::new(), heights: [heights; 2], surfaces: [const { None }; _] }
    }

    /// The axis with the widest gap, if the cores overlap. If they do not it is still a lower bound.
    /// A pair that cannot be proven gets none.
    pub fn widest_axis(&mut self, block: &Block<'a, L, D>) -> Axis<L, D> {
        let mut rows = [[0.0, 0.0, 0.0, f32::NEG_INFINITY]; LANES];
        let large = self.test_small_hulls(block, &mut rows);
        if large != 0 {
            epa::find_depths(block, large, &mut self.surfaces, &mut rows);
        }
        L::enter(
            #[inline(always)]
            || {
                let columns = Floats::to_columns(rows);
                Axis { normal: Vectors::read(&columns), gap: columns[3] }
            },
        )
    }

    /// Writes each pair's normal and gap to its row, and returns the lanes whose hulls are too large.
    fn test_small_hulls(&mut self, block: &Block<'a, L, D>, rows: &mut [[f32; 4]; LANES]) -> u8 {
        L::enter(
            #[inline(always)]
            || {
                let mut large = 0;
                for lane in set_bits(block.live.bits()) {
                    let pair = &HullPair::new(block, lane);
                    if pair.most_vertices() > MAX_VERTICES {
                        large |= 1 << lane;
                        continue;
                    }
                    let mut search = Search { pair, normal: Vector::ZERO, gap: f32::NEG_INFINITY };
                    search.try_faces_of_a(&mut self.heights[0]);
                    if let Some(b) = pair.b {
                        search.against_hull(b, &mut self.heights);
                    } else {
                        self.small.repeat(&block.b, lane);
                        search.against_small(&self.small, &self.heights[0]);
                    }
                    rows[lane] =
                        [search.normal[0], search.normal[1], search.normal[D - 1], search.gap];
                }
                large
            },
        )
    }
}

impl<const D: usize> Search<'_, '_, D> {
    #[inline(always)]
    fn improve(&mut self, normal: Vector<D>, gap: f32) {
        if gap - 0.25 * self.pair.tolerance > self.gap {
            (self.normal, self.gap) = (normal, gap);
        }
    }

    #[inline(always)]
    fn improve_by_best<L: Lanes>(&mut self, axes: &Axis<L, D>) {
        let lane = axes.gap.lane_of_greatest();
        self.improve(axes.normal.lane(lane), axes.gap.lane(lane));
    }

    /// Measures both cores along a normal, tries it, and returns its gap.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, normal: Vector<D>) -> f32 {
        let gap = -self.pair.support::<L>(normal).dot(normal);
        self.improve(normal, gap);
        gap
    }

    /// B is a point, segment, triangle, box or small polygon, and is in every lane of `b`.
    #[inline(always)]
    fn against_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>, heights: &Heights<L>) {
        self.try_faces_of_small(b);
        if const { D == 3 } && b.direction_count() > 0 {
            let open = self.open_edges(self.pair.a, heights, self.pair.rows_of_b().len());
            self.try_edges_of_small(b, &open);
        }
    }

    #[inline(always)]
    fn against_hull<L: Lanes>(&mut self, b: &Polytope, [over_a, over_b]: &mut [Heights<L>; 2]) {
        self.try_faces_of_b(b, over_b);
        if const { D == 3 } {
            let of_b = self.open_edges(b, over_b, self.pair.a.vertex_count);
            if of_b.len > 0 {
                let of_a = self.open_edges(self.pair.a, over_a, b.vertex_count);
                self.try_edges_of_hull::<L>(b, [&of_a, &of_b]);
            }
        }
    }

    #[inline(always)]
    fn try_faces_of_a<L: Lanes>(&mut self, heights: &mut Heights<L>) {
        let (a, (rotation, translation)) = (self.pair.a, self.pair.pose_of_b::<L>());
        let mut best = Axis::none();
        for block in 0..a.plane_blocks::<D>() {
            let (normal, offset) = a.planes(block);
            let plane = (rotation.unrotate(normal), offset - normal.dot(translation));
            let gap = least_height(plane, self.pair.rows_of_b(), &mut heights[block]);
            best.improve(Axis { normal, gap }, Floats::zero());
        }
        self.improve_by_best(&best);
    }

    #[inline(always)]
    fn try_faces_of_b<L: Lanes>(&mut self, b: &Polytope, heights: &mut Heights<L>) {
        let (a, (rotation, translation)) = (self.pair.a, self.pair.pose_of_b::<L>());
        let mut best = Axis::none();
        for block in 0..b.plane_blocks::<D>() {
            let (normal, offset) = b.planes(block);
            let outward = rotation.rotate(normal);
            let plane = (outward, offset + outward.dot(translation));
            let gap = least_height(plane, &a.rows[..a.vertex_count], &mut heights[block]);
            best.improve(Axis { normal: -outward, gap }, Floats::zero());
        }
        self.improve_by_best(&best);
    }

    /// Tries the face normals of B, each both ways.
    #[inline(always)]
    fn try_faces_of_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>) {
        let HullPair { a, rotation, translation, .. } = self.pair;
        for i in 0..b.normal_count() {
            let (own, [low, high]) = (b.normal(i), b.extent(b.normal(i)));
            let normal = rotation.rotate(own.lane(0));
            let (top, bottom) = (a.farthest::<L, D>(normal), a.farthest::<L, D>(-normal));
            let offset = normal.dot(*translation);
            self.improve(normal, low.first() + offset - top.dot(normal));
            self.improve(-normal, bottom.dot(normal) - (high.first() + offset));
        }
    }

    /// The edges of a hull whose two faces have none of the other core's vertices deep behind both.
    #[inline(always)]
    fn open_edges<L: Lanes>(
        &self,
        hull: &Polytope,
        heights: &Heights<L>,
        count: usize,
    ) -> OpenEdges {
        let too_deep = Floats::splat(self.gap.lesser(0.0) - self.pair.tolerance);
        // For each face, a bit for each vertex that is deep behind it.
        let mut deep = [0; MAX_FACES];
        for block in 0..hull.plane_blocks::<D>() {
            let mut bits = Ints::<L>::splat(0);
            for height in &heights[block][..count] {
                bits = (bits + bits).tally(height.lt(too_deep));
            }
            *array_at_mut(&mut deep, hull.first_face_of(block)) = bits.to_array();
        }
        let mut open = OpenEdges { numbers: [0; MAX_EDGES], len: 0 };
        for (number, edge) in hull.hull().edges().iter().enumerate() {
            let &[.., f, g] = short_indices(edge);
            open.numbers[open.len % MAX_EDGES] = number as u8;
            open.len += usize::from(
                deep[usize::from(f) % MAX_FACES] & deep[usize::from(g) % MAX_FACES] == 0,
            );
        }
        open
    }

    /// Tries each edge direction of B with the open edges of A on the silhouette along it.
    #[inline(always)]
    fn try_edges_of_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>, open: &OpenEdges) {
        let (rotation, translation) = self.pair.pose_of_b::<L>();
        let mut best = Axis::none();
        for first in (0..open.len).step_by(LANES) {
            let edges = open.load(self.pair.a, first);
            for i in 0..b.direction_count() {
                let direction = rotation.rotate(b.direction(i));
                let (is_silhouette, side) = silhouette(&edges, direction);
                let normal = unit_cross(edges.direction, direction).negated_where(side);
                let lowest = b.extent(rotation.unrotate(normal))[0] + normal.dot(translation);
                let gap = (lowest - normal.dot(edges.point)).nan_where(!is_silhouette);
                best.improve(Axis { normal, gap }, Floats::zero());
            }
        }
        // Rounding can put an edge on the silhouette that is not, so the winner is measured again.
        let lane = best.gap.lane_of_greatest();
        let claimed = best.gap.lane(lane);
        if claimed > self.gap
            && claimed - self.measure::<L>(best.normal.lane(lane)) > self.pair.tolerance
        {
            // It may have hidden the true winner.
            self.gap = f32::NEG_INFINITY;
        }
    }

    /// Tries each open edge of B against the open edges of A.
    #[inline(always)]
    fn try_edges_of_hull<L: Lanes>(&mut self, b: &Polytope, [of_a, of_b]: [&OpenEdges; 2]) {
        let (rotation, translation) = self.pair.pose_of_b::<L>();
        for first_of_b in (0..of_b.len).step_by(LANES) {
            let EdgeLanes { direction, face_normals: [first, second], point } =
                of_b.load(b, first_of_b);
            let placed = EdgeLanes {
                direction: rotation.rotate(direction),
                face_normals: [rotation.rotate(first), rotation.rotate(second)],
                point: rotation.rotate(point) + translation,
            };
            for first_of_a in (0..of_a.len).step_by(LANES) {
                let edges = of_a.load(self.pair.a, first_of_a);
                for lane in 0..LANES.min(of_b.len - first_of_b) {
                    self.try_edge(&edges, &placed, lane);
                }
            }
        }
    }

    /// Tries one edge of B against eight of A.
    #[inline(always)]
    fn try_edge<L: Lanes>(&mut self, of_a: &EdgeLanes<L, D>, of_b: &EdgeLanes<L, D>, lane: usize) {
        let direction = of_b.direction.repeated(lane);
        let (is_silhouette, side) = silhouette(of_a, direction);
        let first = of_b.face_normals[0].repeated(lane).dot(of_a.direction).lt(0.0);
        let second = of_b.face_normals[1].repeated(lane).dot(of_a.direction).lt(0.0);
        let arcs_cross = is_silhouette & (first ^ second) & !(side ^ first);
        if !arcs_cross.any() {
            return;
        }
        let normals = unit_cross(of_a.direction, direction).negated_where(side);
        let gaps = normals.dot(of_b.point.repeated(lane) - of_a.point);
        // Rounding can pair edges whose arcs do not cross, so each that would win is measured again.
        for lane in set_bits((arcs_cross & gaps.gt(self.gap)).bits()) {
            self.measure::<L>(normals.lane(lane));
        }
    }
}

impl OpenEdges {
    /// Eight from `first` on. Past the end they have no direction, and so give no axis.
    #[inline(always)]
    fn load<L: Lanes, const D: usize>(&self, hull: &Polytope, first: usize) -> EdgeLanes<L, D> {
        let mut edges = hull.edges(
            #[inline(always)]
            |lane| self.numbers[(first + lane) % MAX_EDGES].into(),
        );
        let is_past = Ints::<L>::counting_from(first as u32).to_floats().ge(self.len as f32);
        edges.direction = edges.direction.nan_where(is_past);
        edges
    }
}

/// The least height of some vertices over each of eight planes. In 3D it also notes every height.
#[inline(always)]
fn least_height<L: Lanes, const D: usize>(
    (normal, offset): (Vectors<L, D>, Floats<L>),
    rows: &[[f32; 4]],
    heights: &mut [Floats<L>; MAX_VERTICES],
) -> Floats<L> {
    let mut least = Floats::splat(f32::INFINITY);
    for (row, noted) in rows.iter().zip(heights) {
        let height = normal.dot(Vectors::splat(Vector(*row).resized().0)) - offset;
        least = height.lesser(least);
        if D == 3 {
            *noted = height;
        }
    }
    least
}

/// Which edges are on the hull's silhouette, seen along `direction`, and for which of them
/// `edge × direction` points inwards.
#[inline(always)]
fn silhouette<L: Lanes, const D: usize>(
    edges: &EdgeLanes<L, D>,
    direction: Vectors<L, D>,
) -> (Mask<L>, Mask<L>) {
    let first = edges.face_normals[0].dot(direction).lt(0.0);
    let second = edges.face_normals[1].dot(direction).lt(0.0);
    (first ^ second, first)
}
