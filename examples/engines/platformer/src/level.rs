//! The level, drawn in letters. A unit is a tile, and y is up.

use collide8::{Ball, Collider, Cuboid, Handle, Polygon, Pose, VoxelGrid, d2};
use macroquad::math::{Vec2, vec2};

use crate::Outcome;

/// `#` is a tile, `/` and `\` are slopes, `=` is a one-way shelf, `M` a ferry, `B` a box and `o` a coin.
const MAP: [&str; 14] = [
    r"################################",
    r"#                              #",
    r"#                              #",
    r"#                              #",
    r"#                              #",
    r"#  o                        o  #",
    r"# ===   ====   ====   ===  ====#",
    r"#                              #",
    r"#          o                   #",
    r"#                          ====#",
    r"#  ###    /##\                 #",
    r"#S  o    /####\         B  o   #",
    r"################M     ##########",
    r"################      ##########",
];
pub const SIZE: Vec2 = vec2(32.0, 14.0);
/// How far the ferry goes.
pub const CROSSING: f32 = 4.0;

/// What a collider is, as its user data.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Rock,
    Shelf,
    Ferry,
    Box,
    Coin,
    Player,
}

pub struct Level {
    pub world: d2::World,
    pub colliders: Vec<(Handle, Kind)>,
    pub start: Vec2,
}

impl Level {
    pub fn new() -> Outcome<Self> {
        let letter = |[x, y]: [u32; 2]| MAP[MAP.len() - 1 - y as usize].as_bytes()[x as usize];
        let size = SIZE.as_uvec2().to_array();
        let tiles = VoxelGrid::from_fn(size, [1.0; 2], |at| (letter(at) == b'#').then_some(0))?;
        let mut level = Self { world: d2::World::new(), colliders: Vec::new(), start: Vec2::ZERO };
        level.add(Kind::Rock, Collider::new(tiles).fixed())?;

        for at in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])) {
            let middle = vec2(at[0] as f32, at[1] as f32) + 0.5;
            let slope = |peak: f32| Polygon::new([[-0.5, -0.5], [0.5, -0.5], [peak, 0.5]]);
            let plank = |half_length: f32| Collider::new(Cuboid::new([half_length, 0.1])).fixed();
            let (kind, collider, offset) = match letter(at) {
                b'/' => (Kind::Rock, Collider::new(slope(0.5)?).fixed(), Vec2::ZERO),
                b'\\' => (Kind::Rock, Collider::new(slope(-0.5)?).fixed(), Vec2::ZERO),
                b'=' => (Kind::Shelf, plank(0.5).one_way([0.0, 1.0]), vec2(0.0, 0.4)),
                b'M' => (Kind::Ferry, plank(1.0), vec2(0.5, 0.4)),
                b'B' => (Kind::Box, Collider::new(Cuboid::new([0.49; 2])), Vec2::ZERO),
                b'o' => (Kind::Coin, Collider::new(Ball::from_radius(0.25)).sensor(), Vec2::ZERO),
                b'S' => {
                    level.start = middle + vec2(0.0, 0.4);
                    continue;
                }
                _ => continue,
            };
            level.add(kind, collider.at(Pose::at(middle + offset)))?;
        }
        Ok(level)
    }

    pub fn add(&mut self, kind: Kind, collider: Collider<2>) -> Outcome<Handle> {
        let handle = self.world.insert(collider.with_user_data(kind as u64))?;
        self.colliders.push((handle, kind));
        Ok(handle)
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Handle> {
        self.colliders.iter().filter(move |it| it.1 == kind).map(|it| it.0)
    }
}
