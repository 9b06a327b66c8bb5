//! From the mouse, the keys and dropped files to commands.

use macroquad::prelude::*;

use crate::drag::Button;
use crate::testbed::{Command, Testbed};

/// For a notch of the wheel, whose length differs between systems.
const ZOOM: f32 = 1.12;

pub fn read_mouse(testbed: &mut Testbed) {
    let pointer = Vec2::from(mouse_position());
    let is_in_view = testbed.camera.viewport.contains(pointer);
    let is_level = is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift);
    testbed.run(Command::Point(pointer, is_level));
    for (key, button) in [(MouseButton::Left, Button::Left), (MouseButton::Right, Button::Right)] {
        if is_in_view && is_mouse_button_pressed(key) {
            testbed.run(Command::Press(button, pointer));
        }
        if is_mouse_button_released(key) {
            testbed.run(Command::Release);
        }
    }
    let (_, wheel) = mouse_wheel();
    if is_in_view && wheel != 0.0 {
        testbed.camera.zoom(ZOOM.powf(wheel.signum()), pointer);
    }
    if let Some(path) = get_dropped_files().into_iter().find_map(|file| file.path) {
        testbed.run(Command::Open(path, None));
    }
}

/// Gives where the player walks on the screen, and whether it jumps.
pub fn read_keys(testbed: &mut Testbed) -> (Vec2, bool) {
    let commands = [
        (KeyCode::P, Command::TogglePause),
        (KeyCode::N, Command::Step),
        (KeyCode::R, Command::Restart),
        (KeyCode::B, Command::SetMethod(testbed.timing.method().other())),
        (KeyCode::Key2, Command::SetFlat(true)),
        (KeyCode::Key3, Command::SetFlat(false)),
        (KeyCode::PageUp, Command::Skip(-1)),
        (KeyCode::PageDown, Command::Skip(1)),
    ];
    for (_, command) in commands.into_iter().filter(|&(key, _)| is_key_pressed(key)) {
        testbed.run(command);
    }
    let axis = |more, less| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    let walk = vec2(axis(KeyCode::Right, KeyCode::Left), axis(KeyCode::Up, KeyCode::Down));
    (walk, is_key_down(KeyCode::Space))
}
