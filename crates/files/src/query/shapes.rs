//! The keys of a shape. An unknown one is an error, since a misspelt one would change the answer unseen.

use std::array::from_fn;

use collide8_batch::Shape;
use collide8_geometry::{
    Ball, Capsule, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, HeightField, Hull, Pose,
    ShapeError, Triangle, TriangleMesh, VoxelGrid,
};
use serde::Deserialize;

use super::Posed;
use super::object::Object;
use super::values::{Array, Index, Length, Number, Vector, must_be};
use crate::Error;

const TYPES: [&str; 8] =
    ["ball", "box", "capsule", "triangle", "hull", "ellipsoid", "halfspace", "voxels"];
const SPATIAL_TYPES: [&str; 4] = ["cylinder", "cone", "mesh", "heightfield"];

/// The keys of each type, beside `type`, `at`, `rotation` and `radius`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Keys<const D: usize> {
    Ball {},
    Box { half: Array<Length, D> },
    Capsule { p: Vector<D>, q: Vector<D> },
    Triangle { points: Array<Vector<D>, 3> },
    Hull { points: Vec<Vector<D>> },
    Ellipsoid { radii: Array<Length, D> },
    HalfSpace { normal: Vector<D> },
    Voxels { cell: Vector<D>, filled: Vec<Array<Index, D>> },
}

/// The same for the types that only 3D has.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum SpatialKeys {
    Cylinder { half_height: Length },
    Cone { half_height: Length, top_radius: Option<Length> },
    Mesh { vertices: Vec<Vector<3>>, triangles: Vec<Array<Index, 3>> },
    HeightField { heights: Vec<Vec<Number>>, cell: Vector<2> },
}

/// What each dimension reads in its own way.
pub struct Space<const D: usize> {
    rotation: fn(&mut Object<'_>) -> Result<Pose<D>, Error>,
    spatial_shape: fn(&Form<'_>) -> Result<Shape<D>, Error>,
}

impl Space<2> {
    pub const D2: Self = Self {
        rotation: angle,
        spatial_shape: |form| {
            Err(form.object.error("type", format_args!("is {}, which needs dim 3", form.name)))
        },
    };
}

impl Space<3> {
    pub const D3: Self = Self { rotation: quaternion, spatial_shape: |form| form.spatial_shape() };
}

pub fn posed<const D: usize>(mut object: Object<'_>, space: &Space<D>) -> Result<Posed<D>, Error> {
    let name = object.choice("type", &[&TYPES[..], &SPATIAL_TYPES].concat())?;
    let position: Vector<D> = object.required("at")?;
    let pose = (space.rotation)(&mut object)?.with_position(position.0);
    let radius = object.optional("radius")?.map(|Length(radius)| radius);
    let is_spatial = SPATIAL_TYPES.contains(&name.as_str());
    let form = Form { object, name, radius };
    let shape = if is_spatial { (space.spatial_shape)(&form) } else { form.shape() }?;
    Ok(Posed { shape, pose })
}

fn angle(object: &mut Object<'_>) -> Result<Pose<2>, Error> {
    let angle = object.optional("rotation")?;
    Ok(angle.map_or(Pose::IDENTITY, |Number(angle)| Pose::from_angle([0.0; 2], angle)))
}

fn quaternion(object: &mut Object<'_>) -> Result<Pose<3>, Error> {
    let Some(Array(quaternion)) = object.optional::<Vector<4>>("rotation")? else {
        return Ok(Pose::IDENTITY);
    };
    let pose = Pose::from_quaternion([0.0; 3], quaternion);
    if pose.is_valid() {
        return Ok(pose);
    }
    let length = quaternion.iter().map(|x| x * x).sum::<f32>().sqrt();
    let cause = format!("is not a rotation: the quaternion has length {length:?}, not 1");
    Err(object.error("rotation", cause))
}

/// A shape of which only the keys of its own type are left to read.
struct Form<'a> {
    object: Object<'a>,
    name: String,
    radius: Option<f32>,
}

impl Form<'_> {
    fn shape<const D: usize>(&self) -> Result<Shape<D>, Error> {
        let rounding = self.radius.unwrap_or(0.0);
        Ok(match self.object.rest_as_variant::<Keys<D>>(&self.name)? {
            Keys::Ball {} => Ball::from_radius(self.radius()?).into(),
            Keys::Box { half } => Cuboid::new(half.0).with_radius(rounding).into(),
            Keys::Capsule { p, q } => Capsule::new(p.0, q.0, self.radius()?).into(),
            Keys::Triangle { points: Array([a, b, c]) } => {
                Triangle::new(a, b, c).with_radius(rounding).into()
            }
            Keys::Hull { points } => {
                let hull = Hull::new(points.iter().map(|point| point.0)).map_err(|error| {
                    self.object.error("points", format!("has no hull: {error}"))
                })?;
                hull.with_radius(rounding).into()
            }
            Keys::Ellipsoid { radii } => self.unrounded("an ellipsoid", Ellipsoid::new(radii.0))?,
            Keys::HalfSpace { normal: Array(normal) } => {
                let half_space = HalfSpace::new(normal);
                if !half_space.is_valid() {
                    let cause = must_be("a direction", &format!("{normal:?}"));
                    return Err(self.object.error("normal", cause));
                }
                self.unrounded("a half-space", half_space)?
            }
            Keys::Voxels { cell, filled } => {
                let grid = smallest_grid(cell.0, &filled);
                self.unrounded("a grid", grid.map_err(self.makes_no("grid", "filled"))?)?
            }
        })
    }

