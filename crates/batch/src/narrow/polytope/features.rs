//! The faces and edges of one polytope: eight of them in the lanes, or those at a vertex.

use core::hint::select_unpredictable;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{
    Base, MIN_FACING, base_of, plane_row, ring_of, short_indices,
};

use super::Polytope;
use super::vertices::load;
use crate::lanes::{Floats, LANES, Lanes, Rows, Vectors};

/// Eight edges of a hull.
#[derive(Clone, Copy)]
pub struct EdgeLanes<L: Lanes, const D: usize> {
    /// Of unit length, counter-clockwise around the first face.
    pub direction: Vectors<L, D>,
    pub face_normals: [Vectors<L, D>; 2],
    pub point: Vectors<L, D>,
}

/// What a hull rests on: a face, or the base that this is part of.
pub struct RestingFace<'a> {
    pub index: u32,
    pub normal: Vector<3>,
    /// Its corners, counter-clockwise from outside, and the edge that leads on from each.
    pub vertices: &'a [u32],
    pub edges: &'a [u32],
    /// That of a base, or zero.
    pub thickness: f32,
}

impl Polytope {
    /// How many faces it has, which in 2D are the edges.
    #[inline(always)]
    pub fn face_count<const D: usize>(&self) -> usize {
        if D == 2 { self.vertex_count } else { self.hull().faces().len() }
    }

    /// How many blocks of [`planes`](Self::planes) it has.
    #[inline(always)]
    pub fn plane_blocks<const D: usize>(&self) -> usize {
        self.face_count::<D>().div_ceil(LANES)
    }

    /// The first face in a block of a hull's planes. The last block overlaps the one before.
    #[inline(always)]
    pub fn first_face_of(&self, block: usize) -> usize {
        (LANES * block).min(self.hull().faces().len().saturating_sub(LANES))
    }

    /// The outward normals and the offsets of eight faces. Some may be repeated.
    #[inline(always)]
    pub fn planes<L: Lanes, const D: usize>(&self, block: usize) -> (Vectors<L, D>, Floats<L>) {
        if const { D == 2 } {
            let lines = &self.lines()[block];
            return (load(lines), Floats::new(lines[2].to_array()));
        }
        let faces = &self.hull().faces()[self.first_face_of(block)..];
        let few;
        let eight = match faces.first_chunk::<LANES>() {
            Some(eight) => eight,
            None => {
                few = core::array::from_fn(|lane| faces[lane.min(faces.len() - 1)]);
                &few
            }
        };
        let columns = Rows::from_fn(
            #[inline(always)]
            |lane| plane_row(&eight[lane]),
        )
        .four(0);
        (Vectors::read(&columns), columns[3])
    }

    /// The edges of a hull that `number` gives for each lane.
    #[inline(always)]
    pub fn edges<L: Lanes, const D: usize>(
        &self,
        number: impl Fn(usize) -> usize,
    ) -> EdgeLanes<L, D> {
        let (edges, faces) = (self.hull().edges(), self.hull().faces());
        let mut indices = [&[0; 4]; LANES];
        for lane in 0..LANES {
            indices[lane] = short_indices(&edges[number(lane)]);
        }
        let (mut ends, mut face_normals) = ([Vectors::zero(); 2], [Vectors::zero(); 2]);
        for side in 0..2 {
            let vertices = Rows::from_fn(
                #[inline(always)]
                |lane| &self.rows[usize::from(indices[lane][side])],
            );
            ends[side] = Vectors::read(&vertices.four(0));
            let planes = Rows::from_fn(
                #[inline(always)]
                |lane| plane_row(&faces[usize::from(indices[lane][2 + side])]),
            );
            face_normals[side] = Vectors::read(&planes.four(0));
        }
        EdgeLanes { direction: (ends[1] - ends[0]).normalized(), face_normals, point: ends[0] }
    }

