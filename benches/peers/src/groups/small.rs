//! Calls on 10, 100 and 1,000 boxes, pairs or colliders, beside the peers and the scalar crate.
//!
//! One such call is too short to time, and a branch predictor would learn its input. So a sample makes
//! many, each on other input.

use collide8::scalar::broad::{brute_force, one_axis_sweep};
use collide8::scalar::{self, Dim, Dimension};
use collide8::{Aabb, Manifold, Pair, Pose, SweepAndPrune};
use collide8_benches::pairs::{RandomPose, Workload};
use collide8_benches::worlds::{Cast, Staged, WorldScene};
use collide8_benches::{Layout, Scene};

use super::SEED;
use super::narrow::Batch;
use super::pair_cases::{Ours, mix};
use crate::peers::parry::{d2, d3};
use crate::peers::{Peers, Space};
use crate::reference::reference_tester;
use crate::report::{Board, Rival};
use crate::sides::{MARGIN, PairFinder, Pipeline, Query, Tester};
use crate::timing::{race, timed};

const ITEMS_IN_A_SAMPLE: usize = 2000;
const SECONDS: f64 = 0.25;

pub fn run(board: &mut Board) {
    board.start_table("a call");
    let mut speedups = Vec::new();
    for count in [10, 100, 1000] {
        speedups.extend([boxes::<2>(board, count), boxes::<3>(board, count)]);
        for query in [("overlap", Query::Overlap), ("manifold", Query::Manifold)] {
            speedups.extend([pairs::<2>(board, query, count), pairs::<3>(board, query, count)]);
        }
        speedups.push(colliders(board, count, d2::rapier::Rapier::new));
        speedups.push(colliders(board, count, d3::rapier::Rapier::new));
    }
    board.least_target("Small work", &speedups.into_iter().flatten().collect::<Vec<_>>(), 1.0);
}

/// Prints the time of one of the `calls` in a sample. Ours is the first.
fn row(board: &mut Board, case: &str, names: &[&str], times: &[f64], calls: usize) -> f64 {
    let rivals =
        names.iter().zip(times).map(|(name, time)| Rival::agreeing(name, time / calls as f64));
    board.row(case, times[0] / calls as f64, rivals.skip(1).collect())
}

type Routine<const D: usize> = fn(&[Aabb<D>]) -> Vec<Pair>;

struct ScalarFinder<const D: usize> {
    name: &'static str,
    routine: Routine<D>,
    pairs: Vec<Pair>,
}

impl<const D: usize> PairFinder<D> for ScalarFinder<D> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair] {
        self.pairs = (self.routine)(boxes);
        &self.pairs
    }
}

fn boxes<const D: usize>(board: &mut Board, count: usize) -> Option<f64>
where
    Space<D>: Peers<D>,
{
    let name = format!("{D}d boxes {count}");
    board.wants(&name).then(|| {
        let entry = |seed: usize| {
            let mut finders: Vec<Box<dyn PairFinder<D>>> = vec![
                Box::new(SweepAndPrune::new()),
                Box::new(ScalarFinder {
                    name: "scalar brute force",
                    routine: brute_force,
                    pairs: Vec::new(),
                }),
                Box::new(ScalarFinder {
                    name: "scalar sweep",
                    routine: one_axis_sweep,
                    pairs: Vec::new(),
                }),
            ];
            finders.extend(Space::pair_finders());
            let scene = Scene::<D>::new(Layout::Uniform, count, SEED + seed as u64);
            let found: Vec<_> = finders.iter_mut().map(|it| it.find(scene.boxes()).len()).collect();
            assert!(found.iter().all(|&it| it == found[1]), "the pairs of {name} differ");
            (scene, finders)
        };
        let mut scenes: Vec<_> = (0..ITEMS_IN_A_SAMPLE / count).map(entry).collect();
        let names: Vec<_> = scenes[0].1.iter().map(|finder| finder.name()).collect();
        let step = |scenes: &mut Vec<(Scene<D>, _)>| scenes.iter_mut().for_each(|it| it.0.step());
        let times = race(names.len(), SECONDS, &mut scenes, step, |side, scenes| {
            timed(|| {
                scenes
                    .iter_mut()
                    .map(|(scene, all)| all[side].find(scene.boxes()).len())
                    .sum::<usize>()
            })
        });
        row(board, &name, &names, &times, scenes.len())
    })
}

