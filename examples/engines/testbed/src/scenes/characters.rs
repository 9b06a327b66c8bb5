//! A player and a crowd on the character controller.

use std::convert::identity;
use std::f32::consts::TAU;

use collide8::{Capsule, Character, CharacterOptions, Dim, Identity, Movement, Pose, TriangleMesh};
use macroquad::math::{Vec3, vec3};
use macroquad::rand::RandGenerator;

use super::course::{self, Course, Elevator};
use super::{Choice, Input, STEP, Scene};
use crate::Outcome;
use crate::camera::{Camera, Sight};
use crate::kinds::Figure;
use crate::objects::Picked;
use crate::palette::{self, GREEN, RED, YELLOW};
use crate::picture::{Mark, Picture};
use crate::space::{Placement, Space, lift, lower};
use crate::timing::{Method, Timing};

/// The sizes of crowd in 2D and in 3D. The player is one of it.
const CROWDS: [[(&str, usize); 3]; 2] =
    [[("1", 1), ("6", 6), ("16", 16)], [("1", 1), ("48", 48), ("256", 256)]];
const PLAYER: usize = 0;
const HALF_HEIGHT: f32 = 0.5;
const RADIUS: f32 = 0.35;
const GRAVITY: f32 = 20.0;
const JUMP_SPEED: f32 = 8.5;
const PLAYER_SPEED: f32 = 6.0;
const CROWD_SPEED: f32 = 2.5;
/// How far over a floor a character starts.
const DROP: f32 = 0.3;
const TRIES_FOR_ROOM: usize = 50;
/// How far under the level a character falls before it starts again.
const FALL: f32 = 10.0;

struct Walker<const D: usize> {
    object: usize,
    heading: Vec3,
    rise: f32,
    last_move: Option<Movement<D>>,
}

/// Makes a level again, with y or z up.
type Rebuild<const D: usize> = Box<dyn Fn(bool) -> Outcome<Course<D>>>;

/// A level from a file.
struct LevelFile<const D: usize> {
    rebuild: Rebuild<D>,
    is_z_up: bool,
}

pub struct Characters<const D: usize> {
    course: Course<D>,
    file: Option<LevelFile<D>>,
    /// The place of the chosen size of crowd.
    crowd: usize,
    characters: Vec<Character<D>>,
    walkers: Vec<Walker<D>>,
    random: RandGenerator,
    time: f32,
}

impl Characters<3> {
    pub fn on_mesh(mesh: &TriangleMesh) -> Outcome<Self> {
        let mesh = mesh.clone();
        let rebuild: Rebuild<3> = Box::new(move |is_z_up| course::of_mesh(&mesh, is_z_up));
        let scene = Self::new(rebuild(false)?)?;
        Ok(Self { file: Some(LevelFile { rebuild, is_z_up: false }), ..scene })
    }
}

