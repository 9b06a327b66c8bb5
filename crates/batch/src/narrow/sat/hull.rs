//! The separating axis test where A is a hull: one pair at a time, with eight faces or edges in the
//! lanes.
//!
//! Most pairs of edges need no measuring. On the Gauss map an edge is the arc between the normals of
//! its two faces, and two edges make a face of B - A only if the arc of one crosses the negated arc of
//! the other. With d and e the edges' directions, f[0] and f[1] the face normals at d, and g[0] and
//! g[1] those at e, that is when
//!
//! ```text
//! f[0] . e and f[1] . e differ in sign     d is on A's silhouette, seen along e
//! g[0] . d and g[1] . d differ in sign     e is on B's silhouette, seen along d
//! f[0] . e and g[0] . d agree in sign      the two face each other
//! ```

use collide8_geometry::internal::math::{Matrix, Real, Vector};

use super::axis::{Axis, unit_cross};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Matrices, Vectors, set_bits};
use crate::narrow::block::Block;
use crate::narrow::cores::Cores;
use crate::narrow::polytope::{EdgeBlock, Polytope, load};
use crate::narrow::route::Sat;

/// Two hulls take time as the product of their sizes, and beyond this EPA is quicker.
const MAX_VERTICES: usize = 64;
const MAX_FACES: usize = 2 * MAX_VERTICES;

/// For each face of B, a bit for each vertex of A that is behind it by more than the best depth so far.
type DeepVertices = [[u32; MAX_FACES]; 2];

/// Scratch memory for the test.
pub struct HullSat<'a, L: Lanes, const D: usize> {
    /// One pair's B in every lane, when it is not a hull.
    small: Cores<'a, L, D>,
    deep: DeepVertices,
}

/// One pair of a block, in the frame of its A.
struct OnePair<'a, const D: usize> {
    a: &'a Polytope,
    rotation: Matrix<D>,
    translation: Vector<D>,
    tolerance: f32,
    normal: Vector<D>,
    gap: f32,
}

impl<'a, L: Lanes, const D: usize> HullSat<'a, L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { small: Cores::new(), deep: [[0; MAX_FACES]; 2] }
    }

    /// The axis with the widest gap, if the cores overlap. If they do not it is still a lower bound.
    /// Pairs that are too large get none.
    pub fn widest_axis(&mut self, block: &Block<'a, L, D>) -> Axis<L, D> {
        L::enter(
            #[inline(always)]
            || {
                let mut rows = [[0.0, 0.0, 0.0, f32::NEG_INFINITY]; LANES];
                for lane in set_bits(block.live.bits()) {
                    let mut pair = OnePair {
                        a: block.a.polytopes[lane],
                        rotation: block.rotation.lane(lane),
                        translation: block.translation.lane(lane),
                        tolerance: block.tolerance.lane(lane),
                        normal: Vector::ZERO,
                        gap: f32::NEG_INFINITY,
                    };
                    let b = block.b.polytopes[lane];
                    if block.route.sat == Sat::HullAndSmall {
                        self.small.repeat(&block.b, lane);
                        pair.against_small(&self.small);
                    } else if pair.a.vertex_count.max(b.vertex_count) <= MAX_VERTICES {
                        pair.against_hull::<L>(b, &mut self.deep);
                    }
                    rows[lane] = [pair.normal[0], pair.normal[1], pair.normal[D - 1], pair.gap];
                }
                let columns = Floats::to_columns(rows);
                Axis { normal: Vectors::read(&columns), gap: columns[3] }
            },
        )
    }
}

