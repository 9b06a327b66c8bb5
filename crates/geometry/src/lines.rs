//! The loops of lines that shapes draw their outlines with.

use crate::math::plane_count;
use crate::math::vector::Vector;

/// Takes the two ends of a line.
pub type DrawLine<'a, const D: usize> = dyn FnMut([f32; D], [f32; D]) + 'a;

/// The sines of an eighth of a right angle, two eighths, and so on. A circle has 32 sides.
const SINES: [f32; 9] = [
    0.0,
    0.195_090_32,
    0.382_683_43,
    0.555_570_24,
    core::f32::consts::FRAC_1_SQRT_2,
    0.831_469_6,
    0.923_879_5,
    0.980_785_25,
    1.0,
];

/// The outline of the hull of `points`, grown by `radius`.
///
/// A sharp shape is its `edges`. A round one is its silhouettes, and in 3D the edges of its core too.
pub fn rounded<const D: usize>(
    points: &[[f32; D]],
    radius: f32,
    edges: impl FnOnce(&mut DrawLine<'_, D>),
    draw: &mut DrawLine<'_, D>,
) {
    if radius == 0.0 || D == 3 {
        edges(draw);
    }
    if radius > 0.0 {
        silhouettes(&|direction| farthest(points, direction), radius, draw);
    }
}

/// As [`rounded`], for points whose edges join them in a loop.
pub fn rounded_ring<const D: usize>(points: &[[f32; D]], radius: f32, draw: &mut DrawLine<'_, D>) {
    rounded(points, radius, |draw| ring(points.iter().copied(), draw), draw);
}

/// The outline across each plane of two local axes.
pub fn silhouettes<const D: usize>(
    support: &dyn Fn([f32; D]) -> [f32; D],
    radius: f32,
    draw: &mut DrawLine<'_, D>,
) {
    for axis in 0..plane_count(D) {
        let directions =
            circle().map(|[x, y]| Vector::along(axis, x) + Vector::along((axis + 1) % D, y));
        ring(
            directions.map(|direction| (Vector(support(direction.0)) + direction * radius).0),
            draw,
        );
    }
}

fn farthest<const D: usize>(points: &[[f32; D]], direction: [f32; D]) -> [f32; D] {
    let height = |point: &[f32; D]| Vector(*point).dot(Vector(direction));
    points.iter().copied().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or([0.0; D])
}

/// Joins points in a loop. Two are one line, and one is none.
pub fn ring<const D: usize>(
    points: impl ExactSizeIterator<Item = [f32; D]> + Clone,
    draw: &mut DrawLine<'_, D>,
) {
    let count = if points.len() < 3 { points.len().saturating_sub(1) } else { points.len() };
    points
        .clone()
        .zip(points.cycle().skip(1))
        .take(count)
        .for_each(|(start, end)| draw(start, end));
}

/// Points on the unit circle.
pub fn circle() -> impl ExactSizeIterator<Item = [f32; 2]> + Clone {
    (0..32).map(|step| {
        let (cos, sin) = (SINES[8 - step % 8], SINES[step % 8]);
        [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][step / 8]
    })
}
