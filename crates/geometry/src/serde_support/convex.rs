//! The convex shapes. A rounding radius and a ball's centre may be left out, and are then zero.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::numbers::Numbers;
use super::through;
use crate::shapes::ball::Ball;
use crate::shapes::capsule::Capsule;
use crate::shapes::cuboid::Cuboid;
use crate::shapes::cylinder::Cylinder;
use crate::shapes::hull::restore::{Face, hull_of_faces};
use crate::shapes::hull::topology::HullFace;
use crate::shapes::hull::{Hull, face_vertices_of, faces_of};
use crate::shapes::triangle::Triangle;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Ball", deny_unknown_fields)]
struct PlainBall<const D: usize> {
    #[serde(default)]
    center: Numbers<D>,
    radius: f32,
}

through!(
    Ball<D> as PlainBall<D>,
    |it| PlainBall { center: Numbers(it.center()), radius: it.radius() },
    |it| Ok(Ball::new(it.center, it.radius))
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Capsule", deny_unknown_fields)]
struct PlainCapsule<const D: usize> {
    ends: [Numbers<D>; 2],
    radius: f32,
}

through!(
    Capsule<D> as PlainCapsule<D>,
    |it| PlainCapsule { ends: it.ends().map(Numbers), radius: it.radius() },
    |it| Ok(Capsule::new(it.ends[0], it.ends[1], it.radius))
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cuboid", deny_unknown_fields)]
struct PlainCuboid<const D: usize> {
    half_extents: Numbers<D>,
    #[serde(default)]
    radius: f32,
}

through!(
    Cuboid<D> as PlainCuboid<D>,
    |it| PlainCuboid { half_extents: Numbers(it.half_extents()), radius: it.radius() },
    |it| Ok(Cuboid::new(it.half_extents).with_radius(it.radius))
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Triangle", deny_unknown_fields)]
struct PlainTriangle<const D: usize> {
    vertices: [Numbers<D>; 3],
    #[serde(default)]
    radius: f32,
}

through!(
    Triangle<D> as PlainTriangle<D>,
    |it| PlainTriangle { vertices: it.vertices().map(Numbers), radius: it.radius() },
    |PlainTriangle { vertices: [a, b, c], radius }| Ok(Triangle::new(a, b, c).with_radius(radius))
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cylinder", deny_unknown_fields)]
struct PlainCylinder {
    half_height: f32,
    radius: f32,
}

through!(
    Cylinder as PlainCylinder,
    |it| PlainCylinder { half_height: it.half_height(), radius: it.radius() },
    |it| Ok(Cylinder::new(it.half_height, it.radius))
);

/// With faces, of which a polygon has none, it is read as it was written. Without, it is the hull of
/// the vertices.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Hull", deny_unknown_fields)]
struct PlainHull<const D: usize> {
    vertices: Vec<Numbers<D>>,
    #[serde(default)]
    radius: f32,
    faces: Option<Vec<Face>>,
}

through!(
    Hull<D> as PlainHull<D>,
    |it| {
        let face = |(index, face): (usize, &HullFace)| Face {
            normal: face.normal(),
            vertices: face_vertices_of(it, index).into(),
        };
        let vertices = it.vertices().iter().copied().map(Numbers).collect();
        let faces = Some(faces_of(it).iter().enumerate().map(face).collect());
        PlainHull { vertices, radius: it.radius(), faces }
    },
    |PlainHull { vertices, radius, faces }| {
        let Some(faces) = faces else { return Ok(Hull::new(vertices)?.with_radius(radius)) };
        let hull = hull_of_faces(vertices.into_iter().map(Into::into).collect(), &faces);
        Ok(hull.ok_or("the vertices and faces are not those of a convex hull")?.with_radius(radius))
    }
);
