//! From boxes or balls to their contacts.

use alloc::vec::Vec;

use collide8_geometry::{Aabb, Ball, Pair};

use super::bounds::fill_in_parallel;
use crate::columns::{Contacts, Element};
use crate::jobs::{self, Joiner};
use crate::kernels::{BoundBalls, Touch, by_index};
use crate::lanes::{InstructionSet, Lanes, Task};

const PAIRS_IN_A_JOB: usize = 4096;
const PAIRS_WORTH_A_THREAD: usize = 16_384;

/// What [`SweepAndPrune::contacts`](crate::SweepAndPrune::contacts) takes: [`Aabb`] or [`Ball`].
/// The trait is sealed.
pub trait Primitive<const D: usize>: sealed::Primitive<D> {}

impl<const D: usize> Primitive<D> for Aabb<D> {}
impl<const D: usize> Primitive<D> for Ball<D> {}

mod sealed {
    use super::{Aabb, Ball, Contacts, Element, InstructionSet, Lanes, Pair, Vec};

    pub trait Primitive<const D: usize>: Element {
        /// The bounds of `shapes`, in `buffer` if they must be computed.
        fn all_bounds<'a>(
            instruction_set: InstructionSet,
            shapes: &'a [Self],
            buffer: &'a mut Vec<Aabb<D>>,
        ) -> &'a [Aabb<D>];
        fn as_balls(shapes: &[Self]) -> Option<&[Ball<D>]>;
        fn add_contacts<L: Lanes>(shapes: &[Self], pairs: &[Pair], contacts: &mut Contacts<D>);
    }
}

impl<const D: usize> sealed::Primitive<D> for Aabb<D> {
    fn all_bounds<'a>(_: InstructionSet, boxes: &'a [Self], _: &'a mut Vec<Self>) -> &'a [Self] {
        boxes
    }

    fn as_balls(_: &[Self]) -> Option<&[Ball<D>]> {
        None
    }

    fn add_contacts<L: Lanes>(boxes: &[Self], pairs: &[Pair], contacts: &mut Contacts<D>) {
        by_index::<L, Self, Self>(0, pairs, boxes, boxes, Touch, contacts);
    }
}

impl<const D: usize> sealed::Primitive<D> for Ball<D> {
    fn all_bounds<'a>(
        instruction_set: InstructionSet,
        balls: &'a [Self],
        buffer: &'a mut Vec<Aabb<D>>,
    ) -> &'a [Aabb<D>] {
        fill_in_parallel(buffer, balls.len(), |first, boxes| {
            instruction_set.run(BoundBalls { balls: &balls[first..first + boxes.len()], boxes });
        })
    }

    fn as_balls(balls: &[Self]) -> Option<&[Self]> {
        Some(balls)
    }

    fn add_contacts<L: Lanes>(balls: &[Self], pairs: &[Pair], contacts: &mut Contacts<D>) {
        by_index::<L, Self, Self>(0, pairs, balls, balls, Touch, contacts);
    }
}

/// The contacts of a sweep's pairs, in their order.
pub struct FindContacts<'a, T, const D: usize> {
    pub shapes: &'a [T],
    pub pairs: &'a [Pair],
    pub joiner: &'a mut Joiner<Contacts<D>>,
    pub contacts: &'a mut Contacts<D>,
}

impl<T: Primitive<D>, const D: usize> Task for FindContacts<'_, T, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { shapes, pairs, joiner, contacts } = self;
        let count = pairs.len().div_ceil(PAIRS_IN_A_JOB);
        contacts.reset(pairs.len());
        joiner.share(
            &mut jobs::plain_workers(pairs.len(), PAIRS_WORTH_A_THREAD),
            count,
            contacts,
            |(), job, contacts| {
                let rest = &pairs[job * PAIRS_IN_A_JOB..];
                T::add_contacts::<L>(shapes, &rest[..rest.len().min(PAIRS_IN_A_JOB)], contacts);
            },
        );
    }
}
