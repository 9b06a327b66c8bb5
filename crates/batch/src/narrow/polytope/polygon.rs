//! The tables that only polygons have.

use alloc::vec::Vec;
use core::array::from_fn;

use wide::f32x8;

use super::Polytope;
use crate::lanes::LANES;

/// The most vertices of a polygon that is tested a pair to a lane.
pub const SMALL_POLYGON: usize = 8;

/// Such a polygon. Its vertices take one cache line, and its normals another.
#[repr(C, align(64))]
pub struct SmallPolygon {
    /// The vertices, and then the normals. The first of each fills up the rest.
    pub listed: [[[f32; 2]; SMALL_POLYGON]; 2],
    pub polytope: Polytope,
}

impl SmallPolygon {
    /// What the lanes of other shapes point to.
    pub const NONE: &'static Self = &Self { listed: [[[0.0; 2]; _]; 2], polytope: Polytope::EMPTY };

    pub fn new(polytope: Polytope) -> Self {
        Self { listed: from_fn(|half| from_fn(|i| polytope.rows[i].as_chunks().0[half])), polytope }
    }
}

/// The normals and the offsets of a polygon's edges, eight at a time.
pub struct Lines(Vec<[f32x8; 3]>);

impl Lines {
    pub fn new(rows: &[[f32; 4]]) -> Self {
        let line = |i: usize| {
            let [x, y, nx, ny] = rows.get(i).unwrap_or(&rows[0]).map(f64::from);
            [nx, ny, x * nx + y * ny].map(|it| it as f32)
        };
        let block =
            |first: usize| from_fn(|k| from_fn::<_, LANES, _>(|it| line(first + it)[k]).into());
        Self((0..rows.len()).step_by(LANES).map(block).collect())
    }
}

impl Polytope {
    #[inline(always)]
    pub(super) fn lines(&self) -> &[[f32x8; 3]] {
        &self.lines.as_ref().expect("only a polygon is asked for its lines").0
    }

    /// Of the two edges at a vertex of a polygon, that which faces `direction` more, and the cosine.
    /// Edge `i` starts at vertex `i`.
    #[inline(always)]
    pub fn flatter_side(&self, vertex: u32, [x, y]: [f32; 2]) -> (u32, f32) {
        let before = vertex.checked_sub(1).unwrap_or(self.vertex_count as u32 - 1);
        let facing = |side: u32| {
            let [_, _, nx, ny] = self.rows[side as usize];
            x * nx + y * ny
        };
        let side =
            core::hint::select_unpredictable(facing(before) > facing(vertex), before, vertex);
        (side, facing(side))
    }
}
