//! All that decides what a world does next. A snapshot holds this and nothing else.

mod check;
mod far;
mod frame;
mod history;
mod layers;
mod moved;
mod moves;
mod pages;
mod rigid_bodies;
mod rules;
mod shapes;
mod slot_set;
mod slots;
mod table;
mod versions;
mod welds;

use alloc::vec::Vec;

use collide8_geometry::internal::shapes::padded;

pub use collide8_batch::internal::kept::{Entry, record};
pub use far::shifted;
pub use frame::{Frame, rounded_outward};
pub use layers::FilterGroups;
pub use moved::{MovedTree, Source};
pub use pages::{PAGE_BITS, PAGE_SIZE, Page, Pages, Summary};
pub use rigid_bodies::{Attachment, RigidBody, is_valid_for_body};
pub use rules::{Passage, Rule, sorted_contains};
pub use shapes::ShapeId;
pub use slot_set::SlotSet;
pub use slots::{Body, Slots, Tag, is_unit};
pub use versions::{Differences, Stamp, Version};

use super::event::{Event, SweptHit};

#[derive(Clone)]
pub struct State<const D: usize> {
    pub slots: Slots<D>,
    pub pages: Pages<D>,
    pub events: Vec<Event<D>>,
    pub swept_hits: Vec<SweptHit<D>>,
    pub margin: f32,
    pub reuse_distance: f32,
    pub pair_limit: u32,
}

impl<const D: usize> State<D> {
    /// The highest pair limit.
    pub const MOST_PAIRS: u32 = 1 << 31;

    /// How far from a change a contact may depend on it. A pair that reuses its manifolds may have
    /// drifted from where they were found.
    pub fn contact_reach(&self) -> f32 {
        padded(self.margin + 2.0 * self.reuse_distance)
    }

    /// Becomes `source`, and lists the slots that it had to copy.
    pub fn roll_back(&mut self, source: &Self, differences: &mut Differences) {
        let Self { slots, pages, events, swept_hits, margin, reuse_distance, pair_limit } = source;
        self.slots.roll_back(slots, differences);
        self.pages.roll_back(pages);
        self.events.clone_from(events);
        self.swept_hits.clone_from(swept_hits);
        (self.margin, self.reuse_distance) = (*margin, *reuse_distance);
        self.pair_limit = *pair_limit;
    }
}
