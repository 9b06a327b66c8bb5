//! The colours of the scenes and the panels.

use macroquad::color::Color;

pub const BACKGROUND: Color = Color::from_hex(0x0f172a);
pub const GRID: Color = Color::from_hex(0x24324a);
pub const PANEL: Color = Color::from_hex(0x1a2438);
pub const BUTTON: Color = Color::from_hex(0x2a374e);
pub const HOVERED: Color = Color::from_hex(0x3b4b68);
pub const SELECTED: Color = Color::from_hex(0x0b74b0);
pub const TEXT: Color = Color::from_hex(0xe8edf5);
pub const FAINT: Color = Color::from_hex(0x8fa0b8);
pub const ALERT: Color = Color::from_hex(0x8f1d2c);

pub const LEVEL: Color = Color::from_hex(0x64748b);
pub const BLUE: Color = Color::from_hex(0x38bdf8);
pub const ORANGE: Color = Color::from_hex(0xfb923c);
pub const GREEN: Color = Color::from_hex(0x4ade80);
pub const VIOLET: Color = Color::from_hex(0xc084fc);
pub const TEAL: Color = Color::from_hex(0x2dd4bf);
pub const YELLOW: Color = Color::from_hex(0xfde047);
pub const RED: Color = Color::from_hex(0xf43f5e);

/// A colour that differs from those of the numbers next to it.
pub fn nth(number: usize) -> Color {
    const COLORS: [Color; 5] = [BLUE, ORANGE, TEAL, VIOLET, Color::from_hex(0x818cf8)];
    COLORS[number % COLORS.len()]
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
