//! The invariants of the contact pages. Checking them reads every contact, and allocates nothing.

use super::pages::{PAGE_SIZE, Page};
use super::record::{self, Record};
use super::slots::{Slots, Tag};
use super::{Entry, State};

impl<const D: usize> State<D> {
    /// Panics unless the pages are as an update must leave them.
    pub fn check(&self) {
        let (slots, pages) = (&self.slots, &self.pages);
        assert_eq!(slots.having(Tag::LIVE).count(), slots.live, "the colliders are miscounted");
        assert_eq!(pages.contacts().count(), pages.count, "the contacts are miscounted");
        assert_eq!(pages.pages.len(), slots.len().div_ceil(PAGE_SIZE), "a slot has no page");
        for (number, page) in pages.pages.iter().enumerate() {
            let is_sorted = page.entries.is_sorted_by(|one, next| one.key() < next.key());
            assert!(is_sorted, "page {number} is out of order, or has a contact twice");
            assert_eq!(page.contacts().count(), page.summary.contacts, "a page is miscounted");
            for entry in &page.entries {
                assert_eq!(entry.b as usize / PAGE_SIZE, number, "a contact is in the wrong page");
                check_colliders(slots, entry);
                let is_parted = entry.matters() && slots.rules.keep_apart(entry.a, entry.b);
                assert!(!is_parted, "contact {}, {} is against a rule", entry.a, entry.b);
                check_record::<D>(page, entry);
            }
        }
    }
}

fn check_colliders<const D: usize>(slots: &Slots<D>, &Entry { a, b, .. }: &Entry) {
    let (tag_a, tag_b) = (slots.tags[a as usize], slots.tags[b as usize]);
    assert!(
        tag_a.has(Tag::ENABLED) && tag_b.has(Tag::ENABLED),
        "contact {a}, {b} has outlived a collider"
    );
    let is_in_order = !tag_b.has(Tag::FIXED) && (tag_a.has(Tag::FIXED) || a < b);
    assert!(is_in_order, "contact {a}, {b} has its colliders the wrong way round");
    assert!(slots.filters_match(a, b), "contact {a}, {b} is against its filters");
}

fn check_record<const D: usize>(page: &Page, entry: &Entry) {
    let Entry { a, b, .. } = *entry;
    assert!(entry.flags < Entry::LOST, "contact {a}, {b} was not stored");
    assert!(
        page.summary.has_passes || !entry.has(Entry::PASSED),
        "contact {a}, {b} would never end"
    );
    let is_sound =
        entry.words().end <= page.words.len() && record::is_sound::<D>(&page.words, entry);
    assert!(is_sound, "contact {a}, {b} has a broken record");
    let impulses = Record::<D>::new(&page.words, entry).impulses.as_flattened();
    let has_impulses = impulses.iter().any(|impulse| impulse.to_bits() != 0);
    assert!(page.summary.has_impulses || !has_impulses, "contact {a}, {b} would lose its impulses");
}
