//! 50,000 bullets with layers and events, in a macroquad window. The mouse moves a sensor.
//!
//! `just engine bullets [PICTURE.png]`. With a picture, it plays ten seconds, saves the last frame and ends.

mod game;

use std::error::Error;
use std::{env, fs, process};

use macroquad::prelude::*;

use game::{ARENA, BULLETS, Game, HULL, SHIELD_RADIUS, team_of};

const NIGHT: Color = Color::from_hex(0x0f172a);
const TEAMS: [Color; 2] = [Color::from_hex(0x38bdf8), Color::from_hex(0xfb923c)];
const SHIELD: Color = Color::from_hex(0xfef08a);
const FRAMES_TO_A_PICTURE: usize = 600;

fn window() -> Conf {
    let (window_width, window_height) = (ARENA.x as i32, ARENA.y as i32);
    Conf {
        window_title: "collide8".into(),
        window_width,
        window_height,
        window_resizable: false,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(cause) = play(env::args().nth(1)).await {
        eprintln!("error: {cause}");
        process::exit(1);
    }
}

async fn play(picture: Option<String>) -> Result<(), Box<dyn Error>> {
    if let Some(path) = &picture {
        if !path.ends_with(".png") {
            return Err(format!("{path}: the picture's name must end in .png").into());
        }
        fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(|cause| format!("{path}: {cause}"))?;
    }
    let mut game = Game::new()?;
    let mut canvas = Image::gen_image_color(ARENA.x as u16, ARENA.y as u16, NIGHT);
    let texture = Texture2D::from_image(&canvas);
    let (mut shield, mut milliseconds) = (0.5 * ARENA, Vec2::ZERO);
    for frame in 1.. {
        let mut time = 1.0 / 60.0;
        if picture.is_none() {
            (time, shield) = (get_frame_time().min(0.05), mouse_position().into());
        }
        game.step(time, shield)?;
        let latest = 1000.0 * vec2(game.collision_time.as_secs_f32(), get_frame_time());
        milliseconds = milliseconds.lerp(latest, 0.05);

        plot_bullets(&game, &mut canvas);
        texture.update(&canvas);
        draw_texture(&texture, 0.0, 0.0, WHITE);
        draw_circle_lines(shield.x, shield.y, SHIELD_RADIUS, 2.0, SHIELD);
        draw_ships(&game);
        draw_status(&game, milliseconds);

        if let Some(path) = picture.as_ref().filter(|_| frame == FRAMES_TO_A_PICTURE) {
            get_screen_data().export_png(path);
            break;
        } else if is_key_pressed(KeyCode::Escape) {
            break;
        }
        next_frame().await;
    }
    Ok(())
}

/// Pixels in one texture are far quicker than 50,000 shapes.
fn plot_bullets(game: &Game, canvas: &mut Image) {
    let (width, pixels) = (canvas.width(), canvas.get_image_data_mut());
    pixels.fill(NIGHT.into());
    for (index, bullet) in game.bullets.iter().enumerate() {
        let at = bullet.position.clamp(Vec2::ZERO, ARENA - 1.0);
        let color = if bullet.is_in_shield { SHIELD } else { TEAMS[team_of(index)] };
        pixels[at.y as usize * width + at.x as usize] = color.into();
    }
}

fn draw_ships(game: &Game) {
    for (index, ship) in game.ships.iter().enumerate() {
        let [nose, left, tail, right] = HULL.map(|corner| ship.pose.transform_point(corner).into());
        draw_triangle(nose, left, tail, WHITE);
        draw_triangle(nose, tail, right, TEAMS[team_of(index)]);
        let [x, y] = ship.pose.position();
        draw_rectangle(x - 38.0, y + 26.0, 76.0, 18.0, NIGHT);
        draw_text(format!("{:>4} hits", ship.hits), x - 33.0, y + 39.0, 16.0, WHITE);
    }
}

fn draw_status(game: &Game, Vec2 { x: collisions, y: frame }: Vec2) {
    let events = game.world.events().len();
    draw_rectangle(0.0, 0.0, ARENA.x, 44.0, NIGHT);
    let status = format!(
        "{BULLETS} bullets   collisions {collisions:5.2} ms   frame {frame:5.1} ms   {events:4} events"
    );
    draw_text(status, 16.0, 30.0, 32.0, WHITE);
}
