//! Hashes of what a snapshot would hold.

use alloc::vec::Vec;

use collide8_batch::Shape;
use collide8_geometry::internal::codec::Sink;
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Sides, TriangleMesh};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128_with_seed};

/// A sink that hashes its words.
#[derive(Default)]
pub struct Hasher(pub Xxh3Default);

impl Sink for Hasher {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }
}

/// Hashes that equal shapes share. Of a custom shape they know only the key.
#[derive(Clone, Copy)]
pub struct Digests {
    pub whole: u128,
    /// That of a mesh leaves out its sides and its scale.
    pub original: u128,
}

impl Digests {
    pub fn of<const D: usize>(shape: &Shape<D>) -> Self {
        let mut hasher = Hasher::default();
        let ShapeView::Mesh(mesh) = ShapeView::of(shape) else {
            let blocks = 0..ShapeView::of(shape).encode_frame(&mut hasher);
            return Self::plain(hasher.0.digest128().wrapping_add(sum_of_blocks(shape, blocks)));
        };
        let plain = mesh.clone().with_sides(Sides::Both).with_scale([1.0; 3]);
        ShapeView::<D>::Mesh(plain.as_ref().unwrap_or(mesh)).encode(&mut hasher);
        let original = hasher.0.digest128();
        write_variation(&mut hasher, mesh);
        Self { whole: hasher.0.digest128(), original }
    }

    /// Those of a shape that is no mesh.
    pub fn plain(whole: u128) -> Self {
        Self { whole, original: whole }
    }
}

/// What some blocks of a shape add to its digest. As that is a sum, an edit need hash only its own again.
pub fn sum_of_blocks<const D: usize>(shape: &Shape<D>, blocks: impl Iterator<Item = u32>) -> u128 {
    let mut bytes = Vec::new();
    let hash = |block: u32| {
        bytes.clear();
        ShapeView::of(shape).encode_block(block, &mut bytes);
        xxh3_128_with_seed(&bytes, block.into())
    };
    blocks.map(hash).fold(0, u128::wrapping_add)
}

/// Writes what the copies of a mesh may differ in.
pub fn write_variation(sink: &mut impl Sink, mesh: &TriangleMesh) {
    sink.word(if mesh.is_solid() { 2 } else { u32::from(mesh.sides() == Sides::Front) });
    sink.floats(&mesh.scale());
}

/// For a custom shape, its key or that it has none.
pub fn key_of<const D: usize>(shape: &Shape<D>) -> Option<Option<u64>> {
    if let ShapeView::Custom(custom) = ShapeView::of(shape) { Some(custom.key()) } else { None }
}
