//! The lane query that goes with each of the scalar crate's folds.

use collide8_geometry::Pose;
use collide8_geometry::internal::Vector;
use collide8_scalar::internal::{AnyOverlap, Contacts, FirstHit, Fold, LeastGap};
use collide8_scalar::{Dim, Dimension};

use super::trees::Goal;
use crate::lanes::Lanes;
use crate::narrow::job::{Answer, Pairings};
use crate::narrow::queries::{CastShapes, DistancesWith, Manifolds, Overlaps};

/// A fold whose pieces can be answered in lanes.
pub trait InLanes<const D: usize>: Fold<D> {
    /// Takes the translation of B, and says which pieces matter.
    fn aim(&mut self, _translation: [f32; D]) -> Goal<D> {
        Goal::Within
    }

    /// As [`Fold::ask`] for each pair.
    fn answer<L: Lanes>(
        &self,
        pairings: &mut Pairings<'_, D, Pose<D>>,
        translations: &[[f32; D]],
        answers: &mut [Answer<Self::Answer>],
    );
}

impl<const D: usize> InLanes<D> for AnyOverlap
where
    Dim<D>: Dimension<D>,
{
    fn answer<L: Lanes>(
        &self,
        pairings: &mut Pairings<'_, D, Pose<D>>,
        _: &[[f32; D]],
        answers: &mut [Answer<bool>],
    ) {
        pairings.answer::<L, _>(&Overlaps, 0, None, answers);
    }
}

impl<const D: usize> InLanes<D> for LeastGap<D>
where
    Dim<D>: Dimension<D>,
{
    fn aim(&mut self, _: [f32; D]) -> Goal<D> {
        Goal::Nearest(self.options)
    }

    fn answer<L: Lanes>(
        &self,
        pairings: &mut Pairings<'_, D, Pose<D>>,
        _: &[[f32; D]],
        answers: &mut [Answer<Self::Answer>],
    ) {
        pairings.answer::<L, _>(&DistancesWith(self.options), 0, None, answers);
    }
}

impl<const D: usize> InLanes<D> for Contacts<D>
where
    Dim<D>: Dimension<D>,
{
    fn answer<L: Lanes>(
        &self,
        pairings: &mut Pairings<'_, D, Pose<D>>,
        _: &[[f32; D]],
        answers: &mut [Answer<Self::Answer>],
    ) {
        pairings.answer::<L, _>(&Manifolds { margin: self.margin }, 0, None, answers);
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

    fn answer<L: Lanes>(
        &self,
        pairings: &mut Pairings<'_, D, Pose<D>>,
        translations: &[[f32; D]],
        answers: &mut [Answer<Self::Answer>],
    ) {
        let query = CastShapes { translations, options: self.piece_options() };
        pairings.answer::<L, _>(&query, 0, None, answers);
    }
}
