//! Finding the contacts of one collider in order, with no memory but the stack.
//!
//! Each is in the page of its B, its owner. A search of the trees gives the owners in no order, so the
//! lowest are kept and the search is made again for the next. A floor has too many for that, and reads the pages.

use arrayvec::ArrayVec;
use collide8_batch::precompiled;

use super::api::World;
use super::state::{Entry, PAGE_SIZE, Page};

/// The most owners that one search lists.
const RUN: usize = 128;
/// With more owners than this, reading the pages is quicker than searching for each run.
const MOST_SEARCHED: usize = 8 * RUN;

pub struct OwnEntries<'w, const D: usize> {
    world: &'w World<D>,
    slot: u32,
    /// Those whose contacts come next, the lowest last.
    owners: ArrayVec<u32, RUN>,
    /// Where the owners after those begin, unless there are none.
    next: Option<u32>,
    reads_pages: bool,
    /// What is left of the current owner's or page's entries.
    rest: &'w [Entry],
}

impl<'w, const D: usize> OwnEntries<'w, D> {
    #[inline]
    pub fn new(world: &'w World<D>, slot: u32) -> Self {
        Self { world, slot, owners: ArrayVec::new(), next: Some(0), reads_pages: false, rest: &[] }
    }

    /// Moves on to the entries of the next owner or page, unless there is none.
    fn advance(&mut self) -> Option<()> {
        let pages = &self.world.state.pages.pages;
        if self.owners.is_empty() && !self.reads_pages {
            self.search(self.next?);
        }
        if self.reads_pages {
            let first = self.next?;
            self.rest = &pages.get(first as usize / PAGE_SIZE)?.entries;
            self.next = Some(first + PAGE_SIZE as u32);
        } else {
            let owner = self.owners.pop()?;
            self.rest = pages[owner as usize / PAGE_SIZE].owned_by(owner);
        }
        Some(())
    }

    /// Lists the lowest owners from `first` on.
    fn search(&mut self, first: u32) {
        let Self { world, slot, ref mut owners, .. } = *self;
        let (pages, mut count, mut next) = (&world.state.pages, 0, None);
        let mut offer = |owner: u32| {
            count += 1;
            if owners.is_full() {
                owners.sort_unstable();
                next = Some(owners[RUN - RUN / 4]);
                owners.truncate(RUN - RUN / 4);
            }
            if owner >= first && next.is_none_or(|next| owner < next) {
                owners.push(owner);
            }
        };
        // The trees do not lead to every contact of these pages.
        let is_read = |page: &Page| page.summary.has_passes || world.index.is_partial;
        let has_page = (slot as usize / PAGE_SIZE) < pages.pages.len();
        has_page.then(|| offer(slot));
        let seeker = [(slot, u64::MAX)].into_iter();
        world.index.for_each_owner_near(world.instruction_set, seeker, |owner| {
            if owner != slot && !is_read(&pages.pages[owner as usize / PAGE_SIZE]) {
                offer(owner);
            }
        });
        for page in pages.pages.iter().filter(|page| is_read(page)) {
            page.contacts().filter(|entry| entry.a == slot).for_each(|entry| offer(entry.b));
        }
        owners.sort_unstable_by(|one, next| next.cmp(one));
        self.reads_pages = first == 0 && count > MOST_SEARCHED;
        self.next = if self.reads_pages { Some(0) } else { next };
    }
}

impl<'w, const D: usize> Iterator for OwnEntries<'w, D> {
    type Item = (&'w Page, &'w Entry);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            while let Some(entry) = self.rest.split_off_first() {
                if (entry.a == self.slot || entry.b == self.slot) && entry.matters() {
                    return Some((
                        &self.world.state.pages.pages[entry.b as usize / PAGE_SIZE],
                        entry,
                    ));
                }
            }
            precompiled!(|own: &mut OwnEntries<'_, D>| -> Option<()> { own.advance() })(self)?;
        }
    }
}
