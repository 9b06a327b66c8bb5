//! How the sweep's time and memory grow with the scene.

use collide8::SweepAndPrune;
use collide8_benches::{Layout, Scene};

use super::SEED;
use super::frames::case_name;
use crate::allocations::peak_bytes;
use crate::report::{Board, Rival};
use crate::sides::PairFinder;
use crate::timing::{race, timed};

struct Growth {
    name: String,
    /// The time of a frame over that of a scene a tenth the size.
    time_factor: f64,
    bytes_a_box: f64,
}

pub fn run(board: &mut Board) {
    board.start_table("a frame beside ten frames of a scene a tenth the size");
    let mut cases = Vec::new();
    for count in [10_000, 100_000, 1_000_000] {
        cases.extend(
            Layout::STANDARD.into_iter().filter_map(|layout| case::<2>(board, layout, count)),
        );
        cases.extend(
            Layout::STANDARD.into_iter().filter_map(|layout| case::<3>(board, layout, count)),
        );
    }
    let Some(steepest) = cases.iter().map(|case| case.time_factor).reduce(f64::max) else { return };
    let measured = format!("at most {steepest:.1} times");
    board.target("Ten times the boxes, at most 15 times the time", &measured, steepest <= 15.0);

    board.remark("\n| case | peak bytes a box, beyond 8 for each pair |\n| --- | ---: |");
    for case in &cases {
        board.remark(&format!("| {:<28} | {:.0} |", case.name, case.bytes_a_box));
    }
    board.remark("");
    let most = cases.iter().map(|case| case.bytes_a_box).fold(0.0, f64::max);
    board.target("At most 100 bytes a box", &format!("the most is {most:.0}"), most <= 100.0);
}

fn case<const D: usize>(board: &mut Board, layout: Layout, count: usize) -> Option<Growth> {
    let name = case_name(D, layout, count);
    if !board.wants(&name) {
        return None;
    }
    let mut scenes = [count, count / 10].map(|count| Scene::<D>::new(layout, count, SEED));
    let mut sweeps = [(); 2].map(|()| SweepAndPrune::<D>::new());
    let mut pair_bytes = 0;
    let peak = peak_bytes(|| {
        for _ in 0..3 {
            scenes[0].step();
            pair_bytes = pair_bytes.max(size_of_val(sweeps[0].find(scenes[0].boxes())));
        }
    });

    let advance = |scenes: &mut [Scene<D>; 2]| scenes.iter_mut().for_each(Scene::step);
    let times = race(2, 0.5, &mut scenes, advance, |side, scenes| {
        timed(|| sweeps[side].find(scenes[side].boxes()))
    });
    let tenth = Rival::agreeing(&format!("10 x {}", count / 10), 10.0 * times[1]);
    let time_factor = 10.0 / board.row(&name, times[0], vec![tenth]);
    Some(Growth { name, time_factor, bytes_a_box: (peak - pair_bytes) as f64 / count as f64 })
}
