//! Reading words, none of which is trusted.

use alloc::vec::Vec;

use crate::math::plane_count;
use crate::math::rotation::Rotation;
use crate::math::vector::Vector;
use crate::pose::{Pose, pose};

/// What is wrong with the words, as the end of a sentence.
pub type Fault = &'static str;

/// Fails with `fault` unless `condition` holds.
pub fn ensure(condition: bool, fault: Fault) -> Result<(), Fault> {
    if condition { Ok(()) } else { Err(fault) }
}

/// The bytes that are left. It reads what a [`Sink`](super::Sink) writes.
pub struct Source<'a>(pub &'a [u8]);

impl Source<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let bytes;
        (bytes, self.0) = self.0.split_first_chunk().ok_or("a value runs past the end")?;
        Ok(*bytes)
    }

    /// One word.
    pub fn word(&mut self) -> Result<u32, Fault> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// Two words, the low one first.
    pub fn long(&mut self) -> Result<u64, Fault> {
        self.bytes().map(u64::from_le_bytes)
    }

    /// A word as a float, which may be NaN.
    pub fn float(&mut self) -> Result<f32, Fault> {
        self.word().map(f32::from_bits)
    }

    /// A word that must be 0 or 1.
    pub fn flag(&mut self) -> Result<bool, Fault> {
        let word = self.word()?;
        ensure(word <= 1, "a flag is neither 0 nor 1").map(|()| word == 1)
    }

    /// A fixed number of words.
    pub fn words<const N: usize>(&mut self) -> Result<[u32; N], Fault> {
        let mut words = [0; N];
        words.iter_mut().try_for_each(|word| self.word().map(|read| *word = read))?;
        Ok(words)
    }

    /// A fixed number of floats.
    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N], Fault> {
        Ok(self.words()?.map(f32::from_bits))
    }

    /// The length of a list, each of whose items takes a word at least.
    pub fn count(&mut self) -> Result<usize, Fault> {
        let count = self.word()? as usize;
        ensure(count <= self.0.len() / 4, "a list runs past the end").map(|()| count)
    }

    /// A length, and then each item.
    pub fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        (0..self.count()?).map(|_| read(self)).collect()
    }

    /// A valid pose.
    pub fn pose<const D: usize>(&mut self) -> Result<Pose<D>, Fault> {
        let (position, mut imaginary) = (Vector(self.floats()?), Vector::ZERO);
        for k in 0..plane_count(D) {
            imaginary[k] = self.float()?;
        }
        let pose = pose(position, Rotation { imaginary, real: self.float()? });
        ensure(pose.is_valid(), "a pose is not valid").map(|()| pose)
    }
}
