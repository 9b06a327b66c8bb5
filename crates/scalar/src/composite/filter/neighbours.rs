//! The Gauss map of a shape of many pieces, read from the pieces' positions.
//!
//! A normal is admissible at a point of a piece unless another piece that holds the point rises
//! above it along that normal. Only positions count, so unwelded vertices, T-junctions and the flush
//! faces of solids need no preparation.

use alloc::vec::Vec;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::Real;

use crate::aabb;
use crate::composite::pair::{Contact, PiecePair};
use crate::composite::piece::Piece;
use crate::composite::scene::{Placed, Scene};
use crate::precise::vector::Wide;

/// One shape, with the pieces in a region looked up.
pub struct Neighbours<'a, const D: usize> {
    shape: Placed<'a, D>,
    /// In the shape's frame.
    region: Aabb<D>,
    /// The pieces whose bounds meet the region.
    pub near: Vec<Piece<'a, D>>,
}

impl<'a, const D: usize> Neighbours<'a, D> {
    fn new(shape: Placed<'a, D>, region: Aabb<D>) -> Self {
        Self { shape, region, near: shape.pieces_in(region).collect() }
    }

    /// The pieces that are within `reach` of a point.
    pub fn holding(&self, point: Wide<D>, reach: f64) -> Vec<Piece<'a, D>> {
        let holds = |piece: &Piece<'_, D>| piece.holds(point, reach);
        let around = self.shape.box_around(|axis| point.dot(axis), reach);
        if self.shape.composite().is_none() {
            Vec::new()
        } else if self.region.union(&around) == self.region {
            self.near.iter().filter(|piece| holds(piece)).copied().collect()
        } else {
            self.shape.pieces_in(around).filter(holds).collect()
        }
    }

    /// A neighbour that holds a point of `piece` and rises above the piece along `normal`.
    pub fn rising(
        &self,
        piece: &Piece<'_, D>,
        point: Wide<D>,
        normal: Wide<D>,
        pair: &PiecePair<'_, D>,
    ) -> Option<Piece<'a, D>> {
        let height = piece.extent(normal).greater(point.dot(normal)) + pair.tolerance;
        self.holding(point, pair.neighbour_reach())
            .into_iter()
            .find(|other| other.extent(normal) > height)
    }
}

/// The two shapes of a scene.
pub struct Surroundings<'a, const D: usize> {
    pub scene: Scene<'a, D>,
    /// The larger shape, near the smaller.
    pub level: Neighbours<'a, D>,
    /// The smaller shape, near the larger.
    pub body: Neighbours<'a, D>,
}

impl<'a, const D: usize> Surroundings<'a, D> {
    pub fn new(scene: &Scene<'a, D>, margin: f64) -> Self {
        let near = |side: usize| {
            let (own, other) = (scene.shapes[side], &scene.shapes[1 - side]);
            Neighbours::new(own, own.box_around(|axis| other.extent(axis), margin))
        };
        Self { scene: *scene, level: near(1 - scene.smaller), body: near(scene.smaller) }
    }

    /// The pairs of near pieces whose bounds are within `margin`, by the body's piece.
    pub fn pairs(&self, margin: f64) -> Vec<PiecePair<'a, D>> {
        let mut pairs = Vec::new();
        for &body in &self.body.near {
            let region = body.bounds(margin);
            let near = self.level.near.iter().filter(|it| aabb::overlap(&it.bounds(0.0), &region));
            pairs.extend(near.map(|&level| self.scene.pair(level, body)));
        }
        pairs
    }

    /// Whether the level can push along `normal`: not out of the back of a one-sided facet.
    pub fn can_push(&self, pair: &PiecePair<'_, D>, normal: Wide<D>) -> bool {
        !self.level.shape.is_one_sided() || normal.dot(pair.level.front) > -1e-3
    }

    /// Whether the normal of a contact is admissible on both shapes, at its witness.
    pub fn admit(&self, pair: &PiecePair<'_, D>, contact: &Contact<D>) -> bool {
        let PiecePair { level, body, .. } = pair;
        let Contact { normal, depth, witness, .. } = *contact;
        let is_face = level.has_face_normal(normal);
        self.can_push(pair, normal)
            && (is_face || self.level.rising(level, witness, normal, pair).is_none())
            && self.body.rising(body, witness - normal * depth, -normal, pair).is_none()
    }

    /// Whether `normal` is admissible on both shapes anywhere about the overlap at `near`.
    pub fn admit_near(&self, pair: &PiecePair<'_, D>, normal: Wide<D>, near: Wide<D>) -> bool {
        let PiecePair { level, body, .. } = pair;
        // In an inner corner a face is hidden at the overlap itself, and open towards the other piece.
        let is_open = |shape: &Neighbours<'_, D>, piece: &Piece<'_, D>, normal, other: Wide<D>| {
            shape.shape.composite().is_none()
                || [near, other].into_iter().any(|near| {
                    let point = piece.support_near(normal, near);
                    shape.rising(piece, point, normal, pair).is_none()
                })
        };
        let is_face = level.has_face_normal(normal);
        self.can_push(pair, normal)
            && (is_face || is_open(&self.level, level, normal, body.center))
            && is_open(&self.body, body, -normal, level.center)
    }
}
