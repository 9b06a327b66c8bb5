//! The support face of a 3D core: the one that best faces a direction.

use collide8_geometry::internal::math::{Real, Vector};

use super::support_edge::{EDGE, FACE, LEVEL, SupportEdges, box_edge, feature};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors, set_bits};
use crate::narrow::block::Block;
use crate::narrow::class::Class;
use crate::narrow::cores::{Cores, box_support};
use crate::narrow::polytope::Polytope;

/// A larger face is thinned to so many of its corners.
pub const MAX_CORNERS: usize = 16;

/// A corner of a face, with the features of its vertex and of the edge that leads on from it.
#[derive(Clone, Copy)]
pub struct Corners<L: Lanes, const D: usize> {
    pub point: Vectors<L, D>,
    pub vertex: Ints<L>,
    pub edge: Ints<L>,
}

impl<L: Lanes, const D: usize> Corners<L, D> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { point: Vectors::zero(), vertex: Ints::splat(0), edge: Ints::splat(0) }
    }

    #[inline(always)]
    fn end_of(edges: &SupportEdges<L, D>, end: usize) -> Self {
        Self { point: edges.ends[end], vertex: edges.vertices[end], edge: edges.edge }
    }

    #[inline(always)]
    fn listed(cores: &Cores<'_, L, D>, vertex: usize, edge: usize) -> Self {
        Self {
            point: cores.points[vertex],
            vertex: Ints::splat(vertex as u32),
            edge: Ints::splat(EDGE | edge as u32),
        }
    }

    #[inline(always)]
    pub fn select(mask: Mask<L>, yes: &Self, no: &Self) -> Self {
        Self {
            point: Vectors::select(mask, yes.point, no.point),
            vertex: mask.select_ints(yes.vertex, no.vertex),
            edge: mask.select_ints(yes.edge, no.edge),
        }
    }
}

/// Eight convex polygons. Where no face is level enough, the polygon is the support edge, or its upper end.
pub struct SupportFaces<L: Lanes, const D: usize> {
    pub exists: Mask<L>,
    pub is_thinned: Mask<L>,
    pub feature: Ints<L>,
    pub normal: Vectors<L, D>,
    /// A face's index in a hull, in full, and its thickness if it is a base.
    pub indices: [u32; LANES],
    pub thickness: Floats<L>,
    /// Counter-clockwise from outside. Past a lane's own, each is the first again.
    pub corners: [Corners<L, D>; MAX_CORNERS],
    pub counts: Floats<L>,
    /// The most corners in any lane.
    pub len: usize,
}

