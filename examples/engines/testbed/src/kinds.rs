//! The kinds of shape that there are to choose from.

use std::rc::Rc;

use collide8::{
    Ball, Capsule, Child, Compound, Cone, Cuboid, Cylinder, Dim, Ellipsoid, HalfSpace, Hull, Pose,
    Shape, Triangle, TriangleMesh, VoxelGrid,
};
use macroquad::math::{Vec3, vec3};

use crate::Outcome;
use crate::model::{Model, circle};
use crate::space::{Placement, Space, lift, lower};

/// A shape, and what it is drawn with.
#[derive(Clone)]
pub struct Figure<const D: usize> {
    pub shape: Shape<D>,
    pub model: Rc<Model>,
}

impl<const D: usize> Figure<D> {
    pub fn new(shape: impl Into<Shape<D>>) -> Outcome<Self> {
        let shape = shape.into();
        Ok(Self { model: Rc::new(Model::of(&shape)?), shape })
    }

    pub fn cuboid(half: Vec3) -> Outcome<Self> {
        Self::new(Cuboid::new(lower::<D>(half)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ball,
    Capsule,
    Box,
    Rounded,
    Triangle,
    Hull,
    Ellipsoid,
    Cylinder,
    Cone,
    Compound,
    Grid,
    Terrain,
    Mesh,
    HalfSpace,
}

impl Kind {
    /// Those that exist in `D` dimensions.
    pub fn all<const D: usize>() -> Vec<Self> {
        use Kind::*;
        let convex = [Ball, Capsule, Box, Rounded, Triangle, Hull, Ellipsoid, Cylinder, Cone];
        let all = convex.into_iter().chain([Compound, Grid, Terrain, Mesh, HalfSpace]);
        all.filter(|kind| D == 3 || !matches!(kind, Cylinder | Cone | Mesh)).collect()
    }

    pub fn name<const D: usize>(self) -> &'static str {
        match (self, D) {
            (Self::Ball, _) => "Ball",
            (Self::Capsule, _) => "Capsule",
            (Self::Box, _) => "Box",
            (Self::Rounded, _) => "Rounded",
            (Self::Triangle, _) => "Triangle",
            (Self::Hull, 2) => "Polygon",
            (Self::Hull, _) => "Hull",
            (Self::Ellipsoid, 2) => "Ellipse",
            (Self::Ellipsoid, _) => "Ellipsoid",
            (Self::Cylinder, _) => "Cylinder",
            (Self::Cone, _) => "Cone",
            (Self::Compound, _) => "Compound",
            (Self::Grid, 2) => "Tiles",
            (Self::Grid, _) => "Voxels",
            (Self::Terrain, 2) => "Chain",
            (Self::Terrain, _) => "Heights",
            (Self::Mesh, _) => "Mesh",
            (Self::HalfSpace, _) => "Half-space",
        }
    }

    /// One that reaches about `size` from its centre.
    pub fn figure<const D: usize>(self, size: f32) -> Outcome<Figure<D>>
    where
        Dim<D>: Space<D>,
    {
        let sized = |x: f32, y: f32, z: f32| lower::<D>(vec3(x, y, z) * size);
        let only_in_3d =
            |shape: Shape<3>| Figure::new(Dim::<D>::only_in_3d(shape).ok_or("only in 3D")?);
        match self {
            Self::Ball => Figure::new(Ball::from_radius(size)),
            Self::Capsule => {
                Figure::new(Capsule::new(sized(-0.8, 0.0, 0.0), sized(0.8, 0.0, 0.0), 0.6 * size))
            }
            Self::Box => Figure::new(Cuboid::new(sized(1.2, 0.8, 1.0))),
            Self::Rounded => Figure::new(Cuboid::new(sized(0.8, 0.5, 0.6)).with_radius(0.3 * size)),
            Self::Triangle => {
                let [a, b, c] =
                    [(-1.3, -0.8), (1.3, -0.8), (0.0, 1.2)].map(|(x, y)| sized(x, y, 0.0));
                Figure::new(Triangle::new(a, b, c))
            }
            Self::Hull => {
                let ring = |z: f32, radius: f32| {
                    circle(6).map(move |[cos, sin]| sized(cos * radius, sin * radius, z))
                };
                Figure::new(Hull::new(
                    ring(0.0, 1.15).chain(ring(0.8, 0.6)).chain(ring(-0.8, 0.6)),
                )?)
            }
            Self::Ellipsoid => Figure::new(Ellipsoid::new(sized(1.35, 0.75, 0.95))),
            Self::Cylinder => only_in_3d(Cylinder::new(0.8 * size, 0.9 * size).into()),
            Self::Cone => only_in_3d(Cone::new(size, size).into()),
            Self::Compound => dumbbell(size),
            Self::Grid => {
                let is_in_steps = |cell: [u32; D]| cell[0] + cell[1] < 5;
                let material = |cell| is_in_steps(cell).then_some(0);
                Figure::new(VoxelGrid::from_fn([5; D], [0.5 * size; D], material)?)
            }
            Self::Terrain => {
                let wave = |along: f32| (2.4 * along / size).cos();
                let height = |x: f32, z: f32| 0.2 * size * (wave(x) + wave(z));
                Figure::new(Dim::<D>::terrain(12, size / 3.0, height)?)
            }
            Self::Mesh => only_in_3d(torus(size)?.into()),
            Self::HalfSpace => Figure::new(HalfSpace::new(lower::<D>(Vec3::Y))),
        }
    }
}

/// The middle of a shape's bounds in its own frame. The origin of a grid or a terrain is a corner.
pub fn center_of<const D: usize>(shape: &Shape<D>) -> Vec3 {
    let center = lift(shape.bounds(&Pose::IDENTITY).center());
    if center.is_finite() { center } else { Vec3::ZERO }
}

fn dumbbell<const D: usize>(size: f32) -> Outcome<Figure<D>>
where
    Dim<D>: Space<D>,
{
    let (bar, weight) = (vec3(0.65, 0.25, 0.25), vec3(0.35, 0.8, 0.8));
    let (mut children, mut model) = (Vec::new(), Model::default());
    for (half, x) in [(bar, 0.0), (weight, -1.0), (weight, 1.0)] {
        let (cuboid, at) =
            (Cuboid::new(lower::<D>(half * size)), Placement::at(x * size, 0.0, 0.0));
        model.add(&Model::of(&cuboid.into())?, at);
        children.push(Child::from(cuboid).at(Dim::<D>::pose(at)));
    }
    Ok(Figure { shape: Compound::new(children)?.into(), model: Rc::new(model) })
}

fn torus(size: f32) -> Outcome<TriangleMesh> {
    const AROUND: u16 = 16;
    const ACROSS: u16 = 8;
    let vertices = circle(AROUND).flat_map(|[cos, sin]| {
        circle(ACROSS).map(move |[out, up]| {
            (vec3(cos, 0.0, sin) * (1.2 + 0.5 * out) + Vec3::Y * 0.5 * up) * size
        })
    });
    let index = |ring: u16, corner: u16| u32::from(ring % AROUND * ACROSS + corner % ACROSS);
    let quads = (0..AROUND).flat_map(|ring| (0..ACROSS).map(move |corner| (ring, corner)));
    let triangles = quads.flat_map(|(ring, corner)| {
        let [a, b] = [ring, ring + 1].map(|ring| [index(ring, corner), index(ring, corner + 1)]);
        [[a[0], a[1], b[1]], [a[0], b[1], b[0]]]
    });
    Ok(TriangleMesh::new(vertices, triangles)?.solid()?)
}
