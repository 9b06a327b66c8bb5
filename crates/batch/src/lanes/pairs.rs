//! Index pairs, eight at a time.

use bytemuck::cast;
use collide8_geometry::Pair;

use super::backend::{LANES, Lanes};
use super::numbers::Ints;

/// Eight [`Pair`]s.
#[derive(Clone, Copy)]
pub struct Pairs<L: Lanes> {
    pub a: Ints<L>,
    pub b: Ints<L>,
}

impl<L: Lanes> Pairs<L> {
    #[inline(always)]
    pub fn new(pairs: &[Pair; LANES]) -> Self {
        Self {
            a: Ints::from_fn(
                #[inline(always)]
                |lane| pairs[lane].a,
            ),
            b: Ints::from_fn(
                #[inline(always)]
                |lane| pairs[lane].b,
            ),
        }
    }

    /// Moves the lanes whose bit is set to the front, in order.
    #[inline(always)]
    pub fn packed(self, bits: u8) -> Self {
        Self { a: self.a.packed(bits), b: self.b.packed(bits) }
    }

    #[inline(always)]
    pub fn to_array(self) -> [Pair; LANES] {
        let halves = L::interleave(self.a.as_floats().0, self.b.as_floats().0);
        // SAFETY: a `Pair` is `repr(C)` over two `u32`s.
        unsafe { core::mem::transmute::<[u32; 2 * LANES], [Pair; LANES]>(cast(halves)) }
    }
}
