//! The scenes of balls and of boxes.

use std::array::from_fn;

use collide8::scalar::{aabb, ball};
use collide8::{
    Aabb, Ball, BatchError, Contact, Cuboid, Pair, Pose, Primitive, Shape, SweepAndPrune,
};
use rand::{Rng, RngExt};

use super::scene::{Reference, Scene, Separations, TOLERANCE};
use super::swarm::Swarm;
use crate::words::ball_noun;

/// A shape that does not turn.
pub trait Body<const D: usize>: Primitive<D> + Sync {
    /// Whether it stores its sides in world coordinates, and so rounds them more than a world does.
    const ROUNDS: bool;

    fn noun() -> &'static str;
    fn at(center: [f32; D], half_extents: [f32; D]) -> Self;
    fn shape(half_extents: [f32; D]) -> Shape<D>;
    fn aabb(&self) -> Aabb<D>;
    fn contact(&self, other: &Self) -> Option<Contact<D>>;
}

impl<const D: usize> Body<D> for Ball<D> {
    const ROUNDS: bool = false;

    fn noun() -> &'static str {
        ball_noun(D)
    }

    fn at(center: [f32; D], half_extents: [f32; D]) -> Self {
        Self::new(center, half_extents[0])
    }

    fn shape(half_extents: [f32; D]) -> Shape<D> {
        Self::from_radius(half_extents[0]).into()
    }

    fn aabb(&self) -> Aabb<D> {
        Ball::bounds(self)
    }

    fn contact(&self, other: &Self) -> Option<Contact<D>> {
        ball::contact(self, other)
    }
}

impl<const D: usize> Body<D> for Aabb<D> {
    const ROUNDS: bool = true;

    fn noun() -> &'static str {
        "box"
    }

    fn at(center: [f32; D], half_extents: [f32; D]) -> Self {
        Self::from_center(center, half_extents)
    }

    fn shape(half_extents: [f32; D]) -> Shape<D> {
        Cuboid::new(half_extents).into()
    }

    fn aabb(&self) -> Aabb<D> {
        *self
    }

    fn contact(&self, other: &Self) -> Option<Contact<D>> {
        aabb::contact(self, other)
    }
}

pub struct Primitives<S, const D: usize> {
    swarm: Swarm<D>,
    half_extents: Vec<[f32; D]>,
    shapes: Vec<S>,
    poses: Vec<Pose<D>>,
}

impl<S: Body<D>, const D: usize> Primitives<S, D> {
    pub fn new(count: usize, random: &mut impl Rng) -> Self {
        let swarm = Swarm::new(count, random);
        let half_extents = (0..count).map(|_| from_fn(|_| random.random_range(0.2..0.7))).collect();
        Self { swarm, half_extents, shapes: Vec::new(), poses: Vec::new() }
    }
}

impl<S: Body<D>, const D: usize> Scene<D> for Primitives<S, D> {
    fn noun(&self) -> &'static str {
        S::noun()
    }

    fn step(&mut self) {
        self.swarm.step();
        let placed = self.swarm.positions.iter().zip(&self.half_extents);
        self.shapes.clear();
        self.shapes.extend(placed.map(|(&center, &half_extents)| S::at(center, half_extents)));
        self.poses.clear();
        self.poses.extend(self.swarm.positions.iter().map(|&center| Pose::at(center)));
    }

    fn poses(&self) -> &[Pose<D>] {
        &self.poses
    }

    fn shape(&self, index: usize) -> Shape<D> {
        S::shape(self.half_extents[index])
    }

    fn run_scalar(&self, reference: Reference) -> Vec<(Pair, f32)> {
        let bounds: Vec<_> = self.shapes.iter().map(S::aabb).collect();
        let contact = |pair: Pair| {
            let found = self.shapes[pair.a as usize].contact(&self.shapes[pair.b as usize])?;
            Some((pair, found.separation()))
        };
        reference.pairs(&bounds).into_iter().filter_map(contact).collect()
    }

    fn run_batch<'a>(
        &self,
        sweep: &'a mut SweepAndPrune<D>,
    ) -> Result<Separations<'a>, BatchError> {
        let contacts = sweep.contacts(&self.shapes)?;
        Ok(Box::new(contacts.iter().map(|(pair, contact)| (pair, contact.separation()))))
    }

    fn world_tolerance(&self) -> f32 {
        TOLERANCE + if S::ROUNDS { f32::EPSILON * self.swarm.room[0] } else { 0.0 }
    }

    fn room(&self) -> [f32; D] {
        self.swarm.room
    }
}
