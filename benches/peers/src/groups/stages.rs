//! How far each stage of a frame is from the limit of the memory, and how much of a frame is serial.

use std::hint::black_box;
use std::time::Instant;

use collide8::{Aabb, Dim, Dimension, Pair, Pose, SweepAndPrune, UpdateOptions};
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::{Cast, Staged, WorldScene};
use collide8_benches::{Layout, Scene};
use cpu_time::ThreadTime;
use rayon::ThreadPoolBuilder;

use super::SEED;
use crate::report::{Board, Rival};
use crate::timing::{median, race, timed};

const COUNT: usize = 100_000;
/// Work is shared out as on a machine of this many cores, however many there are.
const THREADS: usize = 8;
/// About what a frame of that many colliders touches.
const COPIED_BYTES: usize = 16 << 20;
const WARM_UP: usize = 3;
const FRAMES: usize = 25;

pub fn run(board: &mut Board) {
    board.start_table("a stage with 100,000 moving balls, beside copying as many bytes");
    beside_copying::<2>(board);
    beside_copying::<3>(board);

    ThreadPoolBuilder::new().num_threads(THREADS).build_global().expect("nothing else uses it");
    board.start_table("the serial part of a frame at 100,000, beside the whole on one thread");
    let mut ratios = vec![serial_sweep::<2>(board), serial_sweep::<3>(board)];
    for cast in Cast::ALL {
        ratios.extend([serial_world::<2>(board, cast), serial_world::<3>(board, cast)]);
    }
    let ratios: Vec<f64> = ratios.into_iter().flatten().collect();
    board.least_target("Under 3% serial", &ratios, 100.0 / 3.0);
}

fn beside_copying<const D: usize>(board: &mut Board)
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    if !board.wants(&format!("{D}d limits")) {
        return;
    }
    let mut scene = WorldScene::<D>::new(Cast::Balls, COUNT, SEED);
    let (mut staged, start) = (Staged::new(&scene), Instant::now());
    let clock = || start.elapsed();
    let (from, mut to) = (vec![1_u8; COPIED_BYTES], vec![2_u8; COPIED_BYTES]);
    let (mut samples, mut last) = ([const { Vec::new() }; 6], None);
    for _ in 0..WARM_UP + FRAMES {
        scene.step();
        let options = UpdateOptions::default().with_clock(&clock);
        let whole = timed(|| last = Some(staged.frame(&scene, &options)));
        let stats = last.expect("the frame has run");
        let [bounds, sweep, contacts, trees] =
            [stats.bounds_time(), stats.sweep_time(), stats.contacts_time(), stats.trees_time()]
                .map(|time| time.as_nanos() as f64);
        let moves = whole - (bounds + sweep + contacts + trees);
        let a_byte = timed(|| black_box(&mut to).copy_from_slice(black_box(&from)))
            / (2 * COPIED_BYTES) as f64;
        let times = [a_byte, moves, bounds, sweep, contacts, trees];
        samples.iter_mut().zip(times).for_each(|(samples, time)| samples.push(time));
    }
    let [a_byte, times @ ..] = samples.map(|samples| median(samples[WARM_UP..].to_vec()));
    board.remark(&format!("A copy reads and writes {:.1} GB a second.", 1.0 / a_byte));

    // Only what each stage must read and write once, with no scratch.
    let stats = last.expect("the frames have run");
    let (pose, aabb, pair) = (size_of::<Pose<D>>(), size_of::<Aabb<D>>(), size_of::<Pair>());
    let (ball, contact) = (pose + size_of::<f32>(), pair + (2 * D + 1) * size_of::<f32>());
    let stages = [
        ("moves", COUNT * (size_of::<u64>() + 2 * pose)),
        ("bounds", COUNT * (ball + aabb)),
        ("sweep", COUNT * aabb + stats.candidates() * pair),
        ("contacts", stats.candidates() * (pair + 2 * ball) + stats.contacts() * contact),
        ("trees", COUNT * 2 * aabb),
    ];
    for ((stage, bytes), time) in stages.into_iter().zip(times) {
        let limit = Rival::agreeing(&format!("{} kB", bytes / 1000), bytes as f64 * a_byte);
        board.row(&format!("{D}d limits {stage}"), time, vec![limit]);
    }
}

fn serial_sweep<const D: usize>(board: &mut Board) -> Option<f64> {
    let name = format!("{D}d sweep serial");
    board.wants(&name).then(|| {
        let mut scene = Scene::<D>::new(Layout::Uniform, COUNT, SEED);
        let sides = [SweepAndPrune::new(), SweepAndPrune::new()];
        serial_part(board, &name, &mut scene, Scene::step, sides, |sweep, scene| {
            sweep.pairs(scene.boxes()).expect("the pairs are few");
        })
    })
}

fn serial_world<const D: usize>(board: &mut Board, (cast, name): (Cast, &str)) -> Option<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let name = format!("{D}d {name} serial");
    board.wants(&name).then(|| {
        let mut scene = WorldScene::<D>::new(cast, COUNT, SEED);
        let sides = [Staged::new(&scene), Staged::new(&scene)];
        serial_part(board, &name, &mut scene, WorldScene::step, sides, |staged, scene| {
            staged.frame(scene, &UpdateOptions::default());
        })
    })
}

/// A thread outside any pool sleeps while rayon works for it, so its own time is the serial part.
fn serial_part<S: Sync, T: Send>(
    board: &mut Board,
    name: &str,
    scene: &mut S,
    step: fn(&mut S),
    mut sides: [T; 2],
    frame: fn(&mut T, &S),
) -> f64 {
    let mut sample = |side: usize, scene: &mut S| {
        let (own, scene) = (&mut sides[side], &*scene);
        let mut own_time = move || {
            let start = ThreadTime::now();
            frame(own, scene);
            start.elapsed().as_nanos() as f64
        };
        match side {
            0 => std::thread::scope(|scope| scope.spawn(own_time).join()).expect("it has run"),
            _ => own_time(),
        }
    };
    for _ in 0..WARM_UP {
        step(scene);
        (0..2).for_each(|side| _ = sample(side, scene));
    }
    let times = race(2, 1.0, scene, step, sample);
    board.row(name, times[0], vec![Rival::agreeing("the whole", times[1])])
}
