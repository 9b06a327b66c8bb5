//! A contact as users see it.

use core::fmt;

use collide8_geometry::Manifold;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{Moved, Placing, origin_of};

use super::far_pose::narrowed;
use super::handle::Identity;
use super::state::record::Record;
use super::state::{Entry, Page, Slots};

/// Two colliders that touched at the last update, or were within the
/// [margin](crate::World::set_margin).
#[derive(Clone, Copy)]
pub struct ContactPair<'w, const D: usize> {
    slots: &'w Slots<D>,
    page: &'w Page,
    entry: Entry,
}

impl<'w, const D: usize> ContactPair<'w, D> {
    #[inline]
    pub(super) fn new(slots: &'w Slots<D>, page: &'w Page, entry: Entry) -> Self {
        Self { slots, page, entry }
    }

    /// Collider A: the fixed one if there is one, or else that of the lower
    /// [index](crate::Handle::index). Normals point from A to B.
    #[inline]
    pub fn a(&self) -> Identity {
        self.slots.identity(self.entry.a)
    }

    /// Collider B.
    #[inline]
    pub fn b(&self) -> Identity {
        self.slots.identity(self.entry.b)
    }

    /// Whether the pair has begun and not yet ended. If not, it is speculative.
    #[inline]
    pub fn is_touching(&self) -> bool {
        self.entry.has(Entry::TOUCHING | Entry::PASSED)
    }

    /// Whether either is a sensor.
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.entry.has(Entry::SENSOR)
    }

    /// Whether no query could answer for the pair, as when a [`Support`](crate::Support) gives NaN.
    /// It then has no manifolds, and neither begins nor ends.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.entry.has(Entry::FAILED)
    }

    /// The manifolds: one for convex shapes, and up to 8 with a large shape, the deepest first.
    /// [Reused](crate::World::set_reuse_distance) ones keep the order that they were found in.
    ///
    /// There are none with a sensor, between two surfaces, or after a swept pass that ended far apart.
    #[inline]
    pub fn manifolds(&self) -> impl Iterator<Item = Manifold<D>> + Clone + use<'w, D> {
        self.manifolds_from(self.slots.last_position(self.entry.a, self.slots.origin()))
    }

    /// The same manifolds, whose points are relative to `origin` and so are accurate near it.
    pub fn manifolds_relative_to(
        &self,
        origin: impl Into<[f64; D]>,
    ) -> impl Iterator<Item = Manifold<D>> + Clone {
        let origin = Vector(origin.into());
        let recorded =
            || Some(narrowed(origin_of(&self.record().manifolds().next()?).widened() - origin));
        self.manifolds_from(self.slots.last_position(self.entry.a, origin).or_else(recorded))
    }

    /// The least separation of any manifold.
    pub fn separation(&self) -> Option<f32> {
        self.manifolds().map(|manifold| manifold.separation()).reduce(f32::lesser)
    }

    /// For each point of each manifold in turn, what a solver has
    /// [stored](crate::World::store_impulses) for its feature id. A new point has zeros.
    #[inline]
    pub fn impulses(&self) -> &'w [[f32; D]] {
        self.record().impulses
    }

    /// The manifolds with A at another position than their record says, if one is given.
    #[inline]
    fn manifolds_from(
        &self,
        position: Option<Vector<D>>,
    ) -> impl Iterator<Item = Manifold<D>> + Clone + use<'w, D> {
        self.record().manifolds().map(move |manifold| {
            let Some(origin) = position else { return manifold };
            let parts = [manifold.part_a(), manifold.part_b()];
            // Adding a negative zero changes no bit.
            manifold.moved(Placing { origin, shift: -Vector::ZERO, parts })
        })
    }

    #[inline]
    fn record(&self) -> Record<'w, D> {
        Record::new(&self.page.words, &self.entry)
    }
}

impl<const D: usize> fmt::Debug for ContactPair<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("ContactPair");
        fields
            .field("a", &self.a())
            .field("b", &self.b())
            .field("is_touching", &self.is_touching());
        fields.field("separation", &self.separation()).finish_non_exhaustive()
    }
}
