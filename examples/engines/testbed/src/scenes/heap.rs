//! Shapes that fall in a heap, moved by the example solver.
//!
//! The solver has a world of its own. The contacts that are shown and timed are found again here, on
//! the same poses, so the choice of method does not change the motion.

use std::convert::identity;

use collide8::{Collider, Dim, Pose};
use collide8_examples::solver::{Moved, Simulation};
use macroquad::math::{Quat, Vec3, vec3};
use macroquad::rand::RandGenerator;

use super::{Choice, Input, Scene};
use crate::Outcome;
use crate::camera::{Camera, Sight};
use crate::contacts::Contacts;
use crate::kinds::{Figure, Kind};
use crate::objects::{Objects, Picked};
use crate::palette::{self, BACKGROUND, LEVEL, mix};
use crate::picture::Picture;
use crate::space::{Placement, Space};
use crate::timing::Timing;

/// The numbers of the choices.
const COUNT: usize = 0;
const MIX: usize = 1;

const COUNTS: [(&str, usize); 3] = [("30", 30), ("100", 100), ("300", 300)];
const MIXES: [(&str, &[Kind]); 4] = [
    (
        "Mixed",
        &[
            Kind::Box,
            Kind::Hull,
            Kind::Capsule,
            Kind::Cylinder,
            Kind::Rounded,
            Kind::Compound,
            Kind::Cone,
        ],
    ),
    ("Boxes", &[Kind::Box]),
    ("Hulls", &[Kind::Hull]),
    ("Round", &[Kind::Ball, Kind::Capsule, Kind::Ellipsoid]),
];
const SIZE: f32 = 0.45;
/// Between the places that bodies start at.
const SPACING: f32 = 1.6;
/// The solver's floor and margin.
const FLOOR: Vec3 = vec3(20.0, 1.0, 20.0);
const MARGIN: f32 = 0.02;
const LOWEST: f32 = -20.0;

/// Each body of the simulation is the object of its number.
pub struct Heap<const D: usize> {
    simulation: Simulation<D>,
    objects: Objects<D>,
    /// Where each body's own frame is in that of its shape.
    frames: Vec<Pose<D>>,
    /// The place of the chosen option of each choice, by [`COUNT`] and [`MIX`].
    chosen: [usize; 2],
}

impl<const D: usize> Heap<D>
where
    Dim<D>: Space<D>,
    Pose<D>: Moved<D>,
{
    pub fn new() -> Outcome<Self> {
        Self::with([1, 0])
    }

    fn with(chosen: [usize; 2]) -> Outcome<Self> {
        let (mut simulation, mut objects) = (Simulation::of_boxes([], 0.0)?, Objects::default());
        objects.world.set_margin(MARGIN)?;
        let floor_color = if D == 2 { LEVEL } else { mix(LEVEL, BACKGROUND, 0.55) };
        let floor_at = Dim::<D>::placement(&simulation.shape_pose(0));
        objects.add(&Figure::cuboid(FLOOR)?, floor_at, floor_color, Collider::fixed)?;
        objects.list[0].is_scenery = true;

        let kinds = MIXES[chosen[MIX]].1.iter().filter(|kind| Kind::all::<D>().contains(kind));
        let figures = kinds.map(|kind| kind.figure(SIZE)).collect::<Outcome<Vec<_>>>()?;
        let (random, mut frames) = (RandGenerator::new(), vec![Pose::IDENTITY]);
        for (number, figure) in figures.iter().cycle().take(COUNTS[chosen[COUNT]].1).enumerate() {
            let any = || {
                vec3(
                    random.gen_range(-1.0, 1.0),
                    random.gen_range(-1.0, 1.0),
                    random.gen_range(-1.0, 1.0),
                )
            };
            let at =
                start::<D>(number).shifted(any() * 0.1).turned(Quat::from_scaled_axis(any() * 2.0));
            let pose = Dim::<D>::pose(at);
            simulation.add(figure.shape.clone(), pose, 1.0)?;
            let body = objects.add(figure, at, palette::nth(number + number / 5), identity)?;
            frames.push(pose.inverse().compose(&simulation.poses[body]));
        }
        Ok(Self { simulation, objects, frames, chosen })
    }
}

impl<const D: usize> Scene for Heap<D>
where
    Dim<D>: Space<D>,
    Pose<D>: Moved<D>,
{
    fn hint(&self) -> &'static str {
        "The example solver moves these bodies. Drag one through the others."
    }

    fn camera(&self) -> Outcome<Camera> {
        Ok(if D == 2 {
            Camera::new::<D>(Vec3::Y * 6.0, 14.0)
        } else {
            Camera::new::<D>(Vec3::Y * 1.5, 7.0)
        })
    }

    fn is_crowded(&self) -> bool {
        true
    }

    fn choices(&self) -> Vec<Choice> {
        let [counts, mixes] = [COUNTS.map(|(it, _)| it).to_vec(), MIXES.map(|(it, _)| it).to_vec()];
        vec![
            Choice { name: "Bodies", options: counts, chosen: self.chosen[COUNT] },
            Choice { name: "Shapes", options: mixes, chosen: self.chosen[MIX] },
        ]
    }

    fn choose(&mut self, choice: usize, option: usize) -> Outcome<()> {
        self.chosen[choice] = option;
        *self = Self::with(self.chosen)?;
        Ok(())
    }

    fn step(&mut self, input: Input, _: &mut Timing) -> Outcome<()> {
        self.simulation.step()?;
        for body in 1..self.frames.len() {
            let pose = self.simulation.shape_pose(body);
            if input.held == Some(body) {
                self.place(body, self.objects.placement(body)?)?;
            } else if pose.position()[1] < LOWEST {
                self.place(body, start::<D>(body).shifted(Vec3::Y * 10.0))?;
            } else {
                self.objects.set_pose(body, pose)?;
            }
        }
        Ok(())
    }

    fn picture(&self) -> Outcome<Picture> {
        Ok(Picture { floor: Some(0.0), ..self.objects.picture()? })
    }

    fn detect(&mut self, timing: &mut Timing, picture: &mut Picture) -> Outcome<()> {
        Contacts::find(&mut self.objects.world, timing)?.show(picture);
        Ok(())
    }

    fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>> {
        self.objects.pick(sight)
    }

    /// The body is left at rest.
    fn place(&mut self, object: usize, at: Placement) -> Outcome<()> {
        self.objects.place(object, at)?;
        self.simulation.poses[object] = Dim::<D>::pose(at).compose(&self.frames[object]);
        let body = &mut self.simulation.bodies[object];
        (body.velocity, body.spin) = Default::default();
        Ok(())
    }
}

/// Bodies start in layers of nine: a row in 2D, and a square in 3D.
fn start<const D: usize>(number: usize) -> Placement {
    let (layer, place) = ((number / 9) as f32, (number % 9) as i16);
    let [x, z] =
        if D == 2 { [place - 4, 0] } else { [place % 3 - 1, place / 3 - 1] }.map(f32::from);
    (vec3(x, layer + 0.6, z) * SPACING).into()
}
