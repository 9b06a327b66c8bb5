//! Triangles from anywhere in a surface, side by side.

use core::array::from_fn;

use crate::buffer::{array_at, array_at_mut};
use crate::lanes::{Floats, Ints, LANES, Lanes, Vectors};

/// The most that a list is filled with before it is emptied.
const FULL: usize = 4 * LANES;
/// Eight more may come at once, and the last are read eight at a time.
const ROOM: usize = FULL + LANES;

/// A short list of triangles with their numbers.
pub struct Triangles {
    /// By corner, then by axis.
    coordinates: [[[f32; ROOM]; 3]; 3],
    numbers: [u32; ROOM],
    len: usize,
}

impl Triangles {
    pub fn new() -> Self {
        Self { coordinates: [[[0.0; ROOM]; 3]; 3], numbers: [0; ROOM], len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds one to a list that is not full.
    #[inline(always)]
    pub fn push(&mut self, number: u32, corners: [[f32; 3]; 3]) {
        for (columns, corner) in self.coordinates.iter_mut().zip(corners) {
            for k in 0..3 {
                columns[k][self.len] = corner[k];
            }
        }
        self.numbers[self.len] = number;
        self.len += 1;
    }

    /// Adds the lanes whose bit is set to a list that is not full.
    #[inline(always)]
    pub fn extend<L: Lanes>(&mut self, numbers: Ints<L>, corners: [Vectors<L, 3>; 3], bits: u8) {
        for corner in 0..3 {
            for k in 0..3 {
                *array_at_mut(&mut self.coordinates[corner][k], self.len) =
                    corners[corner][k].packed(bits).to_array();
            }
        }
        *array_at_mut(&mut self.numbers, self.len) = numbers.packed(bits).to_array();
        self.len += bits.count_ones() as usize;
    }

    /// One corner of eight triangles from `first` on. Past the end are any numbers.
    #[inline(always)]
    pub fn eight<L: Lanes>(&self, first: usize, corner: usize) -> Vectors<L, 3> {
        Vectors::from_fn(
            #[inline(always)]
            |k| Floats::new(*array_at(&self.coordinates[corner][k], first)),
        )
    }

    /// The numbers of eight from `first` on.
    #[inline(always)]
    pub fn numbers(&self, first: usize) -> [u32; LANES] {
        *array_at(&self.numbers, first)
    }

    /// The number and the corners of one.
    #[inline(always)]
    pub fn get<const D: usize>(&self, place: usize) -> (u32, [[f32; D]; 3]) {
        (self.numbers[place], from_fn(|corner| from_fn(|k| self.coordinates[corner][k][place])))
    }
}
