//! The command's file readers.

use std::array::from_fn;

use collide8::{Aabb, SweepAndPrune, scalar};
use collide8_files::mesh::{self, Format};

use crate::command::input::{self, Kind, Shapes};
use crate::command::query::answer_all;

/// Any bytes are a table, a mesh or an error, and the sweep finds brute force's pairs among its boxes.
pub fn table(bytes: &[u8]) {
    let Ok(shapes) = input::parse("-".as_ref(), bytes, None) else { return };
    assert_eq!(shapes.rows().flatten().count(), shapes.numbers.len(), "each shape has its place");
    match (shapes.kind, shapes.dimension) {
        (Kind::Balls, _) => {}
        (_, 2) => sweep::<2>(&shapes),
        _ => sweep::<3>(&shapes),
    }
}

fn sweep<const D: usize>(shapes: &Shapes) {
    let point = |numbers: &[f64]| -> [f32; D] { from_fn(|k| numbers[k] as f32) };
    let boxes: Vec<_> = shapes.rows().map(|row| Aabb::new(point(row), point(&row[D..]))).collect();
    let mut pairs = SweepAndPrune::new().pairs(&boxes).expect("the pairs are few").to_vec();
    pairs.sort_unstable();
    let meet = |a: usize, b: usize| scalar::aabb::overlap(&boxes[a], &boxes[b]);
    let all = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| (a, b)));
    let found = pairs.iter().map(|pair| (pair.a as usize, pair.b as usize));
    assert!(found.eq(all.filter(|&(a, b)| meet(a, b))), "the sweep differs from brute force");
}

/// Any bytes are a mesh or an error in each format, and a mesh has every triangle of its file.
pub fn mesh(bytes: &[u8]) {
    let counts = [Format::Obj, Format::Stl]
        .map(|format| format.parse(bytes).ok().map(|model| model.triangles().count()));
    if let Ok(mesh) = mesh::parse(bytes) {
        assert!(counts.contains(&Some(mesh.triangle_count())), "the mesh has other triangles");
    }
}

/// Each path prints valid JSON for any bytes, and the same number of lines.
pub fn query(bytes: &[u8]) {
    let counts = [false, true].map(|is_scalar| {
        let mut printed = Vec::new();
        let _ = answer_all(bytes, "the input".as_ref(), is_scalar, &mut printed);
        let printed = String::from_utf8(printed).expect("answers are text");
        for line in printed.lines() {
            serde_json::from_str::<&serde_json::value::RawValue>(line).expect("answers are JSON");
        }
        printed.lines().count()
    });
    assert_eq!(counts[0], counts[1]);
}
