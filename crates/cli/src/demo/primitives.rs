//! The scenes of balls and of boxes.

use std::array::from_fn;

use collide8::scalar::{aabb, ball};
use collide8::{Aabb, Ball, BatchError, Contact, Pair, Primitive, SweepAndPrune};
use rand::{Rng, RngExt};

use super::picture::{Outline, Picture};
use super::scene::{Reference, Scene};
use super::swarm::Swarm;
use crate::words::ball_noun;

/// A shape that does not turn.
pub trait Body<const D: usize>: Primitive<D> + Send {
    fn noun() -> &'static str;
    fn at(center: [f32; D], half_extents: [f32; D]) -> Self;
    fn aabb(&self) -> Aabb<D>;
    fn contact(&self, other: &Self) -> Option<Contact<D>>;
    fn outline(&self) -> Outline;
}

impl<const D: usize> Body<D> for Ball<D> {
    fn noun() -> &'static str {
        ball_noun(D)
    }

    fn at(center: [f32; D], half_extents: [f32; D]) -> Self {
        Self::new(center, half_extents[0])
    }

    fn aabb(&self) -> Aabb<D> {
        Ball::bounds(self)
    }

    fn contact(&self, other: &Self) -> Option<Contact<D>> {
        ball::contact(self, other)
    }

    fn outline(&self) -> Outline {
        Outline::Circle { center: [self.center()[0], self.center()[1]], radius: self.radius() }
    }
}

impl<const D: usize> Body<D> for Aabb<D> {
    fn noun() -> &'static str {
        "box"
    }

    fn at(center: [f32; D], half_extents: [f32; D]) -> Self {
        Self::from_center(center, half_extents)
    }

    fn aabb(&self) -> Aabb<D> {
        *self
    }

    fn contact(&self, other: &Self) -> Option<Contact<D>> {
        aabb::contact(self, other)
    }

    fn outline(&self) -> Outline {
        let (min, max) = (self.min(), self.max());
        Outline::Polygon(vec![
            [min[0], min[1]],
            [max[0], min[1]],
            [max[0], max[1]],
            [min[0], max[1]],
        ])
    }
}

pub struct Primitives<S, const D: usize> {
    swarm: Swarm<D>,
    half_extents: Vec<[f32; D]>,
    shapes: Vec<S>,
    sweep: SweepAndPrune<D>,
    expected: Vec<(Pair, Contact<D>)>,
}

impl<S: Body<D>, const D: usize> Primitives<S, D> {
    pub fn new(count: usize, random: &mut impl Rng) -> Self {
        let swarm = Swarm::new(count, random);
        let half_extents = (0..count).map(|_| from_fn(|_| random.random_range(0.2..0.7))).collect();
        Self {
            swarm,
            half_extents,
            shapes: Vec::new(),
            sweep: SweepAndPrune::new(),
            expected: Vec::new(),
        }
    }
}

impl<S: Body<D>, const D: usize> Scene for Primitives<S, D> {
    fn noun(&self) -> &'static str {
        S::noun()
    }

    fn step(&mut self) {
        self.swarm.step();
        let placed = self.swarm.positions.iter().zip(&self.half_extents);
        self.shapes.clear();
        self.shapes.extend(placed.map(|(&center, &half_extents)| S::at(center, half_extents)));
    }

    fn run_batch(&mut self) -> Result<usize, BatchError> {
        Ok(self.sweep.contacts(&self.shapes)?.len())
    }

    fn run_scalar(&mut self, reference: Reference) {
        let bounds: Vec<_> = self.shapes.iter().map(S::aabb).collect();
        let contact = |pair: Pair| {
            Some((pair, self.shapes[pair.a as usize].contact(&self.shapes[pair.b as usize])?))
        };
        self.expected.clear();
        self.expected.extend(reference.pairs(&bounds).into_iter().filter_map(contact));
    }

    fn agrees(&mut self) -> Result<bool, BatchError> {
        let mut found: Vec<_> = self.sweep.contacts(&self.shapes)?.iter().collect();
        found.sort_unstable_by_key(|(pair, _)| *pair);
        self.expected.sort_unstable_by_key(|(pair, _)| *pair);
        Ok(found == self.expected)
    }

    fn draw(&mut self) -> Result<Picture, BatchError> {
        let mut picture =
            Picture::new(self.swarm.room, self.shapes.iter().map(S::outline).collect());
        for (pair, contact) in self.sweep.contacts(&self.shapes)?.iter() {
            picture.add_contact(pair, contact.point(), contact.normal());
        }
        Ok(picture)
    }
}
