//! The controls on the left, the scene's choices and answers on the right, and the words between.

use std::time::Duration;

use macroquad::prelude::*;
use macroquad::ui::widgets::Editbox;
use macroquad::ui::{hash, root_ui};

use super::text::{self, LARGE, LINE, SMALL};
use super::widgets::{self, Column};
use crate::Outcome;
use crate::palette::{ALERT, BACKGROUND, BLUE, BUTTON, FAINT, ORANGE, TEXT};
use crate::scenes::Preset;
use crate::testbed::{Command, Testbed};
use crate::timing::{Method, Timing};

const LEFT_WIDTH: f32 = 250.0;
const RIGHT_WIDTH: f32 = 284.0;
const MARGIN: f32 = 18.0;
/// Of a message, which may quote a long path.
const MAX_LINES: usize = 8;

/// What the panels leave for the scene.
pub fn viewport() -> Rect {
    let width = screen_width() - LEFT_WIDTH - RIGHT_WIDTH;
    Rect::new(LEFT_WIDTH, 0.0, width.max(1.0), screen_height().max(1.0))
}

pub struct Panels {
    /// A path or a query, as it is typed.
    entry: String,
    is_typing: bool,
}

impl Panels {
    pub fn new(font: &Font) -> Outcome<Self> {
        let skin = widgets::skin(font)?;
        root_ui().push_skin(&skin);
        Ok(Self { entry: String::new(), is_typing: false })
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// Gives what was asked for.
    pub fn show(&mut self, testbed: &mut Testbed) -> Vec<Command> {
        let mut commands = Vec::new();
        captions(testbed);
        // The field is too narrow for a path or a query, and does not scroll.
        if self.is_typing && !self.entry.is_empty() {
            banner(&self.entry, BUTTON);
        } else if let Some(message) = testbed.message() {
            banner(message, ALERT);
        }

        let mut left = Column::new(Rect::new(0.0, 0.0, LEFT_WIDTH, screen_height()));
        let row = left.take(40.0);
        text::write("collide8", vec2(row.x, row.bottom() - 8.0), LARGE, BLUE);
        commands.extend(scenes(&mut left, testbed));
        commands.extend(controls(&mut left, testbed));
        layers(&mut left, testbed);
        commands.extend(self.opener(&mut left, testbed));
        help(&mut left, testbed.camera.is_flat);

        let mut right =
            Column::new(Rect::new(viewport().right(), 0.0, RIGHT_WIDTH, screen_height()));
        right.take(6.0);
        commands.extend(choices(&mut right, testbed));
        commands.extend(times(&mut right, &testbed.timing));
        right.heading("Answer");
        for (name, value) in &testbed.picture.readout {
            right.entry(name, value);
        }
        commands
    }

    fn opener(&mut self, column: &mut Column, testbed: &Testbed) -> Option<Command> {
        column.heading("Level, snapshot or query");
        let (row, id) = (column.take(27.0), hash!());
        if is_mouse_button_pressed(MouseButton::Left) {
            self.is_typing = row.contains(mouse_position().into());
        }
        let field = Editbox::new(id, vec2(row.w, 23.0)).position(row.point()).multiline(false);
        field.margin(vec2(2.0, 5.0)).ui(&mut root_ui(), &mut self.entry);

        let has_lines = testbed.document.as_ref().is_some_and(|it| it.has_many_lines());
        let labels = ["Open", "Clear", "Previous line", "Next line"];
        let labels = labels.into_iter().take(if has_lines { 4 } else { 2 });
        let is_entered = self.is_typing && is_key_pressed(KeyCode::Enter);
        let clicked = column.buttons(2, labels.map(|it| (it, false))).or(is_entered.then_some(0));
        if clicked.is_some() || is_key_pressed(KeyCode::Escape) {
            self.is_typing = false;
        }
        if !self.is_typing {
            root_ui().clear_input_focus();
        }
        match clicked? {
            0 => (!self.entry.trim().is_empty()).then(|| Command::open(&self.entry)),
            1 => {
                self.entry.clear();
                None
            }
            place => Some(Command::Skip(if place == 2 { -1 } else { 1 })),
        }
    }
}

fn scenes(column: &mut Column, testbed: &Testbed) -> Option<Command> {
    column.heading("Scene");
    let is_flat = testbed.camera.is_flat;
    let dimension = column.buttons(2, [("2D", is_flat), ("3D", !is_flat)]);
    column.take(6.0);
    let is_shown = |preset| testbed.document.is_none() && testbed.preset == preset;
    let preset = column.buttons(2, Preset::ALL.map(|preset| (preset.name(), is_shown(preset))));
    let preset = preset.map(|place| Command::Show(Preset::ALL[place]));
    preset.or(dimension.map(|place| Command::SetFlat(place == 0)))
}

fn controls(column: &mut Column, testbed: &Testbed) -> Option<Command> {
    column.heading("Run");
    let place =
        column.buttons(3, [("Pause", testbed.is_paused), ("Step", false), ("Restart", false)])?;
    [Command::TogglePause, Command::Step, Command::Restart].into_iter().nth(place)
}

fn layers(column: &mut Column, Testbed { layers, .. }: &mut Testbed) {
    column.heading("Show");
    let flags = [
        ("Points", &mut layers.points),
        ("Normals", &mut layers.normals),
        ("Ids", &mut layers.ids),
        ("Bounds", &mut layers.bounds),
        ("Backs", &mut layers.backs),
    ];
    if let Some(place) = column.buttons(3, flags.iter().map(|(name, is_on)| (*name, **is_on))) {
        *flags[place].1 ^= true;
    }
}

fn help(column: &mut Column, is_flat: bool) {
    column.heading("Mouse and keys");
    column.entry("Drag", if is_flat { "move, or pan" } else { "move, or orbit" });
    if !is_flat {
        column.entry("Shift drag", "move over the floor");
    }
    let entries = [
        ("Right drag", "turn, or pan"),
        ("Wheel", "zoom"),
        ("P, N, R", "pause, step, restart"),
        ("B", "scalar or batch"),
        ("2, 3", "dimension"),
        ("Page Up, Down", "scene or line"),
    ];
    for (input, effect) in entries {
        column.entry(input, effect);
    }
}

fn choices(column: &mut Column, testbed: &Testbed) -> Option<Command> {
    let mut command = None;
    for (choice, it) in testbed.scene.choices().into_iter().enumerate() {
        column.heading(it.name);
        let per_row = if it.options.len() > 4 { 3 } else { it.options.len() };
        let buttons =
            it.options.iter().enumerate().map(|(place, &name)| (name, place == it.chosen));
        command = command
            .or(column.buttons(per_row, buttons).map(|option| Command::Choose { choice, option }));
    }
    command
}

/// The stages of the method in use, and the total of each method that was used lately.
fn times(column: &mut Column, timing: &Timing) -> Option<Command> {
    const NAMES: [&str; 2] = ["Scalar", "Batch"];
    const COLORS: [Color; 2] = [ORANGE, BLUE];
    column.heading("Method and times");
    let clicked =
        column.buttons(2, Method::ALL.map(|it| (NAMES[it as usize], it == timing.method())));
    let totals =
        Method::ALL.map(|it| timing.stages(it).iter().map(|(_, time)| *time).sum::<Duration>());
    let longest = totals[0].max(totals[1]).max(Duration::from_nanos(1));
    let mut bar = |name: &str, time: Duration, color: Color| {
        let row = column.entry(name, &format!("{time:.1?}"));
        let length = 92.0 * time.div_duration_f32(longest);
        draw_rectangle(row.x + 88.0, row.y + 6.0, length, 7.0, color);
    };
    for &(stage, time) in timing.stages(timing.method()) {
        bar(stage, time, COLORS[timing.method() as usize].with_alpha(0.5));
    }
    for (method, name) in ["all, scalar", "all, batch"].into_iter().enumerate() {
        if !totals[method].is_zero() {
            bar(name, totals[method], COLORS[method]);
        }
    }
    clicked.map(|place| Command::SetMethod(Method::ALL[place]))
}

/// The title and the hint, over the top of the scene.
fn captions(testbed: &Testbed) {
    let view = viewport();
    let hint = text::wrapped(testbed.scene.hint(), view.w - 2.0 * MARGIN);
    draw_rectangle(
        view.x,
        0.0,
        view.w,
        48.0 + LINE * hint.len() as f32,
        BACKGROUND.with_alpha(0.85),
    );
    text::write(&testbed.title, vec2(view.x + MARGIN, 32.0), LARGE, TEXT);
    paragraph(&hint, vec2(view.x + MARGIN, 36.0), FAINT);
}

/// At the bottom of the scene. A long text loses its start, as the cause of an error is at its end.
fn banner(words: &str, color: Color) {
    let view = viewport();
    let (left, width) = (view.x + MARGIN, view.w - 2.0 * MARGIN);
    let mut lines = text::wrapped(words, width - 24.0);
    lines.drain(..lines.len().saturating_sub(MAX_LINES));
    let height = LINE * lines.len() as f32 + 18.0;
    let top = view.bottom() - MARGIN - height;
    draw_rectangle(left, top, width, height, color);
    paragraph(&lines, vec2(left + 12.0, top + 4.0), TEXT);
}

fn paragraph(lines: &[String], corner: Vec2, color: Color) {
    for (row, line) in lines.iter().enumerate() {
        text::write(line, corner + Vec2::Y * LINE * (row + 1) as f32, SMALL, color);
    }
}
