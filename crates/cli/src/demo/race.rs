//! Running a scene's frames, and timing each way of finding its contacts.

use std::time::{Duration, Instant};

use collide8::scalar::{Dim, Dimension};
use collide8::{InstructionSet, UpdateStats};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::ThreadPool;

use super::scene::{Reference, Scene};
use super::stage::Stage;
use crate::failure::Failure;
use crate::words::counted;

/// About how long each scalar method runs in all. It sits out the frames that it has no time for.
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
    /// The last update on the first pool.
    pub last: UpdateStats,
    pub checked_frames: usize,
}

/// Each world runs in the pool beside it. It fails if the first and the scalar crate ever disagree.
pub fn race<const D: usize>(
    scene: &mut dyn Scene<D>,
    frames: u32,
    stages: &mut [(Stage<D>, ThreadPool)],
    references: &[Reference],
) -> Result<Outcome, Failure>
where
    Dim<D>: Dimension<D>,
{
    let batch = |(_, pool): &(_, ThreadPool)| {
        let threads = counted(pool.current_num_threads(), "thread");
        Timing::new(format!("batch, {}, {threads}", InstructionSet::best()))
    };
    let scalar = |reference: &Reference| match reference {
        Reference::Grid => Timing::new("scalar, uniform grid".into()),
        Reference::Sweep => Timing::new("scalar, one-axis sweep".into()),
    };
    let (batch, scalar) =
        (stages.iter().map(batch).collect(), references.iter().map(scalar).collect());
    let mut outcome = Outcome { batch, scalar, last: UpdateStats::default(), checked_frames: 0 };

    let (start, progress) = (Instant::now(), hidden_progress_bar(frames));
    for frame in 0..frames {
        scene.step();
        let poses = scene.poses();
        for ((stage, pool), timing) in stages.iter_mut().zip(&mut outcome.batch).rev() {
            outcome.last = pool.install(|| timing.measure(|| stage.frame(poses)))?;
        }
        let allowance = SCALAR_BUDGET * frame / frames;
        let mut is_checked = false;
        for (&reference, timing) in references.iter().zip(&mut outcome.scalar) {
            if timing.total <= allowance {
                let expected = timing.measure(|| scene.run_scalar(reference));
                if !stages[0].0.agrees(expected, scene.tolerance()) {
                    return Err(Failure::Refused(format!(
                        "batch and scalar disagree on frame {frame}; please report this bug with the command line"
                    )));
                }
                is_checked = true;
            }
        }
        outcome.checked_frames += usize::from(is_checked);
        if progress.is_hidden() && start.elapsed() > QUIET_TIME {
            // This target draws nothing unless it is a terminal.
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(outcome)
}

fn hidden_progress_bar(frames: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} frame {pos} of {len}, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(frames.into()), ProgressDrawTarget::hidden());
    bar.with_style(style.expect("the template is well formed"))
}
