//! One simulation, with our world and the engine timed in turn at every step.

use collide8::Pair;
use collide8::scalar::{Dim, Dimension};
use collide8_benches::replay::{Follower, Frame, Setup};

use crate::groups::frames::differing_share;
use crate::groups::pair_cases::OUR_TOLERANCE;
use crate::sides::{Engine, MARGIN};
use crate::timing::{Spread, timed};

/// The frames of a stretch.
const FRAMES: usize = 60;
/// About this many of our contacts, and as many that only the engine has, go to the scalar crate.
const CHECKED: usize = 100;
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
}

pub struct Simulation<'a, const D: usize, E> {
    pub engine: E,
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
        Self { engine, name, setup, follower: Follower::new(setup, MARGIN), history: Vec::new() }
    }

    /// Our time and the engine's. It finds its contacts as a step begins, so we get those poses.
    fn step(&mut self) -> (f64, f64) {
        let newcomers = self.setup.newcomers(self.history.len());
        newcomers.iter().for_each(|(index, body)| self.engine.put(*index, body));
        let poses = (0..self.setup.moving_count()).map(|index| self.engine.pose(index)).collect();
        let frame = Frame { newcomers, poses };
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
            differing: differing_share(&peers, &own),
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
            let is_right = (found - right).abs() <= OUR_TOLERANCE;
            assert!(is_right, "{pair:?} of {} is at {found}, not {right}", self.name);
        }
    }

    /// Our worst frame since the lead-in, over our median. A new world follows the same poses again,
    /// and each frame counts by the lesser of its times: our own spikes come again, the machine's do not.
    pub fn spike(&self) -> f64 {
        let mut again = Follower::new(self.setup, MARGIN);
        let lesser = |(frame, first): &(Frame<D>, f64)| timed(|| again.follow(frame)).min(*first);
        let mut times: Vec<f64> = self.history.iter().map(lesser).collect();
        let Spread { median, worst } = Spread::of(times.split_off(self.setup.lead_in));
        worst / median
    }
}
