//! The scenes. None of them knows of a window: each takes input, and gives a [`Picture`].

mod answers;
pub mod characters;
mod course;
mod floors;
mod heap;
pub mod query;
pub mod snapshot;
mod tiles;

use collide8::{Dim, Pose};
use collide8_examples::solver::Moved;
use macroquad::math::Vec3;

use crate::Outcome;
use crate::camera::{Camera, Sight};
use crate::objects::Picked;
use crate::picture::Picture;
use crate::space::{Placement, Space};
use crate::timing::Timing;
use query::{Query, QueryScene};

/// The seconds of a step.
pub const STEP: f32 = 1.0 / 60.0;

/// What the user does during a step.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Where the player should go: level, and of unit length or zero.
    pub walk: Vec3,
    pub jump: bool,
    /// The object that the pointer holds, which the scene should not move.
    pub held: Option<usize>,
}

/// A row of buttons, of which one is chosen.
pub struct Choice {
    pub name: &'static str,
    pub options: Vec<&'static str>,
    pub chosen: usize,
}

pub trait Scene {
    /// A sentence on what there is to see and do.
    fn hint(&self) -> &'static str;

    fn camera(&self) -> Outcome<Camera>;

    /// Whether there are so many contacts that their ids would hide them.
    fn is_crowded(&self) -> bool {
        false
    }

    /// Whether the backs of triangles would hide what is inside.
    fn is_seen_from_inside(&self) -> bool {
        false
    }

    /// What the camera follows while the player walks.
    fn focus(&self) -> Option<Vec3> {
        None
    }

    fn choices(&self) -> Vec<Choice> {
        Vec::new()
    }

    /// Takes an option of one of the [`choices`](Self::choices), both by their places.
    fn choose(&mut self, _choice: usize, _option: usize) -> Outcome<()> {
        Ok(())
    }

    fn step(&mut self, input: Input, timing: &mut Timing) -> Outcome<()>;

    /// The objects as they are now, without any answers.
    fn picture(&self) -> Outcome<Picture>;

    /// Asks the scene's queries, and adds their answers to its picture.
    fn detect(&mut self, timing: &mut Timing, picture: &mut Picture) -> Outcome<()>;

    fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>>;

    fn place(&mut self, object: usize, at: Placement) -> Outcome<()>;
}

/// A scene that needs no file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Query(Query),
    Tiles,
    Characters,
    Heap,
}

impl Preset {
    pub const ALL: [Self; 11] = [
        Self::Query(Query::Overlap),
        Self::Query(Query::Distance),
        Self::Query(Query::Penetration),
        Self::Query(Query::Manifold),
        Self::Query(Query::Cast),
        Self::Query(Query::Impact),
        Self::Query(Query::Ray),
        Self::Query(Query::Point),
        Self::Tiles,
        Self::Characters,
        Self::Heap,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Query(query) => query.name(),
            Self::Tiles => "Tile map",
            Self::Characters => "Characters",
            Self::Heap => "Heap",
        }
    }

    pub fn build<const D: usize>(self) -> Outcome<Box<dyn Scene>>
    where
        Dim<D>: Space<D>,
        Pose<D>: Moved<D>,
    {
        Ok(match self {
            Self::Query(query) => Box::new(QueryScene::<D>::new(query)?),
            Self::Tiles => Box::new(tiles::Tiles::<D>::new(true)?),
            Self::Characters => Box::new(characters::Characters::new(course::built_in::<D>()?)?),
            Self::Heap => Box::new(heap::Heap::<D>::new()?),
        })
    }
}
