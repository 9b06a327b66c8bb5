//! Walkers: gravity and jumps on top of the library's character controller.

pub mod course;
mod referee;
pub mod tour;

use collide8::{Character, CharacterOptions, Movement, Pose, Shape, World, WorldError};
use glam::Vec3;

/// The gap that a walker keeps, in metres.
pub const SKIN: f32 = 0.005;
/// The highest step that it walks up or down.
pub const STEP_HEIGHT: f32 = 0.55;

const GRAVITY: f32 = 10.0;
const JUMP_SPEED: f32 = 4.5;

/// Walkers in a level whose y axis is up. They pass through each other.
#[derive(Default)]
pub struct Crowd {
    /// Where each is, and what it stands on.
    pub characters: Vec<Character<3>>,
    /// How fast each rises.
    rises: Vec<f32>,
    movements: Vec<Result<Movement<3>, WorldError>>,
}

impl Crowd {
    /// Adds a walker in the air.
    pub fn add(&mut self, shape: Shape<3>, position: Vec3) -> Result<(), WorldError> {
        let options = CharacterOptions::default()
            .with_skin(SKIN)
            .with_step_height(STEP_HEIGHT)
            .with_snap_distance(STEP_HEIGHT);
        self.characters.push(Character::new(shape, Pose::at(position), options)?);
        self.rises.push(0.0);
        Ok(())
    }

    /// Makes one jump, if it stands.
    pub fn jump(&mut self, index: usize) {
        if self.characters[index].ground().is_some() {
            self.rises[index] = JUMP_SPEED;
        }
    }

    /// Has each try to go at its level velocity for `time` seconds.
    pub fn walk(
        &mut self,
        world: &World<3>,
        velocities: &[Vec3],
        time: f32,
    ) -> Result<(), WorldError> {
        self.rises.iter_mut().for_each(|rise| *rise -= GRAVITY * time);
        let motion =
            |(&velocity, &rise): (&Vec3, &f32)| ((velocity + Vec3::Y * rise) * time).into();
        let motions: Vec<[f32; 3]> = velocities.iter().zip(&self.rises).map(motion).collect();
        world.query().move_characters(&self.characters, &motions, &mut self.movements)?;

        let walkers = self.characters.iter_mut().zip(&mut self.rises);
        for ((character, rise), movement) in walkers.zip(self.movements.drain(..)) {
            let movement = movement?;
            character.apply(&movement);
            let bumps_its_head =
                *rise > 0.0 && movement.hits().iter().any(|it| it.normal()[1] < -0.5);
            if movement.ground().is_some() || bumps_its_head {
                *rise = 0.0;
            }
        }
        Ok(())
    }
}
