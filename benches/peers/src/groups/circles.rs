//! Equal circles, positions in and contacts out, beside a hand-written grid.

use collide8::{Ball, Contact, Pair, SweepAndPrune, scalar};
use collide8_benches::{Layout, Scene, reference_pairs};

use super::SEED;
use crate::peers::grid::Grid;
use crate::report::{Board, Rival};
use crate::timing::{race, timed};

const COUNT: usize = 50_000;
const RADIUS: f32 = 0.5;

pub fn run(board: &mut Board) {
    let name = format!("2d circles {COUNT}");
    if !board.wants(&name) {
        return;
    }
    let mut scene = Scene::<2>::new(Layout::Uniform, COUNT, SEED);
    let mut circles = scene.balls(RADIUS);
    let (mut sweep, mut grid) = (SweepAndPrune::<2>::new(), Grid::default());
    check(&circles, &mut sweep, &mut grid);

    let advance = |circles: &mut Vec<Ball<2>>| {
        scene.step();
        *circles = scene.balls(RADIUS);
    };
    let times = race(2, 1.0, &mut circles, advance, |side, circles| match side {
        0 => timed(|| sweep.contacts(&circles[..])),
        _ => timed(|| grid.contacts(circles)),
    });
    board.start_table("contacts of equal circles, a frame");
    let speedup = board.row(&name, times[0], vec![Rival::agreeing("hand-written grid", times[1])]);
    board.least_target("Circles", &[speedup], 1.0);
}

/// Both sides must give the reference's contacts: ours exactly, and the grid's but for rounding.
fn check(circles: &[Ball<2>], sweep: &mut SweepAndPrune<2>, grid: &mut Grid) {
    let bounds: Vec<_> = circles.iter().map(Ball::bounds).collect();
    let contact = |pair: Pair| {
        Some((pair, scalar::ball::contact(&circles[pair.a as usize], &circles[pair.b as usize])?))
    };
    let expected: Vec<(Pair, Contact<2>)> =
        reference_pairs(&bounds).into_iter().filter_map(contact).collect();

    let mut ours: Vec<_> = sweep.contacts(circles).expect("within the limits").iter().collect();
    ours.sort_by_key(|(pair, _)| *pair);
    assert!(ours == expected, "wrong contacts of circles");

    let mut theirs: Vec<_> = grid.contacts(circles).iter().collect();
    theirs.sort_by_key(|contact| contact.pair);
    assert_eq!(theirs.len(), expected.len(), "the grid's number of contacts");
    for (found, (pair, contact)) in theirs.iter().zip(&expected) {
        let found_values = [found.normal, found.point, [found.separation; 2]];
        let values = [contact.normal(), contact.point(), [contact.separation(); 2]];
        let mut both = found_values.as_flattened().iter().zip(values.as_flattened());
        assert!(
            found.pair == *pair && both.all(|(a, b)| (a - b).abs() < 1e-3),
            "the grid's {pair:?}"
        );
    }
}
