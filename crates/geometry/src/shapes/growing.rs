//! Growing a shape by a radius: its Minkowski sum with a ball.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::any::OwnedShape;
use super::ball::Ball;
use super::capsule::Capsule;
use super::composite::compound::{Compound, Piece, compound_of_pieces, depth_of, leaves_of};
use super::flat_face::FlatFace;
use super::support::{SharedSupport, Support};
use crate::math::wide::wide;

impl<const D: usize> OwnedShape<D> {
    /// The points within `growth` of a convex shape or a compound; `None` for another shape, or if
    /// a piece gets too large.
    pub fn grown(&self, growth: f32) -> Option<Self> {
        Some(match self {
            Self::Ball(ball) => Self::Ball(Ball::new(ball.center(), ball.radius() + growth)),
            Self::Capsule(capsule) => {
                let [start, end] = *capsule.ends();
                Self::Capsule(Capsule::new(start, end, capsule.radius() + growth))
            }
            Self::Cuboid(cuboid) => Self::Cuboid(cuboid.with_radius(cuboid.radius() + growth)),
            Self::Triangle(it) => Self::Triangle(it.with_radius(it.radius() + growth)),
            Self::Hull(hull) => {
                Self::Hull(hull.as_ref().clone().with_radius(hull.radius() + growth).into())
            }
            Self::Compound(compound) => Self::Compound(grown_compound(compound, growth)?.into()),
            other => {
                let radius = other.view().solid()?.radius as f32 + growth;
                Self::Custom(SharedSupport(Arc::new(Rounded { inner: other.clone(), radius })))
            }
        })
    }
}

/// Pieces that shared a hull still do.
fn grown_compound<const D: usize>(compound: &Compound<D>, growth: f32) -> Option<Compound<D>> {
    let (mut shared, mut pieces) = (BTreeMap::new(), Vec::new());
    for leaf in leaves_of(compound) {
        let shape = match leaf.shape.view().shared_address() {
            Some(hull) => shared.entry(hull).or_insert_with(|| leaf.shape.grown(growth)).clone()?,
            None => leaf.shape.grown(growth)?,
        };
        let (child, material) = (leaf.part.child()?, leaf.part.material());
        pieces.push(Piece { shape, pose: leaf.pose, child, material });
    }
    compound_of_pieces(pieces, depth_of(compound)).ok()
}

/// The core of a convex shape that has no field for another radius.
struct Rounded<const D: usize> {
    inner: OwnedShape<D>,
    radius: f32,
}

impl<const D: usize> Support<D> for Rounded<D> {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        let found = self.inner.view().solid().and_then(|it| it.core.support(wide(direction)));
        found.map_or([f32::NAN; D], |(_, point)| point.narrowed().0)
    }

    fn flat_face(&self, direction: [f32; D]) -> Option<FlatFace<D>> {
        let OwnedShape::Custom(SharedSupport(inner)) = &self.inner else { return None };
        inner.flat_face(direction)
    }

    fn radius(&self) -> f32 {
        self.radius
    }
}
