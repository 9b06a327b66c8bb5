//! What decides whether two colliders meet, besides their filters.

use alloc::vec::Vec;

use super::rigid_bodies::RigidBodies;
use super::table::Table;
use super::versions::Stamp;

/// The rules of one collider. Most have the default.
#[derive(Clone, Default, PartialEq)]
pub struct Rule<const D: usize> {
    /// The row of its body.
    pub body: Option<u32>,
    /// A unit vector in its own frame.
    pub one_way: Option<[f32; D]>,
    /// The slots that it ignores, in order.
    pub ignored: Vec<u32>,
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
    pub bodies: RigidBodies<D>,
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

    #[inline]
    pub fn body_of(&self, slot: u32) -> Option<u32> {
        self.of_slots.get(slot)?.body
    }

    /// Whether two colliders are of one body, or they or their bodies ignore each other.
    #[inline]
    pub fn keep_apart(&self, one: u32, other: u32) -> bool {
        let Some((own, theirs)) = self.of_slots.get(one).zip(self.of_slots.get(other)) else {
            return false;
        };
        let by_bodies =
            |(own, theirs)| own == theirs || sorted_contains(&self.bodies.row(own).ignored, theirs);
        own.body.zip(theirs.body).is_some_and(by_bodies) || sorted_contains(&own.ignored, other)
    }

    /// Takes a collider off its body, and says whether it had one.
    pub fn detach(&mut self, slot: u32) -> bool {
        let Some(row) = self.body_of(slot) else { return false };
        let body = self.bodies.table.edit(row);
        body.attachments.remove(body.place_of(slot));
        self.of_slots.edit(slot).body = None;
        true
    }

    /// Whether either of two colliders is one-way.
    #[inline]
    pub fn either_is_one_way(&self, one: u32, other: u32) -> bool {
        self.one_way(one).is_some() || self.one_way(other).is_some()
    }

    pub fn passage(&self, one: u32, other: u32) -> Option<Passage> {
        let place = self.place_of(Passage::new(one, other, false));
        place.ok().map(|place| self.passages[place])
    }

    /// Whether one of two colliders has been told to drop through the other.
    pub fn is_dropping(&self, one: u32, other: u32) -> bool {
        self.passage(one, other).is_some_and(|it| it.is_drop)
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
            self.detach(slot);
            for other in core::mem::take(self.of_slots.edit(slot)).ignored {
                self.of_slots.edit(other).ignored.retain(|&it| it != slot);
            }
        }
    }

    pub fn settle(&mut self, stamp: Stamp) {
        self.of_slots.settle(stamp);
        self.bodies.table.settle(stamp);
    }

    pub fn roll_back(&mut self, source: &Self) {
        let Self { of_slots, bodies, passages } = source;
        self.of_slots.roll_back(of_slots);
        self.bodies.roll_back(bodies);
        self.passages.clone_from(passages);
    }

    fn place_of(&self, passage: Passage) -> Result<usize, usize> {
        self.passages.binary_search_by_key(&passage.pair, |it| it.pair)
    }
}

/// Whether a sorted list has a number.
#[inline]
pub fn sorted_contains(list: &[u32], number: u32) -> bool {
    list.binary_search(&number).is_ok()
}
