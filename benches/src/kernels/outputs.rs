//! The kernels' outputs, and what a plain loop writes in their place.

use collide8::{BitMask, Pair, ResultElement, Results};

/// How many tests a run makes. Their inputs fit in the second-level cache.
pub const TESTS: usize = 4096;

pub trait Output: Default + 'static {
    /// What the scalar crate answers for one test.
    type Answer;
    type Plain: Default;

    /// Replaces what `plain` holds with the answers of all the tests.
    fn fill(plain: &mut Self::Plain, test: impl Fn(usize) -> (Pair, Self::Answer));

    fn equals(&self, plain: &Self::Plain) -> bool;

    fn hits(&self) -> usize;
}

impl Output for BitMask {
    type Answer = bool;
    type Plain = Vec<u8>;

    #[inline]
    fn fill(plain: &mut Vec<u8>, test: impl Fn(usize) -> (Pair, bool)) {
        let byte = |at| (0..8).fold(0, |byte, bit| byte | u8::from(test(8 * at + bit).1) << bit);
        plain.clear();
        plain.extend((0..TESTS / 8).map(byte));
    }

    fn equals(&self, plain: &Vec<u8>) -> bool {
        self.as_bytes() == plain
    }

    fn hits(&self) -> usize {
        self.count_ones()
    }
}

impl Output for Vec<u32> {
    type Answer = bool;
    type Plain = Self;

    #[inline]
    fn fill(plain: &mut Self, test: impl Fn(usize) -> (Pair, bool)) {
        plain.clear();
        plain.extend((0..TESTS as u32).filter(|&index| test(index as usize).1));
    }

    fn equals(&self, plain: &Self) -> bool {
        self == plain
    }

    fn hits(&self) -> usize {
        self.len()
    }
}

impl<T: ResultElement + Copy + PartialEq + 'static> Output for Results<T> {
    type Answer = Option<T>;
    type Plain = Vec<(Pair, T)>;

    #[inline]
    fn fill(plain: &mut Self::Plain, test: impl Fn(usize) -> (Pair, Option<T>)) {
        plain.clear();
        for index in 0..TESTS {
            if let (pair, Some(answer)) = test(index) {
                plain.push((pair, answer));
            }
        }
    }

    fn equals(&self, plain: &Self::Plain) -> bool {
        self.iter().eq(plain.iter().copied())
    }

    fn hits(&self) -> usize {
        self.len()
    }
}
