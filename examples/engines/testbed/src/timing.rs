//! Which code answers, and how long each of its stages takes.

use std::time::{Duration, Instant};

/// The weight of the latest time in an average, which keeps the figures readable.
const SMOOTHING: f64 = 0.1;
/// After this many steps, the times of the method that is not in use are those of another scene.
const STEPS_TO_FORGET: u32 = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Method {
    Scalar,
    #[default]
    Batch,
}

impl Method {
    pub const ALL: [Self; 2] = [Self::Scalar, Self::Batch];

    pub fn other(self) -> Self {
        if self == Self::Batch { Self::Scalar } else { Self::Batch }
    }
}

/// The method in use, and the average times of both.
#[derive(Default)]
pub struct Timing {
    method: Method,
    steps_since_switch: u32,
    stages: [Vec<(&'static str, Duration)>; 2],
}

impl Timing {
    pub fn method(&self) -> Method {
        self.method
    }

    pub fn set_method(&mut self, method: Method) {
        (self.method, self.steps_since_switch) = (method, 0);
    }

    pub fn count_step(&mut self) {
        self.steps_since_switch = self.steps_since_switch.saturating_add(1);
        if self.steps_since_switch == STEPS_TO_FORGET {
            self.stages[self.method.other() as usize].clear();
        }
    }

    pub fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.record(stage, start.elapsed());
        result
    }

    pub fn record(&mut self, stage: &'static str, time: Duration) {
        let stages = &mut self.stages[self.method as usize];
        match stages.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, mean)) => *mean = mean.mul_f64(1.0 - SMOOTHING) + time.mul_f64(SMOOTHING),
            None => stages.push((stage, time)),
        }
    }

    pub fn stages(&self, method: Method) -> &[(&'static str, Duration)] {
        &self.stages[method as usize]
    }

    pub fn clear(&mut self) {
        self.stages = Default::default();
    }
}
