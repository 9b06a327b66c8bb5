//! What the checks measured, and where they failed.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};

/// The tolerance of the library's answers, in `f32` epsilons of a pair's size.
pub const BAND: f64 = 8.0;

/// How many random cases to run: `usual`, times the `COLLIDE8_TEST_SCALE` environment variable.
pub fn scaled(usual: usize) -> usize {
    let Ok(scale) = std::env::var("COLLIDE8_TEST_SCALE") else { return usual };
    let scale: f64 = scale.parse().expect("COLLIDE8_TEST_SCALE must be a number");
    (usual as f64 * scale) as usize
}

/// A tally for each property of each backend.
#[derive(Default)]
pub struct Findings(BTreeMap<(&'static str, &'static str), Tally>);

#[derive(Default)]
struct Tally {
    checked: usize,
    failed: usize,
    /// In epsilons, for a property that is measured.
    worst: Option<f64>,
    /// The failure with the shortest description.
    example: Option<String>,
}

impl Findings {
    /// Starts judging one answer of `backend`, for a pair of this `size`. A failure prints `subject`.
    pub fn judge<'a>(
        &'a mut self,
        backend: &'static str,
        size: f64,
        subject: &'a dyn Debug,
    ) -> Judge<'a> {
        Judge { findings: self, backend, size, subject }
    }

    /// Both sets of findings.
    #[must_use]
    pub fn join(mut self, other: Self) -> Self {
        for (key, other) in other.0 {
            let tally = self.0.entry(key).or_default();
            tally.checked += other.checked;
            tally.failed += other.failed;
            tally.worst = [tally.worst, other.worst].into_iter().flatten().reduce(f64::max);
            tally.example =
                [tally.example.take(), other.example].into_iter().flatten().min_by_key(String::len);
        }
        self
    }

    /// Whether something was checked, and nothing failed.
    pub fn passed(&self) -> bool {
        !self.0.is_empty() && self.0.values().all(|tally| tally.failed == 0)
    }

    /// Prints the tallies, and panics unless they passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        println!("{self}");
        assert!(self.passed(), "a check failed: see the table and the examples");
    }
}

impl Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:8} {:58} {:>9} {:>7} {:>10}", "", "", "checked", "failed", "worst, eps")?;
        for ((backend, property), Tally { checked, failed, worst, .. }) in &self.0 {
            let worst = worst.map_or(String::new(), |worst| format!("{worst:.2}"));
            writeln!(f, "{backend:8} {property:58} {checked:9} {failed:7} {worst:>10}")?;
        }
        for ((backend, property), tally) in &self.0 {
            if let Some(example) = &tally.example {
                writeln!(f, "\nFAILED {backend}: {property}: {example}")?;
            }
        }
        Ok(())
    }
}

/// Records the properties of one answer.
pub struct Judge<'a> {
    findings: &'a mut Findings,
    backend: &'static str,
    size: f64,
    subject: &'a dyn Debug,
}

impl Judge<'_> {
    /// The property holds.
    pub fn holds(&mut self, property: &'static str, holds: bool) {
        self.record(property, holds, None);
    }

    /// A length that must be zero or less is within [`BAND`] of that.
    pub fn at_most_zero(&mut self, property: &'static str, excess: f64) {
        self.at_most(property, excess, BAND);
    }

    /// A length that must be zero is within [`BAND`] of it.
    pub fn is_zero(&mut self, property: &'static str, error: f64) {
        self.at_most_zero(property, error.abs());
    }

    /// A length is at most `limit` epsilons of the size.
    pub fn at_most(&mut self, property: &'static str, length: f64, limit: f64) {
        let epsilons =
            if length <= 0.0 { 0.0 } else { length / self.size / f64::from(f32::EPSILON) };
        self.record(property, epsilons <= limit, Some(epsilons));
    }

    /// A direction has length 1.
    pub fn is_unit(&mut self, property: &'static str, length: f64) {
        self.at_most(property, (length - 1.0).abs() * self.size, 4.0);
    }

    fn record(&mut self, property: &'static str, passed: bool, epsilons: Option<f64>) {
        let tally = self.findings.0.entry((self.backend, property)).or_default();
        tally.checked += 1;
        tally.worst = epsilons.map(|epsilons| tally.worst.map_or(epsilons, |w| w.max(epsilons)));
        if !passed {
            tally.failed += 1;
            let error = epsilons.map_or(String::new(), |e| format!("off by {e:.1} epsilons in "));
            let example = format!("{error}{:?}", self.subject);
            if tally.example.as_ref().is_none_or(|shortest| example.len() < shortest.len()) {
                tally.example = Some(example);
            }
        }
    }
}
