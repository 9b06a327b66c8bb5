//! The triangles of an STL file, binary or text.

use std::error::Error;
use std::path::Path;

use collide8::TriangleMesh;

const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

/// The mesh of a file.
pub fn read(path: &Path) -> Result<TriangleMesh, Box<dyn Error>> {
    mesh_of(&std::fs::read(path)?)
}

/// The mesh of a file's bytes.
pub fn mesh_of(bytes: &[u8]) -> Result<TriangleMesh, Box<dyn Error>> {
    // A binary header may start with "solid" too, so the length decides.
    let count =
        bytes.get(HEADER - 4..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    let corners = match count {
        Some(count) if (bytes.len() - HEADER) as u64 == RECORD as u64 * u64::from(count) => {
            bytes[HEADER..].chunks(RECORD).flat_map(binary_corners).collect()
        }
        _ => text_corners(&String::from_utf8_lossy(bytes))?,
    };
    let triangles = (0..corners.len() as u32 / 3).map(|it| [0, 1, 2].map(|corner| 3 * it + corner));
    Ok(TriangleMesh::new(corners, triangles)?)
}

fn binary_corners(record: &[u8]) -> [[f32; 3]; 3] {
    let numbers = record.as_chunks().0;
    [3, 6, 9].map(|first| [0, 1, 2].map(|k| f32::from_le_bytes(numbers[first + k])))
}

fn text_corners(text: &str) -> Result<Vec<[f32; 3]>, String> {
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix("vertex"));
    let corners: Vec<[f32; 3]> = lines.map(super::xml::numbers).collect::<Result<_, _>>()?;
    match corners.len() {
        count if count > 0 && count % 3 == 0 => Ok(corners),
        _ => Err("this is neither a whole binary STL file nor a text one with triangles".into()),
    }
}
