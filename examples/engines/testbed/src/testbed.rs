//! The state of the whole testbed, and all that the user can do to it.

use std::path::PathBuf;

use macroquad::math::{Vec2, Vec3};

use crate::Outcome;
use crate::camera::Camera;
use crate::document::Document;
use crate::drag::{Button, Drag};
use crate::picture::Picture;
use crate::scenes::query::Query;
use crate::scenes::{Input, Preset, STEP, Scene};
use crate::timing::{Method, Timing};

/// A slow machine gets slow motion, and not ever longer frames.
const MAX_STEPS_A_FRAME: f32 = 3.0;
/// How quickly the camera closes on the player, in shares of the way a second.
const FOLLOWING: f32 = 4.0;

#[derive(Clone, Debug)]
pub enum Command {
    Show(Preset),
    /// Shows the last preset in 2D or 3D.
    SetFlat(bool),
    /// Goes on or back in the list of presets, or in the lines of an open file.
    Skip(isize),
    SetMethod(Method),
    TogglePause,
    Step,
    Restart,
    Choose {
        choice: usize,
        option: usize,
    },
    /// A file, and perhaps the number of a line of queries.
    Open(PathBuf, Option<usize>),
    OpenQuery(String),
    Press(Button, Vec2),
    /// The pointer is here. If the flag is set, a held object moves over the ground.
    Point(Vec2, bool),
    Release,
}

impl Command {
    /// Opens a line of `collide8 query`, or else the file of this name.
    pub fn open(text: &str) -> Self {
        let text = text.trim();
        if text.starts_with('{') {
            Self::OpenQuery(text.into())
        } else {
            Self::Open(text.into(), None)
        }
    }
}

/// What is drawn.
#[derive(Clone, Copy)]
pub struct Layers {
    pub points: bool,
    pub normals: bool,
    pub ids: bool,
    pub bounds: bool,
    /// The backs of the triangles of meshes and height fields.
    pub backs: bool,
}

pub struct Testbed {
    pub scene: Box<dyn Scene>,
    pub title: String,
    /// What is shown, unless there is a document.
    pub preset: Preset,
    pub document: Option<Document>,
    pub camera: Camera,
    pub layers: Layers,
    pub timing: Timing,
    pub is_paused: bool,
    pub picture: Picture,
    /// Why the last command or step failed.
    refusal: Option<String>,
    /// Why the picture has no answers.
    fault: Option<String>,
    drag: Option<Drag>,
    /// The seconds that are yet to be stepped.
    time_left: f32,
}

impl Testbed {
    pub fn new() -> Outcome<Self> {
        let preset = Preset::Query(Query::Manifold);
        let scene = preset.build::<3>()?;
        let mut testbed = Self {
            camera: scene.camera()?,
            scene,
            title: preset.name().into(),
            preset,
            document: None,
            layers: Layers { points: true, normals: true, ids: true, bounds: false, backs: true },
            timing: Timing::default(),
            is_paused: false,
            picture: Picture::default(),
            refusal: None,
            fault: None,
            drag: None,
            time_left: 0.0,
        };
        testbed.refresh();
        Ok(testbed)
    }

    pub fn message(&self) -> Option<&str> {
        self.refusal.as_deref().or(self.fault.as_deref())
    }

    pub fn held(&self) -> Option<usize> {
        self.drag.as_ref().and_then(Drag::held)
    }

    /// A command that fails leaves the scene as it was, and a message until the next.
    pub fn run(&mut self, command: Command) {
        if !matches!(command, Command::Point(..) | Command::Release) {
            self.refusal = None;
        }
        if let Err(cause) = self.try_run(command) {
            self.refusal = Some(cause.to_string());
        }
    }

    /// Lets time pass. `walk` has x to the right of the screen, and y up it.
    pub fn advance(&mut self, seconds: f32, walk: Vec2, jump: bool) {
        if self.is_paused {
            return;
        }
        let right = self.camera.rotation() * Vec3::X;
        let ahead = if self.camera.is_flat { Vec3::ZERO } else { Vec3::Y.cross(right) };
        let walk = (right * walk.x + ahead * walk.y).normalize_or_zero();
        if let Some(focus) = self.scene.focus().filter(|_| walk != Vec3::ZERO) {
            self.camera.target = self.camera.target.lerp(focus, (FOLLOWING * seconds).min(1.0));
        }
        self.time_left = (self.time_left + seconds).min(MAX_STEPS_A_FRAME * STEP);
        while self.time_left >= STEP {
            self.time_left -= STEP;
            if let Err(cause) = self.step(Input { walk, jump, held: self.held() }) {
                (self.refusal, self.is_paused, self.time_left) =
                    (Some(cause.to_string()), true, 0.0);
            }
        }
    }

