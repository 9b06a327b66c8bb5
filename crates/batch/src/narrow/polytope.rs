//! The vertices, faces and edges of a polygon or hull, laid out for lanes.

use alloc::vec::Vec;
use core::any::Any;
use core::array::from_fn;

use collide8_geometry::Hull;
use collide8_geometry::internal::math::{Matrix, Real, Vector};
use wide::f32x8;

use crate::lanes::{Floats, Ints, LANES, Lanes, Vectors};

/// The most vertices of a polygon that is tested a pair to a lane.
pub const SMALL_POLYGON: usize = 8;

/// The most vertices of a hull whose support function needs no loop.
pub const SMALL_HULL: usize = 2 * LANES;

/// Eight vectors. In 2D the last register is unused.
pub type VectorBlock = [f32x8; 3];

/// Each list of blocks repeats its first item to fill the last block.
#[derive(Default)]
pub struct Polytope {
    pub vertex_count: usize,
    /// A row for each vertex. It ends with the normal of the next edge in 2D, and the bits of its index in 3D,
    /// where the first is repeated up to [`SMALL_HULL`].
    pub rows: Vec<[f32; 4]>,
    /// The vertices of a small polygon, and then its normals. The first of each fills up the rest.
    pub listed: [[[f32; 2]; SMALL_POLYGON]; 2],
    /// A hull's first [`SMALL_HULL`] vertices, held in place to spare a pointer, and then the others.
    first_vertices: [VectorBlock; 2],
    later_vertices: Vec<VectorBlock>,
    /// The faces, which in 2D are the edges.
    pub plane_blocks: Vec<PlaneBlock>,
    pub edge_blocks: Vec<EdgeBlock>,
    pub edges: Vec<Edge>,
    /// Where the `outgoing_edges` of each vertex start, and lastly where they all end.
    outgoing_starts: Vec<u32>,
    outgoing_edges: Vec<OutgoingEdge>,
    pub faces: Vec<Face>,
    /// The corners of all faces. A row ends with the bits `vertex | edge << 16`.
    pub corners: Vec<[f32; 4]>,
}

pub struct PlaneBlock {
    pub normal: VectorBlock,
    pub offset: f32x8,
}

pub struct EdgeBlock {
    /// Of unit length, counter-clockwise around the first face.
    pub direction: VectorBlock,
    pub face_normals: [VectorBlock; 2],
    pub point: VectorBlock,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub vertices: [u16; 2],
    pub faces: [u16; 2],
}

/// An edge, as it leaves a vertex.
pub struct OutgoingEdge {
    pub direction: Vector<3>,
    pub edge: u32,
}

pub struct Face {
    pub normal: Vector<3>,
    pub first_corner: u32,
    pub corner_count: u32,
}

impl Polytope {
    /// The most vertices, which keeps every index of a vertex, edge or face within 16 bits.
    pub const MAX_VERTICES: usize = 1 << 14;

