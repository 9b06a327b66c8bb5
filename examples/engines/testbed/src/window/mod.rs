//! The window: its loop, and all that draws or reads input.

mod input;
mod marks;
mod panels;
mod solids;
mod text;
mod widgets;

use macroquad::prelude::*;

use crate::Outcome;
use crate::palette::BACKGROUND;
use crate::testbed::{Command, Testbed};
use panels::Panels;

pub fn settings() -> Conf {
    Conf {
        window_title: "collide8 testbed".into(),
        window_width: 1280,
        window_height: 800,
        sample_count: 4,
        ..Conf::default()
    }
}

pub async fn run(first_command: Option<Command>) -> Outcome<()> {
    let font = load_ttf_font_from_bytes(dejavu::sans::regular())?;
    let mut panels = Panels::new(&font)?;
    set_default_font(font);
    let mut testbed = Testbed::new()?;
    first_command.into_iter().for_each(|command| testbed.run(command));
    loop {
        testbed.camera.viewport = panels::viewport();
        input::read_mouse(&mut testbed);
        let (walk, jump) =
            if panels.is_typing() { Default::default() } else { input::read_keys(&mut testbed) };
        testbed.advance(get_frame_time(), walk, jump);

        clear_background(BACKGROUND);
        solids::draw(&testbed.picture, &testbed.camera, testbed.layers.backs);
        marks::draw(&testbed.picture, &testbed.camera, testbed.layers, testbed.scene.is_crowded());
        panels.show(&mut testbed).into_iter().for_each(|command| testbed.run(command));
        next_frame().await;
    }
}
