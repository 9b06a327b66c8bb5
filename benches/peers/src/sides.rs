//! What a library must do to take part in a race.

use std::ops::Range;

use collide8::{Aabb, Dim, Dimension, Pair, Pose, Ray, SweepAndPrune, UpdateOptions};
use collide8_benches::replay::{Body, Figure};
use collide8_benches::worlds::{Staged, WorldScene};

/// A broad phase, which is kept from frame to frame.
pub trait PairFinder<const D: usize>: Send {
    fn name(&self) -> &'static str;

    /// Every overlapping pair, in any order and either way round.
    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair];
}

impl<const D: usize> PairFinder<D> for SweepAndPrune<D> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn find(&mut self, boxes: &[Aabb<D>]) -> &[Pair] {
        self.pairs(boxes).expect("the scene is within the limits")
    }
}

/// A broad phase that is told which boxes have moved since the last frame.
pub trait MoverFinder<const D: usize> {
    /// Every overlapping pair with one of those, in any order and either way round.
    fn find(&mut self, boxes: &[Aabb<D>], moved: &[u32]) -> &[Pair];
}

/// All of a library's collision detection, which follows a scene.
pub trait Pipeline<const D: usize>: Send {
    /// Converts the scene's poses to its own types, which is not timed.
    fn prepare(&mut self, _: &WorldScene<D>) {}

    /// Takes the new poses, brings its contacts up to date, and counts the events.
    fn frame(&mut self, scene: &WorldScene<D>) -> usize;

    /// The actors that touch, in any order and either way round. The ground is one past the last.
    fn touching(&self) -> Vec<Pair>;
}

impl<const D: usize> Pipeline<D> for Staged<D>
where
    Dim<D>: Dimension<D>,
{
    fn frame(&mut self, scene: &WorldScene<D>) -> usize {
        self.frame(scene, &UpdateOptions::default()).events()
    }

    fn touching(&self) -> Vec<Pair> {
        self.world
            .contacts()
            .map(|it| Pair::new(it.a().user_data() as u32, it.b().user_data() as u32))
            .collect()
    }
}

/// A physics engine on one thread, with sleep and continuous collision off.
pub trait Engine<const D: usize> {
    const NAME: &str;

    /// An empty world, for bodies of these forms.
    fn new(figures: &[Figure<D>]) -> Self;

    /// Adds a body. It replaces the one that has this index, if any has.
    fn put(&mut self, index: usize, body: &Body<D>);

    /// Makes it find every contact anew, where it ships reusing those that have barely moved.
    fn stop_reuse(&mut self);

    /// Simulates a step. Returns the nanoseconds that its own profile gives to collision detection.
    fn step(&mut self) -> f64;

    fn pose(&self, index: usize) -> Pose<D>;

    /// The bodies that had a manifold as the last step began, the lower index first. A pair of
    /// compounds may come more than once.
    fn contacts(&self) -> Vec<Pair>;
}

/// A world that answers one query at a time. A cast gives its fraction, which is infinite for a miss.
pub trait Scenery {
    fn name(&self) -> &'static str;

    fn cast_ray(&self, ray: &Ray<3>) -> f32;

    /// The ray is the way of the centre of an upright capsule of a character's size.
    fn cast_capsule(&self, way: &Ray<3>) -> f32;

    /// Lists the colliders that a ball of [`BALL_RADIUS`] overlaps.
    fn overlap_ball(&self, center: [f32; 3], found: &mut Vec<u32>);
}

/// The size of a character.
pub const CAPSULE_HALF_HEIGHT: f32 = 0.5;
pub const CAPSULE_RADIUS: f32 = 0.3;
pub const BALL_RADIUS: f32 = 1.5;

/// The length of an engine's step in seconds.
pub const STEP: f32 = 1.0 / 60.0;
/// As many as the makers of Box2D and Box3D advise.
pub const SUBSTEPS: i32 = 4;

/// Manifolds of the bodies of one scene on a mesh, with whatever is kept between frames.
pub trait MeshTester {
    fn name(&self) -> &'static str;

    /// Finds the manifolds of a frame, and returns the nanoseconds that this took.
    fn frame(&mut self, frame: usize) -> f64;

    /// The least separation of each body in the last frame.
    fn verdicts(&self) -> Vec<Verdict>;
}

/// The margin of manifolds, which is the one that Box2D and Box3D have built in.
pub const MARGIN: f32 = 0.02;

/// A question about a pair of shapes. Answers are in world axes.
#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Overlap,
    /// With the normal and both points.
    Distance,
    /// The depth, the normal and both points.
    Penetration,
    /// The normal, and each point with its separation and id.
    Manifold,
    /// The fraction, the normal and the point.
    Cast,
    /// As a cast, but both shapes also turn.
    Impact,
}

/// What answers are compared by: the distance, the least separation or the fraction. It is 0 for a
/// plain overlap, and `None` for a miss.
pub type Verdict = Option<f32>;

/// A narrow phase, set up for one query on one workload.
pub trait PairTester {
    fn name(&self) -> &'static str;

    /// Answers for these pairs of the workload, into an array of its own. This is what is timed.
    fn run(&mut self, pairs: Range<usize>);

    /// The answers of the last run, in order.
    fn verdicts(&self) -> Vec<Verdict>;
}

pub type Tester<'a> = Box<dyn PairTester + 'a>;

/// A tester that calls `answer` with the index of each pair in turn.
pub fn one_at_a_time<'a, T: 'a>(
    name: &'static str,
    answer: impl FnMut(usize) -> T + 'a,
    verdict: fn(&T) -> Verdict,
) -> Tester<'a> {
    Box::new(Loop { name, answer, verdict, answers: Vec::new() })
}

struct Loop<F, T> {
    name: &'static str,
    answer: F,
    verdict: fn(&T) -> Verdict,
    answers: Vec<T>,
}

impl<T, F: FnMut(usize) -> T> PairTester for Loop<F, T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&mut self, pairs: Range<usize>) {
        self.answers.clear();
        self.answers.extend(pairs.map(&mut self.answer));
        std::hint::black_box(&self.answers);
    }

    fn verdicts(&self) -> Vec<Verdict> {
        self.answers.iter().map(self.verdict).collect()
    }
}
