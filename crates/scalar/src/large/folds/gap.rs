//! Overlap and distance.

use collide8_geometry::{Distance, DistanceOptions, PairCache, QueryError};

use super::fold::Fold;
use crate::convex::{find_distance_with, find_overlap};
use crate::large::scene::{Neighbours, Pieces, Scene};

/// Whether any two pieces touch.
#[derive(Default)]
pub struct AnyOverlap(bool);

impl<const D: usize> Fold<D> for AnyOverlap {
    type Answer = bool;
    type Output = bool;

    fn start(&mut self, _: &Scene<'_, D>) -> Result<(), QueryError> {
        self.0 = false;
        Ok(())
    }

    fn ask(&self, [a, b]: Pieces<'_, '_, D>) -> Result<bool, QueryError> {
        find_overlap(a.form.shape(), &a.pose, b.form.shape(), &b.pose)
    }

    fn take(
        &mut self,
        _: &Scene<'_, D>,
        _: Pieces<'_, '_, D>,
        answer: &bool,
        _: &dyn Neighbours<D>,
    ) -> Result<(), QueryError> {
        self.0 |= answer;
        Ok(())
    }

    fn limit(&self) -> Option<f32> {
        (!self.0).then_some(0.0)
    }

    fn finish(&mut self, _: &Scene<'_, D>) -> &bool {
        &self.0
    }
}

/// The narrowest gap between any two pieces.
pub struct LeastGap<const D: usize> {
    /// The options of the whole query.
    pub options: DistanceOptions,
    least: Option<Distance<D>>,
}

impl<const D: usize> LeastGap<D> {
    /// With the options of each convex query.
    pub fn new(options: DistanceOptions) -> Self {
        Self { options, least: None }
    }
}

impl<const D: usize> Fold<D> for LeastGap<D> {
    type Answer = Option<Distance<D>>;
    type Output = Option<Distance<D>>;

    fn start(&mut self, _: &Scene<'_, D>) -> Result<(), QueryError> {
        self.least = None;
        self.options.validate()
    }

    fn ask(&self, [a, b]: Pieces<'_, '_, D>) -> Result<Self::Answer, QueryError> {
        let options = self.options.with_cutoff(self.limit().unwrap_or(0.0));
        let cache = &mut PairCache::default();
        find_distance_with(a.form.shape(), &a.pose, b.form.shape(), &b.pose, &options, cache)
    }

    fn take(
        &mut self,
        scene: &Scene<'_, D>,
        [a, b]: Pieces<'_, '_, D>,
        answer: &Self::Answer,
        _: &dyn Neighbours<D>,
    ) -> Result<(), QueryError> {
        if let Some(gap) = answer
            && self.least.is_none_or(|least| gap.distance() < least.distance())
        {
            self.least = Some(scene.report(*gap, a.pose.position(), [a.part, b.part]));
        }
        Ok(())
    }

    fn limit(&self) -> Option<f32> {
        match self.least {
            Some(least) => Some(least.distance()).filter(|&distance| distance > 0.0),
            None => Some(self.options.cutoff()),
        }
    }

    fn finish(&mut self, _: &Scene<'_, D>) -> &Self::Output {
        &self.least
    }
}
