//! From boxes or balls to their contacts.

use alloc::vec::Vec;

use collide8_geometry::{Aabb, Ball, Pair};

use super::bounds::fill_in_parallel;
use crate::columns::{Contacts, Element};
use crate::executor::Executor;
use crate::jobs::{self, Joiner};
use crate::kernels::{BoundBalls, Kernel, Touch, by_index};
use crate::lanes::{InstructionSet, Lanes, Task};
use crate::precompiled;

const PAIRS_IN_A_JOB: usize = 4096;
const PAIRS_WORTH_A_THREAD: usize = 16_384;

/// What [`SweepAndPrune::contacts`](crate::SweepAndPrune::contacts) takes: [`Aabb`] or [`Ball`].
/// The trait is sealed.
pub trait Primitive<const D: usize>: sealed::Primitive<D> {}

impl<const D: usize> Primitive<D> for Aabb<D> {}
impl<const D: usize> Primitive<D> for Ball<D> {}

mod sealed {
    use super::{Aabb, Ball, Element, Executor, FindContacts, InstructionSet, Vec};

    pub trait Primitive<const D: usize>: Element {
        /// The bounds of `shapes`, in `buffer` if they must be computed.
        fn all_bounds<'a>(
            instruction_set: InstructionSet,
            executor: &dyn Executor,
            shapes: &'a [Self],
            buffer: &'a mut Vec<Aabb<D>>,
        ) -> &'a [Aabb<D>];
        fn as_balls(shapes: &[Self]) -> Option<&[Ball<D>]>;
        fn find_contacts(instruction_set: InstructionSet, task: FindContacts<'_, Self, D>);
    }
}

impl<const D: usize> sealed::Primitive<D> for Aabb<D> {
    fn all_bounds<'a>(
        _: InstructionSet,
        _: &dyn Executor,
        boxes: &'a [Self],
        _: &'a mut Vec<Self>,
    ) -> &'a [Self] {
        boxes
    }

    fn as_balls(_: &[Self]) -> Option<&[Ball<D>]> {
        None
    }

    fn find_contacts(instruction_set: InstructionSet, task: FindContacts<'_, Self, D>) {
        precompiled!(|set: InstructionSet, task: FindContacts<'_, Aabb<D>, D>| {
            set.run(task);
        })(instruction_set, task);
    }
}

impl<const D: usize> sealed::Primitive<D> for Ball<D> {
    fn all_bounds<'a>(
        instruction_set: InstructionSet,
        executor: &dyn Executor,
        balls: &'a [Self],
        buffer: &'a mut Vec<Aabb<D>>,
    ) -> &'a [Aabb<D>] {
        precompiled!(|set: InstructionSet,
                      executor: &dyn Executor,
                      balls: &[Ball<D>],
                      buffer: &mut Vec<Aabb<D>>| {
            fill_in_parallel(executor, buffer, balls.len(), |first, boxes| {
                set.run(BoundBalls { balls: &balls[first..first + boxes.len()], boxes });
            });
        })(instruction_set, executor, balls, buffer);
        buffer
    }

    fn as_balls(balls: &[Self]) -> Option<&[Self]> {
        Some(balls)
    }

    fn find_contacts(instruction_set: InstructionSet, task: FindContacts<'_, Self, D>) {
        precompiled!(|set: InstructionSet, task: FindContacts<'_, Ball<D>, D>| {
            set.run(task);
        })(instruction_set, task);
    }
}

/// The contacts of a sweep's pairs, in their order.
pub struct FindContacts<'a, T, const D: usize> {
    pub executor: &'a dyn Executor,
    pub shapes: &'a [T],
    pub pairs: &'a [Pair],
    pub joiner: &'a mut Joiner<Contacts<D>>,
    pub contacts: &'a mut Contacts<D>,
}

impl<T: Element, const D: usize> Task for FindContacts<'_, T, D>
where
    Touch: Kernel<T, T>,
{
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { executor, shapes, pairs, joiner, contacts } = self;
        let count = pairs.len().div_ceil(PAIRS_IN_A_JOB);
        contacts.reset(pairs.len());
        joiner.share(
            executor,
            &mut jobs::plain_workers(executor, pairs.len(), PAIRS_WORTH_A_THREAD),
            count,
            contacts,
            |(), job, contacts| {
                let rest = &pairs[job * PAIRS_IN_A_JOB..];
                let own = &rest[..rest.len().min(PAIRS_IN_A_JOB)];
                by_index::<L, T, T>(0, own, shapes, shapes, Touch, contacts);
            },
        );
    }
}
