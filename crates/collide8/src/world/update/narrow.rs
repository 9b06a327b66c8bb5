//! The third stage: from one job's candidates to their outcomes.
//!
//! Two balls take a short way. The other pairs of each queue go through the lanes together.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::slice::from_ref;

use arrayvec::ArrayVec;
use collide8_batch::internal::clear_and_reserve;
use collide8_batch::internal::listed::{self, MOST_PAIRS, Placed};
use collide8_batch::{Answers, Shape};
use collide8_geometry::{Impact, ImpactStatus, Manifold, Sweep};
use collide8_scalar::{Dim, Dimension};

use super::balls;
use super::outcomes::Outcomes;
use super::queues::{Queues, Setting};
use crate::world::event::SweptHit;
use crate::world::state::{Entry, Slots};

/// One thread's memory for the stage.
#[derive(Default)]
pub struct Narrow<const D: usize> {
    queues: Queues,
    /// The positions of the pairs that turn out to have no manifolds.
    unanswered: Vec<u32>,
    balls: Vec<Shape<D>>,
    sweeps: Vec<[Sweep<D>; 2]>,
    manifolds: Answers<Option<Manifold<D>>>,
    overlaps: Answers<bool>,
    impacts: Answers<Impact<D>>,
}

impl<const D: usize> Narrow<D>
where
    Dim<D>: Dimension<D>,
{
    /// Replaces `outcomes` with those of the pairs, among the sorted `keys`, that matter.
    pub fn run(&mut self, setting: &Setting<'_, D>, keys: &[u64], outcomes: &mut Outcomes<D>) {
        self.queues.fill(setting, keys, &mut outcomes.entries);
        outcomes.hits.clear();
        let round = self.queues.get(Queues::ROUND);
        if balls::settle(setting, round, outcomes) == outcomes.entries.len()
            && self.queues.swept.is_empty()
        {
            return;
        }
        self.find_manifolds(setting, outcomes);
        self.find_overlaps(setting, &mut outcomes.entries);
        self.find_impacts(setting, outcomes);
        outcomes.hits.sort_unstable_by_key(|(key, _)| *key);
        let (entries, mut kept) = (&mut outcomes.entries, 0);
        for position in 0..entries.len() {
            entries[kept] = entries[position];
            kept += usize::from(entries[position].matters());
        }
        entries.truncate(kept);
    }

    /// A pair without manifolds, as two surfaces are, goes on to be tested for overlap.
    #[inline(never)]
    fn find_manifolds(&mut self, setting: &Setting<'_, D>, outcomes: &mut Outcomes<D>) {
        let (slots, pose) = (setting.slots, |_, _, slot: usize| &setting.slots.bodies[slot].pose);
        for positions in self.queues.get(Queues::SOLID).chunks(MOST_PAIRS) {
            let mut pairs = ArrayVec::new();
            place(&mut pairs, slots, (&outcomes.entries, positions), &mut self.balls, pose);
            self.manifolds.resize(MOST_PAIRS, Ok(None));
            let origin = |index: usize| pairs[index][0].1.position();
            let mut keep_large = |index: usize, found: Result<&[Manifold<D>], _>| match found {
                Ok([]) => {}
                Ok(manifolds) => outcomes.write(positions[index], origin(index), manifolds),
                Err(_) => self.unanswered.push(positions[index]),
            };
            listed::manifolds(
                setting.set,
                &pairs,
                setting.margin,
                &mut self.manifolds,
                &mut keep_large,
            );
            for (index, (answer, &position)) in self.manifolds.iter().zip(positions).enumerate() {
                match answer {
                    Ok(None) => {}
                    Ok(Some(manifold)) => {
                        outcomes.write(position, origin(index), from_ref(manifold))
                    }
                    Err(_) => self.unanswered.push(position),
                }
            }
        }
        self.queues.sense(&self.unanswered);
        self.unanswered.clear();
    }

    fn find_overlaps(&mut self, setting: &Setting<'_, D>, entries: &mut [Entry]) {
        let (slots, pose) = (setting.slots, |_, _, slot: usize| &setting.slots.bodies[slot].pose);
        for positions in self.queues.get(Queues::SENSED).chunks(MOST_PAIRS) {
            let mut pairs = ArrayVec::new();
            place(&mut pairs, slots, (entries, positions), &mut self.balls, pose);
            listed::overlaps(setting.set, &pairs, &mut self.overlaps);
            for (&position, answer) in positions.iter().zip(&self.overlaps) {
                entries[position as usize].flags |=
                    answer.map_or(Entry::FAILED, |touches| Entry::TOUCHING * u8::from(touches));
            }
        }
    }

    fn find_impacts(&mut self, setting: &Setting<'_, D>, outcomes: &mut Outcomes<D>) {
        let (slots, Outcomes { entries, hits, .. }) = (setting.slots, outcomes);
        let sweeps_of = |entry: &Entry| [entry.a, entry.b].map(|slot| slots.sweep(slot as usize));
        let mut note = |entry: &mut Entry, hit: Option<SweptHit<D>>| {
            entry.flags |= Entry::PASSED * u8::from(hit.is_some());
            hits.extend(hit.map(|hit| (entry.key(), hit)));
        };
        self.queues.swept.retain(|&position| {
            let entry = &mut entries[position as usize];
            let radii = [entry.a, entry.b].map(|slot| slots.bodies[slot as usize].form.radius());
            let [Some(a), Some(b)] = radii else { return true };
            note(entry, balls::first_touch([a, b], sweeps_of(entry)));
            false
        });
        for positions in self.queues.swept.chunks(MOST_PAIRS) {
            self.sweeps.clear();
            self.sweeps
                .extend(positions.iter().map(|&position| sweeps_of(&entries[position as usize])));
            let (mut pairs, sweep) =
                (ArrayVec::new(), |pair: usize, side: usize, _| &self.sweeps[pair][side]);
            place(&mut pairs, slots, (entries, positions), &mut self.balls, sweep);
            listed::impacts(setting.set, &pairs, &mut self.impacts);
            for (&position, answer) in positions.iter().zip(&self.impacts) {
                // A search that gave up counts as a hit, so that nothing tunnels.
                let impact =
                    answer.ok().filter(|impact| impact.status() != ImpactStatus::Separated);
                let hit = impact.map(|impact| SweptHit {
                    fraction: impact.fraction(),
                    point: impact.point(),
                    offset: impact.offset(),
                    parts: [impact.part_a(), impact.part_b()],
                    normal: impact.normal().unwrap_or([0.0; D]),
                });
                note(&mut entries[position as usize], hit);
            }
        }
    }
}

