//! Cylinders and cones against the other convex shapes, beside parry, which alone of the peers has them.

use std::ops::Range;

use collide8::{Answers, Colliders, Cone, Cylinder, Distance, Manifold, Pair, Shape, scalar};
use collide8_benches::Random;
use collide8_benches::pairs::{Kind, POOL, Workload};
use parry3d::shape::{self as theirs, SharedShape};

use super::SEED;
use super::pair_cases::race_testers;
use crate::peers::parry::d3::input::Input;
use crate::peers::parry::d3::narrow::{all_of, by_support_map, convert, of_any_kinds};
use crate::report::Board;
use crate::sides::{MARGIN, PairTester, Query, Tester, Verdict};

const PAIRS: usize = 20_000;

/// Each shape as both libraries take it.
type Pool = Vec<(Shape<3>, SharedShape)>;

pub fn run(board: &mut Board) {
    let random = &mut Random::new(SEED);
    let mut curved = |make: fn(f32, f32) -> (Shape<3>, SharedShape)| -> Pool {
        (0..POOL).map(|_| make(random.range(0.25, 0.75), random.range(0.25, 0.75))).collect()
    };
    let cylinders = curved(|y, r| (Cylinder::new(y, r).into(), SharedShape::cylinder(y, r)));
    let cones = curved(|y, r| (Cone::new(y, r).into(), SharedShape::cone(y, r)));
    let flat = |kind: Kind| -> Pool {
        Workload::new(&[kind], 0, SEED).pool.iter().map(|it| (it.prepared(), convert(it))).collect()
    };
    let others = [
        ("cylinder", cylinders.clone()),
        ("box", flat(Kind::Cuboid)),
        ("capsule", flat(Kind::Capsule)),
        ("hull", flat(Kind::Hull)),
    ];
    board.start_table("a pair, cold");
    let mut speedups = Vec::new();
    for (name, pool) in [("cylinder", &cylinders), ("cone", &cones)] {
        for (other_name, other) in &others {
            speedups.extend(rows(board, &format!("{name} and {other_name}"), [pool, other]));
        }
    }
    board.mean_target("Beside parry", &speedups, 4.0);
    board.least_target("Beside parry", &speedups, 2.0);
}

fn rows(board: &mut Board, name: &str, pools: [&Pool; 2]) -> Vec<f64> {
    // The workload gives the poses, and which of the shapes each collider has.
    let stand_ins = Workload::<3>::new(&[Kind::Ball], 0, SEED).pool;
    let work = &Workload::of_pools([&stand_ins; 2], PAIRS, SEED);
    let (ours, peers): (Vec<_>, Vec<_>) = pools.into_iter().flatten().cloned().unzip();
    let (input, peers) = (Input::new(work), &*peers.leak());
    let colliders =
        Colliders::instanced(&ours, &work.shapes, &work.poses).expect("the lengths match");
    let pairs = &Vec::from_iter((0..PAIRS as u32).map(|pair| Pair::new(2 * pair, 2 * pair + 1)));
    let mut speedups = Vec::new();
    for (query_name, query) in [("distance", Query::Distance), ("manifold", Query::Manifold)] {
        let case = format!("{name} {query_name}");
        if !board.wants(&case) {
            continue;
        }
        let expected = pairs.iter().map(|pair| {
            let [(a, at_a), (b, at_b)] = [pair.a, pair.b]
                .map(|it| (&ours[work.shapes[it as usize] as usize], &work.poses[it as usize]));
            match query {
                Query::Distance => scalar::distance(a, at_a, b, at_b).ok().map(|it| it.distance()),
                _ => Some(scalar::manifold(a, at_a, b, at_b, MARGIN).ok()??.separation()),
            }
        });
        let own = Ours { colliders, pairs, query, gaps: Vec::new(), manifolds: Vec::new() };
        let mut testers: Vec<Tester> = vec![Box::new(own)];
        let typed =
            all_of::<theirs::Cylinder>(peers).and_then(|it| by_support_map(it, &input, query));
        let others = of_any_kinds(peers, &input, query).into_iter().chain(typed);
        testers.extend(others.map(|tester| -> Tester { tester }));
        let (time, rivals) = race_testers(&case, testers, &Vec::from_iter(expected));
        speedups.push(board.row(&case, time, rivals));
    }
    speedups
}

struct Ours<'a> {
    colliders: Colliders<'a, 3>,
    pairs: &'a [Pair],
    query: Query,
    gaps: Answers<Distance<3>>,
    manifolds: Answers<Option<Manifold<3>>>,
}

impl PairTester for Ours<'_> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn run(&mut self, some: Range<usize>) {
        let outcome = match self.query {
            Query::Distance => self.colliders.distance(&self.pairs[some], &mut self.gaps),
            _ => self.colliders.manifold(&self.pairs[some], MARGIN, &mut self.manifolds),
        };
        outcome.expect("the indices are in range");
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let gaps = self.gaps.iter().map(|gap| Some(gap.ok()?.distance()));
        gaps.chain(self.manifolds.iter().map(|found| Some(found.ok()??.separation()))).collect()
    }
}
