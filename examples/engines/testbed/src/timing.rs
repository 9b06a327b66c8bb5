//! Which code answers, and how long each of its stages takes.

use std::time::{Duration, Instant};

/// The weight of the latest time in an average, which keeps the figures readable.
const SMOOTHING: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Method {
    Scalar,
    #[default]
    Batch,
}

impl Method {
    pub const ALL: [Self; 2] = [Self::Scalar, Self::Batch];
}

/// The method in use, and the average times of both.
#[derive(Default)]
pub struct Timing {
    pub method: Method,
    stages: [Vec<(&'static str, Duration)>; 2],
}

impl Timing {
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
