//! The bodies that land.

use std::f64::consts::TAU;

use collide8::scalar::Dim;
use collide8::{Ball, Capsule, Child, Compound, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Shape};

use crate::convex::oracle::{Point, Turn, UP};
use crate::convex::random::Random;
use crate::convex::space::Space;

/// A shape to drop.
pub struct Body<const D: usize> {
    /// What it is called in a report.
    pub name: &'static str,
    /// Its shape.
    pub shape: Shape<D>,
    /// The same solid as one convex shape, if it is convex.
    pub whole: Option<Shape<D>>,
    /// How it is turned.
    pub turn: Turn,
}

impl<const D: usize> Body<D>
where
    Dim<D>: Space<D>,
{
    /// A body of any kind, up to about `size` across.
    pub fn random(random: &mut Random<D>, size: f64) -> Self {
        let [x, y, z] = [(); 3].map(|()| size * random.between(0.15, 0.45));
        let cuboid = |half: [f64; 3]| Cuboid::<D>::new(Point(half).narrowed());
        let at = |place: [f64; 3]| Dim::pose(Point(place), Turn::IDENTITY);
        let hull =
            |points: Vec<Point>| Hull::new(points.iter().map(|p| p.narrowed::<D>())).unwrap();
        let compound = |children: Vec<Child<D>>| Shape::from(Compound::new(children).unwrap());
        let convex = |name, shape: Shape<D>| (name, shape.clone(), Some(shape));
        let (name, shape, whole) = match random.below(11) {
            0 => convex("ball", Ball::from_radius(x as f32).into()),
            1 => convex("capsule", Capsule::upright(y as f32, 0.6 * x as f32).into()),
            2 => convex("box", cuboid([x, y, z]).into()),
            3 => convex("plank", cuboid([2.0 * x, 0.06 * size, 0.5 * z]).into()),
            4 => convex("rounded box", cuboid([x, y, z]).with_radius(0.05 * size as f32).into()),
            5 => {
                let base =
                    |i: usize| Point([[0.1, -0.1][i % 2], y / size, [0.1, -0.1][i / 2]]) * size;
                let tip = Point([0.0, -1.5 * y, 0.0]);
                convex("spike", hull((0..4).map(base).chain([tip]).collect()).into())
            }
            6 if D == 3 => convex("cylinder", Dim::<D>::spatial(Cylinder::new(y as f32, x as f32))),
            7 => {
                let half =
                    |side: f64| Child::from(cuboid([0.5 * x, y, z])).at(at([side * x, 0.0, 0.0]));
                (
                    "two halves",
                    compound(vec![half(-0.5), half(0.5)]),
                    Some(cuboid([x, y, z]).into()),
                )
            }
            8 => {
                let wheel = |side: f64| {
                    Child::from(Ball::from_radius(0.5 * y as f32)).at(at([side * x, -0.5 * y, 0.0]))
                };
                let frame = cuboid([1.2 * x, 0.4 * y, 0.5 * z]).into();
                ("cart", compound(vec![frame, wheel(-1.0), wheel(1.0)]), None)
            }
            _ => convex("rock", hull((0..20).map(|_| random.direction() * x).collect()).into()),
        };
        Self { name, shape, whole, turn: turn(random) }
    }

    /// The same for a cone or an ellipsoid.
    pub fn curved(random: &mut Random<D>, size: f64) -> Self {
        let sizes = Point([(); 3].map(|()| size * random.between(0.15, 0.45)));
        let [x, y, z] = sizes.narrowed();
        let (name, shape) = match random.below(3) {
            0 if D == 3 => ("cone", Dim::<D>::spatial(Cone::new(y, x))),
            1 if D == 3 => ("truncated cone", Dim::<D>::spatial(Cone::truncated(y, x, z))),
            _ => ("ellipsoid", Ellipsoid::new(sizes.narrowed::<D>()).into()),
        };
        Self { name, shape: shape.clone(), whole: Some(shape), turn: turn(random) }
    }
}

/// Half are turned any way, and half are upright to within 1e-6 to 1e-2 radians, as resting bodies are.
fn turn<const D: usize>(random: &mut Random<D>) -> Turn {
    if random.one_in(2) {
        return random.turn();
    }
    let (tilt, heading) = (random.magnitude(1e-6, 1e-2), random.between(0.0, TAU));
    random.turn_by(tilt) * if D == 2 { Turn::IDENTITY } else { Turn::about(UP, heading) }
}