impl<L: Lanes, const D: usize> SupportFaces<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let none = Mask::none();
        Self {
            exists: none,
            is_thinned: none,
            feature: Ints::splat(0),
            normal: Vectors::zero(),
            indices: [0; LANES],
            thickness: Floats::zero(),
            corners: [Corners::zero(); MAX_CORNERS],
            counts: Floats::zero(),
            len: 0,
        }
    }

    /// Finds the faces at `edges` that best face `direction`, in the cores' own frames.
    pub fn find(
        &mut self,
        cores: &Cores<'_, L, D>,
        edges: &SupportEdges<L, D>,
        direction: Vectors<L, D>,
    ) {
        L::enter(
            #[inline(always)]
            || {
                (self.exists, self.is_thinned, self.len) = (Mask::none(), Mask::none(), 2);
                self.thickness = Floats::zero();
                match cores.class {
                    Class::Triangle => self.find_on_triangles(cores, direction),
                    Class::Box => self.find_on_boxes(cores, direction),
                    Class::Hull => self.find_on_hulls(cores, edges, direction),
                    Class::Point
                    | Class::Segment
                    | Class::Polygon
                    | Class::Cone
                    | Class::Ellipsoid => {}
                }
                if (!self.exists).any() {
                    self.use_edges_without_faces(edges, direction);
                }
            },
        );
    }

    /// Moves faces of B into A's frame.
    #[inline(always)]
    pub fn place(&mut self, block: &Block<'_, L, D>) {
        self.normal = block.rotation.rotate(self.normal);
        for corner in &mut self.corners[..self.len] {
            corner.point = block.place_point(corner.point);
        }
    }

    /// Makes the polygon the edge, or its upper end, in the lanes that have no face.
    #[inline(always)]
    fn use_edges_without_faces(&mut self, edges: &SupportEdges<L, D>, direction: Vectors<L, D>) {
        let (is_level, falling) = (edges.is_level(direction), edges.ordered_along(-direction));
        // A level support edge keeps its own order, which does not change as it rocks.
        let first =
            Corners::select(is_level, &Corners::end_of(edges, 0), &Corners::end_of(&falling, 0));
        let second = Corners::select(is_level, &Corners::end_of(edges, 1), &first);
        for i in 0..self.len {
            self.corners[i] = Corners::select(
                self.exists,
                &self.corners[i],
                if i == 1 { &second } else { &first },
            );
        }
        self.counts = self.exists.select(self.counts, is_level.select(2.0, 1.0));
    }

    #[inline(always)]
    fn find_on_triangles(&mut self, cores: &Cores<'_, L, D>, direction: Vectors<L, D>) {
        let facing = cores.normals[0].dot(direction);
        let is_back = facing.lt(0.0);
        (self.exists, self.normal) =
            (facing.abs().gt(LEVEL), cores.normals[0].negated_where(is_back));
        (self.feature, self.counts, self.len) = (Ints::splat(FACE), Floats::splat(3.0), 3);
        for i in 0..3 {
            let (front, back) =
                (Corners::listed(cores, i, i), Corners::listed(cores, (3 - i) % 3, 2 - i));
            self.corners[i] = Corners::select(is_back, &back, &front);
        }
    }

    #[inline(always)]
    fn find_on_boxes(&mut self, cores: &Cores<'_, L, D>, direction: Vectors<L, D>) {
        // Each axis is known by its bit in the index of a vertex.
        let (mut across, mut greatest) = (Ints::splat(1), direction[0].abs());
        for k in 1..D {
            across = direction[k].abs().gt(greatest).select_ints(1 << k, across);
            greatest = direction[k].abs().greater(greatest);
        }
        let side = box_support(direction) & across;
        let (next, last) = ((across << 1 | across >> 2) & 7, (across << 2 | across >> 1) & 7);
        let is_below = side.eq(0);
        let (u, v) = (is_below.select_ints(last, next), is_below.select_ints(next, last));
        self.exists = !Mask::none();
        for k in 0..D {
            self.normal[k] = Floats::splat(1.0).flipped_by(direction[k]).only(across.eq(1 << k));
            self.exists = self.exists & (cores.half[k].gt(0.0) | across.eq(1 << k));
        }
        self.feature = ((across >> 1) << 1 | FACE).tally(!is_below);
        (self.counts, self.len) = (Floats::splat(4.0), 4);
        let (vertices, edges) = ([side, side | u, side | u | v, side | v], [u, v, u, v]);
        for i in 0..4 {
            let edge = box_edge(edges[i], vertices[i]) | EDGE;
            self.corners[i] =
                Corners { point: cores.box_vertex(vertices[i]), vertex: vertices[i], edge };
        }
    }

    #[inline(always)]
    fn find_on_hulls(
        &mut self,
        cores: &Cores<'_, L, D>,
        edges: &SupportEdges<L, D>,
        direction: Vectors<L, D>,
    ) {
        let (mut rows, mut thickness) = ([[0.0; 4]; LANES], [0.0; LANES]);
        let mut rings = [(&[][..], &[][..]); LANES];
        for lane in 0..LANES {
            let face =
                cores.polytopes[lane].face_at(edges.index[lane], direction.lane(lane).resized());
            rows[lane] =
                [face.normal[0], face.normal[1], face.normal[2], face.vertices.len() as f32];
            (self.indices[lane], thickness[lane]) = (face.index, face.thickness);
            rings[lane] = (face.vertices, face.edges);
        }
        self.thickness = Floats::new(thickness);
        let columns = Floats::to_columns(rows);
        (self.normal, self.counts) = (Vectors::read(&columns), columns[3]);
        (self.exists, self.feature) =
            (self.normal.dot(direction).ge(LEVEL), feature(FACE, Ints::new(self.indices)));
        self.is_thinned = self.exists & self.counts.gt(MAX_CORNERS as f32);
        self.counts = self.counts.lesser(MAX_CORNERS as f32);
        self.len = (self.counts.only(self.exists).greatest().first() as usize).max(2);
        let mut thinned = [[0; MAX_CORNERS]; 2 * LANES];
        for (lane, lists) in set_bits(self.is_thinned.bits()).zip(thinned.as_chunks_mut().0) {
            let slack = f32::EPSILON * cores.reach.lane(lane);
            thin(
                cores.polytopes[lane],
                rings[lane],
                (direction.lane(lane).resized(), slack),
                lists,
            );
            rings[lane] = (&lists[0], &lists[1]);
        }
        for i in 0..self.len {
            let (mut vertices, mut edges) = ([0; LANES], [0; LANES]);
            for (lane, (own_vertices, own_edges)) in rings.iter().enumerate() {
                let corner = if i < own_vertices.len() { i } else { 0 };
                (vertices[lane], edges[lane]) = (own_vertices[corner], own_edges[corner]);
            }
            self.corners[i] = Corners {
                point: cores.stored_vertex(&vertices),
                vertex: Ints::new(vertices),
                edge: feature(EDGE, Ints::new(edges)),
            };
        }
    }
}

/// Lists evenly spread corners of a large face and their edges, from the one that is farthest along
/// `direction`. Of those within `slack` of that the first wins, so that a level face keeps its ids.
#[cold]
fn thin(
    hull: &Polytope,
    (vertices, edges): (&[u32], &[u32]),
    (direction, slack): (Vector<3>, f32),
    lists: &mut [[u32; MAX_CORNERS]; 2],
) {
    let heights = vertices.iter().map(|&vertex| hull.vertex(vertex as usize).dot(direction));
    let top = heights.clone().fold(f32::NEG_INFINITY, f32::greater);
    let first = heights.clone().position(|height| height >= top - slack).unwrap_or(0);
    for i in 0..MAX_CORNERS {
        let corner = (first + i * vertices.len() / MAX_CORNERS) % vertices.len();
        (lists[0][i], lists[1][i]) = (vertices[corner], edges[corner]);
    }
}
