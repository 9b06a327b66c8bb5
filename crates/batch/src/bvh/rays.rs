//! Many rays at one tree.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use collide8_geometry::internal::Real;
use collide8_geometry::{Hit, Ray};
use collide8_scalar::aabb;

use super::probe::Path;
use super::tree::Tree;
use crate::jobs;
use crate::lanes::{Lanes, Task};

/// How many rays a thread takes at a time.
const JOB_SIZE: usize = 256;

/// Which of a ray's hits is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RayGoal {
    /// The one with the least fraction. Of equals, it is that of the lowest index.
    #[default]
    Closest,
    /// The first that is found, which is enough for a line of sight. It is the same on every run.
    Any,
}

/// The best of one ray's hits so far, with the index of what it hit.
pub struct Best<T> {
    goal: RayGoal,
    fraction: f32,
    pub found: Option<(u32, T)>,
}

impl<T> Best<T> {
    #[inline(always)]
    pub fn new(goal: RayGoal, max_fraction: f32) -> Self {
        Self { goal, fraction: f32::MAX.lesser(max_fraction), found: None }
    }

    /// Keeps a hit if it is the best.
    #[inline(always)]
    pub fn offer(&mut self, index: u32, fraction: f32, hit: T) {
        let wins_tie = || self.found.as_ref().is_none_or(|(best, _)| index < *best);
        if fraction < self.fraction || fraction == self.fraction && wins_tie() {
            (self.fraction, self.found) = (fraction, Some((index, hit)));
        }
    }

    /// How far the search must still look, unless it is over.
    #[inline(always)]
    pub fn limit(&self) -> ControlFlow<(), f32> {
        let is_over = self.goal == RayGoal::Any && self.found.is_some();
        if is_over { Break(()) } else { Continue(self.fraction) }
    }
}

/// Something that answers one ray in lanes.
pub trait RayTarget<const D: usize>: Sync {
    type Answer: Clone + Send;
    const MISS: Self::Answer;

    /// It must inline.
    fn cast<L: Lanes>(&self, ray: &Ray<D>, goal: RayGoal) -> Self::Answer;
}

/// One answer for each ray, in order.
pub struct CastRays<'a, T: RayTarget<D>, const D: usize> {
    pub target: &'a T,
    pub rays: &'a [Ray<D>],
    pub goal: RayGoal,
    pub answers: &'a mut Vec<T::Answer>,
}

impl<T: RayTarget<D>, const D: usize> Task for CastRays<'_, T, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { target, rays, goal, answers } = self;
        answers.resize(rays.len(), T::MISS);
        let parts = rays.chunks(JOB_SIZE).zip(answers.chunks_mut(JOB_SIZE));
        jobs::share(
            &mut jobs::plain_workers(rays.len(), JOB_SIZE),
            parts,
            |(), (rays, answers)| {
                L::enter(
                    #[inline(always)]
                    || {
                        for (ray, answer) in rays.iter().zip(answers) {
                            *answer = target.cast::<L>(ray, goal);
                        }
                    },
                );
            },
        );
    }
}

/// Rays at a tree whose leaves are solid boxes.
impl<const D: usize> RayTarget<D> for Tree<D> {
    type Answer = Option<(u32, Hit<D>)>;
    const MISS: Self::Answer = None;

    #[inline(always)]
    fn cast<L: Lanes>(&self, ray: &Ray<D>, goal: RayGoal) -> Self::Answer {
        if !ray.is_valid() {
            return None;
        }
        let mut best = Best::new(goal, ray.max_fraction());
        let _ = self.walk_nearest(
            &Path::<L, D>::of_ray(ray, None),
            ray.max_fraction(),
            #[inline(always)]
            |index, slot, _| {
                if let Some(hit) = aabb::cast_ray(&self.aabb(slot), ray) {
                    best.offer(index, hit.fraction(), hit);
                }
                best.limit()
            },
        );
        best.found
    }
}
