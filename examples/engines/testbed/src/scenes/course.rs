//! The levels that characters walk on: one that is built in, and any mesh.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use collide8::{Collider, Dim, Hull, Shape, TriangleMesh};
use macroquad::math::{Quat, Vec3, vec3};

use super::floors::Floors;
use crate::Outcome;
use crate::camera::Camera;
use crate::kinds::Figure;
use crate::objects::Objects;
use crate::palette::{LEVEL, RED, TEAL, VIOLET, mix};
use crate::space::{Placement, Space, lift, lower};

/// A mesh whose longest side is in this range is taken to be in metres.
const WALKABLE_SIZES: Range<f32> = 8.0..500.0;
/// The longest side that any other is scaled to.
const USUAL_SIZE: f32 = 40.0;

pub struct Course<const D: usize> {
    pub objects: Objects<D>,
    pub floors: Floors,
    /// Whether the floors are the fronts of a mesh, which may have a ceiling over them.
    pub has_fronts_up: bool,
    /// The height of its lowest point.
    pub bottom: f32,
    pub elevator: Option<Elevator>,
    pub camera: Camera,
    /// About the level, for the panel.
    pub notes: Vec<(String, String)>,
}

/// An object that goes up and down.
#[derive(Clone, Copy)]
pub struct Elevator {
    pub object: usize,
    /// Where it is at its lowest.
    pub rest: Placement,
}

/// Stairs, a ramp to walk up, one that is too steep, and an elevator. In 3D there are hills around them.
pub fn built_in<const D: usize>() -> Outcome<Course<D>>
where
    Dim<D>: Space<D>,
{
    let mut objects = Objects::default();
    if D == 2 {
        let floor = Figure::cuboid(vec3(14.5, 0.5, 0.0))?;
        objects.add(&floor, Placement::at(0.0, -0.5, 0.0), LEVEL, Collider::fixed)?;
        for x in [-14.25, 14.25] {
            let wall = Figure::cuboid(vec3(0.25, 4.0, 0.0))?;
            objects.add(&wall, Placement::at(x, 4.0, 0.0), LEVEL, Collider::fixed)?;
        }
    } else {
        let height = |x: f32, z: f32| {
            let hilliness = ((z - 15.0).abs() / 5.0 - 0.8).clamp(0.0, 1.0);
            hilliness * (0.9 + 0.6 * (0.55 * x).sin() + 0.3 * (0.7 * z).cos())
        };
        let hills = Figure::new(Dim::<D>::terrain(30, 1.0, height)?)?;
        objects.add(&hills, Placement::at(-15.0, 0.0, -15.0), LEVEL, Collider::fixed)?;
    }
    objects.list.iter_mut().for_each(|object| object.is_scenery = true);

    let stone = mix(LEVEL, TEAL, 0.35);
    for step in 1..=8_u8 {
        let (x, top) = (-11.0 + 0.6 * f32::from(step), 0.25 * f32::from(step));
        let figure = Figure::cuboid(vec3(0.3, 0.5 * top, 2.5))?;
        objects.add(&figure, Placement::at(x, 0.5 * top, 0.0), stone, Collider::fixed)?;
    }
    let ramps = [
        ([[-5.9, 0.0], [-5.9, 2.0], [-3.5, 2.0], [1.5, 0.0]], stone),
        ([[10.5, 0.0], [12.3, 3.6], [14.0, 3.6], [14.0, 0.0]], mix(LEVEL, RED, 0.45)),
    ];
    for (profile, color) in ramps {
        let corners = [-2.5, 2.5].into_iter().flat_map(|z| profile.map(|[x, y]| vec3(x, y, z)));
        let ramp = Figure::new(Hull::new(corners.map(lower::<D>))?)?;
        objects.add(&ramp, Placement::default(), color, Collider::fixed)?;
    }
    let (platform, rest) = (Figure::cuboid(vec3(1.8, 0.1, 2.0))?, Placement::at(6.5, 0.1, 0.0));
    let platform =
        objects.add(&platform, rest, VIOLET, |it| it.fixed().one_way(lower::<D>(Vec3::Y)))?;

    let floors = Floors::over(vec3(-13.0, 0.0, -13.0), vec3(10.0, 3.7, 13.0));
    let camera = if D == 2 {
        Camera::new::<D>(Vec3::Y * 3.0, 15.5)
    } else {
        Camera::new::<D>(Vec3::ZERO, 18.5)
    };
    Ok(Course {
        objects,
        floors,
        has_fronts_up: false,
        bottom: -1.0,
        elevator: Some(Elevator { object: platform, rest }),
        camera,
        notes: Vec::new(),
    })
}

pub fn of_mesh(mesh: &TriangleMesh, is_z_up: bool) -> Outcome<Course<3>> {
    let size = 2.0 * Vec3::from(mesh.local_bounds().half_extents()).max_element();
    let scale = if WALKABLE_SIZES.contains(&size) || size == 0.0 { 1.0 } else { USUAL_SIZE / size };
    let figure = Figure::new(Shape::from(mesh.clone().with_scale([scale; 3])?))?;
    // A level far from the origin is brought to it, where a character's skin is not lost in rounding.
    let turn = Quat::from_rotation_x(if is_z_up { -FRAC_PI_2 } else { 0.0 });
    let center = Vec3::from(mesh.local_bounds().center()) * scale;
    let at = Placement::from(-center).turned_about(Vec3::ZERO, turn);

    let mut objects = Objects::default();
    objects.add(&figure, at, LEVEL, Collider::fixed)?;
    objects.list[0].is_scenery = true;
    let bounds = figure.shape.bounds(&Dim::<3>::pose(at));
    let [low, high] = [bounds.min(), bounds.max()].map(lift);
    let triangles = figure.model.triangles.iter();
    let floors = Floors::among(triangles.map(|corners| corners.map(|it| at.transform(it.point))));
    let (has_fronts_up, floors) = (floors.is_some(), floors.unwrap_or(Floors::over(low, high)));
    let notes = vec![
        ("triangles".into(), mesh.triangle_count().to_string()),
        ("scale".into(), format!("{scale:.4}")),
    ];
    // A level with no size still has characters to see.
    let camera = Camera::new::<3>(Vec3::ZERO, objects.camera()?.reach.max(WALKABLE_SIZES.start));
    Ok(Course { objects, floors, has_fronts_up, bottom: low.y, elevator: None, camera, notes })
}
