//! Pairs with a half-space, which the scalar crate answers in closed form.

use collide8_geometry::Pose;
use collide8_geometry::internal::shapes::ShapeView;
use collide8_scalar::internal::HalfSpacePair;

use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;

#[inline(always)]
pub fn has_half_space<const D: usize, P>(pair: Placed<'_, D, P>) -> bool {
    pair.iter().any(|(shape, _)| ShapeView::of(*shape).is_half_space())
}

#[inline(always)]
pub fn half_space_pair<const D: usize>(
    [a, b]: Placed<'_, D, Pose<D>>,
) -> Answer<HalfSpacePair<'_, D>> {
    HalfSpacePair::new(a.0.into(), a.1, b.0.into(), b.1)
}
