//! Ray stream traversal: many rays through one tree, interleaved.
//!
//! A single ray mostly stalls, on the cache miss for its next node and on the mispredicted count of
//! the children that it hit. Here each ray takes one short step without a branch and yields to the
//! next, so the stalls overlap. Lanes still hold the eight children of a node, so rays need not be
//! coherent, and no ray's answer depends on the rest.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use arrayvec::ArrayVec;
use collide8_geometry::Ray;

use super::probe::{Path, Probe};
use super::rays::{Best, BvhHit, CastGoal, Found, RayTarget};
use super::short_stack::ShortStack;
use super::tree::Tree;
use crate::executor::Executor;
use crate::jobs;
use crate::lanes::{Lanes, Task, prefetch_item, set_bits};

/// How many rays are under way at once. A set of them is a `u32`.
const STREAM_WIDTH: usize = 32;

/// How many rays a thread takes at a time.
const JOB_SIZE: usize = 1024;

/// The traversal of one ray.
struct RayState<S, const D: usize> {
    path: Path<D>,
    /// The node or the leaf that it tests next.
    at: u32,
    /// What the culling of its leaf has left.
    candidates: u16,
    stack: ShortStack,
    best: Best<D>,
    leaf_ray: S,
    number: usize,
}

/// A bit for each ray whose next test is of a node, and of a leaf.
#[derive(Default)]
struct Pending {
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
    let mut states = ArrayVec::<RayState<T::LeafRay, D>, STREAM_WIDTH>::new();
    let (mut next, mut in_use, mut pending) = (0, 0u32, Pending::default());
    loop {
        // Report the rays that have finished.
        for index in set_bits(in_use & !(pending.nodes | pending.leaves)) {
            let RayState { number, ref stack, ref best, .. } = states[index];
            match stack.has_overflowed().then(|| ray(number)).flatten() {
                None => answer(number, best.found),
                Some(ray) => answer(number, cast_with_full_stack::<L, T, D>(target, &ray, goal)),
            }
        }

        // Start new rays in their stead.
        in_use = pending.nodes | pending.leaves;
        while in_use != u32::MAX && next < count {
            let (number, index) = (next, in_use.trailing_ones() as usize);
            next += 1;
            let Some(ray) = ray(number) else { continue };
            let (path, leaf_ray) = (Path::of_ray(&ray, scale), target.leaf_ray(&ray));
            let best = Best::new(goal, ray.max_fraction());
            if let Some(state) = states.get_mut(index) {
                (state.path, state.leaf_ray, state.best, state.number) =
                    (path, leaf_ray, best, number);
                state.at = 0;
                state.stack.clear();
            } else {
                states.push(RayState {
                    path,
                    at: 0,
                    candidates: 0,
                    stack: ShortStack::NONE,
                    best,
                    leaf_ray,
                    number,
                });
            }
            (in_use, pending.nodes) = (in_use | 1 << index, pending.nodes | 1 << index);
        }
        if in_use == 0 {
            return;
        }
        pending = step_all::<L, T, D>(target, tree, &mut states, &pending);
    }
}

/// Takes every ray one step further, and says which are left.
#[inline(always)]
fn step_all<L: Lanes, T: RayTarget<D>, const D: usize>(
    target: &T,
    tree: &Tree<D>,
    states: &mut [RayState<T::LeafRay, D>],
    pending: &Pending,
) -> Pending {
    let (mut unsorted, mut with_candidates) = (0, 0);
    for index in set_bits(pending.leaves) {
        target.prefetch(states[index].at);
    }

    // Test the nodes, and push the children that are hit with the nearest on top.
    for index in set_bits(pending.nodes) {
        let state = &mut states[index];
        let node = &tree.nodes()[state.at as usize];
        let (entries, hits) =
            Probe::<L, D>::measure(&state.path, &node.planes, state.best.fraction);
        let links = node.links_in_lanes(T::BY_SLOT.then_some(state.at));
        unsorted |= u32::from(state.stack.push(links, entries, hits) > 1) << index;
    }
    for index in set_bits(unsorted) {
        states[index].stack.sort_newest::<L>();
    }

    // Test the leaves. A hit shortens its ray, which may drop children from the stack.
    for index in set_bits(pending.leaves) {
        let state = &mut states[index];
        state.candidates = target.cull_leaf::<L>(&state.leaf_ray, state.at, state.best.fraction);
        with_candidates |= u32::from(state.candidates != 0) << index;
    }
    for index in set_bits(with_candidates) {
        let state = &mut states[index];
        target.intersect_leaf(&state.leaf_ray, state.at, state.candidates, &mut state.best);
        match state.best.limit().continue_value() {
            Some(limit) => state.stack.cull::<L>(limit),
            None => state.stack.clear(),
        }
    }

    // Pop each ray's next node or leaf.
    let (mut unfinished, mut to_nodes) = (0, 0);
    for index in set_bits(pending.nodes | pending.leaves) {
        let (state, bit) = (&mut states[index], 1 << index);
        let (link, exists) = state.stack.pop();
        state.at = link.index();
        unfinished |= select_unpredictable(exists, bit, 0);
        to_nodes |= select_unpredictable(link.is_node(), bit, 0);
        prefetch_item(tree.nodes(), select_unpredictable(link.is_node(), link.index(), 0) as usize);
    }
    Pending { nodes: unfinished & to_nodes, leaves: unfinished & !to_nodes }
}

/// The answer for a ray that has overflowed its short stack.
#[cold]
fn cast_with_full_stack<L: Lanes, T: RayTarget<D>, const D: usize>(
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
    executor: &dyn Executor,
    rays: &[Ray<D>],
    answers: &mut Vec<A>,
    miss: A,
    cast: impl Fn(&[Ray<D>], &mut [A]) + Sync,
) {
    answers.resize(rays.len(), miss);
    let parts = rays.chunks(JOB_SIZE).zip(answers.chunks_mut(JOB_SIZE));
    let mut workers = jobs::plain_workers(executor, rays.len(), JOB_SIZE);
    jobs::share(executor, &mut workers, parts, |(), (rays, answers)| cast(rays, answers));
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
