//! What the readers deliver.

use collide8_files::Place;

use crate::words::ball_noun;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Boxes,
    Balls,
    /// The bounds of triangles.
    Triangles,
}

pub struct Shapes {
    pub kind: Kind,
    pub dimension: usize,
    /// Row after row: a box's lowest corner and its highest, or a ball's centre and its radius.
    /// They are not yet rounded to `f32`.
    pub numbers: Vec<f64>,
    /// Where each shape is in the file.
    pub places: Vec<Place>,
    /// What the reader passed over, for the user to see.
    pub notes: Vec<String>,
}

impl Shapes {
    pub fn new(kind: Kind, dimension: usize) -> Self {
        Self { kind, dimension, numbers: Vec::new(), places: Vec::new(), notes: Vec::new() }
    }

    pub fn row(&self, index: u32) -> &[f64] {
        let width = self.dimension + if self.kind == Kind::Balls { 1 } else { self.dimension };
        &self.numbers[index as usize * width..][..width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.places.len() as u32).map(|index| self.row(index))
    }

    pub fn noun(&self) -> &'static str {
        match self.kind {
            Kind::Boxes => "box",
            Kind::Balls => ball_noun(self.dimension),
            Kind::Triangles => "triangle",
        }
    }
}
