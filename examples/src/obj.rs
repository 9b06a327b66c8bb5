//! The triangles of a Wavefront OBJ file.

use std::error::Error;
use std::fs;
use std::path::Path;

use collide8::{MAX_LENGTH, TriangleMesh};

/// The mesh of a file. An error in the text names its line.
pub fn read(path: &Path) -> Result<TriangleMesh, Box<dyn Error>> {
    let bytes = fs::read(path)?;
    if bytes.contains(&0) {
        return Err("this is binary or UTF-16, and an OBJ file is plain text".into());
    }
    Ok(mesh_of(&String::from_utf8_lossy(&bytes))?)
}

/// The mesh of the `v` and `f` lines. A face of more than three corners becomes a fan.
pub fn mesh_of(text: &str) -> Result<TriangleMesh, String> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for (line, statement) in statements(text) {
        let words: Vec<&str> = statement.split_whitespace().collect();
        let outcome = match words[..] {
            ["v", ref numbers @ ..] => vertex(numbers).map(|vertex| vertices.push(vertex)),
            ["f", ref corners @ ..] => {
                face(corners, vertices.len()).map(|face| faces.push((line, face)))
            }
            [word, ..] if !word.chars().all(|c| c.is_ascii_lowercase() || "_2".contains(c)) => {
                Err(format!("{word:?} is not an OBJ statement"))
            }
            _ => Ok(()),
        };
        outcome.map_err(|cause| format!("line {line}: {cause}"))?;
    }

    // A face may come before its vertices, so its indices are checked last.
    let (mut triangles, count) = (Vec::new(), vertices.len());
    for (line, face) in faces {
        if let Some(index) = face.iter().find(|&&index| index as usize >= count) {
            return Err(format!(
                "line {line}: there is no vertex {}, as the file has {count}",
                index + 1
            ));
        }
        triangles.extend(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
    }
    if triangles.is_empty() {
        return Err("there are no faces (lines that start with \"f\")".into());
    }
    TriangleMesh::new(vertices, triangles).map_err(|error| error.to_string())
}

/// The lines with their numbers, without comments, and joined where they end in a backslash.
fn statements(text: &str) -> Vec<(usize, String)> {
    let text = text.replace(['\u{feff}', '\x1a'], "").replace("\r\n", "\n");
    let mut statements: Vec<(usize, String)> = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let line = line.split('#').next().unwrap_or_default().trim();
        match statements.last_mut().filter(|(_, last)| last.ends_with('\\')) {
            Some((_, last)) => last.replace_range(last.len() - 1.., &format!(" {line}")),
            None => statements.push((number, line.into())),
        }
    }
    statements
}

/// A weight or a colour may follow the coordinates, and these may have decimal commas.
fn vertex(words: &[&str]) -> Result<[f32; 3], String> {
    let coordinate = |word: &str| {
        let number = word.replace(',', ".").parse().ok();
        number
            .filter(|x: &f32| x.abs() <= MAX_LENGTH)
            .ok_or_else(|| format!("{word:?} is not a coordinate"))
    };
    match words {
        [x, y, z, ..] => Ok([coordinate(x)?, coordinate(y)?, coordinate(z)?]),
        _ => Err(format!("a vertex needs 3 coordinates, not {}", words.len())),
    }
}

/// Indices count from 1, or back from the vertices that are `known` so far.
fn face(corners: &[&str], known: usize) -> Result<Vec<u32>, String> {
    if corners.len() < 3 {
        return Err(format!("a face needs 3 corners or more, not {}", corners.len()));
    }
    let index = |corner: &str| {
        let index = i64::from(corner.split('/').next()?.parse::<i32>().ok()?);
        u32::try_from(if index < 0 { known as i64 + index } else { index - 1 }).ok()
    };
    corners
        .iter()
        .map(|corner| index(corner).ok_or_else(|| format!("{corner:?} names no vertex")))
        .collect()
}
