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
    pub(super) clock: Option<&'a (dyn Fn() -> Duration + Sync)>,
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

    /// Times the stages by `clock`, which gives the time since any fixed moment. It is also asked after an
    /// update has taken effect, so unlike a pair filter it must not panic.
    #[must_use]
    pub fn with_clock(self, clock: &'a (dyn Fn() -> Duration + Sync)) -> Self {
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UpdateStats {
    pub(super) changed: usize,
    pub(super) candidates: usize,
    pub(super) contacts: usize,
    pub(super) failures: usize,
    pub(super) events: usize,
    pub(super) bounds_time: Duration,
    pub(super) sweep_time: Duration,
    pub(super) contacts_time: Duration,
    pub(super) trees_time: Duration,
}

impl UpdateStats {
    /// The colliders that had been inserted, changed or removed.
    #[inline]
    pub fn changed(&self) -> usize {
        self.changed
    }

    /// The pairs with one of those whose bounds and layers met.
    #[inline]
    pub fn candidates(&self) -> usize {
        self.candidates
    }

    /// The contacts in the world afterwards, the kept and the speculative ones included.
    #[inline]
    pub fn contacts(&self) -> usize {
        self.contacts
    }

    /// The candidates that [no query could answer for](crate::ContactPair::has_failed).
    #[inline]
    pub fn failures(&self) -> usize {
        self.failures
    }

    /// The events.
    #[inline]
    pub fn events(&self) -> usize {
        self.events
    }

    /// The time spent bounding the changed colliders.
    #[inline]
    pub fn bounds_time(&self) -> Duration {
        self.bounds_time
    }

    /// The time spent finding the candidates.
    #[inline]
    pub fn sweep_time(&self) -> Duration {
        self.sweep_time
    }

    /// The time spent testing them, and turning the outcomes into contacts and events.
    #[inline]
    pub fn contacts_time(&self) -> Duration {
        self.contacts_time
    }

    /// The time spent bringing the trees up to date, but for what another thread did during the contacts.
    #[inline]
    pub fn trees_time(&self) -> Duration {
        self.trees_time
    }
}
