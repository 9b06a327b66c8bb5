//! From a line of text to a query.

use std::array::from_fn;

use collide8::{
    Ball, Capsule, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, HeightField, Hull, Pose, Ray,
    ShapeError, ShapeRef, Triangle, TriangleMesh, VoxelGrid,
};

use super::json::{Field, Object, Problem};
use super::lines::Line;

const TYPES: &str = "ball, box, capsule, triangle, hull, ellipsoid, cylinder, cone, halfspace, voxels, mesh or heightfield";

/// A query in either dimension.
pub enum AnyQuery {
    Flat(Query<2>),
    Solid(Query<3>),
}

/// What a line asks. The first shape is A.
pub enum Query<const D: usize> {
    Overlap(Posed<D>, Posed<D>),
    Distance(Posed<D>, Posed<D>),
    Penetration(Posed<D>, Posed<D>),
    Ray(Posed<D>, Ray<D>),
    /// With the translation of B.
    Cast(Posed<D>, Posed<D>, [f32; D]),
}

/// A shape, and where it is.
pub struct Posed<const D: usize> {
    shape: Shape<D>,
    pub pose: Pose<D>,
}

enum Shape<const D: usize> {
    Ball(Ball<D>),
    Cuboid(Cuboid<D>),
    Capsule(Capsule<D>),
    Triangle(Triangle<D>),
    Hull(Box<Hull<D>>),
    Prepared(collide8::Shape<D>),
}

impl<const D: usize> Posed<D> {
    /// The shape as the batch crate takes it.
    pub fn prepared(&self) -> collide8::Shape<D> {
        match &self.shape {
            Shape::Ball(ball) => (*ball).into(),
            Shape::Cuboid(cuboid) => (*cuboid).into(),
            Shape::Capsule(capsule) => (*capsule).into(),
            Shape::Triangle(triangle) => (*triangle).into(),
            Shape::Hull(hull) => Hull::clone(hull).into(),
            Shape::Prepared(shape) => shape.clone(),
        }
    }

    pub fn shape(&self) -> ShapeRef<'_, D> {
        match &self.shape {
            Shape::Ball(ball) => ball.into(),
            Shape::Cuboid(cuboid) => cuboid.into(),
            Shape::Capsule(capsule) => capsule.into(),
            Shape::Triangle(triangle) => triangle.into(),
            Shape::Hull(hull) => hull.as_ref().into(),
            Shape::Prepared(shape) => shape.into(),
        }
    }
}

/// A shape, and the keys that only its type has.
type Keyed<const D: usize> = (Shape<D>, &'static [&'static str]);

/// What each dimension reads in its own way.
#[derive(Clone, Copy)]
struct Reader<const D: usize> {
    rotation: fn(Field<'_, '_>) -> Result<Pose<D>, Problem>,
    /// Reads a type that only 3D has, given its name.
    spatial: fn(&Object<'_, '_>, &str) -> Result<Keyed<D>, Problem>,
}

/// The id as it was written, or `null` if there is none to read, and the query.
pub fn line(line: &Line) -> (&str, Result<AnyQuery, Problem>) {
    let text = line.text.as_deref().map_err(Problem::clone);
    match text.and_then(Field::of_line).and_then(Field::object) {
        Ok(object) => (object.optional("id").map_or("null", |id| id.text()), any_query(&object)),
        Err(problem) => ("null", Err(problem)),
    }
}

fn any_query(object: &Object<'_, '_>) -> Result<AnyQuery, Problem> {
    let dimension = object.required("dim")?;
    match dimension.number() {
        Ok(2.0) => query(object, Reader { rotation: angle, spatial: needs_3d }).map(AnyQuery::Flat),
        Ok(3.0) => query(object, Reader { rotation: quaternion, spatial }).map(AnyQuery::Solid),
        _ => Err(dimension.is_not("2 or 3")),
    }
}

fn angle(field: Field<'_, '_>) -> Result<Pose<2>, Problem> {
    Ok(Pose::from_angle([0.0; 2], field.number()?))
}

