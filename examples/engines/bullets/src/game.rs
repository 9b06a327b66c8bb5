//! Two fleets that fire at each other. All that is collide8's is in this file.

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use collide8::{Ball, Collider, Cuboid, EventKind, Filter, Handle, Polygon, Pose, WorldError, d2};
use macroquad::math::{Vec2, vec2};

pub const ARENA: Vec2 = vec2(1280.0, 720.0);
pub const SHIELD_RADIUS: f32 = 60.0;
/// The corners of a ship.
pub const HULL: [Vec2; 4] =
    [vec2(22.0, 0.0), vec2(-6.0, 15.0), vec2(-15.0, 0.0), vec2(-6.0, -15.0)];
pub const BULLETS: usize = 50_000;
const SHIPS: usize = 6;
const BULLET_SPEED: f32 = 130.0;

/// The layers. Bullets never meet bullets, so the world does not even look for such pairs.
const SHIP_LAYERS: [u64; 2] = [1, 2];
const BULLET_LAYERS: [u64; 2] = [4, 8];
const SCENERY_LAYER: u64 = 16;

/// A bullet's user data is its index. The rest come after the bullets.
const WALL: u64 = BULLETS as u64;
const SHIELD: u64 = WALL + 1;
const FIRST_SHIP: u64 = SHIELD + 1;

/// Ships and bullets take turns between the two teams.
pub fn team_of(index: usize) -> usize {
    index % 2
}

#[derive(Clone, Copy, Default)]
pub struct Bullet {
    pub position: Vec2,
    velocity: Vec2,
    /// From the shield's `Begin` to its `End`. It slows the bullet.
    pub is_in_shield: bool,
}

pub struct Ship {
    pub pose: Pose<2>,
    pub hits: u32,
    handle: Handle,
}

pub struct Game {
    pub bullets: Vec<Bullet>,
    pub ships: Vec<Ship>,
    pub world: d2::World,
    /// What the last frame spent in the world, from the poses going in to the events coming out.
    pub collision_time: Duration,
    bullet_handles: Vec<Handle>,
    bullet_poses: Vec<Pose<2>>,
    shield: Handle,
    clock: f32,
}

impl Game {
    pub fn new() -> Result<Self, Box<dyn std::error::Error>> {
        let mut world = d2::World::new();
        let scenery = Filter::new(SCENERY_LAYER, BULLET_LAYERS[0] | BULLET_LAYERS[1]);
        // Four slabs the size of the arena close it in.
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let wall = Collider::new(Cuboid::new(0.5 * ARENA)).at(Pose::at((side + 0.5) * ARENA));
            world.insert(wall.fixed().with_filter(scenery).with_user_data(WALL))?;
        }
        let shield = Collider::new(Ball::from_radius(SHIELD_RADIUS)).sensor();
        let shield = world.insert(shield.with_filter(scenery).with_user_data(SHIELD))?;

        let (hull, mut ships) = (d2::Shape::from(Polygon::new(HULL)?), Vec::new());
        for index in 0..SHIPS {
            let (team, pose) = (team_of(index), course(index, 0.0));
            let filter = Filter::new(SHIP_LAYERS[team], BULLET_LAYERS[1 - team]);
            let ship = Collider::new(hull.clone()).at(pose).with_filter(filter);
            let handle = world.insert(ship.with_user_data(FIRST_SHIP + index as u64))?;
            ships.push(Ship { pose, hits: 0, handle });
        }

        let (mut bullets, mut bullet_handles) = (Vec::new(), Vec::new());
        for index in 0..BULLETS {
            let team = team_of(index);
            let filter = Filter::new(BULLET_LAYERS[team], SHIP_LAYERS[1 - team] | SCENERY_LAYER);
            let bullet = Collider::new(Ball::from_radius(1.0)).with_filter(filter);
            bullet_handles.push(world.insert(bullet.with_user_data(index as u64))?);
            // Begin as if the battle had gone on for a while.
            let age = 2.0 * index as f32 / BULLETS as f32;
            let fired = fire(index, -age);
            bullets.push(Bullet { position: fired.position + age * fired.velocity, ..fired });
        }
        let (bullet_poses, collision_time) = (Vec::new(), Duration::ZERO);
        Ok(Self {
            bullets,
            ships,
            world,
            collision_time,
            bullet_handles,
            bullet_poses,
            shield,
            clock: 0.0,
        })
    }

    /// Moves everything on by `time` seconds, and the shield to a new place.
    pub fn step(&mut self, time: f32, shield: Vec2) -> Result<(), WorldError> {
        self.clock += time;
        self.bullet_poses.clear();
        for bullet in &mut self.bullets {
            bullet.position +=
                bullet.velocity * if bullet.is_in_shield { 0.3 * time } else { time };
            self.bullet_poses.push(Pose::at(bullet.position));
        }

        let start = Instant::now();
        for (index, ship) in self.ships.iter_mut().enumerate() {
            ship.pose = course(index, self.clock);
            self.world.set_pose(ship.handle, ship.pose)?;
        }
        self.world.set_pose(self.shield, Pose::at(shield))?;
        self.world.set_poses(&self.bullet_handles, &self.bullet_poses)?;
        self.world.update()?;
        self.collision_time = start.elapsed();

        for event in self.world.events() {
            let (a, b) = (event.a().user_data(), event.b().user_data());
            let (index, other) = (a.min(b) as usize, a.max(b));
            let is_begin = event.kind() == EventKind::Begin;
            if other == SHIELD {
                self.bullets[index].is_in_shield = is_begin;
            } else if is_begin {
                let is_in_shield = self.bullets[index].is_in_shield;
                self.bullets[index] = Bullet { is_in_shield, ..fire(index, self.clock) };
                if let Some(ship) = other.checked_sub(FIRST_SHIP) {
                    self.ships[ship as usize].hits += 1;
                }
            }
        }
        Ok(())
    }
}

/// Where a ship is at some time: all go round one ellipse.
fn course(ship: usize, clock: f32) -> Pose<2> {
    let angle = 0.1 * clock + TAU * ship as f32 / SHIPS as f32;
    Pose::from_angle(ARENA * (0.5 + 0.32 * Vec2::from_angle(angle)), angle + 0.25 * TAU)
}

/// A bullet as it leaves one of the five turning barrels of its ship.
fn fire(index: usize, clock: f32) -> Bullet {
    let (ship, barrel) = (index % SHIPS, index / SHIPS % 5);
    let scatter = 0.08 * (0.618 * index as f32).fract();
    let angle = [0.7, -0.7][team_of(ship)] * clock + TAU * barrel as f32 / 5.0 + scatter;
    let (position, velocity) =
        (course(ship, clock).position().into(), BULLET_SPEED * Vec2::from_angle(angle));
    Bullet { position, velocity, is_in_shield: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_keep_bullets_in_the_arena_and_tell_who_is_in_the_shield() {
        let (mut game, shield) = (Game::new().unwrap(), 0.5 * ARENA);
        (0..120).for_each(|_| game.step(1.0 / 60.0, shield).unwrap());
        for (bullet, tested) in game.bullets.iter().zip(&game.bullet_poses) {
            assert!(bullet.position.cmpge(Vec2::ZERO).all() && bullet.position.cmple(ARENA).all());
            let gap = shield.distance(tested.position().into()) - SHIELD_RADIUS - 1.0;
            assert!(gap.abs() < 1e-3 || bullet.is_in_shield == (gap < 0.0));
        }
        assert!(game.bullets.iter().any(|bullet| bullet.is_in_shield));
        assert!(game.ships.iter().all(|ship| ship.hits > 0));
    }
}
