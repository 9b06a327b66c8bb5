//! Quantised intervals, packed so that one subtraction compares both ends (SIMD within a register).
//!
//! An interval [a, b] of 15-bit steps is the word with the halves (a, M - b), where M = 2^15 - 1. It
//! meets [c, d] if a <= d and M - b <= M - c. The other's halves (d, M - c) each get a guard bit above
//! them. Subtracting then leaves a guard set just where its comparison holds.

use crate::lanes::{Ints, Lanes};

/// How many steps a span can tell apart.
pub const SPAN_STEPS: usize = 1 << 15;

/// How many boxes in a row one round of the scan covers: the bits in half a word.
pub const ROUND: usize = 16;

/// The bit above each half of a span.
const GUARDS: u32 = 0x8000_8000;

/// The spans from `first` to `last`. The upper half counts down, so both halves are limits from below.
#[inline(always)]
pub fn spans<L: Lanes>(first: Ints<L>, last: Ints<L>) -> Ints<L> {
    first | ((last ^ (SPAN_STEPS as u32 - 1)) << 16)
}

/// The spans of eight boxes on each axis across a sweep, ready to meet others.
#[derive(Clone, Copy)]
pub struct Limits<L: Lanes, const D: usize>([Ints<L>; 2]);

impl<L: Lanes, const D: usize> Limits<L, D> {
    /// Swapping a span's halves and turning its bits gives limits from above, under set guards.
    #[inline(always)]
    pub fn new(spans: impl Fn(usize) -> Ints<L>) -> Self {
        let (a, b) = (spans(0), spans(D - 2));
        Self([((a << 16) | (a >> 16)) ^ u32::MAX, ((b << 16) | (b >> 16)) ^ u32::MAX])
    }

    /// A guard survives unless its half borrows from it, so both are left where the spans meet.
    #[inline(always)]
    fn guards_left(&self, spans: impl Fn(usize) -> Ints<L>) -> Ints<L> {
        (self.0[0] - spans(0)) & (self.0[D - 2] - spans(D - 2)) & GUARDS
    }

    /// The lanes that meet `spans` on every axis.
    #[inline(always)]
    pub fn meet(&self, spans: impl Fn(usize) -> Ints<L>) -> u8 {
        self.guards_left(spans).eq(GUARDS).bits()
    }

    /// In each lane, bit `turn` says whether it meets `spans(turn, axis)` on every axis.
    #[inline(always)]
    pub fn meet_round(&self, spans: impl Fn(usize, usize) -> Ints<L>) -> Ints<L> {
        let mut guards = Ints::splat(0);
        for turn in 0..ROUND {
            guards = (guards >> 1)
                | self.guards_left(
                    #[inline(always)]
                    |axis| spans(turn, axis),
                );
        }
        guards & (guards >> 16)
    }
}
