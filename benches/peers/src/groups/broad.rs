//! All pairs of a moving scene, on one thread, beside the fastest peer.

use collide8_benches::Layout;

use super::frames::{case_name, ours, race_frames};
use super::{circles, movers};
use crate::peers::{Peers, Space};
use crate::report::Board;
use crate::timing::pool;

pub fn standard(board: &mut Board) {
    board.start_table("all pairs, a frame");
    let headline = table(board, &Layout::STANDARD, &[10_000, 100_000]);
    let extremes = table(board, &Layout::STANDARD, &[1000, 1_000_000]);
    board.mean_target("10k and 100k", &headline, 5.5);
    board.least_target("10k and 100k", &headline, 4.0);
    board.least_target("1k and 1M", &extremes, 1.0);
    circles::run(board);
    movers::run(board);
}

pub fn awkward(board: &mut Board) {
    board.start_table("all pairs, a frame");
    let speedups = table(board, &Layout::AWKWARD, &[10_000, 100_000]);
    table(board, &[Layout::Tiles], &[100_000]);
    board.mean_target("All but tiles", &speedups, 5.5);
    board.least_target("All but tiles", &speedups, 4.0);
}

fn table(board: &mut Board, layouts: &[Layout], counts: &[usize]) -> Vec<f64> {
    let mut speedups = Vec::new();
    for &count in counts {
        speedups.extend(layouts.iter().filter_map(|&layout| case::<2>(board, layout, count)));
        speedups.extend(layouts.iter().filter_map(|&layout| case::<3>(board, layout, count)));
    }
    speedups
}

fn case<const D: usize>(board: &mut Board, layout: Layout, count: usize) -> Option<f64>
where
    Space<D>: Peers<D>,
{
    let name = case_name(D, layout, count);
    board.wants(&name).then(|| {
        let thread = pool(1);
        let mut entrants = vec![ours(&thread)];
        entrants.extend(Space::pair_finders().into_iter().map(|finder| (finder, &thread)));
        // Where every box has the same x, broccoli's search for a median takes minutes.
        entrants.retain(|(finder, _)| layout != Layout::Tiles || finder.name() != "broccoli");
        let (time, rivals) = race_frames(layout, count, entrants);
        board.row(&name, time, rivals)
    })
}
