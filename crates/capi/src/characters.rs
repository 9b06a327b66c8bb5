//! The character controller.

use collide8::{Character, CharacterHit, CharacterOptions, Movement};

use crate::dimension::{Either, with};
use crate::memory::{
    Grows, Options, Place, Writer, c8Output, c8Strided, create, destroy, list, object, object_mut,
    read_options, write_default,
};
use crate::queries::{c8QueryOptions, query};
use crate::shapes::{c8Shape, shape};
use crate::status::{Failure, Outcome, c8Status, guarded};
use crate::values::{
    c8ColliderId, c8Identity, c8Part, c8Pose, collider, padded, padded_or_zero, truncated,
};
use crate::world::{c8World, on_world};

/// A convex shape that walks, jumps and slides through a world. To roll it back, keep a clone.
#[derive(Clone)]
pub struct c8Character(Either<Character<2>, Character<3>>);

/// The most hits of one move.
pub const C8_MAX_CHARACTER_HITS: usize = 6;

/// How a character moves. The defaults suit a person, in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8CharacterOptions {
    /// Set by the default call.
    pub size: usize,
    /// The collider that stands for it in the world, which it does not run into, or 0.
    pub collider: c8ColliderId,
    /// The direction against gravity. The default is y.
    pub up: [f32; 3],
    /// The steepest ground that it stands on, in radians. The default is 50 degrees.
    pub max_slope: f32,
    /// The highest step that it walks up. The default is 0.3.
    pub step_height: f32,
    /// How far it is pulled down to stay on the ground. The default is 0.3.
    pub snap_distance: f32,
    /// The gap that it keeps. The default is 0.01.
    pub skin: f32,
}

impl Grows for c8CharacterOptions {}

impl Options for c8CharacterOptions {
    const DEFAULT: Self = Self {
        size: 0,
        collider: 0,
        up: [0.0, 1.0, 0.0],
        max_slope: 50f32.to_radians(),
        step_height: 0.3,
        snap_distance: 0.3,
        skin: 0.01,
    };
}

/// Fills in the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_character_options_default(
    options: *mut c8CharacterOptions,
    size: usize,
) -> c8Status {
    unsafe { write_default(options, size) }
}

/// A wall, a ceiling or a steep slope that a character ran into.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8CharacterHit {
    /// The collider.
    pub collider: c8Identity,
    /// Its piece.
    pub part: c8Part,
    /// Its point.
    pub point: [f32; 3],
    /// The unit normal out of it.
    pub normal: [f32; 3],
    /// How much further the character would have gone against the normal.
    pub blocked: f32,
}

/// What came of a character's move.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8Movement {
    /// What it stands on. The id is 0 in the air.
    pub ground: c8Identity,
    /// The piece of that.
    pub ground_part: c8Part,
    /// The unit normal of its surface.
    pub ground_normal: [f32; 3],
    /// Where it ends.
    pub pose: c8Pose,
    /// How far its ground carried it.
    pub carried: [f32; 3],
    /// How deep it is in what it could not be pushed out of.
    pub depth: f32,
    /// How many of the hits count.
    pub hit_count: u32,
    /// What turned it aside.
    pub hits: [c8CharacterHit; C8_MAX_CHARACTER_HITS],
}

impl Grows for c8Movement {}

fn movement<const D: usize>(it: &Movement<D>) -> c8Movement {
    let hit = |it: &CharacterHit<D>| c8CharacterHit {
        collider: it.collider().into(),
        part: it.part().into(),
        point: padded(it.point()),
        normal: padded(it.normal()),
        blocked: it.blocked(),
    };
    c8Movement {
        ground: it.ground().map(|it| it.collider().into()).unwrap_or_default(),
        ground_part: it.ground().map(|it| it.part().into()).unwrap_or_default(),
        ground_normal: padded_or_zero(it.ground().map(|it| it.normal())),
        pose: it.pose().into(),
        carried: padded(it.carried()),
        depth: it.depth(),
        hit_count: it.hits().len().min(C8_MAX_CHARACTER_HITS) as u32,
        hits: std::array::from_fn(|k| it.hits().get(k).map(hit).unwrap_or_default()),
    }
}

impl c8CharacterOptions {
    fn character<const D: usize>(
        &self,
        shape: &collide8::Shape<D>,
        pose: c8Pose,
    ) -> Outcome<Character<D>> {
        let options = CharacterOptions::default()
            .with_up(truncated::<_, D>(self.up))
            .with_max_slope(self.max_slope)
            .with_step_height(self.step_height)
            .with_snap_distance(self.snap_distance)
            .with_skin(self.skin);
        let character = Character::new(shape, pose.valid()?, options)?;
        Ok(if self.collider == 0 {
            character
        } else {
            character.with_collider(collider(self.collider)?)
        })
    }
}

