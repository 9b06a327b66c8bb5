//! The testbed is driven by the commands that the window would give it.

mod camera;
mod files;
mod models;
mod queries;
mod worlds;

use macroquad::math::{Vec2, Vec3};

use crate::drag::Button;
use crate::scenes::{Preset, STEP};
use crate::testbed::{Command, Testbed};

impl Testbed {
    fn showing(preset: Preset, is_flat: bool) -> Self {
        let mut testbed = Self::new().unwrap();
        testbed.must(Command::SetFlat(is_flat));
        testbed.must(Command::Show(preset));
        testbed
    }

    fn opening(text: &str) -> Self {
        let mut testbed = Self::new().unwrap();
        testbed.must(Command::open(text));
        testbed
    }

    #[track_caller]
    fn must(&mut self, command: Command) {
        self.run(command);
        assert_eq!(self.message(), None);
    }

    #[track_caller]
    fn play(&mut self, steps: usize, walk: Vec2) {
        (0..steps).for_each(|_| self.advance(STEP, walk, false));
        assert_eq!(self.message(), None);
    }

    fn choose(&mut self, name: &str, option: &str) {
        let choices = self.scene.choices();
        let choice = choices.iter().position(|it| it.name == name).unwrap();
        let option = choices[choice].options.iter().position(|&it| it == option).unwrap();
        self.run(Command::Choose { choice, option });
    }

    /// Drags from the pixel of one point to that of another.
    fn drag(&mut self, button: Button, from: Vec3, to: Vec3) {
        let [from, to] = [from, to].map(|point| self.camera.project(point).unwrap());
        self.must(Command::Press(button, from));
        self.must(Command::Point(to, false));
        self.must(Command::Release);
    }

    #[track_caller]
    fn answer(&self, name: &str) -> &str {
        let readout = &self.picture.readout;
        let found = readout.iter().find(|(other, _)| other == name);
        &found.unwrap_or_else(|| panic!("no {name} in {readout:?}")).1
    }

    #[track_caller]
    fn numbers(&self, name: &str) -> Vec<f32> {
        self.answer(name).split_whitespace().map(|word| word.parse().unwrap()).collect()
    }

    #[track_caller]
    fn expect(&self, name: &str, expected: &[f32]) {
        let found = self.numbers(name);
        let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3);
        assert!(is_near && found.len() == expected.len(), "{name}: {found:?}, not {expected:?}");
    }

    fn position(&self, object: usize) -> Vec3 {
        self.picture.solids[object].placement.position
    }
}
