//! The support function of one polytope, with eight vertices in the lanes.
//!
//! A small hull reads two blocks, and a medium one four. A large one reads only the cell of its
//! support map that the direction is in, which is two or three blocks whatever its size.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use collide8_geometry::Hull;
use collide8_geometry::internal::math::{Matrix, Vector};
use collide8_geometry::internal::shapes::{SupportMap, support_map_of};
use wide::f32x8;

use super::Polytope;
use crate::lanes::{Floats, Ints, LANES, Lanes, Vectors};

/// The most vertices of the hulls whose support functions need no loop.
pub const SMALL_HULL: usize = 2 * LANES;
pub const MEDIUM_HULL: usize = 4 * LANES;

/// Eight vectors. In 2D the last register is unused.
pub type VectorBlock = [f32x8; 3];

/// The vertices of each cell of a support map. A hull without a map is one cell.
pub struct Cells {
    /// As the map has them, or zero.
    steps: usize,
    /// Where the blocks of each cell start, and lastly where they all end.
    starts: Vec<u32>,
    blocks: Vec<(VectorBlock, [u32; LANES])>,
}

impl Cells {
    pub fn new<const D: usize>(hull: &Hull<D>) -> Self {
        let (map, points) = (support_map_of(hull), hull.vertices());
        let (mut starts, mut blocks) = (vec![0], Vec::new());
        let mut add = |cell: &[u32]| {
            blocks.extend(cell.chunks(LANES).map(|eight| {
                let indices: [u32; LANES] = from_fn(|lane| *eight.get(lane).unwrap_or(&eight[0]));
                (transposed(indices.map(|it| Vector(points[it as usize]).resized())), indices)
            }));
            starts.push(blocks.len() as u32);
        };
        match map {
            Some(map) => map.cells().for_each(add),
            None => add(&Vec::from_iter(0..points.len() as u32)),
        }
        blocks.shrink_to_fit();
        Self { steps: map.map_or(0, SupportMap::steps), starts, blocks }
    }

    #[inline(always)]
    fn support<L: Lanes, const D: usize>(&self, direction: Vector<D>) -> u32 {
        let mut blocks = &self.blocks[..];
        if self.steps > 0 {
            let cell = SupportMap::cell_of(self.steps, direction.widened());
            blocks = &blocks[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        }
        let direction = Vectors::<L, D>::splat(direction.0);
        let (mut best, mut indices) = (Floats::splat(f32::NEG_INFINITY), Ints::splat(0));
        for (points, numbers) in blocks {
            let heights = load(points).dot(direction);
            indices = heights.gt(best).select_ints(Ints::new(*numbers), indices);
            best = heights.greater(best);
        }
        indices.lane(best.lane_of_greatest())
    }
}

impl Polytope {
    /// The highest vertex along `direction` in each lane of `N` blocks, which is two or four and holds them
    /// all. A small hull gives its own twice.
    #[inline(always)]
    pub fn envelope<L: Lanes, const D: usize, const N: usize>(
        &self,
        direction: Vectors<L, D>,
    ) -> Envelope<L> {
        let first = Envelope::of_two(&self.first_vertices, direction, 0);
        if N == 2 {
            return first;
        }
        let more = self.more_vertices.as_deref().unwrap_or(&self.first_vertices);
        first.joined(Envelope::of_two(more, direction, SMALL_HULL as u32))
    }

    /// A vertex that is farthest along `direction`.
    #[inline(always)]
    pub fn support<L: Lanes, const D: usize>(&self, direction: Vector<D>) -> u32 {
        let everywhere = Vectors::<L, D>::splat(direction.0);
        let envelope = match &self.cells {
            Some(cells) => return cells.support::<L, D>(direction),
            None if self.vertex_count <= SMALL_HULL => self.envelope::<L, D, 2>(everywhere),
            None => self.envelope::<L, D, 4>(everywhere),
        };
        envelope.vertex_at(envelope.heights.greatest())
    }

    /// The place of that vertex.
    #[inline(always)]
    pub fn farthest<L: Lanes, const D: usize>(&self, direction: Vector<D>) -> Vector<D> {
        self.vertex(self.support::<L, D>(direction) as usize)
    }

    /// The lowest and the highest corner of the box around it, once it is turned by `rotation`.
    #[inline(always)]
    pub fn bounds<L: Lanes, const D: usize>(&self, rotation: &Matrix<D>) -> (Vector<D>, Vector<D>) {
        if self.vertex_count > SMALL_HULL {
            return self.bounds_by_support::<L, D>(rotation);
        }
        // The greatest of each coordinate, and then of its negative.
        let mut reaches = [Floats::<L>::splat(f32::NEG_INFINITY); LANES];
        for block in &self.first_vertices[..1 + usize::from(self.vertex_count > LANES)] {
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
        let reaches = Floats::greatest_of_each(reaches).to_array();
        (Vector(from_fn(|k| -reaches[D + k])), Vector(from_fn(|k| reaches[k])))
    }

    fn bounds_by_support<L: Lanes, const D: usize>(
        &self,
        rotation: &Matrix<D>,
    ) -> (Vector<D>, Vector<D>) {
        L::enter(
            #[inline(always)]
            || {
                let (mut low, mut high) = (Vector::ZERO, Vector::ZERO);
                for k in 0..D {
                    let row = Vector(from_fn(|axis| rotation.0[axis][k]));
                    low[k] = self.farthest::<L, D>(-row).dot(row);
                    high[k] = self.farthest::<L, D>(row).dot(row);
                }
                (low, high)
            },
        )
    }
}

/// The highest of some vertices in each lane.
#[derive(Clone, Copy)]
pub struct Envelope<L: Lanes> {
    pub heights: Floats<L>,
    vertices: Ints<L>,
}

impl<L: Lanes> Envelope<L> {
    /// That of two blocks, whose vertices are numbered from `first`.
    #[inline(always)]
    fn of_two<const D: usize>(
        [low, high]: &[VectorBlock; 2],
        direction: Vectors<L, D>,
        first: u32,
    ) -> Self {
        let vertices = Ints::counting_from(first);
        let high = Self { heights: load(high).dot(direction), vertices: vertices + LANES as u32 };
        Self { heights: load(low).dot(direction), vertices }.joined(high)
    }

    #[inline(always)]
    fn joined(self, later: Self) -> Self {
        let vertices = later.heights.gt(self.heights).select_ints(later.vertices, self.vertices);
        Self { heights: later.heights.greater(self.heights), vertices }
    }

    /// The vertex in the first lane that is as high as `top`. Padding repeats vertex 0, and so loses to it.
    #[inline(always)]
    pub fn vertex_at(&self, top: Floats<L>) -> u32 {
        self.vertices.lane(self.heights.eq(top).bits().trailing_zeros() as usize)
    }
}

#[inline(always)]
pub fn load<L: Lanes, const D: usize>(block: &VectorBlock) -> Vectors<L, D> {
    Vectors::from_fn(
        #[inline(always)]
        |k| Floats::new(block[k].to_array()),
    )
}

pub fn transposed(vectors: [Vector<3>; LANES]) -> VectorBlock {
    from_fn(|k| from_fn::<_, LANES, _>(|lane| vectors[lane][k]).into())
}
