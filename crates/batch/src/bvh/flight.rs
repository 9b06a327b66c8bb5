//! Many rays through one tree, taking turns.
//!
//! A ray on its own mostly waits: for the next node to arrive, and for the processor to recover
//! from guessing how many children it hit. Here each ray takes one short step without a branch and
//! gives way to the next, so the waits overlap. Lanes still hold the eight children of a node, so
//! rays need not resemble each other, and no ray's answer depends on the rest.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use arrayvec::ArrayVec;
use collide8_geometry::Ray;

use super::probe::{Path, Probe};
use super::rays::{Best, BvhHit, CastGoal, Found, RayTarget};
use super::tree::Tree;
use super::waiting::Waiting;
use crate::jobs;
use crate::lanes::{Lanes, Task, prefetch_item, set_bits};

/// How many rays are in flight. A set of them is a `u32`.
const SEATS: usize = 32;

/// How many rays a thread takes at a time.
const JOB_SIZE: usize = 1024;

/// One ray in flight.
struct Seat<S, const D: usize> {
    path: Path<D>,
    /// The node or the leaf that it tests next.
    at: u32,
    notes: u16,
    waiting: Waiting,
    best: Best<D>,
    sight: S,
    number: usize,
}

/// The seats whose next test is of a node, and of a leaf.
#[derive(Default)]
struct Turns {
    nodes: u32,
    leaves: u32,
}

/// Casts each of rays `0..count` that `ray` gives, which must be valid, and tells `answer` of it.
#[inline(always)]
pub fn cast_many<L: Lanes, T: RayTarget<D>, const D: usize>(
    target: &T,
    goal: CastGoal,
    count: usize,
    ray: impl Fn(usize) -> Option<Ray<D>>,
    mut answer: impl FnMut(usize, Found<D>),
) {
    let (tree, scale) = target.tree();
    let mut seats = ArrayVec::<Seat<T::Sight, D>, SEATS>::new();
    let (mut next, mut taken, mut turns) = (0, 0u32, Turns::default());
    loop {
        for place in set_bits(taken & !(turns.nodes | turns.leaves)) {
            let Seat { number, ref waiting, ref best, .. } = seats[place];
            match waiting.has_overflowed().then(|| ray(number)).flatten() {
                None => answer(number, best.found),
                Some(ray) => answer(number, cast_alone::<L, T, D>(target, &ray, goal)),
            }
        }
        taken = turns.nodes | turns.leaves;
        while taken != u32::MAX && next < count {
            let (number, place) = (next, taken.trailing_ones() as usize);
            next += 1;
            let Some(ray) = ray(number) else { continue };
            let (path, sight) = (Path::of_ray(&ray, scale), target.sight(&ray));
            let best = Best::new(goal, ray.max_fraction());
            if let Some(seat) = seats.get_mut(place) {
                (seat.path, seat.sight, seat.best, seat.number) = (path, sight, best, number);
                seat.at = 0;
                seat.waiting.clear();
            } else {
                seats.push(Seat {
                    path,
                    at: 0,
                    notes: 0,
                    waiting: Waiting::NONE,
                    best,
                    sight,
                    number,
                });
            }
            (taken, turns.nodes) = (taken | 1 << place, turns.nodes | 1 << place);
        }
        if taken == 0 {
            return;
        }
        turns = round::<L, T, D>(target, tree, &mut seats, &turns);
    }
}

/// Takes every ray one step further, and says who is left.
#[inline(always)]
fn round<L: Lanes, T: RayTarget<D>, const D: usize>(
    target: &T,
    tree: &Tree<D>,
    seats: &mut [Seat<T::Sight, D>],
    turns: &Turns,
) -> Turns {
    let (mut unsorted, mut unsettled) = (0, 0);
    for place in set_bits(turns.leaves) {
        target.prefetch(seats[place].at);
    }
    for place in set_bits(turns.nodes) {
        let seat = &mut seats[place];
        let node = &tree.nodes()[seat.at as usize];
        let (entries, hits) = Probe::<L, D>::measure(&seat.path, &node.planes, seat.best.fraction);
        let links = node.links_in_lanes(T::BY_SLOT.then_some(seat.at));
        unsorted |= u32::from(seat.waiting.push(links, entries, hits) > 1) << place;
    }
    for place in set_bits(unsorted) {
        seats[place].waiting.sort_newest::<L>();
    }
    for place in set_bits(turns.leaves) {
        let seat = &mut seats[place];
        seat.notes = target.sift::<L>(&seat.sight, seat.at, seat.best.fraction);
        unsettled |= u32::from(seat.notes != 0) << place;
    }
    for place in set_bits(unsettled) {
        let seat = &mut seats[place];
        target.settle(&seat.sight, seat.at, seat.notes, &mut seat.best);
        match seat.best.limit().continue_value() {
            Some(limit) => seat.waiting.cull::<L>(limit),
            None => seat.waiting.clear(),
        }
    }
    let (mut going, mut to_nodes) = (0, 0);
    for place in set_bits(turns.nodes | turns.leaves) {
        let (seat, bit) = (&mut seats[place], 1 << place);
        let (link, exists) = seat.waiting.pop();
        seat.at = link.index();
        going |= select_unpredictable(exists, bit, 0);
        to_nodes |= select_unpredictable(link.is_node(), bit, 0);
        prefetch_item(tree.nodes(), select_unpredictable(link.is_node(), link.index(), 0) as usize);
    }
    Turns { nodes: going & to_nodes, leaves: going & !to_nodes }
}

/// The answer for a ray that has left too many children waiting.
#[cold]
fn cast_alone<L: Lanes, T: RayTarget<D>, const D: usize>(
    target: &T,
    ray: &Ray<D>,
    goal: CastGoal,
) -> Found<D> {
    L::enter(
        #[inline(always)]
        || target.cast_one::<L>(ray, goal),
    )
}

/// Fills `answers` with one for each ray, a run of rays at a time, on several threads if it pays.
pub fn share_rays<A: Clone + Send, const D: usize>(
    rays: &[Ray<D>],
    answers: &mut Vec<A>,
    miss: A,
    cast: impl Fn(&[Ray<D>], &mut [A]) + Sync,
) {
    answers.resize(rays.len(), miss);
    let parts = rays.chunks(JOB_SIZE).zip(answers.chunks_mut(JOB_SIZE));
    let mut workers = jobs::plain_workers(rays.len(), JOB_SIZE);
    jobs::share(&mut workers, parts, |(), (rays, answers)| cast(rays, answers));
}

/// A run of rays at a tree of solid boxes.
pub struct AtBoxes<'a, const D: usize> {
    pub tree: &'a Tree<D>,
    pub rays: &'a [Ray<D>],
    pub goal: CastGoal,
    pub answers: &'a mut [Option<BvhHit<D>>],
}

impl<const D: usize> Task for AtBoxes<'_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { tree, rays, goal, answers } = self;
        answers.fill(None);
        let ray = |number: usize| Some(rays[number]).filter(Ray::is_valid);
        let answer = |number: usize, found: Found<D>| {
            answers[number] = found.map(|(index, hit)| BvhHit { index, hit });
        };
        L::enter(
            #[inline(always)]
            || cast_many::<L, _, D>(tree, goal, rays.len(), ray, answer),
        );
    }
}