    /// Visits some edges of a hull, among which are all that are on its silhouette along `direction`.
    #[inline(always)]
    pub fn visit_silhouette<L: Lanes, const D: usize>(
        &self,
        direction: Vector<D>,
        mut visit: impl FnMut(&EdgeLanes<L, D>),
    ) {
        const WORD: usize = u64::BITS as usize;
        // A bit for each face that looks against the direction, if a word holds them.
        let (mut against, has_bits) = (0_u64, self.face_count::<D>() <= WORD);
        for block in 0..if has_bits { self.plane_blocks::<D>() } else { 0 } {
            let slopes = self.planes::<L, D>(block).0.dot(Vectors::splat(direction.0));
            against |= u64::from(slopes.lt(0.0).bits()) << self.first_face_of(block);
        }
        for (group, edges) in self.hull().edges().chunks(WORD).enumerate() {
            let (mut places, mut len) = ([0; WORD], 0);
            for (place, edge) in edges.iter().enumerate() {
                let &[.., f, g] = short_indices(edge);
                places[len % WORD] = place as u8;
                let differ = against.wrapping_shr(f.into()) ^ against.wrapping_shr(g.into());
                len += (differ as usize | usize::from(!has_bits)) & 1;
            }
            for first in (0..len).step_by(LANES) {
                visit(&self.edges(
                    #[inline(always)]
                    |lane| WORD * group + usize::from(places[(first + lane) % WORD]),
                ));
            }
        }
    }

    /// The two vertices of an edge.
    #[inline(always)]
    pub fn ends_of<const D: usize>(&self, edge: u32) -> [u32; 2] {
        if D == 2 {
            return [edge, if edge + 1 == self.vertex_count as u32 { 0 } else { edge + 1 }];
        }
        let &[start, end, ..] = short_indices(&self.hull().edges()[edge as usize]);
        [start.into(), end.into()]
    }

    /// The edge from a vertex of a hull that falls least along `direction`.
    #[inline(always)]
    pub fn flattest_edge(&self, vertex: u32, direction: Vector<3>) -> u32 {
        let (hull, top) = (self.hull(), self.vertex::<3>(vertex as usize));
        let (mut best, mut best_slope) = (0, f32::NEG_INFINITY);
        for &edge in hull.vertex_edges(vertex) {
            let &[start, end, ..] = short_indices(&hull.edges()[edge as usize]);
            let step = self.vertex(usize::from(start ^ end) ^ vertex as usize) - top;
            // The square of the slope, with its sign.
            let slope = step.dot(direction) * step.dot(direction).abs() / step.length_squared();
            best = select_unpredictable(slope > best_slope, edge, best);
            best_slope = slope.greater(best_slope);
        }
        best
    }

    /// Of the two faces at an edge of a hull, that which faces `direction` more, or else its base.
    #[inline(always)]
    pub fn face_at(&self, edge: u32, direction: Vector<3>) -> RestingFace<'_> {
        let &[.., first, second] = short_indices(&self.hull().edges()[edge as usize]);
        let lean = self.normal_of(first.into()) - self.normal_of(second.into());
        self.resting_face(select_unpredictable(lean.dot(direction) >= 0.0, first, second).into())
    }

    #[inline(always)]
    pub fn resting_face(&self, face: u32) -> RestingFace<'_> {
        let (index, (vertices, edges), thickness) = match base_of(self.hull(), face) {
            Some(base) => (base.face, (base.vertices, base.edges), base.thickness),
            None => (face, ring_of(self.hull(), face), 0.0),
        };
        RestingFace { index, normal: self.normal_of(index), vertices, edges, thickness }
    }

    #[inline(always)]
    fn normal_of(&self, face: u32) -> Vector<3> {
        Vector(self.hull().faces()[face as usize].normal())
    }

    /// How far the surface is along `direction` from a point in the plane and the outline of a base.
    /// Steep lids stand back by `slack`, so that rounding does not send a point at the rim down them.
    #[inline(always)]
    pub fn rise_of_base<L: Lanes>(
        &self,
        base: &Base<'_>,
        [point, direction]: [Vector<3>; 2],
        slack: f32,
    ) -> f32 {
        let (faces, most) = (self.hull().faces(), base.thickness / MIN_FACING as f32);
        let mut rise = Floats::<L>::splat(most);
        for first in (0..base.lid_count()).step_by(LANES) {
            let columns = Rows::from_fn(
                #[inline(always)]
                |lane| plane_row(&faces[base.lid((first + lane).min(base.lid_count() - 1))]),
            )
            .four(0);
            let normal = Vectors::<L, 3>::read(&columns);
            let facing = normal.dot(Vectors::splat(direction.0));
            let clearance =
                columns[3] - normal.dot(Vectors::splat(point.0)) + (-facing + 1.0) * slack;
            rise = (clearance / facing).nan_where(facing.le(0.0)).lesser(rise);
        }
        rise.least().first().greater(-most)
    }
}
