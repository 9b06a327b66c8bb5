//! The fourth stage: from the pairs of one job that are due to their outcomes.
//!
//! Two balls take a short way. The other pairs of each queue go through the lanes together.

use alloc::vec::Vec;
use core::slice::from_ref;

use collide8_batch::Answers;
use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead, reserved};
use collide8_batch::internal::dispatch::{self, JOB_SIZE, ManifoldLists};
use collide8_geometry::{Impact, Manifold, PairCache, QueryError, Sweep};
use collide8_scalar::{Dim, Dimension};

use super::later_landing::later_landing;
use super::outcomes::{JobPages, Outcomes, position_of};
use super::queues::Queues;
use super::setting::Setting;
use super::sides::{Posed, Sides, Swept};
use super::touches::{in_world, touch_of};
use super::welded::{WeldedPair, WeldedPairs, is_with_level};
use super::{balls, one_way, slides};
use crate::world::event::{SweptContact, SweptHit};
use crate::world::state::{Entry, Slots, record};

/// One thread's memory for the stage.
#[derive(Default)]
pub struct Narrow<const D: usize> {
    queues: Queues,
    /// The positions of the pairs of two surfaces, which have no manifolds.
    of_surfaces: Vec<u32>,
    /// Those of the pairs that a rule keeps apart, and of those with a one-way collider.
    parted: Vec<u32>,
    one_way: Vec<u32>,
    welded: WeldedPairs<D>,
    sides: Sides<D>,
    sweeps: Vec<[Sweep<D>; 2]>,
    manifolds: Answers<Option<Manifold<D>>>,
    caches: Vec<PairCache<D>>,
    clearances: Vec<f32>,
    overlaps: Answers<bool>,
    impacts: Answers<Impact<D>>,
}

