//! The filter's memory, which grows with the pieces near a body and is kept by each thread.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use collide8_geometry::{Manifold, Pose};
use collide8_scalar::internal::{ContactPoint, Piece, PiecePair};

use super::candidates::Candidates;
use crate::narrow::composite::children::ChildQueue;
use crate::narrow::composite::facets::FacetScratch;
use crate::narrow::composite::trees::Trees;
use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// A convex piece, and the same for lanes.
pub struct Loaded<'a, const D: usize> {
    pub piece: Piece<'a, D>,
    pub shape: Cow<'a, Shape<D>>,
}

/// A piece of a level, with the places of its member and of the body's piece that it is near.
pub struct Queued<'a, const D: usize> {
    pub level: Loaded<'a, D>,
    pub member: u32,
    pub body: u32,
    /// Whether the body's piece is inside a solid surface, and this is its way out.
    pub is_exit: bool,
}

/// The pairs of pieces of some bodies, and the answers of their convex queries.
#[derive(Default)]
pub struct Pieces<'a, const D: usize> {
    /// Each with its number.
    pub members: Vec<(u32, Trees<'a, D>)>,
    pub bodies: Vec<Loaded<'a, D>>,
    pub pairs: Vec<Queued<'a, D>>,
    pub answers: Vec<Answer<Option<Manifold<D>>>>,
}

impl<'a, const D: usize> Pieces<'a, D> {
    pub fn clear(&mut self) {
        self.members.clear();
        self.bodies.clear();
        self.pairs.clear();
        self.answers.clear();
    }

    #[inline]
    pub fn level(&self, place: usize) -> &Piece<'a, D> {
        &self.pairs[place].level.piece
    }

    #[inline]
    pub fn body(&self, place: usize) -> &Piece<'a, D> {
        &self.bodies[self.pairs[place].body as usize].piece
    }

    /// The number of a pair's member, and the body with that member.
    #[inline]
    pub fn member(&self, place: usize) -> &(u32, Trees<'a, D>) {
        &self.members[self.pairs[place].member as usize]
    }

    #[inline]
    pub fn pair(&self, place: usize) -> PiecePair<'a, D> {
        self.member(place).1.scene.pair(*self.level(place), *self.body(place))
    }

    #[inline(always)]
    pub fn placed(&self, place: usize) -> Placed<'_, D, Pose<D>> {
        let Queued { level, body, .. } = &self.pairs[place];
        let body = &self.bodies[*body as usize];
        [(&level.shape, &level.piece.pose), (&body.shape, &body.piece.pose)]
    }
}

/// A point of a manifold, with the indices of its candidate and of its accepted contact.
pub type Found<const D: usize> = (usize, usize, ContactPoint<D>);

#[derive(Default)]
pub struct Scratch<'a, const D: usize> {
    pub pieces: Pieces<'a, D>,
    pub candidates: Candidates<D>,
    pub points: Vec<Found<D>>,
    pub facets: FacetScratch<D>,
    pub children: ChildQueue<'a, D>,
}

#[cfg(not(feature = "std"))]
impl<const D: usize> Scratch<'_, D> {
    pub fn take() -> Self {
        Self::default()
    }

    pub fn give_back(self) {}
}

#[cfg(feature = "std")]
mod kept {
    use core::any::Any;
    use core::cell::Cell;

    use super::{Pieces, Scratch};
    use crate::buffer::recycled;

    type Slot<const D: usize> = Cell<Option<Scratch<'static, D>>>;

    std::thread_local! {
        static KEPT: (Slot<2>, Slot<3>) = const { (Cell::new(None), Cell::new(None)) };
    }

    /// Puts `scratch` in this thread's slot, and gives what was there.
    fn exchange<const D: usize>(
        scratch: Option<Scratch<'static, D>>,
    ) -> Option<Scratch<'static, D>> {
        let in_slot = |(planar, spatial): &(Slot<2>, Slot<3>)| {
            let slot: &dyn Any = if D == 2 { planar } else { spatial };
            slot.downcast_ref::<Slot<D>>()?.replace(scratch)
        };
        KEPT.try_with(in_slot).ok().flatten()
    }

    impl<const D: usize> Scratch<'_, D> {
        pub fn take() -> Self {
            exchange(None).unwrap_or_default()
        }

        pub fn give_back(self) {
            let Self {
                pieces: Pieces { members, bodies, pairs, mut answers },
                candidates,
                points,
                facets,
                children,
            } = self;
            // A panic in a user's shape may have left some.
            answers.clear();
            let (members, bodies, pairs) = (recycled(members), recycled(bodies), recycled(pairs));
            exchange(Some(Scratch {
                pieces: Pieces { members, bodies, pairs, answers },
                candidates,
                points,
                facets,
                children: children.recycled(),
            }));
        }
    }
}
