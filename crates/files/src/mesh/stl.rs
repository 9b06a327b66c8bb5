//! STL, binary and text. Each triangle has vertices of its own, and normals are not read.

use super::model::{Model, vertex};
use crate::text::{decode, lines, quoted};
use crate::{Error, Place};

/// A comment, and the number of facets.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const FACET: usize = 50;

/// The length of a binary file with this header.
fn promised_length(bytes: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*bytes.get(..HEADER)?.last_chunk()?);
    Some(HEADER as u64 + FACET as u64 * u64::from(count))
}

/// A binary header may start with "solid" too, so the length decides.
pub fn is_binary(bytes: &[u8]) -> bool {
    promised_length(bytes) == Some(bytes.len() as u64)
}

/// Whether the text starts as an STL file does, and has a facet.
pub fn resembles(text: &str) -> bool {
    let mut keywords = lines(text).filter_map(|line| line.text.split_whitespace().next());
    let mut next_is = |wanted| keywords.next().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    next_is("solid") && next_is("facet")
}

pub fn parse(bytes: &[u8]) -> Result<Model, Error> {
    if is_binary(bytes) {
        return Ok(parse_binary(bytes));
    }
    let text = decode(bytes).map_err(|not_text| match promised_length(bytes) {
        Some(length) => Error::new(format!(
            "as binary STL it should have {length} bytes, but has {}; as text STL, {not_text}",
            bytes.len()
        )),
        None => not_text,
    })?;
    parse_text(&text)
}

fn parse_binary(bytes: &[u8]) -> Model {
    let mut model = Model::default();
    for (number, facet) in (1..).zip(bytes[HEADER..].chunks(FACET)) {
        let vectors = facet.as_chunks::<4>().0.as_chunks::<3>().0;
        for corner in &vectors[1..] {
            model.add_vertex(Place::Facet(number), corner.map(|x| f32::from_le_bytes(x).into()));
        }
        close_facet(&mut model, Place::Facet(number));
    }
    model
}

/// A file may have several solids.
fn parse_text(text: &str) -> Result<Model, Error> {
    let mut model = Model::default();
    // Where the open facet starts, and how many corners it has so far.
    let mut facet: Option<(Place, usize)> = None;
    let mut unfinished = None;
    for line in lines(text) {
        let (place, words) =
            (Place::Line(line.number), Vec::from_iter(line.text.split_whitespace()));
        let keyword = words[0].to_ascii_lowercase();
        match (keyword.as_str(), &mut facet) {
            ("solid" | "endsolid", None) | ("outer" | "endloop", Some(_)) => {}
            ("facet", None) => facet = Some((place, 0)),
            ("vertex", Some(_)) if words.len() > 4 => {
                let count = words.len() - 1;
                return Err(place.error(format!("a vertex needs 3 numbers, and this has {count}")));
            }
            ("vertex", Some((_, corners))) => {
                model.add_vertex(place, vertex(&words[1..]).map_err(|cause| place.error(cause))?);
                *corners += 1;
            }
            ("endfacet" | "endsolid", &mut Some((start, 3))) => {
                close_facet(&mut model, start);
                facet = None;
            }
            ("endfacet" | "endsolid", Some((start, corners))) => {
                return Err(start.error(format!("a facet needs 3 corners, and this has {corners}")));
            }
            _ => return Err(place.error(format!("STL has no {} here", quoted(words[0])))),
        }
        unfinished = (keyword != "endsolid").then_some(place);
    }
    match unfinished {
        Some(place) => Err(place.error("the file ends without \"endsolid\"; it may be cut short")),
        None => Ok(model),
    }
}

/// Makes a triangle of the last three vertices.
fn close_facet(model: &mut Model, place: Place) {
    let end = model.vertices().len() as u32;
    model.add_triangle(place, [end - 3, end - 2, end - 1]);
}
