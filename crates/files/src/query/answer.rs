//! The keys of an answer.

use std::io::{self, Write};

use collide8_geometry::{Distance, Hit, Penetration, ShapeHit};
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

use super::Id;

/// The answer to a [`Query`](super::Query), made from the library's result for it.
#[derive(Clone, Debug)]
pub struct Answer(Keys);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Keys {
    Overlap {
        overlap: bool,
    },
    Distance {
        distance: f32,
        #[serde(flatten)]
        nearest: Witnesses,
    },
    Penetration {
        depth: f32,
        overlap: bool,
        #[serde(flatten)]
        deepest: Option<Witnesses>,
    },
    Cast {
        hit: bool,
        #[serde(flatten)]
        first: Option<Touch>,
    },
    Error {
        line: usize,
        error: String,
    },
}

#[derive(Clone, Debug, Serialize)]
struct Witnesses {
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<Vec<f32>>,
    point_a: Vec<f32>,
    point_b: Vec<f32>,
}

impl Witnesses {
    fn new<const D: usize>(normal: Option<[f32; D]>, a: [f32; D], b: [f32; D]) -> Self {
        Self { normal: normal.map(Vec::from), point_a: a.into(), point_b: b.into() }
    }
}

#[derive(Clone, Debug, Serialize)]
struct Touch {
    fraction: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<Vec<f32>>,
    point: Vec<f32>,
}

impl Touch {
    fn new<const D: usize>(fraction: f32, normal: Option<[f32; D]>, point: [f32; D]) -> Self {
        Self { fraction, normal: normal.map(Vec::from), point: point.into() }
    }
}

impl Answer {
    /// To an `overlap` query.
    pub fn overlap(overlap: bool) -> Self {
        Self(Keys::Overlap { overlap })
    }

    /// To a `distance` query.
    pub fn distance<const D: usize>(gap: Distance<D>) -> Self {
        let nearest = Witnesses::new(gap.normal(), gap.point_a(), gap.point_b());
        Self(Keys::Distance { distance: gap.distance(), nearest })
    }

    /// To a `penetration` query.
    pub fn penetration<const D: usize>(found: Option<Penetration<D>>) -> Self {
        let depth = found.map_or(0.0, |it| it.depth());
        let deepest = found.map(|it| Witnesses::new(Some(it.normal()), it.point_a(), it.point_b()));
        Self(Keys::Penetration { depth, overlap: found.is_some(), deepest })
    }

    /// To a `ray` query.
    pub fn ray<const D: usize>(hit: Option<Hit<D>>) -> Self {
        let first = hit.map(|hit| Touch::new(hit.fraction(), hit.normal(), hit.point()));
        Self(Keys::Cast { hit: hit.is_some(), first })
    }

    /// To a `cast` query.
    pub fn cast<const D: usize>(hit: Option<ShapeHit<D>>) -> Self {
        let first = hit.map(|hit| Touch::new(hit.fraction(), hit.normal(), hit.point()));
        Self(Keys::Cast { hit: hit.is_some(), first })
    }

    /// To a line that cannot be answered.
    pub fn error(line: usize, error: String) -> Self {
        Self(Keys::Error { line, error })
    }

    /// Writes the answer's line, with its ending.
    ///
    /// # Errors
    ///
    /// If `output` fails.
    pub fn write(&self, id: Id<'_>, mut output: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            id: Option<&'a RawValue>,
            #[serde(flatten)]
            keys: &'a Keys,
        }
        let line = Line { id: id.0, keys: &self.0 };
        line.serialize(&mut Serializer::with_formatter(&mut output, RustNumbers))?;
        writeln!(output)
    }
}

/// Writes numbers as Rust does, so that their text does not change with the version of `serde_json`.
struct RustNumbers;

impl Formatter for RustNumbers {
    fn write_f32<W: ?Sized + Write>(&mut self, output: &mut W, number: f32) -> io::Result<()> {
        // Adding zero clears the sign of a zero.
        write!(output, "{:?}", number + 0.0)
    }
}
