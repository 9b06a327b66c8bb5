//! Wavefront OBJ.

use super::faces::triangulate;
use super::model::{Model, vertex};
use crate::text::{Line, lines, quoted};
use crate::{Error, Place};

/// The statements that have no bearing on where the triangles are.
const IGNORED: &str = "vt vn vp o g s l p mg mtllib usemtl maplib usemap lod bevel c_interp d_interp \
    shadow_obj trace_obj cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con ctech stech";

fn is_ignored(keyword: &str) -> bool {
    IGNORED.split(' ').any(|known| known == keyword)
}

/// After a point, `#` starts no comment: `-1.#IND00` is how Microsoft's C library prints a NaN.
fn without_comment(Line { text, .. }: Line<'_>) -> &str {
    let start = text.match_indices('#').find(|&(at, _)| !text[..at].ends_with('.'));
    start.map_or(text, |(at, _)| &text[..at]).trim()
}

/// Whether the text starts as an OBJ file does, and has a vertex.
pub fn resembles(text: &str) -> bool {
    let mut keywords =
        lines(text).filter_map(|line| without_comment(line).split_whitespace().next());
    keywords.find(|keyword| !is_ignored(keyword)) == Some("v")
}

pub fn parse(text: &str) -> Result<Model, Error> {
    let (mut model, mut faces) = (Model::default(), Vec::new());
    let mut rest = lines(text);
    while let Some(line) = rest.next() {
        let mut statement = without_comment(line).to_owned();
        while statement.ends_with('\\') {
            statement.pop();
            statement.extend([" ", rest.next().map_or("", without_comment)]);
        }
        let place = Place::Line(line.number);
        let outcome = match statement.split_whitespace().collect::<Vec<_>>()[..] {
            // A weight or a colour may follow the coordinates.
            ["v", ref numbers @ ..] => vertex(numbers).map(|at| model.add_vertex(place, at)),
            ["f", ref corners @ ..] => {
                face(corners, model.vertices().len()).map(|face| faces.push((place, face)))
            }
            [keyword, ..] if !is_ignored(keyword) => {
                Err(format!("{} is not an OBJ statement", quoted(keyword)))
            }
            _ => Ok(()),
        };
        outcome.map_err(|cause| place.error(cause))?;
    }

    // A face may come before its vertices, so its indices are checked last.
    let count = model.vertices().len();
    for (place, face) in faces {
        let corner = |&index: &u32| {
            model.vertices().get(index as usize).copied().ok_or_else(|| {
                place.error(format!("the face uses vertex {}, but the file has {count}", index + 1))
            })
        };
        for triangle in triangulate(&face.iter().map(corner).collect::<Result<Vec<_>, _>>()?) {
            model.add_triangle(place, triangle.map(|corner| face[corner]));
        }
    }
    Ok(model)
}

/// The corners' vertices, counted from 0. Negative indices count back from the `known` so far.
fn face(corners: &[&str], known: usize) -> Result<Vec<u32>, String> {
    if corners.len() < 3 {
        return Err(format!("a face needs 3 corners or more, and this has {}", corners.len()));
    }
    let vertex = |corner: &&str| {
        let index = corner.split_once('/').map_or(*corner, |(index, _)| index);
        match index.parse::<i32>() {
            Ok(index @ 1..) => Ok(index as u32 - 1),
            Ok(index @ ..=-1) => (known as u32)
                .checked_add_signed(index)
                .ok_or_else(|| format!("the face uses vertex {index}, but {known} come before it")),
            _ => Err(format!("{} is not a vertex index; they count from 1", quoted(corner))),
        }
    };
    corners.iter().map(vertex).collect()
}
