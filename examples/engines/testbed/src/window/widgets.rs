//! The look of macroquad's widgets, and a column to lay them out in.

use macroquad::prelude::*;
use macroquad::ui::widgets::Button;
use macroquad::ui::{Skin, root_ui};

use super::text::{self, LINE, SMALL};
use crate::Outcome;
use crate::palette::{BACKGROUND, BUTTON, FAINT, HOVERED, PANEL, SELECTED, TEXT};

const PADDING: f32 = 14.0;
const GAP: f32 = 3.0;
const BUTTON_HEIGHT: f32 = 23.0;

pub fn skin(font: &Font) -> Outcome<Skin> {
    let ui = root_ui();
    let style = |color: Color| -> Outcome<_> {
        let style = ui.style_builder().with_font(font)?.font_size(SMALL);
        let style = style.text_color(TEXT).text_color_hovered(TEXT).text_color_clicked(TEXT);
        Ok(style.color(color).color_inactive(color).color_selected(SELECTED))
    };
    let button = style(BUTTON)?.color_hovered(HOVERED).color_clicked(SELECTED);
    Ok(Skin {
        button_style: button.color_selected_hovered(SELECTED).build(),
        editbox_style: style(BACKGROUND)?.color_clicked(BACKGROUND).build(),
        scroll_width: 0.0,
        ..ui.default_skin()
    })
}

/// A panel that is filled from the top.
pub struct Column {
    /// What is left of it.
    rest: Rect,
}

impl Column {
    pub fn new(panel: Rect) -> Self {
        draw_rectangle(panel.x, panel.y, panel.w, panel.h, PANEL);
        Self { rest: Rect::new(panel.x + PADDING, panel.y, panel.w - 2.0 * PADDING, panel.h) }
    }

    pub fn take(&mut self, height: f32) -> Rect {
        self.rest.y += height;
        Rect { y: self.rest.y - height, h: height, ..self.rest }
    }

    pub fn heading(&mut self, heading: &str) {
        let row = self.take(29.0);
        text::write(&heading.to_uppercase(), vec2(row.x, row.bottom() - 7.0), 11, FAINT);
    }

    /// A name on the left, and a value on the right.
    pub fn entry(&mut self, name: &str, value: &str) -> Rect {
        let row = self.take(LINE);
        let baseline = row.bottom() - 5.0;
        text::write(name, vec2(row.x, baseline), SMALL, FAINT);
        text::write(value, vec2(row.right() - text::width(value, SMALL), baseline), SMALL, TEXT);
        row
    }

    /// Rows of buttons, each with whether it is lit. Gives the place of the one that was clicked.
    pub fn buttons<'a>(
        &mut self,
        per_row: usize,
        buttons: impl IntoIterator<Item = (&'a str, bool)>,
    ) -> Option<usize> {
        let pitch = (self.rest.w + GAP) / per_row as f32;
        let (mut row, mut clicked) = (Rect::default(), None);
        for (place, (label, is_lit)) in buttons.into_iter().enumerate() {
            if place % per_row == 0 {
                row = self.take(BUTTON_HEIGHT + GAP);
            }
            let corner = vec2(row.x + pitch * (place % per_row) as f32, row.y).round();
            let button = Button::new(label).position(corner).selected(is_lit);
            if button.size(vec2(pitch - GAP, BUTTON_HEIGHT).floor()).ui(&mut root_ui()) {
                clicked = Some(place);
            }
        }
        clicked
    }
}
