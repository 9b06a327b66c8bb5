//! Real simulations: Box2D or Box3D steps a scene, and the world follows its poses.

mod errors;
mod resting;
mod simulation;

use collide8::Pose;
use collide8::scalar::{Dim, Dimension};
use collide8_benches::pairs::RandomPose;
use collide8_benches::replay::{Plot, Setup};

use super::SEED;
use crate::peers::{box2d, box3d};
use crate::report::{Board, Rival};
use crate::sides::Engine;
use errors::Errors;
use simulation::{Repeat, Simulation, Stretch};

const IN_2D: [(Plot, &str, usize); 7] = [
    (Plot::Pyramids, "pyramid", 5050),
    (Plot::Heap, "heap", 300),
    (Plot::Heap, "heap", 1000),
    (Plot::Heap, "heap", 8000),
    (Plot::Stirred, "stirred", 6000),
    (Plot::Compounds, "compounds", 2000),
    (Plot::Churn, "churn", 4000),
];

const IN_3D: [(Plot, &str, usize); 8] = [
    (Plot::Pyramids, "pyramids", 3850),
    (Plot::Heap, "heap", 300),
    (Plot::Heap, "heap", 1000),
    (Plot::Heap, "heap", 5000),
    (Plot::Rocks, "rocks", 3600),
    (Plot::Rolling, "mesh", 4000),
    (Plot::Compounds, "compounds", 1500),
    (Plot::Churn, "churn", 3000),
];

/// A frame of fewer bodies is too short for two threads.
const THREADED: usize = 3000;

/// What was measured of one scene.
struct Outcome {
    name: String,
    peer: &'static str,
    shipped: Stretch,
    exact: Stretch,
    shipped_repeat: Repeat,
    exact_repeat: Repeat,
    errors: Errors,
    count: usize,
}

pub fn run(board: &mut Board) {
    board.start_table("a frame, beside the engine with its reuse off");
    let (mut outcomes, mut speedups) = (Vec::new(), Vec::new());
    let in_2d = IN_2D.map(|scene| (2, scene, simulate::<2, box2d::World> as Simulate));
    let in_3d = IN_3D.map(|scene| (3, scene, simulate::<3, box3d::World> as Simulate));
    for (dimension, (plot, name, count), simulate) in in_2d.into_iter().chain(in_3d) {
        let name = format!("{dimension}d {name} {count}");
        if board.wants(&name) {
            let outcome = simulate(name, plot, count);
            speedups.push(row(board, &outcome.name, outcome.peer, &outcome.exact));
            outcomes.push(outcome);
        }
    }
    board.mean_target("Their reuse off", &speedups, 4.0);
    board.least_target("Their reuse off", &speedups, 2.0);
    judge_repeats(board, &outcomes, |it| &it.exact_repeat);
    for Outcome { name, peer, exact: Stretch { contacts: [ours, theirs], .. }, .. } in &outcomes {
        let excess = 100.0 * (*ours as f64 / *theirs as f64 - 1.0);
        board.remark(&format!("- {name}: {ours} contacts, {excess:+.1}% on {peer}'s {theirs}"));
    }

    board.start_table("a frame with reuse, beside the engine as it ships");
    let shipped =
        |it: &Outcome| row(board, &format!("{} as shipped", it.name), it.peer, &it.shipped);
    let speedups: Vec<f64> = outcomes.iter().map(shipped).collect();
    board.mean_target("As they ship", &speedups, 4.0);
    board.least_target("As they ship", &speedups, 2.0);
    judge_repeats(board, &outcomes, |it| &it.shipped_repeat);
    outcomes.iter().for_each(|it| board.remark(&format!("- {}: {}", it.name, it.errors)));
    resting::run(board);
}

fn judge_repeats(board: &mut Board, outcomes: &[Outcome], repeat_of: fn(&Outcome) -> &Repeat) {
    let spikes = outcomes.iter().map(|it| (repeat_of(it).spike, &it.name));
    if let Some((spike, name)) = spikes.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let measured = format!("the most is {spike:.2}x, in {name}");
        board.target("No frame over 3x the median of its scene", &measured, spike <= 3.0);
    }
    let large = outcomes.iter().filter(|it| it.count >= THREADED);
    let gains: Vec<f64> = large.map(|it| repeat_of(it).gain_of_two_threads).collect();
    board.mean_target("Two threads, from 3,000 bodies", &gains, 1.5);
    board.least_target("Two threads, from 3,000 bodies", &gains, 1.5);
}

fn row(board: &mut Board, name: &str, peer: &str, stretch: &Stretch) -> f64 {
    board.frames_row(
        name,
        stretch.ours,
        vec![Rival::over_frames(peer, stretch.theirs, stretch.differing)],
    )
}

type Simulate = fn(String, Plot, usize) -> Outcome;

fn simulate<const D: usize, E: Engine<D>>(name: String, plot: Plot, count: usize) -> Outcome
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let setup = Setup::<D>::new(plot, count, SEED);
    let mut simulation = Simulation::<D, E>::new(&name, &setup);
    let shipped = simulation.measure(setup.lead_in);
    simulation.stop_reuse();
    let exact = simulation.measure(3);
    let [shipped_repeat, exact_repeat] = simulation.repeat([&shipped, &exact]);
    let errors = simulation.errors(&shipped);
    Outcome { name, peer: E::NAME, shipped, exact, shipped_repeat, exact_repeat, errors, count }
}
