//! What decides whether two colliders meet, besides their filters.

use alloc::vec::Vec;

use super::table::Table;
use super::versions::Stamp;

/// The rules of one collider. Most have the default.
#[derive(Clone, Default, PartialEq)]
pub struct Rule<const D: usize> {
    /// A unit vector in its own frame.
    pub one_way: Option<[f32; D]>,
}

/// A collider that is on its way through a one-way collider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Passage {
    /// Their slots, the lower first.
    pub pair: [u32; 2],
    /// Whether it was told to drop, so that not even a landing holds it.
    pub is_drop: bool,
}

impl Passage {
    pub fn new(one: u32, other: u32, is_drop: bool) -> Self {
        Self { pair: [one.min(other), one.max(other)], is_drop }
    }
}

#[derive(Clone, Default)]
pub struct Rules<const D: usize> {
    /// By slot, and only as long as it takes to reach every collider that has had any.
    pub of_slots: Table<Rule<D>>,
    /// In order.
    pub passages: Vec<Passage>,
}

impl<const D: usize> Rules<D> {
    /// Whether no collider has ever had any.
    #[inline]
    pub fn are_unused(&self) -> bool {
        self.of_slots.rows().is_empty()
    }

    #[inline]
    pub fn one_way(&self, slot: u32) -> Option<[f32; D]> {
        self.of_slots.get(slot)?.one_way
    }

    /// Whether either of two colliders is one-way.
    #[inline]
    pub fn are_one_way(&self, one: u32, other: u32) -> bool {
        self.one_way(one).is_some() || self.one_way(other).is_some()
    }

    pub fn passage(&self, one: u32, other: u32) -> Option<Passage> {
        let place = self.place_of(Passage::new(one, other, false));
        place.ok().map(|place| self.passages[place])
    }

    pub fn set_passage(&mut self, passage: Passage) {
        match self.place_of(passage) {
            Ok(place) => self.passages[place] = passage,
            Err(place) => self.passages.insert(place, passage),
        }
    }

    /// Leaves nothing that names a collider that is being removed.
    pub fn forget(&mut self, slot: u32) {
        self.passages.retain(|passage| !passage.pair.contains(&slot));
        if self.of_slots.get(slot).is_some_and(|rule| *rule != Rule::default()) {
            *self.of_slots.edit(slot) = Rule::default();
        }
    }

    pub fn settle(&mut self, stamp: Stamp) {
        self.of_slots.settle(stamp);
    }

    pub fn roll_back(&mut self, source: &Self) {
        let Self { of_slots, passages } = source;
        self.of_slots.roll_back(of_slots);
        self.passages.clone_from(passages);
    }

    fn place_of(&self, passage: Passage) -> Result<usize, usize> {
        self.passages.binary_search_by_key(&passage.pair, |it| it.pair)
    }
}