/// A character in the air. The options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_character_create(
    shape: *const c8Shape,
    pose: c8Pose,
    options: *const c8CharacterOptions,
    out: *mut *mut c8Character,
) -> c8Status {
    unsafe {
        create(out, || {
            let options = read_options(options)?;
            Ok(c8Character(match &object(shape, "the shape")?.0 {
                Either::Planar(shape) => Either::Planar(options.character(shape, pose)?),
                Either::Spatial(shape) => Either::Spatial(options.character(shape, pose)?),
            }))
        })
    }
}

/// A copy that goes on exactly as the original does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_character_clone(
    character: *const c8Character,
    out: *mut *mut c8Character,
) -> c8Status {
    unsafe { create(out, || object(character, "the character").cloned()) }
}

/// Destroys a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_character_destroy(character: *mut c8Character) {
    unsafe { destroy(character) }
}

/// Turns or shifts a character. If it does not keep its ground, it is then in the air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_character_set_pose(
    character: *mut c8Character,
    pose: c8Pose,
    keeps_ground: bool,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(character, "the character")?.0, it => match keeps_ground {
            true => it.set_pose(pose.valid()?),
            false => it.teleport(pose.valid()?),
        });
        Ok(())
    })
}

/// While this is on, one-way colliders do not hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_character_set_dropping(
    character: *mut c8Character,
    is_dropping: bool,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(character, "the character")?.0, it => it.set_dropping(is_dropping));
        Ok(())
    })
}

/// Gives a character another shape with its feet where they are, if that has room, as to crouch or stand up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_reshape_character(
    world: *const c8World,
    options: *const c8QueryOptions,
    character: *mut c8Character,
    shape: *const c8Shape,
    has_room: *mut bool,
) -> c8Status {
    on_world!(world => {
        let (own, has_room) = (character_mut::<D>(character)?, Place::new(has_room, "has_room")?);
        let reshaped = own.with_shape(self::shape::<D>(shape)?)?;
        let fits = query(world, options)?.has_room(&reshaped)?;
        if fits {
            *own = reshaped;
        }
        has_room.put(fits)?;
    })
}

unsafe fn character_mut<'a, const D: usize>(
    character: *mut c8Character,
) -> Outcome<&'a mut Character<D>> {
    let any: &mut dyn std::any::Any =
        with!(&mut unsafe { object_mut(character, "the character") }?.0, it => it);
    any.downcast_mut().ok_or_else(|| Failure::invalid("the character is of the other dimension"))
}

/// Moves each character by as much of its motion as it can, and gives its `c8Movement`. A motion is a float for
/// each dimension, and includes the fall or the jump.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_move_characters(
    world: *const c8World,
    options: *const c8QueryOptions,
    characters: *const *mut c8Character,
    motions: c8Strided,
    count: usize,
    movements: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let pointers = list(characters, count, "characters")?;
        let crowd = pointers.iter().map(|&it| character_mut::<D>(it).cloned());
        let crowd = crowd.collect::<Outcome<Vec<_>>>()?;
        let motions = Vec::from_iter(motions.read::<[f32; D]>(count, "motions")?);
        let output = Writer::new(movements, "movements")?.require_room(count)?;
        let mut answers = Vec::new();
        query(world, options)?.move_characters(&crowd, &motions, &mut answers)?;
        // No character moves unless all can, since a call that fails changes nothing.
        let answers = answers.into_iter().enumerate().map(|(index, answer)| {
            answer.map_err(|error| Failure::from(error).at("character", index))
        });
        let answers = answers.collect::<Outcome<Vec<_>>>()?;
        for (&pointer, movement) in pointers.iter().zip(&answers) {
            character_mut::<D>(pointer)?.apply(movement);
        }
        output.write_all(answers.iter().map(movement))?;
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_those_of_the_rust_library() {
        let (ours, rust) = (c8CharacterOptions::DEFAULT, CharacterOptions::<3>::default());
        assert_eq!(ours.up, rust.up());
        assert_eq!(
            [ours.max_slope, ours.step_height, ours.snap_distance, ours.skin],
            [rust.max_slope(), rust.step_height(), rust.snap_distance(), rust.skin()]
        );
    }
}
