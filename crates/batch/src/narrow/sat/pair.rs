//! One pair of a block whose A is a hull, for the searches that put its features in the lanes.

use collide8_geometry::internal::math::{Matrix, Vector};

use crate::lanes::{Floats, LANES, Lanes, Matrices, Vectors};
use crate::narrow::block::Block;
use crate::narrow::class::Class;
use crate::narrow::cores::Cores;
use crate::narrow::polytope::Polytope;

/// It is in the frame of A.
pub struct HullPair<'a, const D: usize> {
    pub a: &'a Polytope,
    /// `None` unless B is a hull too.
    pub b: Option<&'a Polytope>,
    /// Otherwise its vertices, in its own frame. The last is repeated.
    corners: [[f32; 4]; LANES],
    corner_count: usize,
    pub rotation: Matrix<D>,
    pub translation: Vector<D>,
    pub tolerance: f32,
}

impl<'a, const D: usize> HullPair<'a, D> {
    #[inline(always)]
    pub fn new<L: Lanes>(block: &Block<'a, L, D>, lane: usize) -> Self {
        let mut pair = Self {
            a: block.a.polytopes[lane],
            b: (block.b.class == Class::Hull).then_some(block.b.polytopes[lane]),
            corners: [[0.0; 4]; LANES],
            corner_count: 0,
            rotation: block.rotation.lane(lane),
            translation: block.translation.lane(lane),
            tolerance: block.tolerance.lane(lane),
        };
        if pair.b.is_none() {
            pair.list_corners(&block.b, lane);
        }
        pair
    }

    #[inline(always)]
    fn list_corners<L: Lanes>(&mut self, b: &Cores<'_, L, D>, lane: usize) {
        if b.class == Class::Box {
            let half = b.half.lane(lane);
            for (index, corner) in self.corners.iter_mut().enumerate() {
                (0..D)
                    .for_each(|k| corner[k] = if index >> k & 1 == 1 { half[k] } else { -half[k] });
            }
            self.corner_count = 1 << D;
        } else {
            for (index, corner) in self.corners.iter_mut().enumerate() {
                *corner = b.points[index.min(b.len - 1)].lane(lane).resized().0;
            }
            self.corner_count = b.len;
        }
    }

    /// A row for each vertex of B, in its own frame.
    #[inline(always)]
    pub fn rows_of_b(&self) -> &[[f32; 4]] {
        match self.b {
            Some(hull) => &hull.rows[..hull.vertex_count],
            None => &self.corners[..self.corner_count],
        }
    }

    /// The vertices of the hull with more.
    #[inline(always)]
    pub fn most_vertices(&self) -> usize {
        self.a.vertex_count.max(self.b.map_or(0, |hull| hull.vertex_count))
    }

    #[inline(always)]
    pub fn pose_of_b<L: Lanes>(&self) -> (Matrices<L, D>, Vectors<L, D>) {
        (Matrices::splat(&self.rotation), Vectors::splat(self.translation.0))
    }

    /// The point of the Minkowski difference A - B that is farthest along `direction`.
    #[inline(always)]
    pub fn support<L: Lanes>(&self, direction: Vector<D>) -> Vector<D> {
        let turned = self.rotation.unrotate(-direction);
        let of_b = match self.b {
            Some(hull) => hull.farthest::<L, D>(turned),
            None => {
                let corners = Vectors::<L, D>::read(&Floats::to_columns(self.corners));
                let top = corners.dot(Vectors::splat(turned.0)).lane_of_greatest();
                Vector(self.corners[top % LANES]).resized()
            }
        };
        self.a.farthest::<L, D>(direction) - (self.rotation.rotate(of_b) + self.translation)
    }
}
