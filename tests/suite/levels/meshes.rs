//! Small meshes and outlines that several modules use.

use collide8::TriangleMesh;

use super::routes::{Posed, level};

const TRENCH_DEPTH: f32 = 2.0;

/// An outline in x and y, drawn out along z in `rows` rows that are `row` wide.
pub fn extrusion(outline: &[[f32; 2]], rows: u32, row: f32) -> Vec<Posed<3>> {
    let (n, z) = (outline.len() as u32, |j: u32| (j as f32 - rows as f32 / 2.0) * row);
    let vertices = (0..=rows).flat_map(|j| outline.iter().map(move |&[x, y]| [x, y, z(j)]));
    let cells = (0..rows).flat_map(|j| (0..n - 1).map(move |i| j * n + i));
    let triangles = cells.flat_map(|k| [[k, k + n, k + n + 1], [k, k + n + 1, k + 1]]);
    level(TriangleMesh::new(vertices, triangles).unwrap())
}

/// The outline of ground at y = 0 with a trench around x = 0.
pub fn trench(half_width: f32) -> [[f32; 2]; 6] {
    let (w, low) = (half_width, -TRENCH_DEPTH);
    [[-4.0, 0.0], [-w, 0.0], [-w, low], [w, low], [w, 0.0], [4.0, 0.0]]
}

/// Its vertices are 1 from the origin, and its fronts are outside.
pub fn octahedron() -> TriangleMesh {
    let vertex = |i: usize| std::array::from_fn::<_, 3, _>(|k| f32::from(k == i / 2));
    let vertices = (0..6).map(|i| vertex(i).map(|x| x * [1.0, -1.0][i % 2]));
    let face = |i: u32| {
        let [x, y, z] = [i & 1, 2 + (i >> 1 & 1), 4 + (i >> 2)];
        if i.count_ones().is_multiple_of(2) { [x, y, z] } else { [x, z, y] }
    };
    TriangleMesh::new(vertices, (0..8).map(face)).unwrap()
}