impl<const D: usize> Characters<D>
where
    Dim<D>: Space<D>,
{
    pub fn new(course: Course<D>) -> Outcome<Self> {
        let (characters, walkers, random) = (Vec::new(), Vec::new(), RandGenerator::new());
        random.srand(8);
        let mut scene =
            Self { course, file: None, crowd: 1, characters, walkers, random, time: 0.0 };
        scene.fill_crowd()?;
        Ok(scene)
    }

    /// Adds or removes characters, which are the last objects, until there are as many as chosen.
    fn fill_crowd(&mut self) -> Outcome<()> {
        let count = CROWDS[D - 2][self.crowd].1;
        self.characters.truncate(count);
        for _ in self.walkers.drain(self.characters.len()..) {
            self.course.objects.remove_last()?;
        }
        let figure = Figure::new(Capsule::upright(HALF_HEIGHT, RADIUS))?;
        for number in self.walkers.len()..count {
            let (at, color) =
                (self.start()?, if number == PLAYER { YELLOW } else { palette::nth(number) });
            let object = self.course.objects.add(&figure, at, color, identity)?;
            let character =
                Character::new(&figure.shape, Dim::<D>::pose(at), CharacterOptions::default())?;
            self.characters.push(character.with_collider(self.course.objects.list[object].handle));
            self.walkers.push(Walker {
                object,
                heading: self.any_heading(),
                rise: 0.0,
                last_move: None,
            });
        }
        Ok(())
    }

    /// Over a floor, and clear of all else if such a place is soon found.
    fn start(&self) -> Outcome<Placement> {
        let over_a_floor =
            || self.course.floors.any_point(&self.random) + Vec3::Y * (HALF_HEIGHT + RADIUS + DROP);
        let (query, shape) =
            (self.course.objects.world.query(), Capsule::upright(HALF_HEIGHT, RADIUS));
        for _ in 0..TRIES_FOR_ROOM {
            let place = over_a_floor();
            if !query.overlap_shape_any(shape, &Pose::at(lower::<D>(place)))? {
                return Ok(place.into());
            }
        }
        Ok(over_a_floor().into())
    }

    fn any_heading(&self) -> Vec3 {
        let (sin, cos) = self.random.gen_range(0.0, TAU).sin_cos();
        if D == 2 { Vec3::X * cos.signum() } else { vec3(cos, 0.0, sin) }
    }

    fn motions(&mut self, input: Input) -> Vec<[f32; D]> {
        let mut motions = Vec::new();
        for (number, walker) in self.walkers.iter_mut().enumerate() {
            let (velocity, jumps) = match number {
                PLAYER => (input.walk * PLAYER_SPEED, input.jump),
                _ => (walker.heading * CROWD_SPEED, self.random.gen_range(0, 400) == 0),
            };
            if self.characters[number].ground().is_some() {
                walker.rise = if jumps { JUMP_SPEED } else { 0.0 };
            }
            walker.rise -= GRAVITY * STEP;
            motions.push(lower((velocity + Vec3::Y * walker.rise) * STEP));
        }
        motions
    }

    fn moves(&self, motions: &[[f32; D]], method: Method) -> Outcome<Vec<Movement<D>>> {
        let first_walker = self.walkers[PLAYER].object as u64;
        let is_level = |collider: Identity| collider.user_data() < first_walker;
        let query = self.course.objects.world.query();
        // In 2D there is no way round each other.
        let query = if D == 2 { query.with_predicate(&is_level) } else { query };
        let mut moves = Vec::new();
        if method == Method::Batch {
            query.move_characters(&self.characters, motions, &mut moves)?;
        } else {
            let each = self.characters.iter().zip(motions);
            moves.extend(each.map(|(character, &motion)| query.move_character(character, motion)));
        }
        Ok(moves.into_iter().collect::<Result<_, _>>()?)
    }

    fn apply(&mut self, number: usize, movement: Movement<D>) -> Outcome<()> {
        let (new_heading, walker) = (self.any_heading(), &mut self.walkers[number]);
        let progress = lift(movement.translation()).dot(walker.heading);
        if progress < 0.3 * CROWD_SPEED * STEP {
            walker.heading = new_heading;
        }
        if movement.hits().iter().any(|hit| hit.normal()[1] < -0.5) {
            walker.rise = walker.rise.min(0.0);
        }
        let (object, pose) = (walker.object, movement.pose());
        self.characters[number].apply(&movement);
        walker.last_move = Some(movement);
        if pose.position()[1] < self.course.bottom - FALL {
            return self.place(object, self.start()?);
        }
        self.course.objects.set_pose(object, pose)
    }
}