impl<const D: usize> Narrow<D>
where
    Dim<D>: Dimension<D>,
{
    /// Fills in the blank `outcomes`.
    pub fn run(
        &mut self,
        setting: &Setting<'_, D>,
        pages: &mut JobPages<'_>,
        outcomes: &mut Outcomes<D>,
    ) {
        let has_rules = !setting.slots.rules.are_unused();
        if has_rules {
            self.lose_parted(setting.slots, &mut outcomes.entries[..outcomes.len]);
        }
        self.queues.fill(setting, &outcomes.olds, &mut outcomes.entries[..outcomes.len]);
        outcomes.hits.clear();
        if has_rules {
            // No travel uses this clearance up. A change of the rules edits a collider, which does.
            self.parted
                .iter()
                .for_each(|&it| outcomes.entries[it as usize].at = f32::MAX.to_bits());
            one_way::take_out(
                setting.slots,
                &mut self.queues,
                &outcomes.entries,
                &mut self.one_way,
            );
        }
        balls::settle(setting, self.queues.get(Queues::ROUND), pages, outcomes);
        if !setting.slots.welds.is_empty() {
            self.find_welded(setting, outcomes);
        }
        if has_rules {
            self.find_landings(setting, pages, outcomes);
        }
        self.find_manifolds(setting, pages, outcomes);
        self.find_overlaps(setting, &mut outcomes.entries);
        self.find_impacts(setting, outcomes);
        outcomes.hits.sort_unstable_by_key(|(key, _)| *key);
        if has_rules {
            one_way::drop_touches(setting.slots, outcomes);
        }
        list_swept_hits(setting, outcomes);
    }

    /// Lists the pairs that a rule keeps apart, and ends their contacts.
    #[inline(never)]
    fn lose_parted(&mut self, slots: &Slots<D>, entries: &mut [Entry]) {
        clear_and_reserve(&mut self.parted, entries.len());
        for (position, entry) in (0..).zip(entries) {
            if slots.rules.keep_apart(entry.a, entry.b) {
                entry.flags |= Entry::LOST;
                self.parted.push(position);
            }
        }
    }

    /// Answers the pairs with a one-way collider. Those that pass keep no clearance, so that they are due
    /// whenever they move.
    #[inline(never)]
    fn find_landings(
        &mut self,
        setting: &Setting<'_, D>,
        pages: &mut JobPages<'_>,
        outcomes: &mut Outcomes<D>,
    ) {
        let slots = setting.slots;
        for positions in self.one_way.chunks(JOB_SIZE) {
            self.sides.look_up(slots, &outcomes.entries, positions);
            let answers = first_answers(&mut self.manifolds, positions.len());
            let clearances = reserved(&mut self.clearances, positions.len());
            let mut settle = |index: usize, found: Result<&[Manifold<D>], _>| match found {
                Err(QueryError::TwoSurfaces) => self.of_surfaces.push(positions[index]),
                _ => one_way::settle((setting, pages), outcomes, positions[index], found.ok()),
            };
            let lists = ManifoldLists { caches: None, answers, clearances };
            let pairs = Posed { slots, sides: &self.sides };
            dispatch::manifolds(setting.set, &pairs, setting.margin, lists, &mut settle);
            for (index, answer) in answers.iter().enumerate() {
                settle(index, answer.as_ref().map(Option::as_slice).map_err(|cause| *cause));
            }
        }
    }

    /// Takes the pairs with the level out of their queue, and answers them by body.
    #[inline(never)]
    fn find_welded(&mut self, setting: &Setting<'_, D>, outcomes: &mut Outcomes<D>) {
        clear_and_reserve(&mut self.welded.pairs, outcomes.len);
        self.queues.retain(Queues::SOLID, |position| {
            let entry = &outcomes.entries[position as usize];
            let is_welded = is_with_level(setting.slots, entry);
            self.welded.pairs.extend(is_welded.then_some(WeldedPair { position, a: entry.a }));
            !is_welded
        });
        self.welded.find_manifolds(setting, outcomes);
    }

    /// Two surfaces have no manifolds, and go on to be tested for overlap.
    #[inline(never)]
    fn find_manifolds(
        &mut self,
        setting: &Setting<'_, D>,
        pages: &mut JobPages<'_>,
        outcomes: &mut Outcomes<D>,
    ) {
        let slots = setting.slots;
        for positions in self.queues.get(Queues::SOLID).chunks(JOB_SIZE) {
            self.sides.look_up(slots, &outcomes.entries, positions);
            // In 2D a search takes too few steps for a cache to pay.
            clear_and_reserve(&mut self.caches, if D == 3 { positions.len() } else { 0 });
            if D == 3 {
                let olds = positions.iter().map(|&position| &outcomes.olds[position as usize]);
                self.caches.extend(olds.map(|old| record::cache_of(&pages.of(old).words, old)));
            }
            let answers = first_answers(&mut self.manifolds, positions.len());
            let clearances = reserved(&mut self.clearances, positions.len());
            let caches = (D == 3).then_some(&mut self.caches[..]);
            let mut keep_composite = |index: usize, found: Result<&[Manifold<D>], _>| match found {
                Ok([]) => {}
                Ok(manifolds) => outcomes.write(setting, positions[index], manifolds, None),
                Err(QueryError::TwoSurfaces) => self.of_surfaces.push(positions[index]),
                Err(_) => outcomes.entries[positions[index] as usize].flags |= Entry::FAILED,
            };
            let (pairs, lists) = (
                Posed { slots, sides: &self.sides },
                ManifoldLists { caches, answers, clearances },
            );
            dispatch::manifolds(setting.set, &pairs, setting.margin, lists, &mut keep_composite);
            for (index, (answer, &position)) in answers.iter().zip(positions).enumerate() {
                if let Ok(Some(manifold)) = answer {
                    let cache = if D == 3 { self.caches.get(index) } else { None };
                    if !outcomes.overwrite((setting, pages), position, manifold, cache) {
                        outcomes.write(setting, position, from_ref(manifold), cache);
                    }
                } else {
                    // A composite pair may have its record already, and then has no clearance.
                    let entry = &mut outcomes.entries[position as usize];
                    entry.at = entry.at.max(clearances[index].to_bits());
                    entry.flags |= Entry::FAILED * u8::from(answer.is_err());
                }
            }
        }
        self.queues.sense(&self.of_surfaces);
        self.of_surfaces.clear();
    }

    fn find_overlaps(&mut self, setting: &Setting<'_, D>, entries: &mut [Entry]) {
        let slots = setting.slots;
        for positions in self.queues.get(Queues::SENSED).chunks(JOB_SIZE) {
            self.sides.look_up(slots, entries, positions);
            let answers = first_answers(&mut self.overlaps, positions.len());
            dispatch::overlaps(setting.set, &Posed { slots, sides: &self.sides }, answers);
            for (&position, answer) in positions.iter().zip(&*answers) {
                entries[position as usize].flags |=
                    answer.map_or(Entry::FAILED, |touches| Entry::TOUCHING * u8::from(touches));
            }
        }
    }

    fn find_impacts(&mut self, setting: &Setting<'_, D>, outcomes: &mut Outcomes<D>) {
        let (slots, Outcomes { entries, hits, .. }) = (setting.slots, outcomes);
        let sweeps_of = |entry: &Entry| slots.sweeps(entry.a, entry.b);
        let mut note = |entry: &mut Entry, hit: Option<SweptContact<D>>| {
            entry.flags |= Entry::PASSED * u8::from(hit.is_some());
            hits.extend(hit.map(|hit| (entry.key(), in_world(slots, entry, hit))));
        };
        self.queues.swept.retain(|&position| {
            let entry = &mut entries[position as usize];
            let radii =
                [entry.a, entry.b].map(|slot| slots.bodies[slot as usize].shape_id.radius());
            let [Some(a), Some(b)] = radii else { return true };
            note(entry, balls::first_touch([a, b], sweeps_of(entry)));
            false
        });
        for positions in self.queues.swept.chunks(JOB_SIZE) {
            self.sweeps.clear();
            self.sweeps
                .extend(positions.iter().map(|&position| sweeps_of(&entries[position as usize])));
            self.sides.look_up(slots, entries, positions);
            let pairs = Swept { slots, sides: &self.sides, sweeps: &self.sweeps };
            let answers = first_answers(&mut self.impacts, positions.len());
            dispatch::impacts(setting.set, &pairs, answers);
            for (&position, answer) in positions.iter().zip(&*answers) {
                note(&mut entries[position as usize], touch_of(answer));
            }
        }
    }
}

