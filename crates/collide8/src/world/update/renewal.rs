//! Sharing out the pages that are due among the threads, each of which takes them through the stages.

use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use collide8_batch::Executor;
use collide8_batch::InstructionSet;
use collide8_batch::internal::buffer::at_least;
use collide8_batch::internal::jobs::{concatenate, share, threads_for};
use collide8_batch::internal::sort::{Buckets, Sorter};
use collide8_scalar::{Dim, Dimension};

use super::events::publish;
use super::narrow::Narrow;
use super::one_way::renew_passages;
use super::outcomes::{JobPages, Outcomes};
use super::review::Reviewer;
use super::setting::Setting;
use super::store::Storer;
use super::undo::UndoLog;
use crate::world::index::Index;
use crate::world::state::{PAGE_SIZE, Page, State, Tag};

/// Jobs are small where that is needed to share them out, and else large enough to fill the lanes.
const PAIRS_IN_A_JOB: RangeInclusive<usize> = 512..=2048;
const JOBS_FOR_A_THREAD: usize = 8;
const PAIRS_WORTH_A_THREAD: usize = 1024;
/// Looking through this many kept pairs takes about as long as testing one.
const KEPT_FOR_A_PAIR: usize = 16;
/// And this many, as long as a search of the trees.
const KEPT_FOR_A_SEARCH: usize = 128;

/// Some pages with their numbers, and a place for their output.
type PageJob<'a> = ((Range<usize>, &'a mut [Page]), &'a mut JobOutput);

/// Which worker has which of a job's events and swept hits.
#[derive(Clone, Default)]
struct JobOutput {
    worker: usize,
    events: Range<usize>,
    swept_hits: Range<usize>,
}

/// What the work on some pages has come to.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub candidates: usize,
    pub failures: usize,
    /// The kept pairs that were looked through, and those of them that were due.
    reviewed: usize,
    due: usize,
}

/// The memory for the work on the pages.
#[derive(Default)]
pub struct Renewal<const D: usize> {
    /// For each page, whether it may hold a pair that is out of date.
    is_due: Vec<bool>,
    /// The pages of each job.
    jobs: Vec<Range<usize>>,
    outputs: Vec<JobOutput>,
    workers: Vec<Worker<D>>,
    threads: usize,
    /// Those of the last update, from which the work of the next is guessed.
    pub counts: Counts,
}

#[derive(Default)]
struct Worker<const D: usize> {
    number: usize,
    sorter: Sorter,
    undo: UndoLog,
    reviewer: Reviewer,
    narrow: Narrow<D>,
    outcomes: Outcomes<D>,
    storer: Storer<D>,
    counts: Counts,
}

impl<const D: usize> Renewal<D> {
    /// Cuts the pages that are due, or have `found` pairs, into jobs. It gives the number of threads.
    pub fn plan(
        &mut self,
        (set, executor): (InstructionSet, &dyn Executor),
        state: &State<D>,
        index: &Index<D>,
        found: &Buckets,
    ) -> usize {
        self.find_due_pages(set, state, index);
        let Self { is_due, jobs, outputs, counts, .. } = self;
        let pages = &state.pages.pages;
        // The pairs that the broad phase has found again are among those that are kept.
        let due_in_16 = (KEPT_FOR_A_PAIR * counts.due / counts.reviewed.max(1)).max(1);
        let review = |page: usize| {
            let kept = if is_due[page] { pages[page].entries.len() } else { 0 };
            let work = (kept * due_in_16).div_ceil(KEPT_FOR_A_PAIR);
            work.saturating_sub(found.len_of(page..page + 1))
        };
        let work = found.len() + (0..pages.len()).map(review).sum::<usize>();
        self.threads = threads_for(executor, work, PAIRS_WORTH_A_THREAD);
        let (least, most) = PAIRS_IN_A_JOB.into_inner();
        let share =
            if self.threads == 1 { most } else { work / (JOBS_FOR_A_THREAD * self.threads) };
        found.cut(share.clamp(least, most), review, jobs);
        outputs.reserve(pages.len().saturating_sub(outputs.len()));
        outputs.resize(jobs.len(), JobOutput::default());
        self.threads
    }

    fn find_due_pages(&mut self, set: InstructionSet, state: &State<D>, index: &Index<D>) {
        let (slots, pages, is_due) = (&state.slots, &state.pages, &mut self.is_due);
        let are_all_due =
            index.is_partial || slots.changes.count() * KEPT_FOR_A_SEARCH > pages.kept;
        is_due.clear();
        is_due.extend(pages.pages.iter().map(|page| are_all_due | page.summary.has_passes));
        if are_all_due {
            return;
        }
        let tag = |slot: u32| slots.tags[slot as usize];
        for slot in slots.changes.iter().filter(|&slot| !tag(slot).has(Tag::FIXED)) {
            is_due[slot as usize / PAGE_SIZE] = true;
        }
        // An edited collider may have had another filter.
        let layers = |slot| match slots.edits.has(slot) {
            true => u64::MAX,
            false => slots.layers.met_by(tag(slot).layer),
        };
        let seekers = slots.changes.iter().map(|slot| (slot, layers(slot)));
        index.for_each_owner_near(set, seekers, |b| is_due[b as usize / PAGE_SIZE] = true);
    }

