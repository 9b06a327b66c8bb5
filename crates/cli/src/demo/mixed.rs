//! The scene of turning shapes of every kind.

use std::array::from_fn;

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Ball, BatchError, Capsule, Colliders, Cuboid, Hull, Pair, Polygon, Pose, Shape, SweepAndPrune,
    Triangle,
};
use rand::{Rng, RngExt};

use super::picture::{Outline, Picture};
use super::scene::{Reference, Scene, Separations};
use super::swarm::Swarm;

/// How many different shapes the colliders share.
const POOL: usize = 200;

/// Poses that turn, which each dimension does in its own way.
pub trait Turning<const D: usize> {
    fn turned(position: [f32; D], axis: [f32; 3], radians: f32) -> Self;
}

impl Turning<2> for Pose<2> {
    fn turned(position: [f32; 2], axis: [f32; 3], radians: f32) -> Self {
        Self::from_angle(position, radians * axis[0])
    }
}

impl Turning<3> for Pose<3> {
    fn turned(position: [f32; 3], axis: [f32; 3], radians: f32) -> Self {
        Self::from_axis_angle(position, axis, radians)
    }
}

/// A shape's core and radius, to draw it by.
struct Sketch<const D: usize> {
    points: Vec<[f32; D]>,
    radius: f32,
}

impl<const D: usize> Sketch<D> {
    fn outline(&self, pose: &Pose<D>) -> Outline {
        let seen = self
            .points
            .iter()
            .map(|&point| pose.transform_point(point))
            .map(|point| [point[0], point[1]]);
        match *seen.collect::<Vec<_>>() {
            [center] => Outline::Circle { center, radius: self.radius },
            [start, end] => Outline::Capsule { ends: [start, end], radius: self.radius },
            ref points => Outline::Polygon(
                Polygon::new(points.iter().copied())
                    .expect("the points are finite")
                    .vertices()
                    .to_vec(),
            ),
        }
    }
}

fn random_shape<const D: usize>(kind: usize, random: &mut impl Rng) -> (Shape<D>, Sketch<D>) {
    let size: [f32; D] = from_fn(|_| random.random_range(0.3..0.65));
    let mut on_surface = || {
        let direction: [f32; D] = from_fn(|_| random.random_range(-1.0..1.0));
        let length = direction.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        from_fn(|k| (size[k] + 0.1) * direction[k] / length)
    };
    let (shape, points, radius) = match kind % 5 {
        0 => (Ball::from_radius(size[0]).into(), vec![[0.0; D]], size[0]),
        1 => {
            let capsule = Capsule::upright(size[0], 0.5 * size[1]);
            (capsule.into(), capsule.ends().to_vec(), capsule.radius())
        }
        2 => {
            let corner =
                |index: usize| from_fn(|k| if index >> k & 1 == 1 { size[k] } else { -size[k] });
            (Cuboid::new(size).into(), (0..1 << D).map(corner).collect(), 0.0)
        }
        3 => {
            let corner = |x: f32, y: f32| from_fn(|k| [x * size[0], y * size[1], 0.0][k]);
            let triangle = Triangle::new(corner(-1.2, -0.8), corner(1.2, -0.8), corner(0.0, 1.4));
            (triangle.into(), triangle.vertices().to_vec(), 0.0)
        }
        _ => {
            let points: Vec<[f32; D]> = (0..4 * D).map(|_| on_surface()).collect();
            (Hull::new(points.iter().copied()).expect("the points are finite").into(), points, 0.0)
        }
    };
    (shape, Sketch { points, radius })
}

pub struct Mixed<const D: usize> {
    swarm: Swarm<D>,
    shapes: Vec<Shape<D>>,
    sketches: Vec<Sketch<D>>,
    shape_indices: Vec<u32>,
    axes: Vec<[f32; 3]>,
    frame: u32,
    poses: Vec<Pose<D>>,
}

impl<const D: usize> Mixed<D> {
    pub fn new(count: usize, random: &mut impl Rng) -> Self {
        let (shapes, sketches) = (0..POOL).map(|kind| random_shape(kind, random)).unzip();
        Self {
            swarm: Swarm::new(count, random),
            shapes,
            sketches,
            shape_indices: (0..count).map(|_| random.random_range(0..POOL as u32)).collect(),
            axes: (0..count).map(|_| from_fn(|_| random.random_range(-1.0..1.0))).collect(),
            frame: 0,
            poses: Vec::new(),
        }
    }
}

impl<const D: usize> Scene<D> for Mixed<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Turning<D>,
{
    fn noun(&self) -> &'static str {
        "shape"
    }

    fn step(&mut self) {
        self.swarm.step();
        self.frame += 1;
        let radians = 10.0 + 0.02 * self.frame as f32;
        let placed = self.swarm.positions.iter().zip(&self.axes);
        self.poses.clear();
        self.poses.extend(placed.map(|(&position, &axis)| Pose::turned(position, axis, radians)));
    }

    fn poses(&self) -> &[Pose<D>] {
        &self.poses
    }

    fn shape(&self, index: usize) -> Shape<D> {
        self.shapes[self.shape_indices[index] as usize].clone()
    }

    fn run_scalar(&self, reference: Reference) -> Vec<(Pair, f32)> {
        let shape = |index: u32| &self.shapes[self.shape_indices[index as usize] as usize];
        let bounds: Vec<_> =
            (0..).zip(&self.poses).map(|(index, pose)| shape(index).bounds(pose)).collect();
        let touch = |pair @ Pair { a, b }: Pair| {
            let found = scalar::manifold(
                shape(a),
                &self.poses[a as usize],
                shape(b),
                &self.poses[b as usize],
                0.0,
            );
            Some((pair, found.transpose()?.map_or(f32::NAN, |manifold| manifold.separation())))
        };
        reference.pairs(&bounds).into_iter().filter_map(touch).collect()
    }

    fn run_batch<'a>(
        &self,
        sweep: &'a mut SweepAndPrune<D>,
    ) -> Result<Separations<'a>, BatchError> {
        let colliders = Colliders::instanced(&self.shapes, &self.shape_indices, &self.poses)?;
        Ok(Box::new(sweep.manifolds(&colliders, 0.0)?.iter().map(|found| {
            (found.pair(), found.manifold().map_or(f32::NAN, |manifold| manifold.separation()))
        })))
    }

    fn draw(&self) -> Picture {
        let placed = self.shape_indices.iter().zip(&self.poses);
        let outlines =
            placed.map(|(&index, pose)| self.sketches[index as usize].outline(pose)).collect();
        Picture::new(self.swarm.room, outlines)
    }
}
