//! The parts of a shape in a box.

use core::array::from_fn;
use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::internal::math::{Real, Vector, rotation_of};
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView};
use collide8_geometry::{Aabb, Part, Pose};
use collide8_scalar::aabb;

use super::shape::Shape;
use crate::lanes::InstructionSet;
use crate::precompiled;

type VisitPart<'a> = dyn FnMut(Part) -> ControlFlow<()> + 'a;

impl<const D: usize> Shape<D> {
    /// Visits the triangles, segments, children or cells of the shape at `pose` that are in a box of the
    /// world, until `visit` breaks. A convex shape has one part, [`Part::WHOLE`].
    ///
    /// Each part that shares a point with the box comes once, in the same order on every machine.
    /// Only bounds are tested, so a part may also come if just its bounds do. The box may be
    /// infinite. If it, the shape or the pose is not valid, nothing is visited.
    ///
    /// ```
    /// # use {collide8_batch::Shape, collide8_geometry::{Aabb, Chain, Pose}, std::ops::ControlFlow};
    /// let ground = Shape::from(Chain::open([0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0]))?);
    /// let (blast, mut found) = (Aabb::new([12.5, -1.0], [20.0, 1.0]), Vec::new());
    /// let _ = ground.parts_in(&Pose::at([10.0, 0.0]), &blast, |part| {
    ///     found.extend(part.triangle());
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(found, [2]);
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn parts_in(
        &self,
        pose: &Pose<D>,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(Part) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        precompiled!(|shape: &Shape<D>,
                      pose: &Pose<D>,
                      aabb: &Aabb<D>,
                      visit: &mut VisitPart<'_>|
         -> ControlFlow<()> { shape.visit_parts(pose, aabb, visit) })(
            self, pose, aabb, &mut visit
        )
    }

    fn visit_parts(
        &self,
        pose: &Pose<D>,
        aabb: &Aabb<D>,
        visit: &mut VisitPart<'_>,
    ) -> ControlFlow<()> {
        let bounds = self.bounds(pose);
        if !aabb::overlap(&bounds, aabb) {
            return Continue(());
        }
        let Some(tree) = self.prepared() else { return visit(Part::WHOLE) };
        // Only what is within the shape's bounds matters, and that is finite.
        let min = Vector(aabb.min()).zip(Vector(bounds.min()), f32::greater);
        let max = Vector(aabb.max()).zip(Vector(bounds.max()), f32::lesser);
        let [min, max] =
            [min, max].map(|corner| corner.widened() - Vector(pose.position()).widened());

        let frame = rotation_of(pose).matrix::<f64>();
        let reach = |direction: Vector<D, f64>| -> f64 {
            (0..D).map(|k| (min[k] * direction[k]).greater(max[k] * direction[k])).sum()
        };
        let low = frame.0.map(|axis| (-reach(-axis) as f32).next_down());
        let high = frame.0.map(|axis| (reach(axis) as f32).next_up());

        // A turned box has wide bounds in the shape's frame, so pieces are tested along the world's axes too.
        let axes: [_; D] = from_fn(|k| frame.unrotate(Vector::along(k, 1.0)));
        let meets = |piece: LocalPiece<'_, D>| {
            (0..D).all(|k| extent(piece, axes[k]) >= min[k] && -extent(piece, -axes[k]) <= max[k])
        };
        let large = tree.view();
        tree.pieces_in(InstructionSet::best(), &Aabb::new(low, high), |index| {
            if large.piece(index).is_some_and(meets) {
                visit(large.part(index))
            } else {
                Continue(())
            }
        })
    }
}

/// How far a piece reaches along a unit vector of its shape's frame.
fn extent<const D: usize>(piece: LocalPiece<'_, D>, direction: Vector<D, f64>) -> f64 {
    let height = |point| Vector(point).widened().dot(direction);
    match piece {
        LocalPiece::Facet([a, b, c]) => height(a).greater(height(b)).greater(height(c)),
        LocalPiece::Leaf(leaf) => {
            let own = rotation_of(&leaf.pose).matrix::<f64>().unrotate(direction);
            height(leaf.pose.position()) + leaf.shape.view().extent(own)
        }
        LocalPiece::Cell(cell) => {
            cell.center().dot(direction) + ShapeView::Cuboid(cell.cuboid()).extent(direction)
        }
    }
}