/// Lists the shapes of the entries at some positions. `placement` takes a pair's index, its side and
/// the slot there. `balls` holds the shapes that are kept as a radius.
#[inline(never)]
fn place<'a, 'p: 'a, const D: usize, P: 'p>(
    pairs: &mut ArrayVec<Placed<'a, D, P>, MOST_PAIRS>,
    slots: &'a Slots<D>,
    (entries, positions): (&[Entry], &[u32]),
    balls: &'a mut Vec<Shape<D>>,
    placement: impl Fn(usize, usize, usize) -> &'p P,
) {
    let sides = |position: u32| {
        [entries[position as usize].a as usize, entries[position as usize].b as usize]
    };
    // Which shapes are balls cannot be predicted, so neither pass branches on it.
    let (mut radii, mut count) = ([0.0; 2 * MOST_PAIRS + 1], 0);
    for slot in positions.iter().flat_map(|&position| sides(position)) {
        let radius = slots.bodies[slot].form.radius();
        radii[count] = radius.unwrap_or(0.0);
        count += usize::from(radius.is_some());
    }
    clear_and_reserve(balls, 2 * positions.len());
    balls.extend(radii[..count].iter().map(|&radius| listed::ball(radius)));

    let (tables, mut next_ball) = ([slots.shapes.all_shared(), &balls[..]], 0);
    let mut shape = |slot: usize| {
        let form = slots.bodies[slot].form;
        let is_ball = form.radius().is_some();
        let number = select_unpredictable(is_ball, next_ball, form.number());
        next_ball += usize::from(is_ball);
        &tables[usize::from(is_ball)][number]
    };
    for (pair, &position) in positions.iter().enumerate() {
        let [a, b] = sides(position);
        pairs.push([(shape(a), placement(pair, 0, a)), (shape(b), placement(pair, 1, b))]);
    }
}
