//! Hashes of what a snapshot would hold.

use collide8_batch::Shape;
use collide8_geometry::internal::codec::Sink;
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Sides, TriangleMesh};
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
            ShapeView::of(shape).encode(&mut hasher);
            let whole = hasher.0.digest128();
            return Self { whole, original: whole };
        };
        let plain = mesh.clone().with_sides(Sides::Both).with_scale([1.0; 3]);
        ShapeView::<D>::Mesh(plain.as_ref().unwrap_or(mesh)).encode(&mut hasher);
        let original = hasher.0.digest128();
        write_variation(&mut hasher, mesh);
        Self { whole: hasher.0.digest128(), original }
    }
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
