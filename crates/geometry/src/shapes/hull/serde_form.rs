//! How serde writes a hull.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::restore::{Face, hull_of_faces};
use super::topology::HullFace;
use super::{Hull, face_vertices_of, faces_of};
use crate::serde_support::{Numbers, through};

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
