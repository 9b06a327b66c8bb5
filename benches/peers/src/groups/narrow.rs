//! The batch narrow phase beside the peers, and on two threads beside itself on one.

use std::ops::Range;

use collide8::scalar::{Dim, Dimension};
use collide8::{Answers, BatchError, CastOptions, ImpactOptions, ImpactStatus, Pose};
use collide8_benches::narrow::Prepared;
use collide8_benches::pairs::{Kind, RandomPose, Workload};

use super::SEED;
use super::pair_cases::{Ours, PAIRS, table};
use crate::report::{Board, Rival};
use crate::sides::{MARGIN, PairTester, Query, Tester, Verdict};
use crate::timing::{on_first_thread, pinned_pool, race, timed};

pub fn run(board: &mut Board) {
    let speedups = table::<Batch>(board);
    board.mean_target("Beside the fastest peer", &speedups, 6.0);
    board.least_target("Beside the fastest peer", &speedups, 3.0);

    super::crowd::run(board);

    board.start_table("a pair, on two threads");
    let speedups: Vec<f64> =
        [two_threads::<2>(board), two_threads::<3>(board)].into_iter().flatten().collect();
    board.least_target("Two threads", &speedups, 1.7);
}

fn two_threads<const D: usize>(board: &mut Board) -> Option<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let name = format!("{D}d mix manifold two threads");
    board.wants(&name).then(|| {
        let work = Workload::<D>::new(&Kind::ALL, PAIRS, SEED);
        let (prepared, pools) = (Prepared::new(&work), [2, 1].map(pinned_pool));
        let times = race(
            2,
            2.0,
            &mut Vec::new(),
            |_| (),
            |side, answers| {
                let run = || {
                    timed(|| prepared.resting().manifold(prepared.pairs(0..PAIRS), MARGIN, answers))
                };
                on_first_thread(&pools[side], run) / PAIRS as f64
            },
        );
        board.row(&name, times[0], vec![Rival::agreeing("one thread", times[1])])
    })
}

pub struct Batch;

impl Ours for Batch {
    fn tester<const D: usize>(work: &Workload<D>, query: Query) -> Tester<'_>
    where
        Dim<D>: Dimension<D>,
    {
        match query {
            Query::Overlap => lists(
                work,
                |all, some, out| all.resting().overlap(all.pairs(some), out),
                |found| found.then_some(0.0),
            ),
            Query::Distance => lists(
                work,
                |all, some, out| all.resting().distance(all.pairs(some), out),
                |found| Some(found.distance()),
            ),
            Query::Penetration => lists(
                work,
                |all, some, out| all.resting().penetration(all.pairs(some), out),
                |found| Some(-found?.depth()),
            ),
            Query::Manifold => lists(
                work,
                |all, some, out| all.resting().manifold(all.pairs(some), MARGIN, out),
                |found| Some(found?.separation()),
            ),
            Query::Cast => lists(
                work,
                |all, some, out| {
                    let translations = &all.work.translations[some.clone()];
                    all.starting().cast_shape(
                        all.pairs(some),
                        translations,
                        &CastOptions::default(),
                        out,
                    )
                },
                |found| Some(found?.fraction()),
            ),
            Query::Impact => lists(
                work,
                |all, some, out| {
                    all.sweeping().time_of_impact(all.pairs(some), &ImpactOptions::default(), out)
                },
                |found| (found.status() != ImpactStatus::Separated).then_some(found.fraction()),
            ),
        }
    }
}

type Ask<T, const D: usize> =
    fn(&Prepared<D>, Range<usize>, &mut Answers<T>) -> Result<(), BatchError>;

fn lists<'a, T: Copy + 'a, const D: usize>(
    work: &'a Workload<D>,
    ask: Ask<T, D>,
    verdict: fn(T) -> Verdict,
) -> Tester<'a> {
    Box::new(Lists { prepared: Prepared::new(work), ask, verdict, answers: Vec::new() })
}

struct Lists<'a, T, const D: usize> {
    prepared: Prepared<'a, D>,
    ask: Ask<T, D>,
    verdict: fn(T) -> Verdict,
    answers: Answers<T>,
}

impl<T: Copy, const D: usize> PairTester for Lists<'_, T, D> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn run(&mut self, pairs: Range<usize>) {
        (self.ask)(&self.prepared, pairs, &mut self.answers).expect("the indices are in range");
    }

    fn verdicts(&self) -> Vec<Verdict> {
        self.answers
            .iter()
            .map(|answer| (self.verdict)(answer.expect("the workloads are valid")))
            .collect()
    }
}
