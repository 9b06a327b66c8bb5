//! Hashes of what a snapshot would hold.

use collide8_batch::Shape;
use collide8_geometry::internal::codec::Sink;
use collide8_geometry::internal::shapes::ShapeView;
use xxhash_rust::xxh3::Xxh3Default;

/// A sink that hashes its words.
#[derive(Default)]
pub struct Hasher(pub Xxh3Default);

impl Sink for Hasher {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }
}

/// A hash that equal shapes share. Of a custom shape it knows only the key.
pub fn digest_of<const D: usize>(shape: &Shape<D>) -> u128 {
    let mut hasher = Hasher::default();
    ShapeView::of(shape).encode(&mut hasher);
    hasher.0.digest128()
}

/// For a custom shape, its key or that it has none.
pub fn key_of<const D: usize>(shape: &Shape<D>) -> Option<Option<u64>> {
    if let ShapeView::Custom(custom) = ShapeView::of(shape) { Some(custom.key()) } else { None }
}
