//! The queries that move characters. Each round takes every unfinished move on to its next cast, and then
//! answers all those casts together.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use collide8_batch::internal::jobs::{plain_workers, share};
use collide8_batch::precompiled;
use collide8_scalar::{Dim, Dimension};

use super::body::Character;
use super::movement::Movement;
use super::mover::movement;
use super::rule::{Caster, MoveFilter, Rule};
use super::sweep::{Exchange, contacts};
use crate::world::error::WorldError;
use crate::world::query::{Query, ShapeCast};

const CHARACTERS_WORTH_A_THREAD: usize = 16;
const CHARACTERS_IN_A_JOB: usize = 128;

type Outcome<const D: usize> = Result<Movement<D>, WorldError>;

impl<const D: usize> Query<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Where a character ends if it tries to move by `motion`, which includes its fall or its jump. Sensors
    /// do not stop it. Nothing changes until you [`apply`](Character::apply) the answer.
    pub fn move_character(
        &self,
        character: &Character<D>,
        motion: impl Into<[f32; D]>,
    ) -> Result<Movement<D>, WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      character: &Character<D>,
                      motion: [f32; D]|
         -> Outcome<D> {
            query.without_sensors().move_alone(character, motion)
        })(self, character, motion.into())
    }

    /// Replaces `answers` with what [`move_character`](Self::move_character) gives for each character and its
    /// motion. Each meets the colliders of the others where they are in the world.
    pub fn move_characters(
        &self,
        characters: &[Character<D>],
        motions: &[[f32; D]],
        answers: &mut Vec<Result<Movement<D>, WorldError>>,
    ) -> Result<(), WorldError> {
        precompiled!(|query: &Query<'_, D>,
                      characters: &[Character<D>],
                      motions: &[[f32; D]],
                      answers: &mut Vec<Outcome<D>>|
         -> Result<(), WorldError> {
            query.without_sensors().move_all(characters, motions, answers)
        })(self, characters, motions, answers)
    }

    /// Whether a character and its skin are clear of all that would stop it.
    ///
    /// ```
    /// # use collide8::{Capsule, Character, Collider, Cuboid, Pose, d2};
    /// let mut world = d2::World::new();
    /// world.insert(Collider::new(Cuboid::new([5.0, 0.5])).at(Pose::at([0.0, 2.0])).fixed())?;
    /// let crouched = Character::new(Capsule::upright(0.2, 0.3), Pose::at([0.0, 0.5]), Default::default())?;
    /// let standing = crouched.with_shape(Capsule::upright(0.6, 0.3))?;
    /// assert!(world.query().has_room(&crouched)? && !world.query().has_room(&standing)?);
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn has_room(&self, character: &Character<D>) -> Result<bool, WorldError> {
        precompiled!(|query: &Query<'_, D>, character: &Character<D>| -> Result<bool, WorldError> {
            character.check(query)?;
            let filter = MoveFilter { character, carrier: None, passes_all: true };
            let found = contacts(&query.without_sensors(), filter, &character.pose, 0.0)?;
            Ok(found.first().is_none_or(|&(_, depth)| depth <= character.clearance()))
        })(self, character)
    }

    fn move_alone(&self, character: &Character<D>, motion: [f32; D]) -> Outcome<D> {
        let exchange = Exchange::default();
        let mut paused = pin!(movement(self, &exchange, character, motion));
        loop {
            if let Poll::Ready(outcome) =
                paused.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return outcome;
            } else if let Some((cast, filter)) = exchange.cast.take() {
                self.answer(&[cast], &[Caster::new(filter)], &|_| &exchange);
            }
        }
    }

    fn move_all(
        &self,
        characters: &[Character<D>],
        motions: &[[f32; D]],
        answers: &mut Vec<Outcome<D>>,
    ) -> Result<(), WorldError> {
        if characters.len() != motions.len() {
            answers.clear();
            let (characters, motions) = (characters.len(), motions.len());
            return Err(WorldError::UnequalCharactersAndMotions { characters, motions });
        }
        answers.resize(characters.len(), Err(WorldError::InvalidNewPose));
        let executor = &*self.world.executor;
        let workers = &mut plain_workers(executor, characters.len(), CHARACTERS_WORTH_A_THREAD);
        let size = characters.len().div_ceil(workers.len()).clamp(1, CHARACTERS_IN_A_JOB);
        let jobs = characters.chunks(size).zip(motions.chunks(size)).zip(answers.chunks_mut(size));
        share(executor, workers, jobs, |(), ((characters, motions), answers)| {
            self.move_together(characters, motions, answers);
        });
        Ok(())
    }

    fn move_together(
        &self,
        characters: &[Character<D>],
        motions: &[[f32; D]],
        answers: &mut [Outcome<D>],
    ) {
        let count = characters.len();
        let exchanges: Vec<_> = (0..count).map(|_| Exchange::default()).collect();
        let start =
            |k: usize| (k, Box::pin(movement(self, &exchanges[k], &characters[k], motions[k])));
        let mut unfinished: Vec<_> = (0..count).map(start).collect();
        let (mut casts, mut casters) = (Vec::with_capacity(count), Vec::with_capacity(count));
        while !unfinished.is_empty() {
            unfinished.retain_mut(|(k, paused)| {
                if let Poll::Ready(outcome) =
                    paused.as_mut().poll(&mut Context::from_waker(Waker::noop()))
                {
                    answers[*k] = outcome;
                }
                let Some((cast, filter)) = exchanges[*k].cast.take() else { return false };
                casts.push(cast);
                casters.push(Caster::new(filter));
                true
            });
            self.answer(&casts, &casters, &|position| &exchanges[unfinished[position].0]);
            casts.clear();
            casters.clear();
        }
    }

    fn answer<'e, 'c: 'e>(
        &self,
        casts: &[ShapeCast<D>],
        casters: &[Caster<'_, D>],
        exchange: &dyn Fn(usize) -> &'e Exchange<'c, D>,
    ) {
        self.cast_by_rule((casts, &Rule { query: self, casts, casters }), &mut |position, hit| {
            let end = hit.as_ref().ok().and_then(Option::as_ref).map_or(1.0, |it| it.fraction());
            exchange(position).answer.set(Some((hit, casters[position].passes_by(end))));
        });
    }
}