impl<const D: usize> OnePair<'_, D> {
    #[inline(always)]
    fn improve(&mut self, normal: Vector<D>, gap: f32) {
        if gap - 0.25 * self.tolerance > self.gap {
            (self.normal, self.gap) = (normal, gap);
        }
    }

    #[inline(always)]
    fn improve_by_best<L: Lanes>(&mut self, axes: &Axis<L, D>) {
        let lane = axes.gap.lane_of_greatest();
        self.improve(axes.normal.lane(lane), axes.gap.lane(lane));
    }

    #[inline(always)]
    fn height_of_a<L: Lanes>(&self, direction: Vector<D>) -> f32 {
        self.a.vertex(self.a.support::<L, D>(direction) as usize).dot(direction)
    }

    /// B is a point, segment, triangle, box or small polygon, and is in every lane of `b`.
    #[inline(always)]
    fn against_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>) {
        self.try_faces_against_small(b);
        self.try_faces_of_small(b);
        if D == 3 {
            self.try_edges_of_small(b);
        }
    }

    #[inline(always)]
    fn against_hull<L: Lanes>(&mut self, b: &Polytope, deep: &mut DeepVertices) {
        self.try_faces_against_hull::<L>(b);
        self.try_faces_of_hull::<L>(b, deep);
        if D == 3 {
            self.try_edges_of_hull::<L>(b, deep);
        }
    }

    #[inline(always)]
    fn pose_of_b<L: Lanes>(&self) -> (Matrices<L, D>, Vectors<L, D>) {
        (Matrices::splat(&self.rotation), Vectors::splat(self.translation.0))
    }

    /// Tries the face normals of A.
    #[inline(always)]
    fn try_faces_against_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>) {
        let (rotation, translation) = self.pose_of_b::<L>();
        let mut best = Axis::none();
        for planes in &self.a.plane_blocks {
            let normal = load(&planes.normal);
            let lowest = b.extent(rotation.unrotate(normal))[0] + normal.dot(translation);
            best.improve(
                Axis { normal, gap: lowest - Floats::new(planes.offset.to_array()) },
                Floats::zero(),
            );
        }
        self.improve_by_best(&best);
    }

    /// Tries the face normals of B, each both ways.
    #[inline(always)]
    fn try_faces_of_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>) {
        for i in 0..b.normal_count() {
            let (own, [low, high]) = (b.normal(i), b.extent(b.normal(i)));
            let normal = self.rotation.rotate(own.lane(0));
            let offset = normal.dot(self.translation);
            self.improve(normal, low.first() + offset - self.height_of_a::<L>(normal));
            self.improve(-normal, -(high.first() + offset) - self.height_of_a::<L>(-normal));
        }
    }

    /// Tries each edge direction of B with the edges of A on the silhouette along it.
    #[inline(always)]
    fn try_edges_of_small<L: Lanes>(&mut self, b: &Cores<'_, L, D>) {
        let (rotation, translation) = self.pose_of_b::<L>();
        let mut best = Axis::none();
        for i in 0..b.direction_count() {
            let direction = rotation.rotate(b.direction(i));
            for edges in &self.a.edge_blocks {
                let (is_silhouette, side) = silhouette(edges, direction);
                let normal = unit_cross(load(&edges.direction), direction).negated_where(side);
                let lowest = b.extent(rotation.unrotate(normal))[0] + normal.dot(translation);
                let gap = (lowest - normal.dot(load(&edges.point))).nan_where(!is_silhouette);
                best.improve(Axis { normal, gap }, Floats::zero());
            }
        }
        // Rounding can put an edge on the silhouette that is not, so the winner is measured again.
        let lane = best.gap.lane_of_greatest();
        if best.gap.lane(lane) > self.gap {
            let normal = best.normal.lane(lane);
            let lowest = b.extent(rotation.unrotate(Vectors::splat(normal.0)))[0].first()
                + normal.dot(self.translation);
            let gap = lowest - self.height_of_a::<L>(normal);
            self.improve(normal, gap);
            if best.gap.lane(lane) - gap > self.tolerance {
                // It may have hidden the true winner.
                self.gap = f32::NEG_INFINITY;
            }
        }
    }

    /// Tries the face normals of A.
    #[inline(always)]
    fn try_faces_against_hull<L: Lanes>(&mut self, b: &Polytope) {
        let (rotation, translation) = self.pose_of_b::<L>();
        let mut best = Axis::none();
        for planes in &self.a.plane_blocks {
            let normal = load(&planes.normal);
            let (turned, mut lowest) = (rotation.unrotate(normal), Floats::splat(f32::INFINITY));
            for row in &b.rows[..b.vertex_count] {
                lowest = turned.dot(Vectors::splat(Vector(*row).resized().0)).lesser(lowest);
            }
            let gap = lowest + normal.dot(translation) - Floats::new(planes.offset.to_array());
            best.improve(Axis { normal, gap }, Floats::zero());
        }
        self.improve_by_best(&best);
    }

    /// Tries the face normals of B, and notes which vertices of A are deep behind each.
    #[inline(always)]
    fn try_faces_of_hull<L: Lanes>(&mut self, b: &Polytope, deep: &mut DeepVertices) {
        let (rotation, translation) = self.pose_of_b::<L>();
        let mut best = Axis::none();
        let too_deep = self.gap.lesser(0.0) - self.tolerance;
        for (block, planes) in b.plane_blocks.iter().enumerate() {
            let outward = rotation.rotate(load(&planes.normal));
            let offset = Floats::new(planes.offset.to_array()) + outward.dot(translation);
            let (mut lowest, limit) = (Floats::splat(f32::INFINITY), offset + too_deep);
            for (word, rows) in self.a.rows[..self.a.vertex_count].chunks(32).enumerate() {
                let mut bits = Ints::splat(0);
                for row in rows {
                    let height = outward.dot(Vectors::splat(Vector(*row).resized().0));
                    (lowest, bits) = (height.lesser(lowest), (bits + bits).tally(height.lt(limit)));
                }
                deep[word].as_chunks_mut().0[block] = bits.to_array();
            }
            best.improve(Axis { normal: -outward, gap: lowest - offset }, Floats::zero());
        }
        self.improve_by_best(&best);
    }

    /// Tries the pairs of edges. A vertex that is deep behind both faces of an edge is as deep along
    /// every axis that the edge can give, which rules out all but a few of B's edges.
    #[inline(always)]
    fn try_edges_of_hull<L: Lanes>(&mut self, b: &Polytope, deep: &DeepVertices) {
        let second_word = if self.a.vertex_count > 32 { u32::MAX } else { 0 };
        for (group, edges) in b.edges.chunks(64).enumerate() {
            let mut open = 0;
            for edge in edges.iter().rev() {
                let [f, g] = [
                    usize::from(edge.faces[0]) % MAX_FACES,
                    usize::from(edge.faces[1]) % MAX_FACES,
                ];
                let shared = deep[0][f] & deep[0][g] | deep[1][f] & deep[1][g] & second_word;
                open = open << 1 | u64::from(shared == 0);
            }
            for edge in set_bits(open) {
                self.try_edge::<L>(b, 64 * group + edge);
            }
        }
    }

    /// Tries one edge of B against every edge of A.
    #[inline(always)]
    fn try_edge<L: Lanes>(&mut self, b: &Polytope, edge: usize) {
        let (own, lane) = (&b.edge_blocks[edge / LANES], edge % LANES);
        let rotation = Matrices::<L, D>::splat(&self.rotation);
        let direction = rotation.rotate(load::<L, D>(&own.direction).repeated(lane));
        let first = rotation.rotate(load::<L, D>(&own.face_normals[0]).repeated(lane));
        let second = rotation.rotate(load::<L, D>(&own.face_normals[1]).repeated(lane));
        let point = rotation.rotate(load::<L, D>(&own.point).repeated(lane))
            + Vectors::splat(self.translation.0);
        for edges in &self.a.edge_blocks {
            let (along, (is_silhouette, side)) =
                (load(&edges.direction), silhouette(edges, direction));
            let other_side = first.dot(along).lt(0.0);
            let arcs_cross =
                is_silhouette & (other_side ^ second.dot(along).lt(0.0)) & !(side ^ other_side);
            if !arcs_cross.any() {
                continue;
            }
            let normals = unit_cross(along, direction).negated_where(side);
            let gaps = normals.dot(point - load(&edges.point));
            // Rounding can pair edges whose arcs do not cross, so each that would win is measured again.
            for lane in set_bits((arcs_cross & gaps.gt(self.gap)).bits()) {
                let normal = normals.lane(lane);
                let turned = self.rotation.unrotate(normal);
                let lowest = b.vertex(b.support::<L, D>(-turned) as usize).dot(turned)
                    + normal.dot(self.translation);
                self.improve(normal, lowest - self.height_of_a::<L>(normal));
            }
        }
    }
}

/// Which edges are on the hull's silhouette, seen along `direction`, and for which of them
/// `edge × direction` points inwards.
#[inline(always)]
fn silhouette<L: Lanes, const D: usize>(
    edges: &EdgeBlock,
    direction: Vectors<L, D>,
) -> (Mask<L>, Mask<L>) {
    let first = load(&edges.face_normals[0]).dot(direction).lt(0.0);
    let second = load(&edges.face_normals[1]).dot(direction).lt(0.0);
    (first ^ second, first)
}
