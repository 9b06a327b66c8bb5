//! One bit for each test.

use alloc::vec::Vec;

use crate::lanes::{LANES, set_bits};

/// A yes or no for each test of a [`Batch`](crate::Batch). Keep it to reuse its memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitMask {
    bytes: Vec<u8>,
    len: usize,
}

impl BitMask {
    /// An empty mask.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many tests it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether test `index` hit. It is false for any index past the end.
    #[inline]
    pub fn get(&self, index: usize) -> bool {
        self.bytes.get(index / LANES).is_some_and(|byte| byte >> (index % LANES) & 1 == 1)
    }

    /// How many tests hit.
    pub fn count_ones(&self) -> usize {
        self.bytes.iter().map(|byte| byte.count_ones() as usize).sum()
    }

    /// The tests that hit, in order.
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        let blocks = self.bytes.iter().enumerate();
        blocks.flat_map(|(block, &byte)| set_bits(byte).map(move |lane| block * LANES + lane))
    }

    /// The bits, eight to a byte with the first lowest. Those past the end are zero.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Makes room for `len` tests. The caller writes every byte.
    pub(crate) fn overwrite(&mut self, len: usize) -> &mut [u8] {
        self.len = len;
        self.bytes.resize(len.div_ceil(LANES), 0);
        &mut self.bytes
    }
}
