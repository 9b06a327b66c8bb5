//! The faces and edges of a polyhedron, and which of them meet.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::rows::Rows;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// The plane of a [`Hull`](crate::Hull)'s face: the points `p` with `normal · p = offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct HullFace([f32; 4]);

impl HullFace {
    /// The unit normal, pointing out of the hull.
    #[inline]
    pub fn normal(&self) -> [f32; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    /// How far the plane is from the local origin along the normal, without the hull's radius.
    #[inline]
    pub fn offset(&self) -> f32 {
        self.0[3]
    }
}

impl fmt::Debug for HullFace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("HullFace");
        fields.field("normal", &self.normal()).field("offset", &self.offset()).finish()
    }
}

/// The normal and the offset of a face, as one load takes them.
#[inline(always)]
pub fn plane_row(face: &HullFace) -> &[f32; 4] {
    &face.0
}

/// Where two faces of a [`Hull`](crate::Hull) meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HullEdge {
    /// The low 16 bits of its two vertices and two faces.
    low: [u16; 4],
    /// Four more bits of each.
    high: u16,
}

impl HullEdge {
    fn new(indices: [u32; 4]) -> Self {
        let high = (0..4).fold(0, |high, k| high | (indices[k] >> 16) << (4 * k));
        Self { low: indices.map(|index| index as u16), high: high as u16 }
    }

    #[inline]
    fn index(&self, k: usize) -> u32 {
        u32::from(self.low[k]) | u32::from(self.high >> (4 * k) & 15) << 16
    }

    /// Its start and its end.
    #[inline]
    pub fn vertices(&self) -> [u32; 2] {
        [self.index(0), self.index(1)]
    }

    /// The face that runs along it from start to end, then the face that runs back.
    #[inline]
    pub fn faces(&self) -> [u32; 2] {
        [self.index(2), self.index(3)]
    }
}

impl fmt::Debug for HullEdge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("HullEdge");
        fields.field("vertices", &self.vertices()).field("faces", &self.faces()).finish()
    }
}

/// The two vertices and then the two faces of an edge, in a hull of up to 65,536 faces.
#[inline(always)]
pub fn short_indices(edge: &HullEdge) -> &[u16; 4] {
    &edge.low
}

/// The faces of a closed surface, before their vertices are numbered.
#[derive(Default)]
pub struct Rings {
    /// Places in a cloud, counter-clockwise from outside.
    corners: Vec<u32>,
    /// The unit normal of each face, and where its corners end.
    faces: Vec<(Wide<3>, usize)>,
}

impl Rings {
    /// With room for the faces of so many triangles.
    pub fn with_capacity(triangles: usize) -> Self {
        Self { corners: Vec::with_capacity(3 * triangles), faces: Vec::with_capacity(triangles) }
    }

    pub fn push(&mut self, normal: Wide<3>, corners: impl Iterator<Item = u32>) {
        self.corners.extend(corners);
        self.faces.push((normal, self.corners.len()));
    }
}

/// All that a polyhedron has beside its vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    pub faces: Box<[HullFace]>,
    pub edges: Box<[HullEdge]>,
    /// The vertices and then the edges of each face. After those rows, the edges of each vertex.
    rows: Rows,
}

/// An edge as one of its faces runs along it.
struct Side {
    face: u32,
    from: u32,
    to: u32,
    edge: u32,
}