    fn spatial_shape(&self) -> Result<Shape<3>, Error> {
        match self.object.rest_as_variant(&self.name)? {
            SpatialKeys::Cylinder { half_height } => {
                Ok(Cylinder::new(half_height.0, self.radius()?).into())
            }
            SpatialKeys::Cone { half_height, top_radius } => {
                let top_radius = top_radius.unwrap_or_default();
                Ok(Cone::truncated(half_height.0, self.radius()?, top_radius.0).into())
            }
            SpatialKeys::Mesh { vertices, triangles } => {
                let vertices = vertices.iter().map(|vertex| vertex.0);
                let mesh = TriangleMesh::new(vertices, triangles.iter().map(|indices| indices.0));
                self.unrounded("a mesh", mesh.map_err(self.makes_no("mesh", "triangles"))?)
            }
            SpatialKeys::HeightField { heights, cell } => {
                let rows = heights.iter().map(|row| Vec::from_iter(row.iter().map(|it| it.0)));
                let field = HeightField::new(rows, cell.0);
                let field = field.map_err(self.makes_no("height field", "heights"))?;
                self.unrounded("a heightfield", field)
            }
        }
    }

    fn radius(&self) -> Result<f32, Error> {
        self.radius.ok_or_else(|| self.object.error("radius", "is missing"))
    }

    fn unrounded<const D: usize>(
        &self,
        noun: &str,
        shape: impl Into<Shape<D>>,
    ) -> Result<Shape<D>, Error> {
        if self.radius.is_some_and(|radius| radius > 0.0) {
            return Err(self
                .object
                .error("radius", format!("is not 0, but {noun} cannot be rounded")));
        }
        Ok(shape.into())
    }

    /// Reports the library's error under `key`, or under `cell` if it is about the size of a cell.
    fn makes_no(&self, noun: &str, key: &str) -> impl Fn(ShapeError) -> Error {
        move |error| {
            let key =
                if matches!(error, ShapeError::InvalidCellSize { .. }) { "cell" } else { key };
            self.object.error(key, format_args!("makes no {noun}: {error}"))
        }
    }
}

fn smallest_grid<const D: usize>(
    cell: [f32; D],
    filled: &[Array<Index, D>],
) -> Result<VoxelGrid<D>, ShapeError> {
    let size = from_fn(|k| filled.iter().map(|at| at.0[k].saturating_add(1)).max().unwrap_or(0));
    let mut grid = VoxelGrid::new(size, cell)?;
    grid.set_cells(&Vec::from_iter(filled.iter().map(|at| (at.0, Some(0)))))?;
    Ok(grid)
}