fn quaternion(field: Field<'_, '_>) -> Result<Pose<3>, Problem> {
    let quaternion = field.vector::<4>()?;
    let pose = Pose::from_quaternion([0.0; 3], quaternion);
    if pose.is_valid() {
        return Ok(pose);
    }
    let length = quaternion.iter().map(|x| x * x).sum::<f32>().sqrt();
    Err(field
        .problem(format_args!("is not a rotation: the quaternion has length {length:?}, not 1")))
}

fn query<const D: usize>(object: &Object<'_, '_>, reader: Reader<D>) -> Result<Query<D>, Problem> {
    let (name, shape) = (object.required("query")?, |key| posed(object.required(key)?, reader));
    Ok(match name.string()?.as_str() {
        "overlap" => Query::Overlap(shape("a")?, shape("b")?),
        "distance" => Query::Distance(shape("a")?, shape("b")?),
        "penetration" => Query::Penetration(shape("a")?, shape("b")?),
        "ray" => Query::Ray(shape("a")?, ray(&object.required("ray")?.object()?)?),
        "cast" => Query::Cast(shape("a")?, shape("b")?, object.required("translation")?.vector()?),
        _ => return Err(name.is_not("overlap, distance, penetration, ray or cast")),
    })
}

fn ray<const D: usize>(object: &Object<'_, '_>) -> Result<Ray<D>, Problem> {
    let vector = |key| object.required(key)?.vector::<D>();
    let ray = Ray::new(vector("origin")?, vector("translation")?);
    object.allow_only(&["origin", "translation"])?;
    Ok(ray)
}

fn posed<const D: usize>(field: Field<'_, '_>, reader: Reader<D>) -> Result<Posed<D>, Problem> {
    let object = field.object()?;
    let (shape, own_keys) = shape(&object, reader)?;
    let turned = object.optional("rotation").map_or(Ok(Pose::IDENTITY), reader.rotation)?;
    let pose = turned.with_position(object.required("at")?.vector::<D>()?);
    object.allow_only(&[&["type", "at", "rotation", "radius"], own_keys].concat())?;
    Ok(Posed { shape, pose })
}

fn shape<const D: usize>(object: &Object<'_, '_>, reader: Reader<D>) -> Result<Keyed<D>, Problem> {
    let name = object.required("type")?;
    let radius = || object.required("radius")?.length();
    let rounding = || object.optional("radius").map_or(Ok(0.0), Field::length);
    let point = |key| object.required(key)?.vector::<D>();
    Ok(match name.string()?.as_str() {
        "ball" => (Shape::Ball(Ball::from_radius(radius()?)), &[]),
        "box" => {
            let half: [f32; D] = object.required("half")?.array("numbers", |half| half.length())?;
            (Shape::Cuboid(Cuboid::new(half).with_radius(rounding()?)), &["half"])
        }
        "capsule" => {
            (Shape::Capsule(Capsule::new(point("p")?, point("q")?, radius()?)), &["p", "q"])
        }
        "triangle" => {
            let [a, b, c] =
                object.required("points")?.array("points", |point| point.vector::<D>())?;
            (Shape::Triangle(Triangle::new(a, b, c).with_radius(rounding()?)), &["points"])
        }
        "hull" => {
            let points = object.required("points")?;
            let hull = Hull::new(points.list(|point| point.vector::<D>())?)
                .map_err(|error| points.problem(format_args!("has no hull: {error}")))?;
            (Shape::Hull(Box::new(hull.with_radius(rounding()?))), &["points"])
        }
        "ellipsoid" => {
            refuse_rounding(object, "an ellipsoid")?;
            let radii: [f32; D] = object.required("radii")?.array("numbers", |it| it.length())?;
            (Shape::Prepared(Ellipsoid::new(radii).into()), &["radii"])
        }
        "halfspace" => {
            refuse_rounding(object, "a half-space")?;
            let normal = object.required("normal")?;
            let half_space =
                Some(HalfSpace::new(normal.vector::<D>()?)).filter(HalfSpace::is_valid);
            (
                Shape::Prepared(half_space.ok_or_else(|| normal.is_not("a direction"))?.into()),
                &["normal"],
            )
        }
        "voxels" => (Shape::Prepared(voxels(object)?.into()), &["cell", "filled"]),
        name @ ("cylinder" | "cone" | "mesh" | "heightfield") => (reader.spatial)(object, name)?,
        _ => return Err(name.is_not(TYPES)),
    })
}

