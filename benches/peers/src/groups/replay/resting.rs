//! Manifolds of the pairs that rest in a simulation, with a cache for each pair on both sides.

use collide8::{Colliders, Pair, PairCache, PairList, Pose};
use collide8_benches::pairs::Shape;
use collide8_benches::replay::{Figure, Plot, Setup};

use crate::agreement::{OUR_TOLERANCE, PEER_TOLERANCE, differing_verdicts};
use crate::groups::SEED;
use crate::peers::box3d::{self, WarmPairs};
use crate::report::{Board, Rival};
use crate::sides::{Engine, MARGIN, Verdict};
use crate::timing::{median, timed};

const BODIES: usize = 1500;
const FRAMES: usize = 40;

pub fn run(board: &mut Board) {
    board.start_table("the manifold of a resting pair in `Colliders`, with warm caches");
    let boxes = compare(board, "3d resting boxes", Plot::Pyramids);
    let hulls = compare(board, "3d resting hulls", Plot::Rocks);
    let speedups: Vec<f64> = boxes.into_iter().chain(hulls).collect();
    board.least_target("Resting pairs", &speedups, 2.0);
}

fn compare(board: &mut Board, name: &str, plot: Plot) -> Option<f64> {
    board.wants(name).then(|| {
        let setup = Setup::<3>::new(plot, BODIES, SEED);
        let (pairs, frames) = simulate(&setup);
        let pool: Vec<Shape<3>> = setup.figures.iter().map(only_part).collect();
        let shapes: Vec<_> = pool.iter().map(Shape::prepared).collect();
        let indices: Vec<u32> = setup.bodies.iter().map(|body| body.figure as u32).collect();
        let mut peer = WarmPairs::new(&pool, &indices, &pairs);

        let (mut caches, mut warm, mut cold) =
            (vec![PairCache::default(); pairs.len()], Vec::new(), Vec::new());
        let mut times = [const { Vec::new() }; 3];
        for poses in &frames {
            let colliders = Colliders::instanced(&shapes, &indices, poses).unwrap();
            let cached = PairList::cached(&pairs, &mut caches);
            times[0].push(timed(|| colliders.manifold(cached, MARGIN, &mut warm).unwrap()));
            times[1].push(peer.frame(poses));
            times[2].push(timed(|| colliders.manifold(&pairs, MARGIN, &mut cold).unwrap()));
        }

        let [warm, cold]: [Vec<Verdict>; 2] =
            [warm, cold].map(|all| all.iter().map(|it| Some(it.unwrap()?.separation())).collect());
        assert_eq!(differing_verdicts(&warm, &cold, OUR_TOLERANCE), 0.0, "caches matter in {name}");
        let differing = differing_verdicts(&peer.verdicts(), &cold, PEER_TOLERANCE);
        let [ours, nanoseconds, uncached] = times.map(|it| median(it) / pairs.len() as f64);
        let rival = Rival::new(box3d::World::NAME, nanoseconds, differing);
        let speedup = board.row(name, ours, vec![rival]);
        board.remark(&format!("- {name}: {uncached:.0} ns without caches"));
        speedup
    })
}

/// The pairs that are in contact once the scene has settled, and the poses of the steps that follow.
fn simulate(setup: &Setup<3>) -> (Vec<Pair>, Vec<Vec<Pose<3>>>) {
    let mut engine = box3d::World::new(&setup.figures);
    setup.bodies.iter().enumerate().for_each(|(index, body)| engine.put(index, body));
    (0..setup.lead_in + 60).for_each(|_| _ = engine.step());
    let pairs = engine.contacts();
    let frame = |_| {
        engine.step();
        (0..setup.bodies.len()).map(|index| engine.pose(index)).collect()
    };
    (pairs, (0..FRAMES).map(frame).collect())
}

fn only_part(figure: &Figure<3>) -> Shape<3> {
    match figure {
        Figure::Parts(parts) if parts.len() == 1 => parts[0].0.clone(),
        _ => panic!("the scene has a shape that is not convex"),
    }
}
