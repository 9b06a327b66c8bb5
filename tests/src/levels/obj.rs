//! The triangles of a Wavefront OBJ file.

use collide8::TriangleMesh;

/// The mesh of the `v` and `f` lines. A face of more than three corners becomes a fan.
pub fn mesh_of(text: &str) -> Result<TriangleMesh, String> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (number, line) in text.lines().enumerate() {
        let (mut words, bad) = (line.split_whitespace(), || format!("line {} is bad", number + 1));
        match words.next() {
            Some("v") => {
                let [x, y, z] = [(); 3].map(|()| words.next()?.parse::<f32>().ok());
                vertices.push([x.ok_or_else(bad)?, y.ok_or_else(bad)?, z.ok_or_else(bad)?]);
            }
            Some("f") => {
                let corner = |word: &str| {
                    let index: i64 = word.split('/').next()?.parse().ok()?;
                    u32::try_from(if index < 0 { vertices.len() as i64 + index } else { index - 1 })
                        .ok()
                };
                let corners: Vec<u32> = words.map(corner).collect::<Option<_>>().ok_or_else(bad)?;
                triangles
                    .extend(corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]));
            }
            _ => {}
        }
    }
    TriangleMesh::new(vertices, triangles).map_err(|error| error.to_string())
}