    fn try_run(&mut self, command: Command) -> Outcome<()> {
        match command {
            Command::Show(preset) => self.show_preset(preset, self.camera.is_flat)?,
            Command::SetFlat(is_flat) => self.show_preset(self.preset, is_flat)?,
            Command::Skip(count) => self.skip(count)?,
            Command::SetMethod(method) => {
                self.timing.set_method(method);
                self.refresh();
            }
            Command::TogglePause => self.is_paused = !self.is_paused,
            Command::Step => {
                self.is_paused = true;
                self.step(Input { held: self.held(), ..Input::default() })?;
            }
            Command::Restart => match &self.document {
                Some(document) => self.show(document.build()?, document.title())?,
                None => self.show_preset(self.preset, self.camera.is_flat)?,
            },
            Command::Choose { choice, option } => {
                self.drag = None;
                let was_inside = self.scene.is_seen_from_inside();
                self.scene.choose(choice, option)?;
                if self.scene.is_seen_from_inside() != was_inside {
                    self.layers.backs = was_inside;
                }
                self.timing.clear();
                self.refresh();
            }
            Command::Open(path, line) => {
                let mut document = Document::read(&path)?;
                line.map_or(Ok(()), |number| document.go_to_line(number))?;
                self.open(document)?;
            }
            Command::OpenQuery(line) => self.open(Document::of_query(&line))?,
            Command::Press(button, pointer) => {
                let picked = self.scene.pick(&self.camera.sight(pointer))?;
                self.drag = Some(Drag::new(button, pointer, picked));
            }
            Command::Point(pointer, is_level) => {
                let drag = self.drag.as_mut();
                if let Some((object, at)) =
                    drag.and_then(|it| it.follow(pointer, is_level, &mut self.camera))
                {
                    self.scene.place(object, at)?;
                    self.refresh();
                }
            }
            Command::Release => self.drag = None,
        }
        Ok(())
    }

    fn skip(&mut self, count: isize) -> Outcome<()> {
        if let Some(mut document) = self.document.take_if(|it| it.has_many_lines()) {
            document.skip_lines(count);
            return self.open(document);
        }
        let place = Preset::ALL.iter().position(|&it| it == self.preset).unwrap_or_default();
        let place = (place as isize + count).rem_euclid(Preset::ALL.len() as isize);
        self.show_preset(Preset::ALL[place as usize], self.camera.is_flat)
    }

    fn open(&mut self, document: Document) -> Outcome<()> {
        let shown = document.build().and_then(|scene| self.show(scene, document.title()));
        // One bad line does not bar the way to the others.
        if shown.is_ok() || document.has_many_lines() {
            self.document = Some(document);
        }
        shown
    }

    fn show_preset(&mut self, preset: Preset, is_flat: bool) -> Outcome<()> {
        let scene = if is_flat { preset.build::<2>() } else { preset.build::<3>() }?;
        (self.preset, self.document) = (preset, None);
        self.show(scene, preset.name().into())
    }

    fn show(&mut self, scene: Box<dyn Scene>, title: String) -> Outcome<()> {
        let viewport = self.camera.viewport;
        self.camera = scene.camera()?;
        self.camera.viewport = viewport;
        (self.layers.ids, self.layers.backs) = (!scene.is_crowded(), !scene.is_seen_from_inside());
        (self.scene, self.title, self.drag) = (scene, title, None);
        self.timing.clear();
        self.refresh();
        Ok(())
    }

    fn step(&mut self, input: Input) -> Outcome<()> {
        self.scene.step(input, &mut self.timing)?;
        self.timing.count_step();
        self.refresh();
        Ok(())
    }

    /// If a query fails, the shapes are still shown, so that they can be moved or changed.
    fn refresh(&mut self) {
        let outcome = self.scene.picture().and_then(|picture| {
            self.picture = picture;
            self.scene.detect(&mut self.timing, &mut self.picture)
        });
        self.fault = outcome.err().map(|cause| cause.to_string());
    }
}
