//! The support points of ellipsoids that a simplex is made of.
//!
//! GJK names a support point by its vertex, and an ellipsoid has none. So each point is kept in one of four
//! places, enough for a simplex and the next support point, and is named by that.

use super::simplex::Simplex;
use crate::lanes::{Ints, Lanes, Mask, Vectors};
use crate::narrow::class::Class;
use crate::narrow::cores::Cores;

#[derive(Clone, Copy)]
pub struct KeptPoints<L: Lanes, const D: usize>([Vectors<L, D>; 4]);

impl<L: Lanes, const D: usize> KeptPoints<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([Vectors::zero(); 4])
    }

    /// Keeps a point of the `live` lanes in a place that the simplex does not use, and gives that place.
    pub fn keep(
        &mut self,
        point: &Vectors<L, D>,
        simplex: &Simplex<L, D>,
        live: Mask<L>,
    ) -> Ints<L> {
        L::enter(
            #[inline(always)]
            || {
                let (mut free, mut is_left) = (Ints::splat(0), live);
                for place in 0..=D {
                    let mut is_taken = Mask::none();
                    for id in simplex.ids {
                        is_taken = is_taken | (id >> 16).eq(place as u32);
                    }
                    let is_chosen = is_left & !is_taken;
                    self.0[place] = Vectors::select(is_chosen, *point, self.0[place]);
                    (free, is_left) =
                        (is_chosen.select_ints(place as u32, free), is_left & is_taken);
                }
                free
            },
        )
    }

    /// The point of some cores that a number names. Any number gives some point.
    #[inline(always)]
    pub fn vertex(&self, cores: &Cores<'_, L, D>, number: Ints<L>) -> Vectors<L, D> {
        if cores.class != Class::Ellipsoid {
            return cores.vertex(number.lesser(cores.last));
        }
        let is_even = (number & 1).eq(0);
        let low = Vectors::select(is_even, self.0[0], self.0[1]);
        Vectors::select((number & 2).eq(0), low, Vectors::select(is_even, self.0[2], self.0[3]))
    }
}
