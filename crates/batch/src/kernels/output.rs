//! Storing what a kernel finds.

use alloc::vec::Vec;

use crate::columns::{ResultElement, Results};
use crate::lanes::{Fields, Ints, LANES, Lanes, Pairs};

/// Where a kernel's findings go.
pub trait Output {
    /// Takes the tests from `first` on, of which those with a bit set hit.
    fn store<L: Lanes>(&mut self, first: usize, bits: u8, pairs: Pairs<L>, values: &Fields<L>);
}

/// Which tests hit. One type serves both forms, so that each kernel is compiled once for them.
pub enum Verdicts<'a> {
    Bits(&'a mut [u8]),
    List(&'a mut Vec<u32>),
}

impl Output for Verdicts<'_> {
    #[inline(always)]
    fn store<L: Lanes>(&mut self, first: usize, bits: u8, _: Pairs<L>, _: &Fields<L>) {
        match self {
            Self::Bits(bytes) => bytes[first / LANES] = bits,
            Self::List(list) => {
                let len = list.len() + bits.count_ones() as usize;
                list.extend_from_slice(
                    &Ints::<L>::counting_from(first as u32).packed(bits).to_array(),
                );
                list.truncate(len);
            }
        }
    }
}

impl<T: ResultElement> Output for Results<T> {
    #[inline(always)]
    fn store<L: Lanes>(&mut self, _: usize, bits: u8, pairs: Pairs<L>, values: &Fields<L>) {
        // Sparse hits skip the stores, and whatever only they need. Dense ones predict well too.
        if bits != 0 {
            self.push_lanes(bits, pairs, values);
        }
    }
}