impl<const D: usize> Scene for Characters<D>
where
    Dim<D>: Space<D>,
{
    fn hint(&self) -> &'static str {
        "The arrows walk the player, and Space jumps. Green points are ground, and red ones were hit."
    }

    fn camera(&self) -> Outcome<Camera> {
        Ok(self.course.camera)
    }

    fn is_crowded(&self) -> bool {
        true
    }

    fn is_seen_from_inside(&self) -> bool {
        self.course.has_fronts_up
    }

    fn focus(&self) -> Option<Vec3> {
        self.file.as_ref().map(|_| lift(self.characters[PLAYER].pose().position()))
    }

    fn choices(&self) -> Vec<Choice> {
        let options = CROWDS[D - 2].map(|(name, _)| name).to_vec();
        let mut choices = vec![Choice { name: "Characters", options, chosen: self.crowd }];
        if let Some(LevelFile { is_z_up, .. }) = self.file {
            choices.push(Choice {
                name: "Up in the file",
                options: vec!["y", "z"],
                chosen: is_z_up.into(),
            });
        }
        choices
    }

    fn choose(&mut self, choice: usize, option: usize) -> Outcome<()> {
        match &mut self.file {
            Some(LevelFile { rebuild, is_z_up }) if choice == 1 => {
                self.course = rebuild(option == 1)?;
                *is_z_up = option == 1;
                self.characters.clear();
                self.walkers.clear();
            }
            _ => self.crowd = option,
        }
        self.fill_crowd()
    }

    fn step(&mut self, input: Input, timing: &mut Timing) -> Outcome<()> {
        if let Some(Elevator { object, rest }) =
            self.course.elevator.filter(|it| input.held != Some(it.object))
        {
            self.time += STEP;
            self.course
                .objects
                .place(object, rest.shifted(Vec3::Y * elevator_height(self.time)))?;
        }
        let (motions, method) = (self.motions(input), timing.method());
        let moves = timing.time("moves", || self.moves(&motions, method))?;
        for (number, movement) in moves.into_iter().enumerate() {
            if input.held != Some(self.walkers[number].object) {
                self.apply(number, movement)?;
            }
        }
        timing.time("update", || self.course.objects.world.update())?;
        Ok(())
    }

    fn picture(&self) -> Outcome<Picture> {
        Ok(Picture { readout: self.course.notes.clone(), ..self.course.objects.picture()? })
    }

    fn detect(&mut self, _: &mut Timing, picture: &mut Picture) -> Outcome<()> {
        for movement in self.walkers.iter().filter_map(|walker| walker.last_move.as_ref()) {
            let hits = movement.hits().iter().map(|hit| (hit.point(), hit.normal(), RED));
            let ground = movement.ground().map(|it| (it.point(), it.normal(), GREEN));
            for (point, normal, color) in hits.chain(ground) {
                let (at, normal) = (lift(point), lift(normal));
                picture.marks.extend([Mark::Normal { at, normal }, Mark::Point(at, color)]);
            }
        }
        let above_player = lift(self.characters[PLAYER].pose().position()) + Vec3::Y * 1.6;
        picture.marks.push(Mark::Name(above_player, "Player"));
        let standing = self.characters.iter().filter(|it| it.ground().is_some()).count();
        picture.note("on the ground", format!("{standing} of {}", self.characters.len()));
        picture.note_vector("player", self.characters[PLAYER].pose().position());
        Ok(())
    }

    fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>> {
        self.course.objects.pick(sight)
    }

    fn place(&mut self, object: usize, mut at: Placement) -> Outcome<()> {
        if let Some(number) = self.walkers.iter().position(|walker| walker.object == object) {
            // A character stays upright.
            at = at.position.into();
            self.characters[number].teleport(Dim::<D>::pose(at));
            (self.walkers[number].rise, self.walkers[number].last_move) = (0.0, None);
        }
        if let Some(elevator) = self.course.elevator.as_mut().filter(|it| it.object == object) {
            elevator.rest = at.shifted(Vec3::NEG_Y * elevator_height(self.time));
        }
        self.course.objects.place(object, at)
    }
}

fn elevator_height(time: f32) -> f32 {
    1.8 * (1.0 - (0.7 * time).cos())
}
