//! Racing narrow phases over every query and kind of shape, cold and on one thread.

use std::ops::Range;

use collide8::Pose;
use collide8::scalar::{Dim, Dimension};
use collide8_benches::pairs::{Kind, POOL, RandomPose, Workload};

use super::SEED;
use crate::agreement::{OUR_TOLERANCE, PEER_TOLERANCE, differing_verdicts};
use crate::peers::{Peers, Space};
use crate::reference::reference_tester;
use crate::report::{Board, Rival};
use crate::sides::{Query, Tester, Verdict};
use crate::timing::{race, timed};

pub const PAIRS: usize = 100_000;
/// A sample times one of this many parts of the pairs, and the next one goes on to another.
const WINDOWS: usize = 5;

/// The share of pairs that may graze so closely that either answer is right.
const GRAZING: f64 = 0.0001;

/// So many shapes of each kind take 60 MB in 3D, which is more than a cache holds.
const LARGE_POOL: usize = 16_384;

/// Hulls of mixed sizes. In 2D they stop at the most vertices that Box2D takes.
const fn hulls(dimension: usize) -> Kind {
    Kind::HullUpTo(if dimension == 2 { 8 } else { 32 })
}

pub const fn mix(dimension: usize) -> [Kind; 4] {
    [Kind::Ball, Kind::Capsule, Kind::Cuboid, hulls(dimension)]
}

const QUERIES: [(&str, Query); 6] = [
    ("overlap", Query::Overlap),
    ("distance", Query::Distance),
    ("penetration", Query::Penetration),
    ("manifold", Query::Manifold),
    ("cast", Query::Cast),
    ("impact", Query::Impact),
];

/// Our side of the race.
pub trait Ours {
    fn tester<const D: usize>(work: &Workload<D>, query: Query) -> Tester<'_>
    where
        Dim<D>: Dimension<D>;
}

/// Prints the table, and returns each case's speedup over the fastest peer.
pub fn table<O: Ours>(board: &mut Board) -> Vec<f64> {
    board.start_table("a pair, cold");
    [rows::<O, 2>(board), rows::<O, 3>(board)].concat()
}

fn rows<O: Ours, const D: usize>(board: &mut Board) -> Vec<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
    Space<D>: Peers<D>,
{
    let mut speedups = Vec::new();
    let pools: [(&str, &[Kind], usize); 5] = [
        ("capsules", &[Kind::Capsule], POOL),
        ("boxes", &[Kind::Cuboid], POOL),
        ("hulls", &[hulls(D)], POOL),
        ("mix", &mix(D), POOL),
        ("uncached", &mix(D), LARGE_POOL),
    ];
    for (shapes_name, kinds, each) in pools {
        let make = || Workload::with_pool(kinds, each, PAIRS, SEED);
        speedups.extend(queries::<O, D>(board, shapes_name, make));
    }
    speedups
}

/// Prints a row for each query on one workload, which is made only if any is wanted.
pub fn queries<O: Ours, const D: usize>(
    board: &mut Board,
    shapes_name: &str,
    make: impl Fn() -> Workload<D>,
) -> Vec<f64>
where
    Dim<D>: Dimension<D>,
    Space<D>: Peers<D>,
{
    let (mut speedups, mut workload) = (Vec::new(), None);
    for (query_name, query) in QUERIES {
        let name = format!("{D}d {shapes_name} {query_name}");
        // The 2D peers have no penetration query that is quicker than their manifolds.
        if !board.wants(&name) || (D == 2 && query == Query::Penetration) {
            continue;
        }
        let work = workload.get_or_insert_with(&make);
        let expected = verdicts(&mut reference_tester(work, query), work.translations.len());
        let mut testers = vec![O::tester(work, query)];
        testers.extend(
            Space::pair_testers(work, query).into_iter().map(|tester| -> Tester { tester }),
        );
        let (time, rivals) = race_testers(&name, testers, &expected);
        speedups.push(board.row(&name, time, rivals));
    }
    speedups
}

/// The time a pair of the first tester, which must be right, and of the rest.
pub fn race_testers(
    case: &str,
    mut testers: Vec<Tester>,
    expected: &[Verdict],
) -> (f64, Vec<Rival>) {
    let (count, width) = (expected.len(), expected.len() / WINDOWS);
    let wrong = differing_verdicts(&verdicts(&mut testers[0], count), expected, OUR_TOLERANCE);
    assert!(wrong <= GRAZING, "{}% of the answers for {case} are wrong", 100.0 * wrong);
    let check = |tester| differing_verdicts(&verdicts(tester, count), expected, PEER_TOLERANCE);
    let differing: Vec<f64> = testers[1..].iter_mut().map(check).collect();

    let advance =
        |window: &mut Range<usize>| *window = window.end % count..window.end % count + width;
    let times = race(testers.len(), 0.5, &mut (0..0), advance, |side, window| {
        timed(|| testers[side].run(window.clone())) / width as f64
    });
    let rival = |side: usize| Rival::new(testers[side].name(), times[side], differing[side - 1]);
    (times[0], (1..testers.len()).map(rival).collect())
}

fn verdicts(tester: &mut Tester, count: usize) -> Vec<Verdict> {
    tester.run(0..count);
    tester.verdicts()
}
