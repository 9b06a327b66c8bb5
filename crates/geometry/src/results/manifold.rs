//! The points where two shapes rest on each other.

use super::feature::FeatureId;
use super::moved::{Moved, Placing};
use crate::layout::layout;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::part::Part;

/// The contact of two shapes as a solver wants it: one normal, and from 1 to 2 points in 2D or to 4 in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Manifold<const D: usize> {
    normal: Vector<D>,
    origin: Vector<D>,
    len: u32,
    offsets: [Vector<D>; 4],
    separations: [f32; 4],
    ids: [FeatureId; 4],
    parts: [Part; 2],
}

layout!(Manifold: normal, origin, len, offsets, separations, ids, parts);

impl<const D: usize> Manifold<D> {
    /// The unit direction from A to B.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal.0
    }

    /// The least separation of any point, which is that of the shapes.
    #[inline]
    pub fn separation(&self) -> f32 {
        self.separations[..self.len()].iter().copied().fold(f32::INFINITY, f32::lesser)
    }

    /// How many points there are: never 0.
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// The points. Match them between frames by id, not by order.
    #[inline]
    pub fn points(&self) -> impl ExactSizeIterator<Item = ManifoldPoint<D>> + Clone + use<D> {
        let Self { origin, offsets, separations, ids, .. } = *self;
        (0..self.len()).map(move |i| ManifoldPoint {
            origin,
            offset: offsets[i],
            separation: separations[i],
            id: ids[i],
        })
    }

    /// The part of A that this is about.
    #[inline]
    pub fn part_a(&self) -> Part {
        self.parts[0]
    }

    /// The part of B that this is about.
    #[inline]
    pub fn part_b(&self) -> Part {
        self.parts[1]
    }
}

impl<const D: usize> Moved<D> for Manifold<D> {
    #[inline]
    fn moved(self, Placing { origin, shift, parts }: Placing<D>) -> Self {
        let mut offsets = self.offsets;
        for offset in &mut offsets[..self.len()] {
            *offset = (offset.widened() + shift).narrowed();
        }
        Self { origin, offsets, parts, ..self }
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct ManifoldPoint<const D: usize> {
    origin: Vector<D>,
    offset: Vector<D>,
    separation: f32,
    id: FeatureId,
}

impl<const D: usize> ManifoldPoint<D> {
    /// The point midway between the two surfaces along the normal, in the world.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        (self.origin + self.offset).0
    }

    /// That point as an offset from A's position, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.offset.0
    }

    /// The gap here, along the normal: negative in overlap.
    #[inline]
    pub fn separation(&self) -> f32 {
        self.separation
    }

    /// The features that meet here.
    #[inline]
    pub fn id(&self) -> FeatureId {
        self.id
    }
}

/// A manifold of the first four `points`, each an offset from `origin`, a separation and an id.
/// There must be at least one.
#[inline(always)]
pub fn manifold<const D: usize>(
    normal: Vector<D>,
    origin: Vector<D>,
    points: impl IntoIterator<Item = (Vector<D>, f32, FeatureId)>,
) -> Manifold<D> {
    let (mut offsets, mut separations, mut ids) =
        ([Vector::ZERO; 4], [0.0; 4], [FeatureId::default(); 4]);
    let (mut len, mut points) = (0, points.into_iter());
    // A loop of fixed length unrolls, so the points go straight to their places in the result.
    for i in 0..4 {
        let Some(point) = points.next() else { break };
        (offsets[i], separations[i], ids[i]) = point;
        len += 1;
    }
    Manifold { normal, origin, len, offsets, separations, ids, parts: [Part::WHOLE; 2] }
}

/// The same manifold, between these parts of A and B.
#[inline]
pub fn with_parts<const D: usize>(manifold: Manifold<D>, parts: [Part; 2]) -> Manifold<D> {
    Manifold { parts, ..manifold }
}

/// The position of A, which a manifold's offsets are from.
#[inline]
pub fn origin_of<const D: usize>(manifold: &Manifold<D>) -> Vector<D> {
    manifold.origin
}

/// The offsets, separations and ids of a manifold's four places for points, used or not.
#[inline]
pub fn all_points<const D: usize>(
    manifold: &Manifold<D>,
) -> (&[Vector<D>; 4], &[f32; 4], &[FeatureId; 4]) {
    (&manifold.offsets, &manifold.separations, &manifold.ids)
}
