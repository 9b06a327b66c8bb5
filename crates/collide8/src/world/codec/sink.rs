//! Writing words.

use alloc::vec::Vec;

use collide8_geometry::Pose;
use collide8_geometry::internal::rotation_of;
use xxhash_rust::xxh3::Xxh3Default;

/// Takes words, each as four bytes with the lowest first.
pub trait Sink {
    fn bytes(&mut self, bytes: &[u8]);

    fn words(&mut self, words: &[u32]) {
        if cfg!(target_endian = "little") {
            self.bytes(bytemuck::cast_slice(words));
        } else {
            words.iter().for_each(|word| self.bytes(&word.to_le_bytes()));
        }
    }

    fn word(&mut self, word: u32) {
        self.words(&[word]);
    }

    fn long(&mut self, long: u64) {
        self.bytes(&long.to_le_bytes());
    }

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

    /// The position, and then `[sin, cos]` or `[x, y, z, w]`.
    fn pose<const D: usize>(&mut self, pose: &Pose<D>) {
        let rotation = rotation_of(pose);
        self.floats(&pose.position());
        self.floats(&rotation.imaginary.0[..2 * D - 3]);
        self.floats(&[rotation.real]);
    }
}

impl Sink for Vec<u8> {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

impl Sink for Xxh3Default {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }
}
