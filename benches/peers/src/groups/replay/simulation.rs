//! One simulation, with our world and the engine timed in turn at every step.

use std::ops::Range;

use collide8::Pair;
use collide8::scalar::{Dim, Dimension};
use collide8_benches::replay::{Follower, Frame, Setup};

use super::errors::Errors;
use crate::agreement::{OUR_TOLERANCE, differing_pairs};
use crate::sides::{Engine, MARGIN};
use crate::timing::{Spread, on_first_thread, pinned_pool, timed};

/// The frames of a stretch.
const FRAMES: usize = 60;
/// About this many of our contacts, and as many that only the engine has, go to the scalar crate.
const CHECKED: usize = 100;
/// Ours, and the one that the engines ship with.
const REUSE_DISTANCE: f32 = 0.05;
/// No scene has ground this low.
const UNDERGROUND: f32 = -2.0;

/// The measures of a run of frames.
pub struct Stretch {
    pub ours: Spread,
    pub theirs: Spread,
    /// How many pairs of bodies we and the engine had a manifold for, in the last frame.
    pub contacts: [usize; 2],
    /// The pairs that only one side had, as a share of ours.
    pub differing: f64,
    frames: Range<usize>,
}

/// What following a stretch again has shown.
pub struct Repeat {
    /// Our worst frame over our median. Each frame counts by the lesser of its two times.
    pub spike: f64,
    pub gain_of_two_threads: f64,
}

pub struct Simulation<'a, const D: usize, E> {
    engine: E,
    reuse_distance: f32,
    name: &'a str,
    setup: &'a Setup<D>,
    follower: Follower<D>,
    /// Every frame so far, with our time for it.
    history: Vec<(Frame<D>, f64)>,
}

impl<'a, const D: usize, E: Engine<D>> Simulation<'a, D, E>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(name: &'a str, setup: &'a Setup<D>) -> Self {
        let mut engine = E::new(&setup.figures);
        setup.bodies.iter().enumerate().for_each(|(index, body)| engine.put(index, body));
        let (follower, history) = (Follower::new(setup, MARGIN), Vec::new());
        Self { engine, reuse_distance: REUSE_DISTANCE, name, setup, follower, history }
    }

    /// Has both sides find every contact anew from now on.
    pub fn stop_reuse(&mut self) {
        self.engine.stop_reuse();
        self.reuse_distance = 0.0;
    }

    /// Our time and the engine's. It finds its contacts as a step begins, so we get those poses.
    fn step(&mut self) -> (f64, f64) {
        let newcomers = self.setup.newcomers(self.history.len());
        newcomers.iter().for_each(|(index, body)| self.engine.put(*index, body));
        let poses = (0..self.setup.moving_count()).map(|index| self.engine.pose(index)).collect();
        let frame = Frame { newcomers, poses, reuse_distance: self.reuse_distance };
        let ours = timed(|| self.follower.follow(&frame));
        self.history.push((frame, ours));
        (ours, self.engine.step())
    }

    /// Lets some steps pass, and then times a stretch.
    pub fn measure(&mut self, lead_in: usize) -> Stretch {
        (0..lead_in).for_each(|_| _ = self.step());
        let (ours, theirs) = (0..FRAMES).map(|_| self.step()).unzip();

        let mut own: Vec<Pair> = self.follower.contacts().map(|(pair, _)| pair).collect();
        let mut peers = self.engine.contacts();
        own.sort_unstable();
        peers.sort_unstable();
        peers.dedup();
        self.check(&own, &peers);
        Stretch {
            ours: Spread::of(ours),
            theirs: Spread::of(theirs),
            contacts: [own.len(), peers.len()],
            differing: differing_pairs(&peers, &own),
            frames: self.history.len() - FRAMES..self.history.len(),
        }
    }

    fn check(&self, own: &[Pair], peers: &[Pair]) {
        // Bodies that fall for ever would make it another scene.
        let poses = self.history.last().into_iter().flat_map(|(frame, _)| &frame.poses);
        let lost = poses.filter(|pose| pose.position()[1] < UNDERGROUND).count();
        assert!(lost <= self.setup.moving_count() / 500, "{lost} bodies have left {}", self.name);

        let found = self.follower.contacts().step_by(own.len() / CHECKED + 1);
        let missing = peers.iter().filter(|pair| own.binary_search(pair).is_err()).take(CHECKED);
        for (pair, found) in found.chain(missing.map(|&pair| (pair, MARGIN))) {
            let right = self.follower.reference_separation(pair).unwrap_or(MARGIN);
            let is_right = (found - right).abs() <= OUR_TOLERANCE + self.reuse_distance;
            assert!(is_right, "{pair:?} of {} is at {found}, not {right}", self.name);
        }
    }

    /// Has new worlds follow the same poses again, on one thread and on two.
    pub fn repeat(&self, stretches: [&Stretch; 2]) -> [Repeat; 2] {
        let mut sides =
            [1, 2].map(|threads| (Follower::new(self.setup, MARGIN), pinned_pool(threads)));
        let mut follow = |frame: &Frame<D>| {
            sides
                .each_mut()
                .map(|(follower, pool)| on_first_thread(pool, || timed(|| follower.follow(frame))))
        };
        let times: Vec<[f64; 2]> = self.history.iter().map(|(frame, _)| follow(frame)).collect();
        let [one, two] = sides.map(|(follower, _)| follower.world().checksum());
        assert_eq!(one, two, "threads matter in {}", self.name);
        stretches.map(|Stretch { frames, .. }| {
            let spread =
                |time: &dyn Fn(usize) -> f64| Spread::of(frames.clone().map(time).collect());
            // Our own spikes come again, and the machine's do not.
            let lesser = spread(&|frame| times[frame][0].min(self.history[frame].1));
            let [one, two] = [0, 1].map(|side| spread(&|frame| times[frame][side]).median);
            Repeat { spike: lesser.worst / lesser.median, gain_of_two_threads: one / two }
        })
    }

    /// How the contacts of a stretch differ from exact ones.
    pub fn errors(&self, Stretch { frames, .. }: &Stretch) -> Errors {
        let [mut reusing, mut exact] = [(); 2].map(|()| Follower::new(self.setup, MARGIN));
        let mut errors = Errors::default();
        for (number, (frame, _)) in self.history[..frames.end].iter().enumerate() {
            reusing.follow(frame);
            exact.follow(&Frame { reuse_distance: 0.0, ..frame.clone() });
            if frames.contains(&number) {
                errors.add(reusing.world(), exact.world());
            }
        }
        errors
    }
}
