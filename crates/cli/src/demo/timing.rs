//! Running a scene's frames, and timing each way of finding its contacts.

use std::time::{Duration, Instant};

use collide8::scalar::{Dim, Dimension};
use collide8::{InstructionSet, Pair, SweepAndPrune, UpdateStats};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::ThreadPool;

use super::scene::{Reference, Scene, TOLERANCE};
use super::world::SceneWorld;
use crate::failure::Failure;
use crate::words::counted;

/// About how long each scalar method runs in all. It skips the frames that it has no time for.
const SCALAR_BUDGET: Duration = Duration::from_secs(1);
/// A run that is over by now shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(500);

pub struct Timing {
    pub method: String,
    pub frames: Vec<Duration>,
    total: Duration,
}

impl Timing {
    fn new(method: String) -> Self {
        Self { method, frames: Vec::new(), total: Duration::ZERO }
    }

    fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let time = start.elapsed();
        self.frames.push(time);
        self.total += time;
        result
    }

    pub fn median(&self) -> Duration {
        let mut frames = self.frames.clone();
        *frames.select_nth_unstable((self.frames.len() - 1) / 2).1
    }
}

pub struct Outcome {
    pub batch: Vec<Timing>,
    pub scalar: Vec<Timing>,
    pub world: Vec<Timing>,
    /// The last update on the first pool.
    pub last: UpdateStats,
    pub checked_frames: usize,
}

/// A sweep and a world, and the threads that both run on.
pub struct Runner<const D: usize> {
    pub pool: ThreadPool,
    pub sweep: SweepAndPrune<D>,
    pub world: SceneWorld<D>,
}

/// It fails if a runner and the scalar crate ever disagree.
pub fn time_frames<const D: usize>(
    scene: &mut dyn Scene<D>,
    frames: u32,
    runners: &mut [Runner<D>],
    references: &[Reference],
) -> Result<Outcome, Failure>
where
    Dim<D>: Dimension<D>,
{
    let timings = |path: &str| {
        let threads = runners.iter().map(|it| counted(it.pool.current_num_threads(), "thread"));
        let method = |threads| format!("{path}, {}, {threads}", InstructionSet::best());
        threads.map(method).map(Timing::new).collect()
    };
    let scalar = references.iter().map(|reference| match reference {
        Reference::Grid => Timing::new("scalar, uniform grid".into()),
        Reference::Sweep => Timing::new("scalar, one-axis sweep".into()),
    });
    let (batch, scalar, world) = (timings("batch"), scalar.collect(), timings("world"));
    let mut outcome =
        Outcome { batch, scalar, world, last: UpdateStats::default(), checked_frames: 0 };

    let (start, progress) = (Instant::now(), hidden_progress_bar(frames));
    for frame in 0..frames {
        scene.step();
        let scene = &*scene;
        // The scalar methods go first, so it is they that find the new poses in the cache.
        let allowance = SCALAR_BUDGET * frame / frames;
        let mut expected = Vec::new();
        for (&reference, timing) in references.iter().zip(&mut outcome.scalar) {
            if timing.total <= allowance {
                expected.push(timing.measure(|| scene.run_scalar(reference)));
            }
        }
        outcome.checked_frames += usize::from(!expected.is_empty());

        // The first runner goes last, so that `last` is left with its update.
        for (index, Runner { pool, sweep, world }) in runners.iter_mut().enumerate().rev() {
            let agrees = pool.install(|| {
                let found = outcome.batch[index].measure(|| scene.run_batch(sweep))?;
                outcome.last = outcome.world[index].measure(|| world.frame(scene.poses()))?;
                let world_agrees = agree(world.separations(), &expected, scene.world_tolerance());
                Ok::<_, Failure>(world_agrees && agree(found, &expected, TOLERANCE))
            })?;
            if !agrees {
                return Err(Failure::Refused(format!(
                    "batch and scalar disagree on frame {frame}; please report this bug with the command line"
                )));
            }
        }
        if progress.is_hidden() && start.elapsed() > QUIET_TIME {
            // This target draws nothing unless it is a terminal.
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(outcome)
}

/// Whether each of the `expected` lists has the pairs that were found, at the same separations.
fn agree(
    found: impl Iterator<Item = (Pair, f32)>,
    expected: &[Vec<(Pair, f32)>],
    tolerance: f32,
) -> bool {
    if expected.is_empty() {
        return true;
    }
    let found = Vec::from_iter(found);
    expected.iter().all(|expected| {
        let mut both = [&found[..], expected].concat();
        both.sort_unstable_by_key(|(pair, _)| *pair);
        both.chunk_by(|a, b| a.0 == b.0).all(|same| match same {
            [(_, a), (_, b)] => (a - b).abs() <= tolerance,
            // A pair that only just touches may be found by one side alone.
            [(_, separation)] => separation.abs() <= tolerance,
            _ => false,
        })
    })
}

fn hidden_progress_bar(frames: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} frame {pos} of {len}, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(frames.into()), ProgressDrawTarget::hidden());
    bar.with_style(style.expect("the template is well formed"))
}
