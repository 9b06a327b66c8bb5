//! A cube of 4,096 cells, or in 2D a square: a bit for each cell, and a material for each filled one.

use alloc::vec;
use alloc::vec::Vec;

use crate::codec::{Fault, Sink, Source, ensure};

/// How many cells a chunk has. A cell's place among them counts along x first.
pub const CELLS: u32 = 4096;
const WORDS: usize = CELLS as usize / 64;

/// Some cells, of which one at least is filled.
#[derive(Clone)]
pub struct Chunk {
    bits: [u64; WORDS],
    /// How many cells are filled before each word.
    before: [u16; WORDS],
    /// The low and the high bytes of the materials. With under 256 materials, the high ones take no room.
    bytes: [Bytes; 2],
}

/// One byte for each filled cell, in order.
#[derive(Clone)]
enum Bytes {
    Same(u8),
    Each(Vec<u8>),
}

impl Bytes {
    fn of(mut bytes: impl Iterator<Item = u8> + Clone) -> Self {
        let (all, first) = (bytes.clone(), bytes.next().unwrap_or(0));
        if bytes.all(|byte| byte == first) { Self::Same(first) } else { Self::Each(all.collect()) }
    }

    #[inline]
    fn get(&self, rank: usize) -> u8 {
        match self {
            Self::Same(byte) => *byte,
            Self::Each(bytes) => bytes[rank],
        }
    }

    /// Adds a byte to the `len` that there are.
    fn insert(&mut self, rank: usize, byte: u8, len: usize) {
        if let Self::Same(same) = *self
            && same != byte
        {
            *self = Self::Each(vec![same; len]);
        }
        if let Self::Each(bytes) = self {
            if bytes.len() == bytes.capacity() {
                // Doubling would leave much of a large grid's memory unused.
                bytes.reserve_exact(len / 8 + 16);
            }
            bytes.insert(rank, byte);
        }
    }

    fn remove(&mut self, rank: usize) {
        if let Self::Each(bytes) = self {
            bytes.remove(rank);
        }
    }
}

impl Chunk {
    /// The chunk with these bits, and a material for each that is set or one for all.
    pub fn new(bits: [u64; WORDS], materials: &[u16]) -> Self {
        let (mut before, mut count) = ([0; WORDS], 0);
        for word in 0..WORDS {
            before[word] = count;
            count += bits[word].count_ones() as u16;
        }
        let bytes = [0, 1].map(|k| Bytes::of(materials.iter().map(move |it| it.to_le_bytes()[k])));
        Self { bits, before, bytes }
    }

    /// How many cells are filled.
    pub fn count(&self) -> usize {
        usize::from(self.before[WORDS - 1]) + self.bits[WORDS - 1].count_ones() as usize
    }

    /// The bits from a place on, up to the end of its word. No row crosses that.
    #[inline(always)]
    pub fn bits_from(&self, place: u32) -> u64 {
        self.bits[place as usize / 64 % WORDS] >> (place % 64)
    }

    /// Whether the cell at a place is filled.
    #[inline(always)]
    pub fn is_filled(&self, place: u32) -> bool {
        self.bits_from(place) & 1 == 1
    }

    /// The material of all the filled cells, if it is known that they have one.
    #[inline(always)]
    pub fn only_material(&self) -> Option<u16> {
        let [Bytes::Same(low), Bytes::Same(high)] = self.bytes else { return None };
        Some(u16::from_le_bytes([low, high]))
    }

    /// The material at a place, if that is filled.
    #[inline]
    pub fn get(&self, place: u32) -> Option<u16> {
        let material = || self.only_material().unwrap_or_else(|| self.material(self.rank(place)));
        self.is_filled(place).then(material)
    }

    /// Fills or empties the cell at a place.
    pub fn set(&mut self, place: u32, material: Option<u16>) {
        let (word, bit, rank) = (place as usize / 64, 1 << (place % 64), self.rank(place));
        if self.is_filled(place) {
            self.bytes.iter_mut().for_each(|bytes| bytes.remove(rank));
            self.before[word + 1..].iter_mut().for_each(|count| *count -= 1);
            self.bits[word] &= !bit;
        }
        if let Some(material) = material {
            let len = self.count();
            for (bytes, byte) in self.bytes.iter_mut().zip(material.to_le_bytes()) {
                bytes.insert(rank, byte, len);
            }
            self.before[word + 1..].iter_mut().for_each(|count| *count += 1);
            self.bits[word] |= bit;
        }
    }

    /// How many filled cells come before a place.
    #[inline]
    fn rank(&self, place: u32) -> usize {
        let word = place as usize / 64 % WORDS;
        let earlier = self.bits[word] & ((1 << (place % 64)) - 1);
        usize::from(self.before[word]) + earlier.count_ones() as usize
    }

    #[inline]
    fn material(&self, rank: usize) -> u16 {
        u16::from_le_bytes([self.bytes[0].get(rank), self.bytes[1].get(rank)])
    }

    /// Equal chunks give equal words, however they came about.
    pub fn encode(&self, sink: &mut impl Sink) {
        self.bits.iter().for_each(|&word| sink.long(word));
        let (first, count) = (self.material(0), self.count());
        if self.only_material().is_some() || (1..count).all(|rank| self.material(rank) == first) {
            return sink.words(&[0, first.into()]);
        }
        let half = |rank: usize| if rank < count { u32::from(self.material(rank)) } else { 0 };
        let pairs = (0..count).step_by(2).map(|rank| half(rank) | half(rank + 1) << 16);
        sink.word(1);
        sink.words(&pairs.collect::<Vec<_>>());
    }

    /// Reads what [`encode`](Self::encode) wrote.
    pub fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let mut bits = [0; WORDS];
        bits.iter_mut().try_for_each(|word| source.long().map(|read| *word = read))?;
        let count: u32 = bits.iter().map(|word| word.count_ones()).sum();
        ensure(count > 0, "a chunk of a grid is empty")?;
        let (len, mut materials) = (if source.flag()? { count } else { 1 }, Vec::new());
        for _ in 0..len.div_ceil(2) {
            let word = source.word()?;
            materials.extend([word as u16, (word >> 16) as u16]);
        }
        Ok(Self::new(bits, &materials[..len as usize]))
    }
}