    /// What the lanes of other shapes point to.
    pub const NONE: &'static Self = &Self {
        vertex_count: 0,
        rows: Vec::new(),
        listed: [[[0.0; 2]; SMALL_POLYGON]; 2],
        first_vertices: [[f32x8::ZERO; 3]; 2],
        later_vertices: Vec::new(),
        plane_blocks: Vec::new(),
        edge_blocks: Vec::new(),
        edges: Vec::new(),
        outgoing_starts: Vec::new(),
        outgoing_edges: Vec::new(),
        faces: Vec::new(),
        corners: Vec::new(),
    };

    pub fn new<const D: usize>(hull: &Hull<D>) -> Self {
        let any: &dyn Any = hull;
        match (any.downcast_ref::<Hull<3>>(), any.downcast_ref::<Hull<2>>()) {
            (Some(hull), _) => Self::hull(hull),
            (_, Some(polygon)) if polygon.vertices().len() > SMALL_POLYGON => {
                Self::large_polygon(polygon.vertices())
            }
            (_, Some(polygon)) => Self::polygon(polygon.vertices()),
            _ => Self::listed(hull.vertices()),
        }
    }

    /// Only the rows.
    fn listed<const D: usize>(points: &[[f32; D]]) -> Self {
        let point = |i: usize| Vector(points[i % points.len()]).widened().resized::<3>();
        let up = Vector::along(2, 1.0);
        let row = |i: usize| {
            let ([x, y, z], normal) =
                (point(i).narrowed().0, unit((point(i + 1) - point(i)).cross(up)));
            if D == 2 { [x, y, normal[0], normal[1]] } else { [x, y, z, f32::from_bits(i as u32)] }
        };
        let rows: Vec<_> = (0..points.len()).map(row).collect();
        let listed =
            from_fn(|half| from_fn(|i| rows.get(i).unwrap_or(&rows[0]).as_chunks().0[half]));
        Self { vertex_count: points.len(), rows, listed, ..Self::default() }
    }

    /// The rows and the blocks.
    fn polygon(points: &[[f32; 2]]) -> Self {
        let mut polytope = Self::listed(points);
        let planes: Vec<_> = polytope
            .rows
            .iter()
            .map(|&[x, y, nx, ny]| {
                let normal = Vector([nx, ny, 0.0]);
                (normal, normal.widened().dot(Vector([x, y, 0.0]).widened()) as f32)
            })
            .collect();
        polytope.fill_blocks(points, &planes);
        polytope
    }

    /// A polygon that is too large to be tested a pair to a lane.
    fn large_polygon(points: &[[f32; 2]]) -> Self {
        let (mut polytope, len) = (Self::polygon(points), points.len());
        let edge = |i: usize| Edge { vertices: [i as u16, ((i + 1) % len) as u16], faces: [0; 2] };
        polytope.edges = (0..len).map(edge).collect();
        polytope.link_edges(points, |i| [i as u32, ((i + len - 1) % len) as u32]);
        polytope
    }

    /// A hull that has faces.
    fn hull(hull: &Hull<3>) -> Self {
        let (mut polytope, points) = (Self::listed(hull.vertices()), hull.vertices());
        polytope.rows.resize(points.len().max(SMALL_HULL), polytope.rows[0]);
        let short = |indices: [u32; 2]| indices.map(|index| index as u16);
        let edges = hull.edges().iter();
        polytope.edges = edges
            .map(|edge| Edge { vertices: short(edge.vertices()), faces: short(edge.faces()) })
            .collect();
        let planes: Vec<_> =
            hull.faces().iter().map(|face| (Vector(face.normal()), face.offset())).collect();
        for (index, &(normal, _)) in (0..).zip(&planes) {
            let (vertices, first_corner) =
                (hull.face_vertices(index), polytope.corners.len() as u32);
            polytope.faces.push(Face { normal, first_corner, corner_count: vertices.len() as u32 });
            polytope.corners.extend(vertices.iter().zip(hull.face_edges(index)).map(
                |(&vertex, &edge)| {
                    let [x, y, z] = points[vertex as usize];
                    [x, y, z, f32::from_bits(vertex | edge << 16)]
                },
            ));
        }
        let ends = |edge: &Edge| edge.vertices.map(|vertex| Vector(points[usize::from(vertex)]));
        polytope.edge_blocks = blocks(&polytope.edges, |edges| EdgeBlock {
            direction: transposed(
                edges.map(|edge| unit(ends(edge)[1].widened() - ends(edge)[0].widened())),
            ),
            face_normals: from_fn(|side| {
                transposed(edges.map(|edge| planes[usize::from(edge.faces[side])].0))
            }),
            point: transposed(edges.map(|edge| ends(edge)[0])),
        });
        polytope.fill_blocks(points, &planes);
        polytope.link_edges(points, |vertex| hull.vertex_edges(vertex as u32).iter().copied());
        polytope
    }

    /// Adds the tables that put one polytope across the lanes.
    fn fill_blocks<const D: usize>(&mut self, points: &[[f32; D]], planes: &[(Vector<3>, f32)]) {
        let block = |block: usize| {
            let point = |lane| *points.get(block * LANES + lane).unwrap_or(&points[0]);
            transposed(from_fn(|lane| Vector(point(lane)).resized()))
        };
        self.first_vertices = from_fn(block);
        self.later_vertices = (2..points.len().div_ceil(LANES)).map(block).collect();
        self.plane_blocks = blocks(planes, |planes| PlaneBlock {
            normal: transposed(planes.map(|plane| plane.0)),
            offset: planes.map(|plane| plane.1).into(),
        });
    }

    /// Lists the edges that leave each vertex.
    fn link_edges<const D: usize, I: IntoIterator<Item = u32>>(
        &mut self,
        points: &[[f32; D]],
        edges_at: impl Fn(usize) -> I,
    ) {
        let point = |vertex: usize| Vector(points[vertex]).widened().resized();
        self.outgoing_starts.push(0);
        for vertex in 0..points.len() {
            self.outgoing_edges.extend(edges_at(vertex).into_iter().map(|edge| {
                let [start, end] = self.edges[edge as usize].vertices.map(usize::from);
                OutgoingEdge { direction: unit(point(start + end - vertex) - point(vertex)), edge }
            }));
            self.outgoing_starts.push(self.outgoing_edges.len() as u32);
        }
    }

    /// How far the origin is behind every face; NaN unless it is inside.
    pub fn depth_of_origin<const D: usize>(&self) -> f32 {
        let of_edges = self.rows.iter().map(|&[x, y, nx, ny]| x * nx + y * ny);
        // The vertices of a merged face may lie a little below its plane.
        let of_faces = self.faces.iter().flat_map(|face| {
            let corners = &self.corners[face.first_corner as usize..][..face.corner_count as usize];
            corners.iter().map(|&corner| face.normal.dot(Vector(corner).resized()))
        });
        let depth =
            if D == 2 { of_edges.reduce(f32::lesser) } else { of_faces.reduce(f32::lesser) };
        depth.filter(|&depth| depth > 0.0).unwrap_or(f32::NAN)
    }

    #[inline(always)]
    pub fn outgoing_edges(&self, vertex: usize) -> &[OutgoingEdge] {
        &self.outgoing_edges
            [self.outgoing_starts[vertex] as usize..self.outgoing_starts[vertex + 1] as usize]
    }

    #[inline(always)]
    pub fn vertex<const D: usize>(&self, index: usize) -> Vector<D> {
        Vector(self.rows[index]).resized()
    }

    /// The heights of the first vertices along `direction`.
    #[inline(always)]
    pub fn first_heights<L: Lanes, const D: usize>(
        &self,
        direction: Vectors<L, D>,
    ) -> [Floats<L>; 2] {
        let [first, second] = &self.first_vertices;
        [load(first).dot(direction), load(second).dot(direction)]
    }

    /// The lowest and the highest corner of the box around it, once it is turned by `rotation`.
    #[inline(always)]
    pub fn bounds<L: Lanes, const D: usize>(&self, rotation: &Matrix<D>) -> (Vector<D>, Vector<D>) {
        // The greatest of each coordinate, and then of its negative.
        let mut reaches = [Floats::<L>::splat(f32::NEG_INFINITY); LANES];
        let first = &self.first_vertices[..1 + usize::from(self.vertex_count > LANES)];
        for blocks in [first, &self.later_vertices] {
            for block in blocks {
                for k in 0..D {
                    let row = Vectors::from_fn(
                        #[inline(always)]
                        |axis| Floats::splat(rotation.0[axis][k]),
                    );
                    let height = load::<L, D>(block).dot(row);
                    reaches[k] = height.greater(reaches[k]);
                    reaches[D + k] = (-height).greater(reaches[D + k]);
                }
            }
        }
        let reaches = Floats::greatest_of_each(reaches).to_array();
        (Vector(from_fn(|k| -reaches[D + k])), Vector(from_fn(|k| reaches[k])))
    }

    /// A vertex that is farthest along `direction`, testing eight at a time.
    #[inline(always)]
    pub fn support<L: Lanes, const D: usize>(&self, direction: Vector<D>) -> u32 {
        let direction = Vectors::<L, D>::splat(direction.0);
        let heights @ [first, second] = self.first_heights(direction);
        let mut best = second.greater(first);
        if self.later_vertices.is_empty() {
            return first_at(heights, best.greatest()) as u32;
        }
        let mut indices = Ints::counting_from(LANES as u32);
        let mut best_index = second.gt(first).select_ints(indices, Ints::counting_from(0));
        for block in &self.later_vertices {
            let heights = load(block).dot(direction);
            indices = indices + LANES as u32;
            best_index = heights.gt(best).select_ints(indices, best_index);
            best = heights.greater(best);
        }
        // Padding can only tie with lane 0, which holds the vertex that it repeats, and wins.
        best_index.lane(best.lane_of_greatest())
    }
}

/// The first of some `heights` that equals `top`, or else 0.
#[inline(always)]
pub fn first_at<L: Lanes>([first, second]: [Floats<L>; 2], top: Floats<L>) -> usize {
    let bits = u32::from(first.eq(top).bits()) | u32::from(second.eq(top).bits()) << LANES;
    bits.trailing_zeros() as usize % SMALL_HULL
}

#[inline(always)]
pub fn load<L: Lanes, const D: usize>(block: &VectorBlock) -> Vectors<L, D> {
    Vectors::from_fn(
        #[inline(always)]
        |k| Floats::new(block[k].to_array()),
    )
}

fn blocks<T, B>(items: &[T], block: impl Fn([&T; LANES]) -> B) -> Vec<B> {
    items
        .chunks(LANES)
        .map(|eight| block(from_fn(|lane| eight.get(lane).unwrap_or(&items[0]))))
        .collect()
}

fn transposed(vectors: [Vector<3>; LANES]) -> VectorBlock {
    from_fn(|k| vectors.map(|vector| vector[k]).into())
}

fn unit(vector: Vector<3, f64>) -> Vector<3> {
    vector.normalized().unwrap_or(Vector::ZERO).narrowed()
}
