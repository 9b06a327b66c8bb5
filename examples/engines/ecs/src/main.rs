//! A player runs past coins, and despawns each that it touches. `mirror.rs` is the part to copy.
//!
//! `just engine ecs`

mod mirror;
#[cfg(test)]
mod tests;

use bevy_ecs::message::{MessageRegistry, message_update_system};
use bevy_ecs::prelude::*;
use collide8::{Ball, Capsule, Collider};
use glam::Vec3;

use mirror::{Collisions, Hitbox, Refused, Touch, Transform};

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Coin;

fn main() {
    println!("{} of 3 coins are left", play(80));
}

/// Returns how many coins are left after so many frames.
fn play(frames: usize) -> usize {
    let (mut world, mut schedule) = (ecs_world(), Schedule::default());
    schedule.add_systems((message_update_system, run, mirror::systems(), collect_coins).chain());

    let body = Hitbox(Collider::new(Capsule::upright(0.5, 0.4)));
    let player = world.spawn((Player, body, Transform::default())).id();
    for step in 1..=3 {
        let hitbox = Hitbox(Collider::new(Ball::from_radius(0.2)).sensor().fixed());
        world.spawn((
            Coin,
            hitbox,
            Transform { translation: 2.0 * step as f32 * Vec3::X, ..Transform::default() },
        ));
    }
    println!("the player is {player}");
    for _ in 0..frames {
        schedule.run(&mut world);
        world.clear_trackers();
    }
    world.query::<&Coin>().iter(&world).count()
}

fn ecs_world() -> World {
    let mut world = World::new();
    world.init_resource::<Collisions>();
    MessageRegistry::register_message::<Touch>(&mut world);
    MessageRegistry::register_message::<Refused>(&mut world);
    world
}

fn run(mut player: Single<&mut Transform, With<Player>>) {
    player.translation.x += 0.1;
}

fn collect_coins(
    mut touches: MessageReader<Touch>,
    coins: Query<(), With<Coin>>,
    mut commands: Commands,
) {
    for &touch in touches.read() {
        println!("{touch:?}");
        if let Touch::Began(a, b) = touch {
            for coin in [a, b].into_iter().filter(|&entity| coins.contains(entity)) {
                commands.entity(coin).try_despawn();
            }
        }
    }
}
