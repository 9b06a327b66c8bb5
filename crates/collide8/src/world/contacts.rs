//! The calls that read a world's contacts, and keep a solver's impulses with them.

use super::api::World;
use super::contact::ContactPair;
use super::error::WorldError;
use super::handle::Handle;
use super::own_entries::OwnEntries;
use super::state::record::{MOST_POINTS, impulses_mut};
use super::state::{Entry, Slots, Stamp, Tag};

impl<const D: usize> World<D> {
    /// The contacts that the last update left, but for those of colliders removed since.
    ///
    /// They are in the order of B's [index](Handle::index), and then of A's.
    pub fn contacts(&self) -> impl Iterator<Item = ContactPair<'_, D>> {
        let slots = &self.state.slots;
        let current = self.state.pages.contacts().filter(|(_, entry)| are_live(slots, entry));
        current.map(|(page, entry)| ContactPair::new(slots, page, *entry))
    }

    /// The contact of two colliders, in either order, if they have one.
    pub fn contact(
        &self,
        one: Handle,
        other: Handle,
    ) -> Result<Option<ContactPair<'_, D>>, WorldError> {
        let found = self.find_contact(one, other)?;
        let pages = &self.state.pages.pages;
        Ok(found.map(|(page, entry)| ContactPair::new(&self.state.slots, &pages[page], entry)))
    }

    /// The contacts of one collider, in their usual order. Finding them costs about one query, and
    /// allocates nothing.
    pub fn contacts_of(
        &self,
        handle: Handle,
    ) -> Result<impl Iterator<Item = ContactPair<'_, D>>, WorldError> {
        let slots = &self.state.slots;
        let own = OwnEntries::new(self, slots.find(handle)? as u32);
        let current = own.filter(|(_, entry)| are_live(slots, entry));
        Ok(current.map(|(page, entry)| ContactPair::new(slots, page, *entry)))
    }

    /// Lets a solver write the [impulses](ContactPair::impulses) of each contact that has points, in
    /// the order of [`contacts`](Self::contacts).
    ///
    /// A point has `D` numbers, as for a normal and its tangents. The world only carries them from one
    /// update to the next, for as long as the point's feature id lasts.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, Pose, d2};
    /// # let mut world = d2::World::new();
    /// # world.insert(Collider::new(Ball::from_radius(1.0)))?;
    /// # let ball = world.insert(Collider::new(Ball::from_radius(1.0)).at(Pose::at([1.5, 0.0])))?;
    /// # world.update()?;
    /// world.store_impulses(|_contact, impulses| impulses[0] = [9.8, 0.0]);
    /// world.set_pose(ball, Pose::at([1.6, 0.0]))?;
    /// world.update()?;
    /// assert_eq!(world.contacts().next().unwrap().impulses(), [[9.8, 0.0]]);
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn store_impulses(&mut self, mut write: impl FnMut(ContactPair<'_, D>, &mut [[f32; D]])) {
        let (slots, mut buffer) = (&self.state.slots, [[0.0; D]; MOST_POINTS]);
        let stamp = Stamp::fresh();
        for page in self.state.pages.pages.iter_mut().filter(|page| page.summary.contacts > 0) {
            page.expect_impulses(stamp);
            for position in 0..page.entries.len() {
                let entry = page.entries[position];
                if entry.points > 0 && are_live(slots, &entry) {
                    let (contact, impulses) =
                        (ContactPair::new(slots, page, entry), &mut buffer[..entry.points.into()]);
                    impulses.copy_from_slice(contact.impulses());
                    write(contact, impulses);
                    impulses_mut(&mut page.words, &entry).copy_from_slice(impulses);
                }
            }
        }
    }

    /// The [impulses](ContactPair::impulses) of two colliders, to be written. There are none if they
    /// have no manifold.
    pub fn impulses_mut(
        &mut self,
        one: Handle,
        other: Handle,
    ) -> Result<&mut [[f32; D]], WorldError> {
        let Some((page, entry)) = self.find_contact(one, other)? else { return Ok(&mut []) };
        let page = &mut self.state.pages.pages[page];
        page.expect_impulses(Stamp::fresh());
        Ok(impulses_mut(&mut page.words, &entry))
    }

    fn find_contact(
        &self,
        one: Handle,
        other: Handle,
    ) -> Result<Option<(usize, Entry)>, WorldError> {
        let (slots, pages) = (&self.state.slots, &self.state.pages);
        let (one, other) = (slots.find(one)? as u32, slots.find(other)? as u32);
        Ok(pages.find(one, other).or_else(|| pages.find(other, one)))
    }
}

#[inline]
fn are_live<const D: usize>(slots: &Slots<D>, entry: &Entry) -> bool {
    slots.retired.is_empty()
        || [entry.a, entry.b].iter().all(|&slot| slots.tags[slot as usize].has(Tag::LIVE))
}
