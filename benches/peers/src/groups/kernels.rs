//! The batch kernels beside plain loops over the scalar crate, on data in cache.

use collide8_benches::kernels::{TESTS, cases};

use crate::report::{Board, Rival};
use crate::timing::{race, timed};

pub fn run(board: &mut Board) {
    board.start_table("a test, on data in cache");
    let (mut speedups, mut scattered) = (Vec::new(), Vec::new());
    for (name, mut case) in cases::<2>().into_iter().chain(cases::<3>()) {
        if !board.wants(&name) {
            continue;
        }
        assert!(case.check().is_some(), "wrong answers for {name}");
        let times = race(
            2,
            0.3,
            &mut case,
            |case| case.refresh(),
            |side, case| {
                let time = if side == 0 {
                    timed(|| case.run_batch())
                } else {
                    timed(|| case.run_scalar())
                };
                time / TESTS as f64
            },
        );
        let speedup = board.row(&name, times[0], vec![Rival::agreeing("scalar", times[1])]);
        let list = if name.ends_with("indexed columns") { &mut scattered } else { &mut speedups };
        list.push(speedup);
    }
    board.mean_target("Every kernel and mode", &[&speedups[..], &scattered].concat(), 4.0);
    board.least_target("Each mode in the layout that suits it", &speedups, 2.5);
    // An index into columns touches a cache line for each number, where the loop's struct has one.
    board.least_target("Index pairs into columns", &scattered, 2.5);
}
