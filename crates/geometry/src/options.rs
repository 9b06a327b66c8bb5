//! The settings of the convex queries.

use crate::error::{QueryError, require};
use crate::math::is_length;

/// The settings of a distance query.
///
/// ```
/// # use collide8_geometry::DistanceOptions;
/// let nearby_cores = DistanceOptions::default().with_cutoff(2.0).with_radii(false);
/// assert_eq!(nearby_cores.validate(), Ok(()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DistanceOptions {
    cutoff: f32,
    radii: bool,
}

impl Default for DistanceOptions {
    #[inline]
    fn default() -> Self {
        Self { cutoff: f32::INFINITY, radii: true }
    }
}

impl DistanceOptions {
    /// Gives up on shapes that are farther apart than `cutoff`. The default is infinity.
    #[inline]
    #[must_use]
    pub fn with_cutoff(self, cutoff: f32) -> Self {
        Self { cutoff, ..self }
    }

    /// Measures between the surfaces (the default), or with `false` between the cores.
    #[inline]
    #[must_use]
    pub fn with_radii(self, radii: bool) -> Self {
        Self { radii, ..self }
    }

    /// The largest distance that is reported.
    #[inline]
    pub fn cutoff(&self) -> f32 {
        self.cutoff
    }

    /// Whether the radii count.
    #[inline]
    pub fn radii(&self) -> bool {
        self.radii
    }

    /// The error that a query would give for these settings.
    #[inline]
    pub fn validate(&self) -> Result<(), QueryError> {
        require(self.cutoff >= 0.0, QueryError::InvalidCutoff)
    }
}

/// What a shape cast does when the shapes touch or overlap before it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StartPolicy {
    /// A hit at fraction 0, with a shared point and no normal.
    #[default]
    Report,
    /// No hit. The pieces of a large shape that do not start in contact can still be hit.
    Miss,
    /// As [`Deepest`](Self::Deepest) if the motion leads deeper, and otherwise no hit. A box that
    /// rests on a floor can slide or lift off.
    IgnoreUnlessApproaching,
    /// A hit at fraction 0, with the normal, depth and point of the deepest contact.
    Deepest,
}

/// The settings of a shape cast.
///
/// ```
/// # use collide8_geometry::{CastOptions, StartPolicy};
/// let walk = CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching);
/// assert_eq!(walk.max_fraction(), 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastOptions {
    max_fraction: f32,
    start_policy: StartPolicy,
    encroachment: f32,
}

impl Default for CastOptions {
    #[inline]
    fn default() -> Self {
        Self { max_fraction: 1.0, start_policy: StartPolicy::Report, encroachment: 0.0 }
    }
}

impl CastOptions {
    /// Ends the cast at `max_fraction`, which may be infinite. The default is 1.
    #[inline]
    #[must_use]
    pub fn with_max_fraction(self, max_fraction: f32) -> Self {
        Self { max_fraction, ..self }
    }

    /// Says what a start in contact means.
    #[inline]
    #[must_use]
    pub fn with_start_policy(self, start_policy: StartPolicy) -> Self {
        Self { start_policy, ..self }
    }

    /// Lets rounded shapes that start in contact go on until they overlap by `encroachment`, or by
    /// the sum of their radii if that is less. The start policy applies to those that start deeper.
    /// The default is 0.
    #[inline]
    #[must_use]
    pub fn with_encroachment(self, encroachment: f32) -> Self {
        Self { encroachment, ..self }
    }

    /// The last fraction of the cast.
    #[inline]
    pub fn max_fraction(&self) -> f32 {
        self.max_fraction
    }

    /// What a start in contact means.
    #[inline]
    pub fn start_policy(&self) -> StartPolicy {
        self.start_policy
    }

    /// The depth that rounded shapes may reach if they start in contact.
    #[inline]
    pub fn encroachment(&self) -> f32 {
        self.encroachment
    }

    /// The error that a query would give for these settings.
    #[inline]
    pub fn validate(&self) -> Result<(), QueryError> {
        require(self.max_fraction >= 0.0, QueryError::InvalidMaxFraction)?;
        require(is_length(self.encroachment), QueryError::InvalidEncroachment)
    }
}

/// The settings of a time of impact.
///
/// ```
/// # use collide8_geometry::ImpactOptions;
/// let bullet = ImpactOptions::default().with_separation(0.005).with_inner_ball(0.01);
/// assert_eq!(bullet.inner_ball(), Some(0.01));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImpactOptions {
    max_fraction: f32,
    separation: f32,
    tolerance: f32,
    inner_ball: Option<f32>,
}

impl Default for ImpactOptions {
    #[inline]
    fn default() -> Self {
        Self { max_fraction: 1.0, separation: 0.0, tolerance: 0.0, inner_ball: None }
    }
}

impl ImpactOptions {
    /// Ends the search at `max_fraction`, from 0 to 1. The default is 1.
    #[inline]
    #[must_use]
    pub fn with_max_fraction(self, max_fraction: f32) -> Self {
        Self { max_fraction, ..self }
    }

    /// Stops when the gap has closed to `separation`. The default is 0.
    #[inline]
    #[must_use]
    pub fn with_separation(self, separation: f32) -> Self {
        Self { separation, ..self }
    }

    /// Accepts a gap that is up to `tolerance` wider than the separation. The default, 0, asks for
    /// the least there is: 2 `f32` epsilons of the larger shape's reach from its centre.
    #[inline]
    #[must_use]
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// If the shapes start in overlap, sweeps a ball of `radius` about B's centre in place of B,
    /// so that a shape that already touches a wall still cannot pass through it.
    #[inline]
    #[must_use]
    pub fn with_inner_ball(self, radius: f32) -> Self {
        Self { inner_ball: Some(radius), ..self }
    }

    /// The last fraction that is searched.
    #[inline]
    pub fn max_fraction(&self) -> f32 {
        self.max_fraction
    }

    /// The gap that counts as a hit.
    #[inline]
    pub fn separation(&self) -> f32 {
        self.separation
    }

    /// How much wider than the separation the gap at a hit may be.
    #[inline]
    pub fn tolerance(&self) -> f32 {
        self.tolerance
    }

    /// The radius of the ball that stands in for B after a start in overlap.
    #[inline]
    pub fn inner_ball(&self) -> Option<f32> {
        self.inner_ball
    }

    /// The error that a query would give for these settings.
    #[inline]
    pub fn validate(&self) -> Result<(), QueryError> {
        require((0.0..=1.0).contains(&self.max_fraction), QueryError::InvalidMaxFraction)?;
        require(is_length(self.separation), QueryError::InvalidSeparation)?;
        require(is_length(self.tolerance), QueryError::InvalidTolerance)?;
        require(self.inner_ball.is_none_or(is_length), QueryError::InvalidInnerBall)
    }
}
