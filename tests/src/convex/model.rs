//! One shape, as the library and as the oracle know it.

use std::array::from_fn;
use std::fmt;

use collide8::{Ball, Capsule, Cuboid, Hull, PointCloud, ShapeRef, Support, Triangle};

use super::oracle::{Point, Solid};

/// Which of the library's types holds a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Of one point.
    Ball,
    /// Of two points.
    Capsule,
    /// Of one point: its half extents.
    Cuboid,
    /// Of three points.
    Triangle,
    /// Of any points.
    Hull,
    /// Of any points, borrowed.
    Cloud,
    /// Of any points, behind the [`Support`] trait.
    Custom,
}

/// A shape made from points and a radius.
pub struct Model<const D: usize> {
    kind: Kind,
    points: Vec<[f32; D]>,
    radius: f32,
    shape: Shape<D>,
    solid: Solid,
}

enum Shape<const D: usize> {
    Ball(Ball<D>),
    Capsule(Capsule<D>),
    Cuboid(Cuboid<D>),
    Triangle(Triangle<D>),
    Hull(Box<Hull<D>>),
    Cloud,
    Custom,
}

impl<const D: usize> Model<D> {
    /// The shape of this kind.
    pub fn new(kind: Kind, points: Vec<[f32; D]>, radius: f32) -> Self {
        let shape = match kind {
            Kind::Ball => Shape::Ball(Ball::new(points[0], radius)),
            Kind::Capsule => Shape::Capsule(Capsule::new(points[0], points[1], radius)),
            Kind::Cuboid => Shape::Cuboid(Cuboid::new(points[0]).with_radius(radius)),
            Kind::Triangle => {
                Shape::Triangle(Triangle::new(points[0], points[1], points[2]).with_radius(radius))
            }
            Kind::Hull => Shape::Hull(Box::new(
                Hull::new(points.clone()).expect("the points are valid").with_radius(radius),
            )),
            Kind::Cloud => Shape::Cloud,
            Kind::Custom => Shape::Custom,
        };
        let solid = if kind == Kind::Cuboid {
            Solid::new(&box_corners(points[0]), radius)
        } else {
            Solid::new(&points, radius)
        };
        Self { kind, points, radius, shape, solid }
    }

    /// For the library.
    pub fn shape(&self) -> ShapeRef<'_, D> {
        match &self.shape {
            Shape::Ball(ball) => ball.into(),
            Shape::Capsule(capsule) => capsule.into(),
            Shape::Cuboid(cuboid) => cuboid.into(),
            Shape::Triangle(triangle) => triangle.into(),
            Shape::Hull(hull) => hull.as_ref().into(),
            Shape::Cloud => PointCloud::new(&self.points).with_radius(self.radius).into(),
            Shape::Custom => ShapeRef::custom(self),
        }
    }

    /// For the oracle, which never sees what the hull builder made of the points.
    pub fn solid(&self) -> &Solid {
        &self.solid
    }

    /// How far it reaches from its position.
    pub fn reach(&self) -> f64 {
        self.solid.reach_from(Point::ZERO)
    }
}

impl<const D: usize> Support<D> for Model<D> {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        self.solid.support(direction.into()).narrowed()
    }

    fn radius(&self) -> f32 {
        self.radius
    }
}

impl<const D: usize> fmt::Debug for Model<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?}, radius {:?})", self.kind, self.points, self.radius)
    }
}

/// The corners of a box about the origin. Bit `k` of a corner's index is set on the high side of axis `k`.
pub fn box_corners<const D: usize>(half: [f32; D]) -> Vec<[f32; D]> {
    (0..1_usize << D).map(|bits| from_fn(|k| half[k] * [-1.0, 1.0][bits >> k & 1])).collect()
}
