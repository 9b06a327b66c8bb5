//! Triangles as a file has them.

use collide8_geometry::{MAX_LENGTH, TriangleMesh};

use crate::text::quoted;
use crate::{Error, Place};

/// The triangles of a file in their order, before they are rounded to `f32` and checked.
#[derive(Clone, Debug, Default)]
pub struct Model {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<(Place, [u32; 3])>,
    /// About the first coordinate that a mesh does not take.
    out_of_range: Option<Error>,
}

impl Model {
    /// Each triangle's place in the file, and its corners.
    pub fn triangles(&self) -> impl Iterator<Item = (Place, [[f64; 3]; 3])> {
        let corners = |indices: [u32; 3]| indices.map(|index| self.vertices[index as usize]);
        self.triangles.iter().map(move |&(place, indices)| (place, corners(indices)))
    }

    pub(super) fn into_mesh(self) -> Result<TriangleMesh, Error> {
        if let Some(error) = self.out_of_range {
            return Err(error);
        }
        if self.triangles.is_empty() {
            return Err(Error::new("it has no faces"));
        }
        let vertices = self.vertices.iter().map(|vertex| vertex.map(|x| x as f32));
        let triangles = self.triangles.iter().map(|&(_, indices)| indices);
        TriangleMesh::new(vertices, triangles).map_err(Error::new)
    }

    pub(super) fn vertices(&self) -> &[[f64; 3]] {
        &self.vertices
    }

    pub(super) fn add_vertex(&mut self, place: Place, vertex: [f64; 3]) {
        if let Some(x) = vertex.iter().find(|&&x| x.is_nan() || (x as f32).abs() > MAX_LENGTH) {
            let cause = format!("{x:e} is not a coordinate from -{MAX_LENGTH:e} to {MAX_LENGTH:e}");
            self.out_of_range.get_or_insert(place.error(cause));
        }
        self.vertices.push(vertex);
    }

    pub(super) fn add_triangle(&mut self, place: Place, indices: [u32; 3]) {
        self.triangles.push((place, indices));
    }
}

/// The first three words as coordinates.
pub(super) fn vertex(words: &[&str]) -> Result<[f64; 3], String> {
    // Exporters that follow the locale write decimal commas.
    let number = |word: &str| {
        word.replace(',', ".").parse().map_err(|_| format!("{} is not a number", quoted(word)))
    };
    match words {
        [x, y, z, ..] => Ok([number(x)?, number(y)?, number(z)?]),
        _ => Err(format!("a vertex needs 3 numbers, and this has {}", words.len())),
    }
}