fn pairs<const D: usize>(
    board: &mut Board,
    (name, query): (&str, Query),
    count: usize,
) -> Option<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
    Space<D>: Peers<D>,
{
    const SAMPLES: usize = 10;
    let name = format!("{D}d {name} pairs {count}");
    board.wants(&name).then(|| {
        let work = Workload::<D>::new(&mix(D), SAMPLES * ITEMS_IN_A_SAMPLE, SEED);
        let mut testers = vec![Batch::tester(&work, query), reference_tester(&work, query)];
        testers.extend(Space::pair_testers(&work, query).into_iter().map(|it| -> Tester { it }));
        let names: Vec<_> = testers.iter().map(|tester| tester.name()).collect();
        let next = |sample: &mut usize| *sample = (*sample + 1) % SAMPLES;
        let times = race(names.len(), SECONDS, &mut 0, next, |side, &mut sample| {
            let firsts = (sample * ITEMS_IN_A_SAMPLE..).take(ITEMS_IN_A_SAMPLE).step_by(count);
            timed(|| firsts.for_each(|first| testers[side].run(first..first + count)))
        });
        row(board, &name, &names, &times, ITEMS_IN_A_SAMPLE / count)
    })
}

/// Bounds, pairs and manifolds by the scalar crate. It has no events, and keeps nothing but memory.
#[derive(Default)]
struct ScalarFrames<const D: usize> {
    boxes: Vec<Aabb<D>>,
    contacts: Vec<(Pair, Manifold<D>)>,
}

impl<const D: usize> Pipeline<D> for ScalarFrames<D>
where
    Dim<D>: Dimension<D>,
{
    fn frame(&mut self, scene: &WorldScene<D>) -> usize {
        let placed =
            |index: usize| (scene.pool[scene.actors[index].shape].shape_ref(), &scene.poses[index]);
        self.boxes.clear();
        let bounds = (0..scene.actors.len()).map(placed).map(|(shape, pose)| shape.bounds(pose));
        self.boxes.extend(bounds.map(|bounds| bounds.grown(0.5 * MARGIN)));
        let find = if self.boxes.len() < 32 { brute_force } else { one_axis_sweep };
        self.contacts.clear();
        for pair in find(&self.boxes) {
            let [(a, at_a), (b, at_b)] = [pair.a, pair.b].map(|index| placed(index as usize));
            let found = scalar::manifold(a, at_a, b, at_b, MARGIN).expect("the scene is valid");
            self.contacts.extend(found.map(|manifold| (pair, manifold)));
        }
        0
    }

    fn touching(&self) -> Vec<Pair> {
        self.contacts.iter().filter(|it| it.1.separation() <= 0.0).map(|it| it.0).collect()
    }
}

fn colliders<const D: usize, P: Pipeline<D> + 'static>(
    board: &mut Board,
    count: usize,
    rapier: fn(&WorldScene<D>) -> P,
) -> Option<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let name = format!("{D}d colliders {count}");
    board.wants(&name).then(|| {
        let entry = |seed: usize| {
            let scene = WorldScene::<D>::new(Cast::Mixed, count, SEED + seed as u64);
            let sides: [Box<dyn Pipeline<D>>; 3] = [
                Box::new(Staged::new(&scene)),
                Box::<ScalarFrames<D>>::default(),
                Box::new(rapier(&scene)),
            ];
            (scene, sides)
        };
        // Each world has scratch of its own, and no program has hundreds.
        let mut scenes: Vec<_> = (0..(ITEMS_IN_A_SAMPLE / count).min(20)).map(entry).collect();
        let step =
            |scenes: &mut Vec<(WorldScene<D>, _)>| scenes.iter_mut().for_each(|it| it.0.step());
        let times = race(3, SECONDS, &mut scenes, step, |side, scenes| {
            scenes.iter_mut().for_each(|(scene, sides)| sides[side].prepare(scene));
            timed(|| {
                scenes.iter_mut().map(|(scene, sides)| sides[side].frame(scene)).sum::<usize>()
            })
        });
        row(board, &name, &["collide8", "scalar", "rapier"], &times, scenes.len())
    })
}
