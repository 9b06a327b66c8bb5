//! What the readers deliver.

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
    pub numbers: Vec<f32>,
    /// The line that each shape is on.
    pub lines: Vec<usize>,
    /// What the reader passed over, for the user to see.
    pub notes: Vec<String>,
}

impl Shapes {
    pub fn new(kind: Kind, dimension: usize) -> Self {
        Self { kind, dimension, numbers: Vec::new(), lines: Vec::new(), notes: Vec::new() }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.numbers
            .chunks(self.dimension + if self.kind == Kind::Balls { 1 } else { self.dimension })
    }

    pub fn noun(&self) -> &'static str {
        match self.kind {
            Kind::Boxes => "box",
            Kind::Balls => ball_noun(self.dimension),
            Kind::Triangles => "triangle",
        }
    }
}
