//! The bounds of the triangles of a Wavefront OBJ file.

use collide8::Aabb;

use super::shapes::{Kind, Shapes};
use super::text::{Fault, Line};
use crate::words::quoted;

/// The statements that have no bearing on where the triangles are.
const IGNORED: &str = "vt vn vp o g s l p mg mtllib usemtl maplib usemap lod bevel c_interp d_interp \
    shadow_obj trace_obj cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con ctech stech";

fn is_ignored(keyword: &str) -> bool {
    IGNORED.split(' ').any(|known| known == keyword)
}

fn without_comment<'a>(line: &Line<'a>) -> &'a str {
    line.text.split('#').next().unwrap_or_default().trim()
}

/// Whether the lines start as an OBJ file does, and have a vertex.
pub fn resembles(lines: &[Line]) -> bool {
    let mut keywords =
        lines.iter().filter_map(|line| without_comment(line).split_whitespace().next());
    keywords.find(|keyword| !is_ignored(keyword)) == Some("v")
}

/// Triangles are counted in file order. A face of more corners is a fan about its first.
pub fn read(lines: &[Line]) -> Result<Shapes, Fault> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let mut rest = lines.iter();
    while let Some(line) = rest.next() {
        let mut statement = without_comment(line).to_owned();
        while statement.ends_with('\\') {
            statement.pop();
            statement.extend([" ", rest.next().map_or("", without_comment)]);
        }
        let words: Vec<&str> = statement.split_whitespace().collect();
        match words[..] {
            ["v", ref numbers @ ..] => {
                vertices.push(vertex(numbers).map_err(|cause| line.fault(cause))?)
            }
            ["f", ref corners @ ..] => {
                let corners = face(corners, vertices.len()).map_err(|cause| line.fault(cause))?;
                triangles.extend(
                    corners[1..].windows(2).map(|edge| (line, [corners[0], edge[0], edge[1]])),
                );
            }
            [keyword, ..] if !is_ignored(keyword) => {
                return Err(line.fault(format!("{} is not an OBJ statement", quoted(keyword))));
            }
            _ => {}
        }
    }

    // A face may come before its vertices, so its indices are checked last.
    let mut shapes = Shapes::new(Kind::Triangles, 3);
    for (line, corners) in triangles {
        if let Some(index) = corners.iter().find(|&&index| index >= vertices.len()) {
            let (index, count) = (index + 1, vertices.len());
            return Err(
                line.fault(format!("the face uses vertex {index}, but the file has {count}"))
            );
        }
        let bounds = Aabb::<3>::from_points(corners.map(|index| vertices[index]));
        let extremes =
            if bounds.is_valid() { [bounds.min(), bounds.max()] } else { [[f32::NAN; 3]; 2] };
        shapes.numbers.extend(extremes.as_flattened());
        shapes.lines.push(line.number);
    }
    Ok(shapes)
}

/// A weight or a colour may follow the three coordinates.
fn vertex(words: &[&str]) -> Result<[f32; 3], String> {
    // Exporters that follow the locale write decimal commas.
    let number = |word: &str| {
        word.replace(',', ".").parse().map_err(|_| format!("{} is not a number", quoted(word)))
    };
    match words {
        [x, y, z, ..] => Ok([number(x)?, number(y)?, number(z)?]),
        _ => Err(format!("a vertex needs 3 numbers, and this has {}", words.len())),
    }
}

/// The corners' vertices, counted from 0. Negative indices count back from the `known` so far.
fn face(corners: &[&str], known: usize) -> Result<Vec<usize>, String> {
    if corners.len() < 3 {
        return Err(format!("a face needs 3 corners or more, and this has {}", corners.len()));
    }
    let vertex = |corner: &&str| match corner
        .split('/')
        .next()
        .and_then(|index| index.parse::<isize>().ok())
    {
        Some(index @ 1..) => Ok(index as usize - 1),
        Some(index @ ..=-1) => known
            .checked_add_signed(index)
            .ok_or_else(|| format!("the face uses vertex {index}, but {known} come before it")),
        _ => Err(format!("{} is not a vertex index; they count from 1", quoted(corner))),
    };
    corners.iter().map(vertex).collect()
}
