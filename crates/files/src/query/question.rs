//! The keys of a line.

use collide8_geometry::Ray;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::object::Object;
use super::shapes::{Space, posed};
use super::values::{Number, Vector, must_be};
use super::{AnyQuery, Query};
use crate::Error;

const QUERIES: [&str; 5] = ["overlap", "distance", "penetration", "ray", "cast"];

/// The keys of each query, beside `id`, `dim`, `query` and `a`. Others are ignored,
/// so a line can carry its own notes.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", bound = "'de: 'a")]
enum Keys<'a, const D: usize> {
    Overlap { b: &'a RawValue },
    Distance { b: &'a RawValue },
    Penetration { b: &'a RawValue },
    Ray { ray: &'a RawValue },
    Cast { b: &'a RawValue, translation: Vector<D> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RayKeys<const D: usize> {
    origin: Vector<D>,
    translation: Vector<D>,
}

pub fn read(mut line: Object<'_>) -> Result<AnyQuery, Error> {
    let dimension: &RawValue = line.required("dim")?;
    match Number::try_from(dimension) {
        Ok(Number(2.0)) => query(line, &Space::D2).map(AnyQuery::D2),
        Ok(Number(3.0)) => query(line, &Space::D3).map(AnyQuery::D3),
        _ => Err(line.error("dim", must_be("2 or 3", dimension.get()))),
    }
}

fn query<const D: usize>(mut line: Object<'_>, space: &Space<D>) -> Result<Query<D>, Error> {
    let name = line.choice("query", &QUERIES)?;
    let shape = |key, value| posed(Object::new(key, value)?, space);
    let a = shape("a", line.required("a")?)?;
    Ok(match line.rest_as_variant::<Keys<D>>(&name)? {
        Keys::Overlap { b } => Query::Overlap(a, shape("b", b)?),
        Keys::Distance { b } => Query::Distance(a, shape("b", b)?),
        Keys::Penetration { b } => Query::Penetration(a, shape("b", b)?),
        Keys::Ray { ray } => {
            let RayKeys::<D> { origin, translation } = Object::new("ray", ray)?.rest()?;
            Query::Ray(a, Ray::new(origin.0, translation.0))
        }
        Keys::Cast { b, translation } => Query::Cast(a, shape("b", b)?, translation.0),
    })
}
