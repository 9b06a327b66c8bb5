//! Racing broad phases over the frames of a scene.

use collide8::SweepAndPrune;
use collide8_benches::{Layout, Scene, reference_pairs};
use rayon::ThreadPool;

use super::SEED;
use crate::agreement::differing_pairs;
use crate::report::Rival;
use crate::sides::PairFinder;
use crate::timing::{race, timed};

/// A broad phase, and the threads that it runs on.
pub type Entrant<'a, const D: usize> = (Box<dyn PairFinder<D>>, &'a ThreadPool);

pub fn ours<const D: usize>(pool: &ThreadPool) -> Entrant<'_, D> {
    (Box::new(SweepAndPrune::new()), pool)
}

pub fn case_name(dimension: usize, layout: Layout, count: usize) -> String {
    format!("{dimension}d {} {count}", layout.name())
}

/// The time of a frame for the first entrant, which must find the right pairs, and for the rest.
pub fn race_frames<const D: usize>(
    layout: Layout,
    count: usize,
    mut entrants: Vec<Entrant<D>>,
) -> (f64, Vec<Rival>) {
    let mut scene = Scene::<D>::new(layout, count, SEED);
    // The second frame is the one checked, as it is the first to reuse anything.
    for (finder, pool) in &mut entrants {
        pool.install(|| finder.find(scene.boxes()).len());
    }
    scene.step();
    let expected = reference_pairs(scene.boxes());
    let check = |(finder, pool): &mut Entrant<D>| {
        pool.install(|| differing_pairs(finder.find(scene.boxes()), &expected))
    };
    let differing: Vec<f64> = entrants.iter_mut().map(check).collect();
    assert_eq!(differing[0], 0.0, "wrong pairs in {}", case_name(D, layout, count));

    let seconds = if count < 100_000 { 0.25 } else { 1.0 };
    let times = race(entrants.len(), seconds, &mut scene, Scene::step, |side, scene| {
        let (finder, pool) = &mut entrants[side];
        pool.install(|| timed(|| finder.find(scene.boxes())))
    });
    let rival = |side: usize| Rival::new(entrants[side].0.name(), times[side], differing[side]);
    (times[0], (1..entrants.len()).map(rival).collect())
}