/// The smallest grid that has the cells.
fn voxels<const D: usize>(object: &Object<'_, '_>) -> Result<VoxelGrid<D>, Problem> {
    refuse_rounding(object, "a grid")?;
    let (cell, filled) = (object.required("cell")?, object.required("filled")?);
    let cells: Vec<[u32; D]> = filled.list(|at| at.array("indices", |index| index.index()))?;
    let size = from_fn(|k| cells.iter().map(|at| at[k].saturating_add(1)).max().unwrap_or(0));
    let edits: Vec<_> = cells.into_iter().map(|at| (at, Some(0))).collect();
    let grid = VoxelGrid::new(size, cell.vector::<D>()?);
    grid.and_then(|mut grid| grid.set_cells(&edits).map(|()| grid)).map_err(|error| {
        let culprit =
            if matches!(error, ShapeError::InvalidCellSize { .. }) { cell } else { filled };
        culprit.problem(format_args!("makes no grid: {error}"))
    })
}

fn needs_3d(object: &Object<'_, '_>, name: &str) -> Result<Keyed<2>, Problem> {
    Err(object.required("type")?.problem(format_args!("is {name}, which needs dim 3")))
}

fn refuse_rounding(object: &Object<'_, '_>, what: &str) -> Result<(), Problem> {
    match object.optional("radius") {
        Some(radius) if radius.length()? > 0.0 => {
            Err(radius.problem(format_args!("is not 0, but {what} cannot be rounded")))
        }
        _ => Ok(()),
    }
}

fn spatial(object: &Object<'_, '_>, name: &str) -> Result<Keyed<3>, Problem> {
    let length = |key| object.required(key)?.length();
    match name {
        "cylinder" => {
            let cylinder = Cylinder::new(length("half_height")?, length("radius")?);
            Ok((Shape::Prepared(cylinder.into()), &["half_height"]))
        }
        "cone" => {
            let top = object.optional("top_radius").map_or(Ok(0.0), Field::length)?;
            let cone = Cone::truncated(length("half_height")?, length("radius")?, top);
            Ok((Shape::Prepared(cone.into()), &["half_height", "top_radius"]))
        }
        _ => surface(object, name),
    }
}

fn surface(object: &Object<'_, '_>, name: &str) -> Result<Keyed<3>, Problem> {
    refuse_rounding(object, &format!("a {name}"))?;
    if name == "mesh" {
        let vertices = object.required("vertices")?.list(|vertex| vertex.vector::<3>())?;
        let triangles = object.required("triangles")?;
        let indices =
            triangles.list(|triangle| triangle.array("indices", |index| index.index()))?;
        let mesh = TriangleMesh::new(vertices, indices)
            .map_err(|error| triangles.problem(format_args!("makes no mesh: {error}")))?;
        return Ok((Shape::Prepared(mesh.into()), &["vertices", "triangles"]));
    }
    let (heights, cell) = (object.required("heights")?, object.required("cell")?);
    let rows = heights.list(|row| row.list(|height| height.number()))?;
    let field = HeightField::new(rows, cell.vector::<2>()?).map_err(|error| {
        let culprit =
            if matches!(error, ShapeError::InvalidCellSize { .. }) { cell } else { heights };
        culprit.problem(format_args!("makes no height field: {error}"))
    })?;
    Ok((Shape::Prepared(field.into()), &["heights", "cell"]))
}
