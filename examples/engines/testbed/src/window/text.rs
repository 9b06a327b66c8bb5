//! Text on whole pixels, where it is sharp.

use macroquad::prelude::*;

pub const SMALL: u16 = 13;
pub const LARGE: u16 = 20;
pub const LINE: f32 = 19.0;

/// `at` is the left end of the baseline.
pub fn write(text: &str, at: Vec2, font_size: u16, color: Color) {
    draw_text_ex(
        text,
        at.x.round(),
        at.y.round(),
        TextParams { font_size, color, ..Default::default() },
    );
}

pub fn width(text: &str, font_size: u16) -> f32 {
    measure_text(text, None, font_size, 1.0).width
}

/// The lines of small text that is no wider than this.
pub fn wrapped(text: &str, width: f32) -> Vec<String> {
    wrap_text(text, None, SMALL, 1.0, width.max(100.0)).lines().map(String::from).collect()
}
