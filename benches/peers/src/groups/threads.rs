//! The sweep on two threads, beside itself on one and beside parry on two.

use collide8::SweepAndPrune;
use collide8_benches::{Layout, Scene};

use super::SEED;
use super::frames::{case_name, ours, race_frames};
use crate::peers::parry::parallel::ParallelTree;
use crate::report::{Board, Rival};
use crate::sides::PairFinder;
use crate::timing::{median, on_first_thread, pinned_pool, race, timed};

const BOXES_IN_A_SAMPLE: usize = 100_000;

pub fn run(board: &mut Board) {
    board.start_table("all pairs on two threads, a frame");
    let small = table(board, &[Layout::Uniform], &[100, 1000, 3000, 10_000, 30_000]);
    let mut large = table(board, &Layout::STANDARD, &[100_000]);
    large.extend(table(board, &[Layout::Uniform], &[1_000_000]));
    let beside_parry = beside_parry(board);
    // The same code timed twice differs by this much.
    board.least_target("Never slower on small scenes, within 3% of noise", &small, 0.97);
    board.least_target("From 100k up", &large, 1.7);
    board.least_target("Beside parry", beside_parry.as_slice(), 6.0);
}

fn table(board: &mut Board, layouts: &[Layout], counts: &[usize]) -> Vec<f64> {
    let cases = counts.iter().flat_map(|&count| layouts.iter().map(move |&layout| (layout, count)));
    let both = |(layout, count)| [case::<2>(board, layout, count), case::<3>(board, layout, count)];
    cases.flat_map(both).flatten().collect()
}

fn case<const D: usize>(board: &mut Board, layout: Layout, count: usize) -> Option<f64> {
    let name = case_name(D, layout, count);
    board.wants(&name).then(|| {
        let mut sides = [2, 1].map(|threads| {
            (pinned_pool(threads), Scene::<D>::new(layout, count, SEED), SweepAndPrune::new())
        });
        let [two, one] = sides
            .each_mut()
            .map(|(pool, scene, sweep)| pool.install(|| sweep.find(scene.boxes()).to_vec()));
        assert!(two == one, "the pairs of {name} depend on the pool");

        // Virtual cores can differ in speed by a third for seconds on end, so both sides call from the
        // same one. A sample is a run of frames, as the first after a wait finds its caches cold.
        let frames = (BOXES_IN_A_SAMPLE / count).clamp(1, 20);
        let times = race(
            2,
            1.0,
            &mut sides,
            |_| {},
            |side, sides| {
                let (pool, scene, sweep) = &mut sides[side];
                let frame = |_| {
                    scene.step();
                    timed(|| sweep.find(scene.boxes()))
                };
                on_first_thread(pool, || median((0..frames).map(frame).collect()))
            },
        );
        board.row(&name, times[0], vec![Rival::agreeing("one thread", times[1])])
    })
}

fn beside_parry(board: &mut Board) -> Option<f64> {
    let (layout, count) = (Layout::Uniform, 1_000_000);
    let name = case_name(2, layout, count) + " parry";
    board.wants(&name).then(|| {
        let threads = pinned_pool(2);
        let entrants = vec![ours(&threads), (Box::<ParallelTree>::default(), &threads)];
        let (time, rivals) = race_frames(layout, count, entrants);
        board.row(&name, time, rivals)
    })
}