/// Lists the first touches that are hits, and not slides.
fn list_swept_hits<const D: usize>(setting: &Setting<'_, D>, outcomes: &mut Outcomes<D>)
where
    Dim<D>: Dimension<D>,
{
    let Outcomes { len, entries, hits, swept_hits, .. } = outcomes;
    reserve_ahead(swept_hits, hits.len());
    for &(key, touch) in &*hits {
        let entry = &entries[position_of(&entries[..*len], key)];
        let [a, b] = [entry.a, entry.b].map(|slot| setting.slots.identity(slot));
        let hit = slides::swept_hit(setting, entry, touch);
        let hit = match hit {
            Some(hit) if !one_way::counts(setting.slots, entry, &hit) => {
                later_landing(setting.slots, entry, true)
            }
            hit => hit,
        };
        swept_hits.extend(hit.map(|contact| SweptHit {
            a,
            b,
            contact: in_world(setting.slots, entry, contact),
        }));
    }
}

/// The first `len` answers of a list, which is only ever lengthened. A query overwrites them.
fn first_answers<T: Copy>(answers: &mut Answers<T>, len: usize) -> &mut [Result<T, QueryError>] {
    if answers.len() < len {
        answers.resize(JOB_SIZE, Err(QueryError::NotConverged));
    }
    &mut answers[..len]
}
