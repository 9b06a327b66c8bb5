//! The pairs of the 2% of boxes that move, beside parry with its change detection on.

use std::ops::ControlFlow;

use collide8::{Aabb, Bvh, Pair, SweepAndPrune};
use collide8_benches::{Layout, Scene, reference_pairs};

use super::SEED;
use super::frames::case_name;
use crate::agreement::differing_pairs;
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

/// The movers are swept against each other, and search a tree of the others. That is built again when other
/// boxes move, which in this scene is never.
#[derive(Default)]
struct SweepAndTree<const D: usize> {
    sweep: SweepAndPrune<D>,
    resting: Option<Bvh<D>>,
    moved: Vec<u32>,
    movers: Vec<Aabb<D>>,
    pairs: Vec<Pair>,
}

impl<const D: usize> MoverFinder<D> for SweepAndTree<D> {
    fn find(&mut self, boxes: &[Aabb<D>], moved: &[u32]) -> &[Pair] {
        if self.moved != moved {
            (self.moved, self.resting) = (moved.to_vec(), None);
        }
        let Self { sweep, resting, movers, pairs, .. } = self;
        let resting = resting.get_or_insert_with(|| {
            let mut boxes = boxes.to_vec();
            moved.iter().for_each(|&index| boxes[index as usize] = Aabb::EMPTY);
            Bvh::new(&boxes).expect("the scene is within the limits")
        });
        movers.clear();
        movers.extend(moved.iter().map(|&index| boxes[index as usize]));
        let found = sweep.pairs(movers).expect("the scene is within the limits");
        pairs.clear();
        pairs.extend(found.iter().map(|it| Pair::new(moved[it.a as usize], moved[it.b as usize])));
        for (&index, aabb) in moved.iter().zip(&*movers) {
            let _ = resting.overlapping(aabb, |other| {
                pairs.push(Pair::new(index, other));
                ControlFlow::Continue(())
            });
        }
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
            (scene.moving().collect(), [&mut SweepAndTree::default(), parry]);
        for _ in 0..2 {
            sides.iter_mut().for_each(|side| _ = side.find(scene.boxes(), &moved));
            scene.step();
        }
        let mut expected = reference_pairs(scene.boxes());
        expected.retain(|pair| [pair.a, pair.b].iter().any(|it| moved.binary_search(it).is_ok()));
        let [wrong, differing] = sides
            .each_mut()
            .map(|side| differing_pairs(side.find(scene.boxes(), &moved), &expected));
        assert_eq!(wrong, 0.0, "wrong pairs in {name}");
        assert!(differing < 0.01, "parry does other work in {name}");
        let times = race(2, 0.5, &mut scene, Scene::step, |side, scene| {
            timed(|| sides[side].find(scene.boxes(), &moved).len())
        });
        board.row(&name, times[0], vec![Rival::new("parry", times[1], differing)])
    })
}