impl Topology {
    /// The vertices, in the cloud's order, and the topology of a closed surface.
    pub(super) fn new(rings: &Rings, cloud: &[Vector<3>]) -> (Vec<Vector<3>>, Self) {
        let mut numbers = vec![u32::MAX; cloud.len()];
        rings.corners.iter().for_each(|&corner| numbers[corner as usize] = 0);
        let mut vertices = Vec::with_capacity(cloud.len().min(rings.corners.len()));
        for (number, &point) in numbers.iter_mut().zip(cloud).filter(|(it, _)| **it == 0) {
            *number = vertices.len() as u32;
            vertices.push(point);
        }

        let mut sides = Vec::with_capacity(rings.corners.len());
        let mut faces = Vec::with_capacity(rings.faces.len());
        for (&(normal, end), face) in rings.faces.iter().zip(0..) {
            let ring = &rings.corners[sides.len()..end];
            let number = |i: usize| numbers[*ring.get(i).unwrap_or(&ring[0]) as usize];
            let side = |i: usize| Side { face, from: number(i), to: number(i + 1), edge: 0 };
            sides.extend((0..ring.len()).map(side));
            faces.push(plane(normal, ring, cloud));
        }
        let (edges, count) = (pair_up(&mut sides), faces.len() as u32);
        let entries = (sides.iter().map(|side| (side.face, side.from)))
            .chain(sides.iter().map(|side| (side.face, side.edge)))
            .chain(sides.iter().map(|side| (count + side.from, side.edge)));
        let rows = Rows::new(faces.len() + vertices.len(), entries);
        (vertices, Self { faces: faces.into(), edges, rows })
    }

    /// The vertices and the edges of a face. They are empty if there is no such face.
    #[inline(always)]
    pub fn ring(&self, face: usize) -> (&[u32], &[u32]) {
        let row = if face < self.faces.len() { self.rows.row(face) } else { &[] };
        row.split_at(row.len() / 2)
    }

    #[inline(always)]
    pub fn face_vertices(&self, face: usize) -> &[u32] {
        self.ring(face).0
    }

    /// Empty if there is no such vertex.
    #[inline(always)]
    pub fn vertex_edges(&self, vertex: usize) -> &[u32] {
        let row = self.faces.len().saturating_add(vertex);
        if row < self.rows.count() { self.rows.row(row) } else { &[] }
    }

    /// The faces around a vertex, each once.
    pub fn vertex_faces(&self, vertex: usize) -> impl Iterator<Item = usize> + Clone {
        self.vertex_edges(vertex).iter().map(move |&edge| {
            let edge = self.edges[edge as usize];
            edge.faces()[usize::from(edge.vertices()[0] as usize != vertex)] as usize
        })
    }

    /// The other end of an edge at a vertex.
    pub fn neighbour(&self, vertex: u32, edge: u32) -> u32 {
        let [start, end] = self.edges[edge as usize].vertices();
        start + end - vertex
    }
}

/// Makes an edge of each two sides with the same ends, and tells them its number. Edges are in the
/// order of their lower and then their higher vertex, which the ids in saved contacts rely on.
fn pair_up(sides: &mut [Side]) -> Box<[HullEdge]> {
    // A hull has under 2^20 vertices and 2^23 sides, so a key is one word.
    const SIDE_BITS: u32 = 23;
    let key = |(&Side { from, to, .. }, place): (&Side, u64)| {
        let ends = u64::from(from.min(to)) << 20 | u64::from(from.max(to));
        (ends << 1 | u64::from(from > to)) << SIDE_BITS | place
    };
    let mut keys: Vec<u64> = sides.iter().zip(0..).map(key).collect();
    keys.sort_unstable();
    let join = |(keys, edge): (&[u64; 2], u32)| {
        let [side, twin] = keys.map(|key| (key % (1 << SIDE_BITS)) as usize);
        (sides[side].edge, sides[twin].edge) = (edge, edge);
        HullEdge::new([sides[side].from, sides[side].to, sides[side].face, sides[twin].face])
    };
    keys.as_chunks().0.iter().zip(0..).map(join).collect()
}

/// The plane through the highest corner, along the normal as it is stored.
fn plane(normal: Wide<3>, ring: &[u32], cloud: &[Vector<3>]) -> HullFace {
    // Adding zero clears the sign of a negative zero.
    let normal = normal.narrowed() + Vector::ZERO;
    let heights = ring.iter().map(|&corner| cloud[corner as usize].widened().dot(normal.widened()));
    HullFace([
        normal[0],
        normal[1],
        normal[2],
        heights.fold(f64::NEG_INFINITY, f64::greater) as f32,
    ])
}
