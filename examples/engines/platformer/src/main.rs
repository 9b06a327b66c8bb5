//! A small platformer on the character controller, in a macroquad window.
//!
//! `just engine platformer [PICTURE.png]`. With a picture, it plays itself up to the ferry, saves that frame
//! and ends.

mod game;
mod level;

use std::error::Error;
use std::{env, fs, process};

use collide8::{Collider, ShapeKind};
use macroquad::prelude::*;

use game::{FRAME, Game, Input};
use level::{Kind, SIZE};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The pixels of a tile.
const SCALE: f32 = 40.0;
const FRAMES_TO_A_PICTURE: usize = 390;
const NIGHT: Color = Color::from_hex(0x0f172a);

fn window() -> Conf {
    let [window_width, window_height] = (SIZE * SCALE).as_ivec2().to_array();
    let window_title = "collide8".into();
    Conf { window_title, window_width, window_height, window_resizable: false, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() {
    let outcome = match env::args().nth(1) {
        Some(path) => take_picture(&path).map_err(|cause| format!("{path}: {cause}").into()),
        None => play().await,
    };
    if let Err(cause) = outcome {
        eprintln!("error: {cause}");
        process::exit(1);
    }
}

async fn play() -> Outcome<()> {
    let (mut game, mut time_left) = (Game::new()?, 0.0);
    while !is_key_pressed(KeyCode::Escape) {
        let axis = |key: KeyCode| f32::from(is_key_down(key));
        let run = axis(KeyCode::Right) - axis(KeyCode::Left);
        let input =
            Input { run, jump: is_key_down(KeyCode::Space), down: is_key_down(KeyCode::Down) };
        time_left += get_frame_time().min(0.1);
        while time_left >= FRAME {
            game.step(input)?;
            time_left -= FRAME;
        }
        draw(&game)?;
        next_frame().await;
    }
    Ok(())
}

fn take_picture(path: &str) -> Outcome<()> {
    if !path.ends_with(".png") {
        return Err("the picture's name must end in .png".into());
    }
    fs::File::options().create(true).append(true).open(path)?;
    let mut game = Game::new()?;
    (0..FRAMES_TO_A_PICTURE).try_for_each(|_| game.step(game.autopilot()))?;
    draw(&game)?;
    get_screen_data().export_png(path);
    Ok(())
}

fn draw(game: &Game) -> Outcome<()> {
    clear_background(NIGHT);
    for &(handle, kind) in &game.level.colliders {
        let collider = game.level.world.get(handle)?;
        let color = match kind {
            Kind::Rock => 0x475569,
            Kind::Shelf => 0x4ade80,
            Kind::Ferry => 0xc084fc,
            Kind::Box => 0xfb923c,
            Kind::Coin => 0xfde047,
            Kind::Player => 0x38bdf8,
        };
        if collider.is_enabled() {
            fill(&collider, Color::from_hex(color));
        }
    }
    let coins = format!("{} of {} coins", game.coins, game.level.all(Kind::Coin).count());
    let keys = "Arrows run and crouch. Space jumps; with Down it drops through a shelf.";
    draw_text(format!("{coins}.  {keys}"), SCALE, 28.0, 28.0, WHITE);
    Ok(())
}

fn fill(collider: &Collider<2>, color: Color) {
    let on_screen = |local: Vec2| {
        let [x, y] = collider.pose().transform_point(local);
        vec2(x, SIZE.y - y) * SCALE
    };
    let block = |low: Vec2, high: Vec2| {
        let (corner, size) = (on_screen(vec2(low.x, high.y)), (high - low) * SCALE);
        draw_rectangle(corner.x, corner.y, size.x, size.y, color);
    };
    let disc = |center: [f32; 2], radius: f32| {
        let center = on_screen(center.into());
        draw_circle(center.x, center.y, radius * SCALE, color);
    };
    match collider.shape().kind() {
        ShapeKind::Ball(ball) => disc(ball.center(), ball.radius()),
        ShapeKind::Cuboid(cuboid) => {
            block(-Vec2::from(cuboid.half_extents()), cuboid.half_extents().into())
        }
        ShapeKind::Capsule(capsule) => {
            let half = vec2(capsule.radius(), capsule.ends()[0][1].abs());
            block(-half, half);
            capsule.ends().iter().for_each(|&end| disc(end, capsule.radius()));
        }
        ShapeKind::Hull(slope) => {
            let [a, b, c] = [0, 1, 2].map(|k| on_screen(slope.vertices()[k].into()));
            draw_triangle(a, b, c, color);
        }
        ShapeKind::VoxelGrid(tiles) => {
            let corners = tiles.cells().map(|(at, _)| UVec2::from(at).as_vec2());
            corners.for_each(|corner| block(corner, corner + 1.0));
        }
        _ => {}
    }
}
