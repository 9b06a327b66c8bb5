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

/// Other keys are ignored, so a line can carry its own notes.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", bound = "'de: 'a")]
enum Keys<'a, const D: usize> {
    Overlap { a: &'a RawValue, b: &'a RawValue },
    Distance { a: &'a RawValue, b: &'a RawValue },
    Penetration { a: &'a RawValue, b: &'a RawValue },
    Ray { a: &'a RawValue, ray: &'a RawValue },
    Cast { a: &'a RawValue, b: &'a RawValue, translation: Vector<D> },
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
    Ok(match line.rest_as_variant::<Keys<D>>(&name)? {
        Keys::Overlap { a, b } => Query::Overlap(shape("a", a)?, shape("b", b)?),
        Keys::Distance { a, b } => Query::Distance(shape("a", a)?, shape("b", b)?),
        Keys::Penetration { a, b } => Query::Penetration(shape("a", a)?, shape("b", b)?),
        Keys::Ray { a, ray } => {
            let target = shape("a", a)?;
            let RayKeys::<D> { origin, translation } = Object::new("ray", ray)?.rest()?;
            Query::Ray(target, Ray::new(origin.0, translation.0))
        }
        Keys::Cast { a, b, translation } => {
            Query::Cast(shape("a", a)?, shape("b", b)?, translation.0)
        }
    })
}
