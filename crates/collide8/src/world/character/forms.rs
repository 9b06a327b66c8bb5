//! The serde form of a character, which has all that one move leaves for the next.

use alloc::vec::Vec;

use collide8_batch::Shape;
use collide8_geometry::Pose;
use collide8_geometry::internal::codec::{part_of_words, part_words};
use collide8_geometry::internal::math::Vector;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::body::Character;
use super::movement::Ground;
use super::options::CharacterOptions;
use super::passing::Passing;
use crate::world::far_pose::FarPose;
use crate::world::handle::{Handle, Identity};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Character", deny_unknown_fields)]
struct Form<const D: usize> {
    shape: Shape<D>,
    pose: Pose<D>,
    up: Vec<f32>,
    max_slope: f32,
    step_height: f32,
    snap_distance: f32,
    skin: f32,
    collider: Option<Handle>,
    is_dropping: bool,
    /// The one-way colliders that it is on its way through; with no list, any that it overlaps.
    passing: Option<Vec<Handle>>,
    is_reshaped: bool,
    ground: Option<GroundForm<D>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Ground", deny_unknown_fields)]
struct GroundForm<const D: usize> {
    collider: Handle,
    user_data: u64,
    part: [u32; 2],
    point: Vec<f32>,
    normal: Vec<f32>,
    contact_normal: Vec<f32>,
    height: f32,
    /// The collider's position, in `f64`.
    origin: Vec<f64>,
    /// Its pose from there.
    pose: Pose<D>,
}

impl<const D: usize> Serialize for Character<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ground = self.ground.map(|ground| GroundForm {
            collider: ground.collider.handle,
            user_data: ground.collider.user_data,
            part: part_words(ground.part),
            point: ground.point.into(),
            normal: ground.normal.into(),
            contact_normal: ground.contact_normal.into(),
            height: ground.height,
            origin: ground.pose.position().into(),
            pose: ground.pose.relative_to(ground.pose.position()),
        });
        let form = Form {
            shape: self.shape().clone(),
            pose: self.pose,
            up: self.options.up().into(),
            max_slope: self.options.max_slope(),
            step_height: self.options.step_height(),
            snap_distance: self.options.snap_distance(),
            skin: self.options.skin(),
            collider: self.collider,
            is_dropping: self.is_dropping,
            passing: self.passing.colliders().map(Vec::from),
            is_reshaped: self.is_reshaped,
            ground,
        };
        form.serialize(serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for Character<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        let form = Form::<D>::deserialize(deserializer)?;
        let options = CharacterOptions::default()
            .with_up(vector(form.up)?)
            .with_max_slope(form.max_slope)
            .with_step_height(form.step_height)
            .with_snap_distance(form.snap_distance)
            .with_skin(form.skin);
        let mut character = Self::new(form.shape, form.pose, options).map_err(Error::custom)?;
        character.ground = form.ground.map(GroundForm::checked).transpose()?;
        character.collider = form.collider;
        (character.is_dropping, character.is_reshaped) = (form.is_dropping, form.is_reshaped);
        character.passing = form.passing.map_or(Passing::ALL, Passing::of);
        Ok(character)
    }
}

impl<const D: usize> GroundForm<D> {
    fn checked<E: Error>(self) -> Result<Ground<D>, E> {
        let ground = Ground {
            collider: Identity { handle: self.collider, user_data: self.user_data },
            part: part_of_words(self.part),
            point: vector(self.point)?,
            normal: vector(self.normal)?,
            contact_normal: vector(self.contact_normal)?,
            height: self.height,
            pose: FarPose::new(vector(self.origin)?, self.pose),
        };
        let vectors = [ground.point, ground.normal, ground.contact_normal, [ground.height; D]];
        let is_valid = ground.pose.is_valid() && vectors.iter().all(|&it| Vector(it).is_in_range());
        is_valid.then_some(ground).ok_or(E::custom("a character's ground is out of range"))
    }
}

fn vector<T, E: Error, const D: usize>(numbers: Vec<T>) -> Result<[T; D], E> {
    let len = numbers.len();
    numbers.try_into().map_err(|_| E::invalid_length(len, &"a number for each axis"))
}
