//! The faces and edges of a polyhedron, and which of them meet.

use alloc::vec;
use alloc::vec::Vec;

use super::merge::Ring;
use crate::math::real::Real;
use crate::math::vector::Vector;

/// The plane of a [`Hull`](crate::Hull)'s face: the points `p` with `normal · p = offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullFace {
    normal: [f32; 3],
    offset: f32,
}

impl HullFace {
    /// The unit normal, pointing out of the hull.
    #[inline]
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// How far the plane is from the local origin along the normal, without the hull's radius.
    #[inline]
    pub fn offset(&self) -> f32 {
        self.offset
    }
}

/// Where two faces of a [`Hull`](crate::Hull) meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HullEdge {
    vertices: [u32; 2],
    faces: [u32; 2],
}

impl HullEdge {
    /// Its start and its end.
    #[inline]
    pub fn vertices(&self) -> [u32; 2] {
        self.vertices
    }

    /// The face that runs along it from start to end, then the face that runs back.
    #[inline]
    pub fn faces(&self) -> [u32; 2] {
        self.faces
    }
}

/// Lists of indices, stored end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Rows {
    /// Sorts `(row, item)` entries into `count` rows, keeping their order within each.
    fn new(count: usize, entries: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        for (row, _) in entries.clone() {
            starts[row as usize + 1] += 1;
        }
        for row in 0..count {
            starts[row + 1] += starts[row];
        }
        let (mut items, mut ends) = (vec![0; starts[count] as usize], starts.clone());
        for (row, item) in entries {
            items[ends[row as usize] as usize] = item;
            ends[row as usize] += 1;
        }
        Self { starts, items }
    }

    /// One list; empty if there is no such row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        match self.starts.get(row..) {
            Some(&[start, end, ..]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// All that a polyhedron has beside its vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    pub faces: Vec<HullFace>,
    pub edges: Vec<HullEdge>,
    pub face_vertices: Rows,
    pub face_edges: Rows,
    pub vertex_edges: Rows,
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
    pub(super) fn new(rings: &[Ring], cloud: &[Vector<3>]) -> (Vec<Vector<3>>, Self) {
        let mut numbers = vec![None; cloud.len()];
        for corner in rings.iter().flat_map(|ring| &ring.corners) {
            numbers[corner.index as usize] = Some(0);
        }
        let mut vertices = Vec::new();
        for (number, &point) in numbers.iter_mut().zip(cloud) {
            if let Some(number) = number {
                *number = vertices.len() as u32;
                vertices.push(point);
            }
        }

        let mut sides = Vec::new();
        for (ring, face) in rings.iter().zip(0..) {
            let corners = ring.corners.iter().filter_map(|corner| numbers[corner.index as usize]);
            let ends = corners.clone().zip(corners.cycle().skip(1));
            sides.extend(ends.map(|(from, to)| Side { face, from, to, edge: 0 }));
        }
        let edges = pair_up(&mut sides);
        let by_face = |item: fn(&Side) -> u32| {
            Rows::new(rings.len(), sides.iter().map(|side| (side.face, item(side))))
        };
        let topology = Self {
            faces: rings.iter().map(|ring| plane(ring, cloud)).collect(),
            edges,
            face_vertices: by_face(|side| side.from),
            face_edges: by_face(|side| side.edge),
            vertex_edges: Rows::new(vertices.len(), sides.iter().map(|s| (s.from, s.edge))),
        };
        (vertices, topology)
    }
}

/// Makes an edge of each two sides with the same ends, and tells them its number.
fn pair_up(sides: &mut [Side]) -> Vec<HullEdge> {
    let mut sorted: Vec<&mut Side> = sides.iter_mut().collect();
    sorted.sort_unstable_by_key(|s| (s.from.min(s.to), s.from.max(s.to), s.from));
    let join = |([side, twin], edge): (&mut [&mut Side; 2], u32)| {
        (side.edge, twin.edge) = (edge, edge);
        HullEdge { vertices: [side.from, side.to], faces: [side.face, twin.face] }
    };
    sorted.as_chunks_mut().0.iter_mut().zip(0..).map(join).collect()
}

/// The plane through the highest corner, along the normal as it is stored.
fn plane(ring: &Ring, cloud: &[Vector<3>]) -> HullFace {
    // Adding zero clears the sign of a negative zero.
    let normal = ring.normal.narrowed() + Vector::ZERO;
    let corners = ring.corners.iter().map(|corner| cloud[corner.index as usize].widened());
    let heights = corners.map(|corner| corner.dot(normal.widened()));
    HullFace { normal: normal.0, offset: heights.fold(f64::NEG_INFINITY, f64::greater) as f32 }
}
