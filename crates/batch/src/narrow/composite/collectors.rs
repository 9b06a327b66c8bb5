//! Collecting the answers for pairs of pieces into the answer for their shapes.

use collide8_geometry::internal::math::wide;
use collide8_geometry::{CastOptions, Distance, DistanceOptions, Pose, ShapeHit};
use collide8_scalar::internal::{PiecePair, Scene, stops_at_any_touch};
use collide8_scalar::{Dim, Dimension};

use super::filter::Slide;
use super::trees::Goal;
use crate::bvh::CastGoal;
use crate::narrow::queries::{CastShapes, DistancesWith, Overlaps};
use crate::narrow::query::{Answer, Query};

/// A query on the pairs of shapes at some positions, of which it collects one at a time.
pub trait Collector<'a, const D: usize> {
    /// What two pieces answer.
    type Answer: Copy;
    /// What the shapes answer.
    type Output;

    /// Which pieces matter, and up to which distance or fraction.
    fn goal(&self, position: usize) -> (Goal<D>, f32);

    /// Whether two pieces must be asked.
    fn needs(&self, _position: usize, _pair: impl FnOnce() -> PiecePair<'a, D>) -> bool {
        true
    }

    /// The convex query, with a translation for each pair of pieces.
    fn query(
        &self,
        translations: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>>;

    /// Takes the answer of two pieces. It gives the limit from then on, or `None` once no more matter.
    fn take(
        &mut self,
        position: usize,
        scene: &Scene<'a, D>,
        pair: impl FnOnce() -> PiecePair<'a, D>,
        answer: &Self::Answer,
    ) -> Option<f32>;

    /// Gives the answer for the shapes, and forgets it.
    fn finish(&mut self) -> Self::Output;
}

/// Whether any two pieces touch.
#[derive(Default)]
pub struct AnyOverlap(bool);

impl<'a, const D: usize> Collector<'a, D> for AnyOverlap
where
    Dim<D>: Dimension<D>,
{
    type Answer = bool;
    type Output = bool;

    fn goal(&self, _: usize) -> (Goal<D>, f32) {
        (Goal::Within, 0.0)
    }

    fn query(&self, _: &[[f32; D]]) -> impl Query<D, Placement = Pose<D>, Answer = Answer<bool>> {
        Overlaps
    }

    fn take(
        &mut self,
        _: usize,
        _: &Scene<'a, D>,
        _: impl FnOnce() -> PiecePair<'a, D>,
        answer: &bool,
    ) -> Option<f32> {
        self.0 |= answer;
        (!self.0).then_some(0.0)
    }

    fn finish(&mut self) -> bool {
        core::mem::take(&mut self.0)
    }
}

/// The narrowest gap between any two pieces.
pub struct LeastGap<const D: usize> {
    pub options: DistanceOptions,
    pub least: Option<Distance<D>>,
}

impl<'a, const D: usize> Collector<'a, D> for LeastGap<D>
where
    Dim<D>: Dimension<D>,
{
    type Answer = Option<Distance<D>>;
    type Output = Option<Distance<D>>;

    fn goal(&self, _: usize) -> (Goal<D>, f32) {
        (Goal::Nearest(self.options), self.options.cutoff())
    }

    fn query(
        &self,
        _: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>> {
        DistancesWith(self.options)
    }

    fn take(
        &mut self,
        _: usize,
        scene: &Scene<'a, D>,
        pair: impl FnOnce() -> PiecePair<'a, D>,
        answer: &Self::Answer,
    ) -> Option<f32> {
        if let Some(gap) =
            answer.filter(|gap| self.least.is_none_or(|least| gap.distance() < least.distance()))
        {
            let pair = pair();
            let [a, b] = scene.ordered(&pair);
            self.least = Some(scene.report(gap, a.pose.position(), [a.part, b.part]));
        }
        match self.least {
            Some(least) => Some(least.distance()).filter(|&distance| distance > 0.0),
            None => Some(self.options.cutoff()),
        }
    }

    fn finish(&mut self) -> Self::Output {
        self.least.take()
    }
}

/// Two pieces with their convex hit.
pub type PieceHit<'a, const D: usize> = (PiecePair<'a, D>, ShapeHit<D>);

/// The first touch of any pieces that face each other.
pub struct FirstTouch<'c, 'a, const D: usize> {
    pub cast: &'c CastShapes<'c, D>,
    /// One for each position, or none if the casts do not slide.
    pub slides: &'c [Slide<D>],
    pub first: Option<PieceHit<'a, D>>,
}

impl<'a, const D: usize> Collector<'a, D> for FirstTouch<'_, 'a, D>
where
    Dim<D>: Dimension<D>,
{
    type Answer = Option<ShapeHit<D>>;
    type Output = Option<PieceHit<'a, D>>;

    fn goal(&self, position: usize) -> (Goal<D>, f32) {
        let (translation, options) = (wide(self.cast.translations[position]), &self.cast.options);
        (Goal::Along { translation, stops: stops_at_any_touch(options) }, options.max_fraction())
    }

    #[inline]
    fn needs(&self, position: usize, pair: impl FnOnce() -> PiecePair<'a, D>) -> bool {
        self.slides.get(position).is_none_or(|slide| !slide.passes(&pair()))
    }

    fn query(
        &self,
        translations: &[[f32; D]],
    ) -> impl Query<D, Placement = Pose<D>, Answer = Answer<Self::Answer>> {
        let options = CastOptions::default().with_max_fraction(self.cast.options.max_fraction());
        CastShapes { translations, options, goal: CastGoal::Closest }
    }

    #[inline]
    fn take(
        &mut self,
        position: usize,
        scene: &Scene<'a, D>,
        pair: impl FnOnce() -> PiecePair<'a, D>,
        answer: &Self::Answer,
    ) -> Option<f32> {
        let CastShapes { translations, options, goal } = self.cast;
        let rank = |hit: &ShapeHit<D>| (hit.fraction(), !hit.started_in_overlap());
        if let Some(hit) = answer
            && (stops_at_any_touch(options) || !hit.started_in_overlap())
            && self.first.as_ref().is_none_or(|(_, first)| rank(hit) < rank(first))
        {
            let (pair, travel) =
                (pair(), scene.body_motion(translations[position]) * hit.fraction().into());
            if scene.faces_after(&pair, travel) {
                self.first = Some((pair, *hit));
            }
        }
        match &self.first {
            None => Some(options.max_fraction()),
            Some((_, hit)) => {
                (!hit.started_in_overlap() && *goal == CastGoal::Closest).then_some(hit.fraction())
            }
        }
    }

    fn finish(&mut self) -> Self::Output {
        self.first.take()
    }
}
