//! Cutting a face into triangles.

use std::array::from_fn;

use earcut::Earcut;

type Point = [f64; 3];

/// A triangle that faces backwards with less than this share of a face's area comes from corners
/// that lay on a line before they were rounded.
const SLIVER: f64 = 1e-5;

/// Triangles that cover the face and turn as it does, as positions in `corners`. They are the fan
/// about the first corner, unless that reaches outside the face.
pub fn triangulate(corners: &[Point]) -> Vec<[usize; 3]> {
    let fan: Vec<_> = (2..corners.len()).map(|last| [0, last - 1, last]).collect();
    let normal_of = |triangle: [usize; 3]| area_normal(triangle.map(|corner| corners[corner]));
    let normal: Point = from_fn(|k| fan.iter().map(|&triangle| normal_of(triangle)[k]).sum());
    let share = |triangle| dot(normal_of(triangle), normal) / dot(normal, normal);
    if !fan.iter().any(|&triangle| share(triangle) < -SLIVER) {
        return fan;
    }

    let steepest = (0..3).max_by(|&j, &k| normal[j].abs().total_cmp(&normal[k].abs())).unwrap_or(0);
    let outline = corners.iter().map(|corner| [1, 2].map(|step| corner[(steepest + step) % 3]));
    let mut ears: Vec<usize> = Vec::new();
    Earcut::new().earcut(outline, &[], &mut ears);
    let forwards =
        |&[a, b, c]: &[usize; 3]| if share([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
    // A face that crosses itself may have no ears, and is not to be lost.
    if ears.is_empty() { fan } else { ears.as_chunks().0.iter().map(forwards).collect() }
}

/// The normal whose length is twice the triangle's area.
fn area_normal([a, b, c]: [Point; 3]) -> Point {
    let [u, v]: [Point; 2] = [b, c].map(|corner| from_fn(|k| corner[k] - a[k]));
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

fn dot(u: Point, v: Point) -> f64 {
    u[0] * v[0] + u[1] * v[1] + u[2] * v[2]
}
