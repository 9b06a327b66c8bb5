//! The tables that only polygons have.

use alloc::vec::Vec;
use core::array::from_fn;

use wide::f32x8;

use super::Polytope;
use crate::lanes::LANES;

/// The most vertices of a polygon that is tested a pair to a lane.
pub const SMALL_POLYGON: usize = 8;

// The vertices take one cache line, and the normals another.
#[repr(C, align(64))]
pub struct PolygonTables {
    /// The vertices of a small polygon, and then its normals. The first of each fills up the rest.
    listed: [[[f32; 2]; SMALL_POLYGON]; 2],
    /// The normals and the offsets of eight edges.
    pub lines: Vec<[f32x8; 3]>,
}

impl PolygonTables {
    pub fn new(rows: &[[f32; 4]]) -> Self {
        let row = |i: usize| rows.get(i).unwrap_or(&rows[0]);
        let line = |i: usize| {
            let [x, y, nx, ny] = row(i).map(f64::from);
            [nx, ny, x * nx + y * ny].map(|it| it as f32)
        };
        let block =
            |first: usize| from_fn(|k| from_fn::<_, LANES, _>(|it| line(first + it)[k]).into());
        Self {
            listed: from_fn(|half| from_fn(|i| row(i).as_chunks().0[half])),
            lines: (0..rows.len()).step_by(LANES).map(block).collect(),
        }
    }
}

impl Polytope {
    #[inline(always)]
    pub(super) fn polygon(&self) -> &PolygonTables {
        self.polygon.as_deref().expect("only a polygon is asked for its lines")
    }

    /// The coordinates of a small polygon's vertices (0) or normals (1).
    #[inline(always)]
    pub fn listed(&self, half: usize) -> &[f32] {
        self.polygon().listed[half].as_flattened()
    }

    /// Of the two edges at a vertex of a polygon, that which faces `direction` more, and the cosine.
    /// Edge `i` starts at vertex `i`.
    #[inline(always)]
    pub fn flatter_side(&self, vertex: u32, [x, y]: [f32; 2]) -> (u32, f32) {
        let before = vertex.checked_sub(1).unwrap_or(self.vertex_count as u32 - 1);
        let facing = |side: u32| {
            let [_, _, along_x, along_y] = self.rows[side as usize];
            x * along_x + y * along_y
        };
        let side =
            core::hint::select_unpredictable(facing(before) > facing(vertex), before, vertex);
        (side, facing(side))
    }
}
