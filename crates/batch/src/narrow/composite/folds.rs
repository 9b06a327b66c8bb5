//! The lane query that goes with each of the scalar crate's folds.

use collide8_geometry::Pose;
use collide8_geometry::internal::Vector;
use collide8_scalar::internal::{AnyOverlap, Contacts, FirstHit, Fold, LeastGap};
use collide8_scalar::{Dim, Dimension};

use super::trees::Goal;
use crate::bvh::CastGoal;
use crate::narrow::queries::{CastShapes, DistancesWith, Manifolds, Overlaps};
use crate::narrow::query::{Answer, Query};

/// A fold whose pieces can be answered in lanes.
pub trait InLanes<const D: usize>: Fold<D, Answer: Copy> {
    /// Takes the translation of B, and says which pieces matter.
    fn aim(&mut self, _translation: [f32; D]) -> Goal<D> {
        Goal::Within
    }

    /// The equal of [`Fold::ask`] for many pairs, with a translation for each.
    fn query(
        &self,
        translations: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>>;
}

impl<const D: usize> InLanes<D> for AnyOverlap
where
    Dim<D>: Dimension<D>,
{
    fn query(
        &self,
        _: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>> {
        Overlaps
    }
}

impl<const D: usize> InLanes<D> for LeastGap<D>
where
    Dim<D>: Dimension<D>,
{
    fn aim(&mut self, _: [f32; D]) -> Goal<D> {
        Goal::Nearest(self.options)
    }

    fn query(
        &self,
        _: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>> {
        DistancesWith(self.options)
    }
}

impl<const D: usize> InLanes<D> for Contacts<D>
where
    Dim<D>: Dimension<D>,
{
    fn query(
        &self,
        _: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>> {
        Manifolds::new(self.margin)
    }
}

impl<const D: usize> InLanes<D> for FirstHit<D>
where
    Dim<D>: Dimension<D>,
{
    fn aim(&mut self, translation: [f32; D]) -> Goal<D> {
        self.translation = translation;
        Goal::Along { translation: Vector(translation).widened(), stops: self.stops_at_any_touch() }
    }

    fn query(
        &self,
        translations: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>> {
        CastShapes { translations, options: self.piece_options(), goal: CastGoal::Closest }
    }
}
