//! What is inside a solid surface, found by its tree.

use core::ops::ControlFlow::Continue;

use collide8_geometry::DistanceOptions;
use collide8_geometry::internal::math::{Real, Wide};
use collide8_scalar::internal::{Buried, Piece, encloses};

use super::trees::{Goal, Trees};
use crate::lanes::InstructionSet;
use crate::midphase::Prepared;

/// Whether a point of its own frame is inside a shape, if that is a solid surface.
#[inline]
pub fn is_inside<const D: usize>(set: InstructionSet, shape: &Prepared<D>, point: Wide<D>) -> bool {
    encloses(shape.view(), point, |region, visit| {
        let _ = shape.pieces_in(set, region, |index| {
            visit(index);
            Continue(())
        });
    })
}

impl<'a, const D: usize> Trees<'a, D> {
    /// Whether a point of the scene is inside the shape on `side`.
    #[inline]
    fn encloses(&self, side: usize, point: Wide<D>) -> bool {
        let shape = &self.scene.shapes[side];
        shape.is_solid_surface()
            && self.shapes[side]
                .prepared()
                .is_some_and(|tree| is_inside(self.set, tree, shape.local(point)))
    }

    /// The first piece of either shape that is inside the other.
    #[inline]
    pub fn buried(&self) -> Option<Buried<D>> {
        self.scene.buried(|side, point| self.encloses(side, point))
    }

    /// The facet through which a point of the scene leaves the level, if it is inside.
    #[inline]
    pub fn exit_for(&self, point: Wide<D>) -> Option<Piece<'a, D>> {
        let side = 1 - self.scene.smaller;
        self.encloses(side, point).then(|| self.nearest_facet(side, point))?
    }

    #[cold]
    fn nearest_facet(&self, side: usize, point: Wide<D>) -> Option<Piece<'a, D>> {
        let (goal, mut best) =
            (Goal::Nearest(DistanceOptions::default()), None::<(f64, Piece<'a, D>)>);
        let _ = self.search(
            side,
            (|axis| point.dot(axis), 0.0),
            (&goal, f32::INFINITY),
            &mut |index| {
                let facet =
                    self.scene.shapes[side].piece(index).map(|it| (it.way_out_for(point), it));
                best = facet
                    .filter(|new| best.is_none_or(|old| (new.0, new.1.part) < (old.0, old.1.part)))
                    .or(best);
                // A way out is up to a thousandth shorter than the distance.
                Continue(best.map_or(f32::INFINITY, |(way, _)| (1.002 * way).greater(0.0) as f32))
            },
        );
        best.map(|(_, facet)| facet)
    }
}
