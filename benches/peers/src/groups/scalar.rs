//! The scalar crate beside the peers. It is the baseline of our claims, so it must not be slow.

use collide8::scalar::{Dim, Dimension};
use collide8_benches::pairs::Workload;

use super::pair_cases::{Ours, table};
use crate::reference::reference_tester;
use crate::report::Board;
use crate::sides::{Query, Tester};

struct Scalar;

impl Ours for Scalar {
    fn tester<const D: usize>(work: &Workload<D>, query: Query) -> Tester<'_>
    where
        Dim<D>: Dimension<D>,
    {
        reference_tester(work, query)
    }
}

pub fn run(board: &mut Board) {
    let speedups = table::<Scalar>(board);
    board.least_target("Within 1.5 times the fastest peer's time", &speedups, 1.0 / 1.5);
}
