//! A polygon or hull, as lanes read it.
//!
//! Only the vertices are laid out again. The faces and edges of a hull are gathered from its own
//! tables when they are needed, so that a prepared hull stays small enough for many to be in cache.

mod features;
mod polygon;
mod vertices;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::array::from_fn;

use collide8_geometry::Hull;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::ring_of;
use wide::f32x8;

pub use self::features::EdgeLanes;
use self::polygon::Lines;
pub use self::polygon::{SMALL_POLYGON, SmallPolygon};
use self::vertices::{Cells, VectorBlock, transposed};
pub use self::vertices::{MEDIUM_HULL, SMALL_HULL};
use crate::lanes::{LANES, prefetch_all};

/// Each list of blocks repeats an item to fill the last block.
pub struct Polytope {
    pub vertex_count: usize,
    /// A row for each vertex, with the first repeated up to [`SMALL_HULL`]. It ends with the normal of
    /// the next edge in 2D, and the bits of its index in 3D.
    pub rows: Vec<[f32; 4]>,
    /// The vertices of a small hull, held in place to spare a pointer.
    first_vertices: [VectorBlock; 2],
    /// The rest of those of a medium one.
    more_vertices: Option<Box<[VectorBlock; 2]>>,
    /// All those of a larger one.
    cells: Option<Box<Cells>>,
    lines: Option<Box<Lines>>,
    polyhedron: Option<Arc<Hull<3>>>,
}

impl Polytope {
    /// The most vertices, which keeps every index of a vertex, edge or face within 16 bits.
    pub const MAX_VERTICES: usize = 1 << 14;

    /// What the lanes of other shapes point to.
    pub const NONE: &'static Self = &Self::EMPTY;

    const EMPTY: Self = Self {
        vertex_count: 0,
        rows: Vec::new(),
        first_vertices: [[f32x8::ZERO; 3]; 2],
        more_vertices: None,
        cells: None,
        lines: None,
        polyhedron: None,
    };

    /// Of a hull with three vertices or more.
    pub fn new<const D: usize>(hull: &Arc<Hull<D>>) -> Self {
        let (points, count) = (hull.vertices(), hull.vertices().len());
        let point = |i: usize| Vector(*points.get(i).unwrap_or(&points[0])).resized::<3>();
        let row = |i: usize| {
            let i = if i < count { i } else { 0 };
            let [x, y, z] = point(i).0;
            if D == 3 {
                return [x, y, z, f32::from_bits(i as u32)];
            }
            let back = (point(i).widened() - point(i + 1).widened()).resized::<2>();
            let normal = back.perpendicular().normalized().unwrap_or(Vector::ZERO).narrowed();
            [x, y, normal[0], normal[1]]
        };
        let rows: Vec<_> = (0..count.max(SMALL_HULL)).map(row).collect();
        let blocks_from = |first: usize| {
            from_fn(|block| transposed(from_fn(|it| point(first + block * LANES + it))))
        };
        let is_medium = (SMALL_HULL + 1..=MEDIUM_HULL).contains(&count);
        Self {
            vertex_count: count,
            first_vertices: blocks_from(0),
            more_vertices: is_medium.then(|| Box::new(blocks_from(SMALL_HULL))),
            cells: (count > MEDIUM_HULL).then(|| Box::new(Cells::new(hull))),
            lines: (D == 2).then(|| Box::new(Lines::new(&rows[..count]))),
            polyhedron: (hull as &dyn Any).downcast_ref().cloned(),
            rows,
        }
    }

    /// Asks for the tables that any query on it reads.
    #[inline(always)]
    pub fn prefetch_tables(&self) {
        prefetch_all(&self.rows[..self.vertex_count.min(MEDIUM_HULL)]);
        self.more_vertices.as_deref().inspect(|&blocks| prefetch_all(blocks));
        self.polyhedron.as_deref().inspect(|&hull| prefetch_all(hull));
    }

    /// The hull, in 3D.
    #[inline(always)]
    pub fn hull(&self) -> &Hull<3> {
        self.polyhedron.as_deref().expect("only a polyhedron is asked for its faces")
    }

    #[inline(always)]
    pub fn vertex<const D: usize>(&self, index: usize) -> Vector<D> {
        Vector(self.rows[index]).resized()
    }

    /// How far the origin is behind every face; NaN unless it is inside.
    pub fn depth_of_origin<const D: usize>(&self) -> f32 {
        // The vertices of a merged face may lie a little below its plane.
        let of_face = |face: usize| {
            let (hull, lowest) = (self.hull(), f32::INFINITY);
            let normal = Vector(hull.faces()[face].normal());
            let corners = ring_of(hull, face as u32).0.iter().map(|&it| self.vertex(it as usize));
            corners.map(|corner| normal.dot(corner)).fold(lowest, f32::lesser)
        };
        let depth = match D {
            2 => self.rows.iter().map(|&[x, y, nx, ny]| x * nx + y * ny).reduce(f32::lesser),
            _ => (0..self.face_count::<D>()).map(of_face).reduce(f32::lesser),
        };
        depth.filter(|&depth| depth > 0.0).unwrap_or(f32::NAN)
    }
}
