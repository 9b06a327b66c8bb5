//! A robot's clearance from itself, for many configurations of its joints at once.

pub mod urdf;

use std::error::Error;

use collide8::{Answers, Colliders, Distance, Hull, Pair, Pose, Shape};

/// How many configurations are asked about in one call. Their answers then stay in cache.
const RUN: usize = 512;

/// How a link moves on its parent.
#[derive(Clone, Copy, Debug)]
pub enum Motion {
    /// Not at all.
    Fixed,
    /// About an axis, in radians.
    Revolute([f32; 3]),
    /// Along one.
    Prismatic([f32; 3]),
}

/// A rigid part of a robot.
#[derive(Clone, Debug)]
pub struct Link {
    /// Its name.
    pub name: String,
    /// An earlier link; `None` for the base.
    pub parent: Option<usize>,
    /// Where it is on that, with its joint at zero.
    pub origin: Pose<3>,
    /// Its joint.
    pub motion: Motion,
    /// The least and the greatest value of that.
    pub limits: [f32; 2],
    /// The corners of its collision geometry, of which it may have none.
    pub points: Vec<[f32; 3]>,
}

/// Links, of which each that has geometry is its convex hull.
pub struct Robot {
    links: Vec<Link>,
    shapes: Vec<Shape<3>>,
    /// Among the shapes.
    pairs: Vec<Pair>,
}

/// Memory for [`Robot::clearances`].
#[derive(Default)]
pub struct Scratch {
    shape_indices: Vec<u32>,
    pairs: Vec<Pair>,
    gaps: Answers<Distance<3>>,
}

impl Robot {
    /// The robot whose links may all collide, but for a link and its parent and the `ignored` pairs.
    pub fn new(links: Vec<Link>, ignored: &[[String; 2]]) -> Result<Self, Box<dyn Error>> {
        let solid: Vec<usize> =
            (0..links.len()).filter(|&it| !links[it].points.is_empty()).collect();
        let (mut shapes, mut pairs) = (Vec::new(), Vec::new());
        for (b, &own) in solid.iter().enumerate() {
            let Link { name, parent, points, .. } = &links[own];
            let hull = Hull::new(points.iter().copied());
            shapes.push(hull.map_err(|error| format!("link {name}: {error}"))?.into());
            for (a, &other) in solid[..b].iter().enumerate() {
                let names_both =
                    |pair: &[String; 2]| pair.contains(name) && pair.contains(&links[other].name);
                if *parent != Some(other) && !ignored.iter().any(names_both) {
                    pairs.push(Pair::new(a as u32, b as u32));
                }
            }
        }
        if pairs.is_empty() {
            return Err("no two links can collide".into());
        }
        Ok(Self { links, shapes, pairs })
    }

    /// The hulls of the links that have geometry.
    pub fn shapes(&self) -> &[Shape<3>] {
        &self.shapes
    }

    /// The pairs of those that may collide.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// Appends the pose of each shape. `value` gives that of each joint that moves, from its limits.
    pub fn place(&self, mut value: impl FnMut([f32; 2]) -> f32, poses: &mut Vec<Pose<3>>) {
        let mut frames: Vec<Pose<3>> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            let joint = match link.motion {
                Motion::Fixed => Pose::IDENTITY,
                Motion::Revolute(axis) => Pose::from_axis_angle([0.0; 3], axis, value(link.limits)),
                Motion::Prismatic(axis) => {
                    let travel = value(link.limits);
                    Pose::at(axis.map(|x| x * travel))
                }
            };
            let parent = link.parent.map_or(Pose::IDENTITY, |parent| frames[parent]);
            let frame = parent.compose(&link.origin).compose(&joint);
            frames.push(frame);
            poses.extend((!link.points.is_empty()).then_some(frame));
        }
    }

    /// Appends the narrowest gap between any two links, for each configuration that was
    /// [`place`](Self::place)d in `poses`. It is 0 where the robot touches itself.
    pub fn clearances(
        &self,
        poses: &[Pose<3>],
        Scratch { shape_indices, pairs, gaps }: &mut Scratch,
        clearances: &mut Vec<f32>,
    ) -> Result<(), Box<dyn Error>> {
        let count = self.shapes.len();
        for poses in poses.chunks(RUN * count) {
            // Every run has the same shapes and pairs, so those lists only grow.
            for first in (shape_indices.len()..poses.len()).step_by(count).map(|it| it as u32) {
                shape_indices.extend(0..count as u32);
                pairs.extend(
                    self.pairs.iter().map(|pair| Pair::new(first + pair.a, first + pair.b)),
                );
            }
            let colliders =
                Colliders::instanced(&self.shapes, &shape_indices[..poses.len()], poses)?;
            colliders.distance(&pairs[..poses.len() / count * self.pairs.len()], gaps)?;
            for own in gaps.chunks(self.pairs.len()) {
                let narrower = |least: f32, gap: &Result<Distance<3>, _>| {
                    gap.map(|gap| least.min(gap.distance()))
                };
                clearances.push(own.iter().try_fold(f32::INFINITY, narrower)?);
            }
        }
        Ok(())
    }
}
