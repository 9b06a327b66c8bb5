//! A simulation's bodies, in terms that any engine can build.

use collide8::{Child, Compound, Pose};

use crate::pairs::Shape;
use crate::rays::Surface;
use crate::worlds::ground_shape;

/// The form of a body.
#[derive(Clone, Debug)]
pub enum Figure<const D: usize> {
    /// Convex shapes, each with its offset. One alone has none.
    Parts(Vec<(Shape<D>, [f32; D])>),
    /// A mesh, for a fixed body in 3D.
    Mesh(Surface),
}

impl<const D: usize> From<Shape<D>> for Figure<D> {
    fn from(shape: Shape<D>) -> Self {
        Self::Parts(vec![(shape, [0.0; D])])
    }
}

impl<const D: usize> Figure<D> {
    /// This form as a world takes it.
    pub fn prepared(&self) -> collide8::Shape<D> {
        let child = |(shape, offset): &(Shape<D>, [f32; D])| {
            let child = match shape.clone() {
                Shape::Ball(ball) => Child::from(ball),
                Shape::Capsule(capsule) => Child::from(capsule),
                Shape::Cuboid(cuboid) => Child::from(cuboid),
                Shape::Hull(hull) => Child::from(hull),
            };
            child.at(Pose::at(*offset))
        };
        match self {
            Self::Parts(parts) if parts.len() == 1 => parts[0].0.prepared(),
            Self::Parts(parts) => {
                Compound::new(parts.iter().map(child)).expect("the parts are valid").into()
            }
            Self::Mesh(surface) => ground_shape(surface),
        }
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion<const D: usize> {
    /// Nothing.
    Fixed,
    /// Gravity and contacts, from this velocity on.
    Free([f32; D]),
    /// A motor, at this many radians a second about z.
    Turning(f32),
}

/// A body as it enters a simulation.
#[derive(Clone, Copy, Debug)]
pub struct Body<const D: usize> {
    /// Its form, as an index into the figures.
    pub figure: usize,
    /// Where it starts.
    pub pose: Pose<D>,
    /// What moves it.
    pub motion: Motion<D>,
}

/// A simulation at 60 steps a second, with gravity along -y.
#[derive(Clone, Debug, Default)]
pub struct Setup<const D: usize> {
    /// The forms of the bodies.
    pub figures: Vec<Figure<D>>,
    /// The bodies at the start. The fixed ones are last.
    pub bodies: Vec<Body<D>>,
    /// How many steps it takes to get to what is worth timing.
    pub lead_in: usize,
    /// How many bodies are replaced before each step.
    pub(super) turnover: usize,
    /// The newcomers in turn, each with the index of the body that it replaces.
    pub(super) newcomers: Vec<(usize, Body<D>)>,
}

impl<const D: usize> Setup<D> {
    /// How many bodies are not fixed.
    pub fn moving_count(&self) -> usize {
        self.bodies.partition_point(|body| body.motion != Motion::Fixed)
    }

    /// The bodies that enter before a step, each with the index of the body that it replaces.
    pub fn newcomers(&self, step: usize) -> Vec<(usize, Body<D>)> {
        let turns = step * self.turnover..(step + 1) * self.turnover;
        turns.map(|turn| self.newcomers[turn % self.newcomers.len()]).collect()
    }

    /// Adds a body of a form of its own.
    pub(super) fn add(&mut self, figure: impl Into<Figure<D>>, at: [f32; D], motion: Motion<D>) {
        self.bodies.push(Body { figure: self.figures.len(), pose: Pose::at(at), motion });
        self.figures.push(figure.into());
    }
}
