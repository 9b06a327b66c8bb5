//! Asking every backend, and judging each answer.

use std::fmt::Debug;

use collide8::QueryError;
use collide8::scalar::{Dim, Dimension};
use rayon::prelude::*;

use crate::convex::backend::{Answers, Backend};
use crate::convex::backends::backends;
use crate::convex::findings::{Findings, Judge};

/// Judges by `check` what each backend says to `ask`, with tolerances relative to `size`.
pub fn run<const D: usize, C: Debug + Sync, T: Debug + Sync>(
    cases: &[C],
    ask: impl Fn(&mut dyn Backend<D>) -> Answers<T>,
    size: impl Fn(&C, &T) -> f64 + Sync,
    check: impl Fn(&C, &T, &mut Judge<'_>) + Sync,
) -> Findings
where
    Dim<D>: Dimension<D>,
{
    let per_backend = backends::<D>().into_iter().map(|mut backend| {
        let (name, answers) = (backend.name(), ask(&mut *backend));
        assert_eq!(answers.len(), cases.len(), "{name} must answer every pair");
        let judge_one = |mut findings: Findings, subject: (&C, &Result<T, QueryError>)| {
            let (case, answer) = subject;
            let size = answer.as_ref().map_or(0.0, |answer| size(case, answer));
            let mut judge = findings.judge(name, size, &subject);
            judge.holds("valid input gets an answer", answer.is_ok());
            if let Ok(answer) = answer {
                check(case, answer, &mut judge);
            }
            findings
        };
        let subjects = cases.par_iter().zip(&answers);
        subjects.fold(Findings::default, judge_one).reduce(Findings::default, Findings::join)
    });
    per_backend.fold(Findings::default(), Findings::join)
}
