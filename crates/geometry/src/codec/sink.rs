//! Writing words.

use alloc::vec::Vec;

use crate::math::plane_count;
use crate::pose::{Pose, rotation_of};

/// Takes words, each as four bytes with the lowest first.
pub trait Sink {
    /// Takes bytes as they are.
    fn bytes(&mut self, bytes: &[u8]);

    /// Words, with no length before them.
    fn words(&mut self, words: &[u32]) {
        if cfg!(target_endian = "little") {
            self.bytes(bytemuck::cast_slice(words));
        } else {
            words.iter().for_each(|word| self.bytes(&word.to_le_bytes()));
        }
    }

    /// One word.
    fn word(&mut self, word: u32) {
        self.words(&[word]);
    }

    /// Two words, the low one first.
    fn long(&mut self, long: u64) {
        self.bytes(&long.to_le_bytes());
    }

    /// The bits of floats, with no length before them.
    fn floats(&mut self, floats: &[f32]) {
        self.words(bytemuck::cast_slice(floats));
    }

    /// Its length, and then each item.
    fn list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.word(items.len() as u32);
        items.for_each(|item| write(self, item));
    }

    /// A list of points.
    fn points<const D: usize>(&mut self, points: &[[f32; D]]) {
        self.word(points.len() as u32);
        self.floats(points.as_flattened());
    }

    /// The position, and then `[sin, cos]` or `[x, y, z, w]`.
    fn pose<const D: usize>(&mut self, pose: &Pose<D>) {
        let rotation = rotation_of(pose);
        self.floats(&pose.position());
        self.floats(&rotation.imaginary.0[..plane_count(D)]);
        self.floats(&[rotation.real]);
    }
}

impl Sink for Vec<u8> {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}
