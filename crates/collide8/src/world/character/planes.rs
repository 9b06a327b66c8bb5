//! The planes that a character has met, and the nearest motion that they allow.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Wide};
use collide8_scalar::internal::least_push;

use super::body::Character;

/// The most sweeps in one slide. An inner corner needs three, and curved walls a few more.
pub const MAX_SWEEPS: usize = 6;
/// A plane whose normal leans less than this from straight down does not stop a level motion.
const LEAST_LEAN: f64 = 1e-4;

/// A unit normal, and the least that a position may be along it.
pub type Plane<const D: usize> = (Wide<D>, f64);

#[derive(Default)]
pub struct Planes<const D: usize>(pub ArrayVec<Plane<D>, { MAX_SWEEPS + 1 }>);

impl<const D: usize> Planes<D> {
    /// Each normal, with the least that a motion from `position` must go along it.
    fn seen_from(&self, position: Wide<D>) -> impl Iterator<Item = Plane<D>> + Clone {
        self.0.iter().map(move |&(normal, bound)| (normal, bound - normal.dot(position)))
    }

    /// The least change that makes a motion from `position` keep to them.
    pub fn correction(&self, position: Wide<D>, motion: Wide<D>) -> Wide<D> {
        let beyond = |(normal, least): Plane<D>| (normal, least - normal.dot(motion));
        least_push(
            &self.seen_from(position).map(beyond).collect::<ArrayVec<_, { MAX_SWEEPS + 1 }>>(),
        )
    }

    /// What becomes of a level motion. Walkable planes raise it and leave its heading and speed alone. All
    /// others turn it aside as upright walls would, so that none is climbed.
    pub fn walked(&self, character: &Character<D>, position: Wide<D>, motion: Wide<D>) -> Wide<D> {
        let (up, planes) = (character.up, self.seen_from(position));
        let floors = planes.clone().filter(|it| character.can_stand_on(it.0));
        let mut walls = ArrayVec::<_, { MAX_SWEEPS * MAX_SWEEPS }>::new();
        let mut add_wall = |normal: Wide<D>, least: f64| {
            let level = normal - up * normal.dot(up);
            let lean = level.length();
            if lean > LEAST_LEAN {
                walls.push((level / lean, (least - level.dot(motion)) / lean));
            }
        };
        for (normal, least) in planes.filter(|it| !character.can_stand_on(it.0)) {
            add_wall(normal, least);
            // Where a floor rises under a ceiling, the line in which they meet is a wall.
            for (floor, floor_least) in floors.clone().filter(|_| normal.dot(up) < 0.0) {
                let weight = -normal.dot(up) / floor.dot(up);
                add_wall(normal + floor * weight, least + floor_least * weight);
            }
        }
        let level = motion + least_push(&walls);
        let rises = floors.map(|(normal, least)| (least - normal.dot(level)) / normal.dot(up));
        level + up * rises.fold(0.0, f64::greater)
    }
}
