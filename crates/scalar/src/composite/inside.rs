//! What is inside a solid surface.
//!
//! A piece that touches no facet is all inside or all outside, so its centre decides. One whose centre
//! is inside is led out through the nearest facet.

use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results;
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView, is_under};
use collide8_geometry::{Aabb, Distance, Part, ShapeHit};

use super::piece::Piece;
use super::scene::{Placed, Scene};
use crate::aabb;
use crate::precise::vector::Wide;

/// A piece of one shape that is inside the other.
#[derive(Clone, Copy)]
pub struct Buried<const D: usize> {
    /// Its centre, in the scene.
    pub center: Wide<D>,
    /// Its part, and all of the solid, in the order of A and B.
    pub parts: [Part; 2],
}

/// Whether a point of its own frame is inside a shape, if that is a solid surface. `pieces_in` gives
/// the numbers of at least the pieces whose bounds meet a box, each once.
#[inline]
pub fn encloses<const D: usize>(
    shape: ShapeView<'_, D>,
    point: Wide<D>,
    pieces_in: impl FnOnce(&Aabb<D>, &mut dyn FnMut(u32)),
) -> bool {
    if shape.interior().is_none() {
        return false;
    }
    let (bounds, rounded, mut is_inside) = (shape.local_bounds(), point.narrowed(), false);
    let (low, mut high) = (rounded.map(f32::next_down), rounded.map(f32::next_up));
    if aabb::overlap(&bounds, &Aabb::new(rounded.0, rounded.0)) {
        high[1] = bounds.max()[1];
        pieces_in(&Aabb::new(low.0, high.0), &mut |index| {
            is_inside ^= matches!(shape.piece(index), Some(LocalPiece::Facet(corners)) if is_under(point, corners));
        });
    }
    is_inside
}

/// The same, by trying every piece.
pub fn encloses_by_all<const D: usize>(shape: ShapeView<'_, D>, point: Wide<D>) -> bool {
    encloses(shape, point, |_, visit| (0..shape.piece_count()).for_each(visit))
}

impl<const D: usize> Piece<'_, D> {
    /// How far a point inside a solid is from leaving through this facet. Of two facets that share
    /// their nearest edge, that is less for the one which it is behind.
    pub fn way_out_for(&self, point: Wide<D>) -> f64 {
        let step = self.closest(point) - point;
        if self.front == Wide::ZERO {
            f64::INFINITY
        } else {
            step.length() - 1e-3 * step.dot(self.front)
        }
    }
}

impl<'a, const D: usize> Placed<'a, D> {
    /// Whether a point of the scene is inside, if this is a solid surface.
    pub fn encloses(&self, point: Wide<D>) -> bool {
        self.composite().is_some_and(|shape| encloses_by_all(shape, self.local(point)))
    }

    /// The facet through which a point of the scene leaves, if it is inside.
    pub fn exit_for(&self, point: Wide<D>) -> Option<Piece<'a, D>> {
        let facets =
            self.encloses(point).then(|| self.pieces())?.map(|it| (it.way_out_for(point), it));
        Some(facets.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }
}

impl<const D: usize> Scene<'_, D> {
    /// The first piece of either shape that is inside the other. `encloses` takes a side and a point.
    #[inline]
    pub fn buried(&self, encloses: impl Fn(usize, Wide<D>) -> bool) -> Option<Buried<D>> {
        let mut solids = (0..2).filter(|&side| self.shapes[side].is_solid_surface());
        solids.find_map(|side| {
            let piece =
                self.shapes[1 - side].pieces().find(|piece| encloses(side, piece.center))?;
            let mut parts = [piece.part; 2];
            parts[side] = Part::WHOLE;
            Some(Buried { center: piece.center, parts })
        })
    }

    /// The same, by trying every piece.
    pub fn buried_by_all(&self) -> Option<Buried<D>> {
        self.buried(|side, point| self.shapes[side].encloses(point))
    }
}

impl<const D: usize> Buried<D> {
    /// The gap of shapes that share its centre.
    pub fn gap(&self, scene: &Scene<'_, D>) -> Distance<D> {
        let gap =
            results::distance(Vector::ZERO, 0.0, Vector::ZERO, [self.center.narrowed(); 2], 0);
        scene.report(gap, [0.0; D], self.parts)
    }

    /// The hit of a cast that starts so.
    pub fn hit(&self, scene: &Scene<'_, D>) -> ShapeHit<D> {
        let hit =
            results::shape_hit(Vector::ZERO, None, Vector::ZERO, self.center.narrowed(), 0.0, 0);
        scene.report(hit, [0.0; D], self.parts)
    }
}
