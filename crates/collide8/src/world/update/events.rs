//! Events as the threads find them, and as users get them.

use alloc::vec::Vec;

use collide8_batch::Executor;
use collide8_batch::internal::buffer::reserve_ahead;
use collide8_batch::internal::jobs::{plain_workers, share};

use crate::world::event::{Event, EventKind, SweptContact};
use crate::world::state::{Entry, Slots};

const EVENTS_WORTH_A_THREAD: usize = 2048;
const NO_HIT: u32 = u32::MAX;

/// An event in a sixth of the memory.
#[derive(Clone, Copy)]
pub struct Transition {
    a: u32,
    b: u32,
    /// Its place among the hits of its log.
    hit: u32,
    kind: EventKind,
    is_sensor: bool,
}

/// The events of one thread's jobs.
#[derive(Default)]
pub struct EventLog<const D: usize> {
    pub transitions: Vec<Transition>,
    hits: Vec<SweptContact<D>>,
}

impl<const D: usize> EventLog<D> {
    pub fn clear(&mut self) {
        self.transitions.clear();
        self.hits.clear();
    }

    #[inline]
    pub fn add(&mut self, entry: &Entry, kind: EventKind, swept_hit: Option<SweptContact<D>>) {
        let hit = swept_hit.map_or(NO_HIT, |hit| {
            reserve_ahead(&mut self.hits, 1);
            self.hits.push(hit);
            self.hits.len() as u32 - 1
        });
        let is_sensor = entry.has(Entry::SENSOR);
        reserve_ahead(&mut self.transitions, 1);
        self.transitions.push(Transition { a: entry.a, b: entry.b, hit, kind, is_sensor });
    }

    #[inline]
    fn event(
        &self,
        slots: &Slots<D>,
        &Transition { a, b, hit, kind, is_sensor }: &Transition,
    ) -> Event<D> {
        let swept_hit = self.hits.get(hit as usize).copied();
        Event { a: slots.identity(a), b: slots.identity(b), kind, is_sensor, swept_hit }
    }
}

/// Makes `events` those of all the `runs` in a row.
pub fn publish<'a, const D: usize>(
    executor: &dyn Executor,
    events: &mut Vec<Event<D>>,
    slots: &Slots<D>,
    runs: impl Iterator<Item = (&'a EventLog<D>, &'a [Transition])> + Clone + Send,
) {
    let len: usize = runs.clone().map(|(_, run)| run.len()).sum();
    let first = runs.clone().find_map(|(log, run)| Some(log.event(slots, run.first()?)));
    let Some(filler) = first else { return events.clear() };
    // What the list held last time is about as long, and spares filling it.
    reserve_ahead(events, len.saturating_sub(events.len()));
    events.resize(len, filler);
    let mut rest = &mut events[..];
    let jobs = runs.map_while(move |(log, run)| Some((rest.split_off_mut(..run.len())?, log, run)));
    share(
        executor,
        &mut plain_workers(executor, len, EVENTS_WORTH_A_THREAD),
        jobs,
        |(), (events, log, run)| {
            events.iter_mut().zip(run).for_each(|(event, it)| *event = log.event(slots, it));
        },
    );
}
