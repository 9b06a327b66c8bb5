//! The pairs of the 2% of boxes that move, beside parry with its change detection on.

use collide8::{Aabb, Pair, SweepAndPrune};
use collide8_benches::{Layout, Scene, reference_pairs};

use super::SEED;
use super::frames::{case_name, differing_share};
use crate::peers::parry::{d2, d3};
use crate::report::{Board, Rival};
use crate::sides::MoverFinder;
use crate::timing::{race, timed};

pub fn run(board: &mut Board) {
    board.start_table("the pairs of the boxes that moved, a frame");
    let mut speedups = Vec::new();
    for count in [10_000, 100_000] {
        speedups.extend(case(board, count, &mut d2::broad::ChangedTree::default()));
        speedups.extend(case(board, count, &mut d3::broad::ChangedTree::default()));
    }
    board.least_target("2% moving", &speedups, 4.0);
}

/// The movers against all the boxes, with nothing kept but memory.
#[derive(Default)]
struct Sweep<const D: usize> {
    sweep: SweepAndPrune<D>,
    movers: Vec<Aabb<D>>,
    is_mover: Vec<bool>,
    pairs: Vec<Pair>,
}

impl<const D: usize> MoverFinder<D> for Sweep<D> {
    fn find(&mut self, boxes: &[Aabb<D>], moved: &[u32]) -> &[Pair] {
        let Self { sweep, movers, is_mover, pairs } = self;
        movers.clear();
        movers.extend(moved.iter().map(|&index| boxes[index as usize]));
        is_mover.resize(boxes.len(), false);
        moved.iter().for_each(|&index| is_mover[index as usize] = true);
        let found = sweep.pairs_between(movers, boxes).expect("the scene is within the limits");
        let found = found.iter().map(|pair| Pair { a: moved[pair.a as usize], b: pair.b });
        pairs.clear();
        pairs.extend(found.filter(|pair| !is_mover[pair.b as usize] || pair.a < pair.b));
        moved.iter().for_each(|&index| is_mover[index as usize] = false);
        pairs
    }
}

fn case<const D: usize>(
    board: &mut Board,
    count: usize,
    parry: &mut dyn MoverFinder<D>,
) -> Option<f64> {
    let name = case_name(D, Layout::Sleepy, count);
    board.wants(&name).then(|| {
        let mut scene = Scene::<D>::new(Layout::Sleepy, count, SEED);
        let (moved, mut sides): (Vec<u32>, _) =
            (scene.moving().collect(), [&mut Sweep::default(), parry]);
        for _ in 0..2 {
            sides.iter_mut().for_each(|side| _ = side.find(scene.boxes(), &moved));
            scene.step();
        }
        let mut expected = reference_pairs(scene.boxes());
        expected.retain(|pair| [pair.a, pair.b].iter().any(|it| moved.binary_search(it).is_ok()));
        let [wrong, differing] = sides
            .each_mut()
            .map(|side| differing_share(side.find(scene.boxes(), &moved), &expected));
        assert_eq!(wrong, 0.0, "wrong pairs in {name}");
        let times = race(2, 0.5, &mut scene, Scene::step, |side, scene| {
            timed(|| sides[side].find(scene.boxes(), &moved).len())
        });
        board.row(
            &name,
            times[0],
            vec![Rival { name: "parry".into(), nanoseconds: times[1], differing }],
        )
    })
}