    /// Puts back the pages that have been saved.
    pub fn undo(&self, pages: &mut [Page]) {
        self.workers.iter().for_each(|worker| worker.undo.restore(pages));
    }

    /// Replaces the events and swept hits with those of the jobs, after which nothing can be undone.
    pub fn finish(
        &mut self,
        executor: &dyn Executor,
        State { slots, pages, events, swept_hits, .. }: &mut State<D>,
    ) {
        let runs = self.outputs.iter().map(|it| (&self.workers[it.worker], it));
        let logs = runs.clone().map(|(worker, it)| (&worker.storer.events, it.events.clone()));
        publish(executor, events, slots, logs.map(|(log, range)| (log, &log.transitions[range])));
        concatenate(
            executor,
            swept_hits,
            runs.map(|(worker, it)| &worker.outcomes.swept_hits[it.swept_hits.clone()]),
        );
        renew_passages(
            slots,
            self.workers[..self.threads].iter().map(|it| &it.outcomes.passages[..]),
        );
        pages.recount();
        self.counts = Counts::default();
        for Worker { undo, storer, counts, .. } in &mut self.workers[..self.threads] {
            undo.clear();
            self.counts.failures += storer.failures;
            self.counts.candidates += counts.candidates;
            self.counts.reviewed += counts.reviewed;
            self.counts.due += counts.due;
        }
    }
}

impl<const D: usize> Renewal<D>
where
    Dim<D>: Dimension<D>,
{
    /// Does the jobs that were planned. If they `may_panic`, each page is saved first.
    pub fn run(
        &mut self,
        executor: &dyn Executor,
        setting: &Setting<'_, D>,
        pages: &mut [Page],
        found: &Buckets,
        may_panic: bool,
    ) {
        let Self { is_due, jobs, outputs, workers, threads, .. } = self;
        let workers = at_least(workers, *threads);
        for (number, worker) in workers.iter_mut().enumerate() {
            (worker.number, worker.counts, worker.storer.failures) = (number, Counts::default(), 0);
            worker.storer.events.clear();
            worker.outcomes.swept_hits.clear();
            worker.outcomes.passages.clear();
        }
        let (mut rest, mut first) = (pages, 0);
        let job_pages = jobs.iter().map_while(|job| {
            let taken = rest.split_off_mut(..job.end - first)?;
            let skipped = job.start - core::mem::replace(&mut first, job.end);
            Some((job.clone(), &mut taken[skipped..]))
        });
        share(
            executor,
            workers,
            job_pages.zip(outputs),
            |worker, ((numbers, pages), output): PageJob<'_>| {
                let first_event = worker.storer.events.transitions.len();
                let first_hit = worker.outcomes.swept_hits.len();
                worker.review(setting, (numbers.clone(), pages), (found, is_due), may_panic);
                let pages = &mut JobPages { first: numbers.start, pages };
                worker.narrow.run(setting, pages, &mut worker.outcomes);
                worker.store(setting, pages);
                *output = JobOutput {
                    worker: worker.number,
                    events: first_event..worker.storer.events.transitions.len(),
                    swept_hits: first_hit..worker.outcomes.swept_hits.len(),
                };
            },
        );
    }
}

impl<const D: usize> Worker<D> {
    /// Replaces the outcomes with a blank one for each pair of a job's pages that is due.
    #[inline(never)]
    fn review(
        &mut self,
        setting: &Setting<'_, D>,
        (numbers, pages): (Range<usize>, &mut [Page]),
        (found, is_due): (&Buckets, &[bool]),
        may_panic: bool,
    ) {
        let Self { sorter, undo, reviewer, outcomes, counts, .. } = self;
        outcomes.len = 0;
        let mut rest = &*sorter.sorted(found, numbers.clone(), 0);
        for (number, page) in numbers.zip(pages) {
            let keys;
            (keys, rest) = rest.split_at(found.len_of(number..number + 1));
            if !keys.is_empty() || is_due[number] && !page.entries.is_empty() {
                if may_panic {
                    undo.save(number, page);
                }
                counts.candidates += reviewer.review(setting, page, keys, outcomes);
                counts.reviewed += page.entries.len();
            }
        }
        counts.due += outcomes.len;
    }

    fn store(&mut self, setting: &Setting<'_, D>, JobPages { first, pages }: &mut JobPages<'_>) {
        let mut start = 0;
        while let Some(number) = self.outcomes.entries[..self.outcomes.len]
            .get(start)
            .map(|it| it.b as usize / PAGE_SIZE)
        {
            let rest = &self.outcomes.entries[start..self.outcomes.len];
            let end = start + rest.partition_point(|entry| entry.b as usize / PAGE_SIZE == number);
            self.storer.store(setting, &mut pages[number - *first], &mut self.outcomes, start..end);
            start = end;
        }
    }
}
