//! What goes into an update besides the world, and what comes out besides events.

use core::fmt;
use core::time::Duration;

use crate::world::handle::Identity;

pub type PairFilter<'a> = dyn Fn(Identity, Identity) -> bool + Sync + 'a;

/// The settings of one [`update_with`](crate::World::update_with). They are no part of the world.
///
/// ```
/// # use {collide8::{Identity, UpdateOptions}, std::time::Instant};
/// let other_bodies = |a: Identity, b: Identity| a.user_data() != b.user_data();
/// let start = Instant::now();
/// let clock = || start.elapsed();
/// let options = UpdateOptions::default().with_pair_filter(&other_bodies).with_clock(&clock);
/// ```
#[derive(Clone, Copy, Default)]
pub struct UpdateOptions<'a> {
    pub(super) pair_filter: Option<&'a PairFilter<'a>>,
    pub(super) clock: Option<&'a dyn Fn() -> Duration>,
}

impl<'a> UpdateOptions<'a> {
    /// Keeps only the pairs for which `filter`, given A and B, is true.
    ///
    /// It is asked on any thread about the near pairs whose layers match, and of which one has
    /// changed. If its answer for a resting pair changes, [`refilter`](crate::World::refilter) either.
    #[must_use]
    pub fn with_pair_filter(self, filter: &'a (dyn Fn(Identity, Identity) -> bool + Sync)) -> Self {
        Self { pair_filter: Some(filter), ..self }
    }

    /// Times the stages by `clock`, which gives the time since any fixed moment.
    #[must_use]
    pub fn with_clock(self, clock: &'a dyn Fn() -> Duration) -> Self {
        Self { clock: Some(clock), ..self }
    }
}

impl fmt::Debug for UpdateOptions<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("UpdateOptions");
        fields.field("has_pair_filter", &self.pair_filter.is_some());
        fields.field("has_clock", &self.clock.is_some()).finish()
    }
}

/// What each stage of an update did, and how long it took. Times are zero without a
/// [clock](UpdateOptions::with_clock).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpdateStats {
    /// The colliders that had been inserted, changed or removed.
    pub changed: usize,
    /// The pairs with one of those whose bounds and layers met.
    pub candidates: usize,
    /// The contacts in the world afterwards, the kept and the speculative ones included.
    pub contacts: usize,
    /// The candidates that [no query could answer for](crate::ContactPair::has_failed).
    pub failures: usize,
    /// The events.
    pub events: usize,
    /// Bounding the changed colliders.
    pub bounds_time: Duration,
    /// Finding the candidates.
    pub sweep_time: Duration,
    /// Testing them, and turning the outcomes into contacts and events.
    pub contacts_time: Duration,
    /// Bringing the trees up to date.
    pub trees_time: Duration,
}
