//! Many landings, spread over grounds, routes and threads.

use std::fmt;

use collide8::scalar::Dim;
use rayon::prelude::*;

use super::grounds::Ground;
use super::laws::faults;
use super::paths::Route;
use crate::convex::space::Space;

/// The most landings that share a seed.
const JOB: usize = 500;
/// How many faults a report shows.
const SHOWN: usize = 20;

/// What many landings found.
pub struct Survey {
    landings: usize,
    faults: Vec<String>,
}

impl Survey {
    /// Whether every landing kept the laws.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} faults in {} landings", self.faults.len(), self.landings)?;
        self.faults.iter().take(SHOWN).try_for_each(|fault| writeln!(formatter, "{fault}"))
    }
}

/// At least `count` landings, in equal shares for each ground and each route that takes it.
pub fn survey<const D: usize>(grounds: &[Ground<D>], count: usize) -> Survey
where
    Dim<D>: Space<D>,
{
    let all = grounds.iter().flat_map(|ground| Route::ALL.map(|route| (ground, route)));
    let taken: Vec<_> = all.filter(|(ground, route)| route.takes(ground)).collect();
    let share = count.div_ceil(taken.len());
    let (jobs, rounds) = (taken.len() * share.div_ceil(JOB), share.div_ceil(JOB).max(1));
    let run = |job: usize| {
        let (ground, route) = taken[job % taken.len()];
        faults(ground, route, job as u64, share.div_ceil(rounds))
    };
    let faults = (0..jobs).into_par_iter().flat_map_iter(run).collect();
    Survey { landings: jobs * share.div_ceil(rounds), faults }
}
