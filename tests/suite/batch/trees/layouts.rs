//! Boxes and rays that are hard on a tree.

use std::array::from_fn;

use collide8::{Aabb, Ray};
use collide8_benches::Random;

/// A whole number near the origin, so that faces coincide and rays run along them.
fn on_grid(random: &mut Random) -> f32 {
    random.below(13) as f32 - 6.0
}

/// A box on the grid. It is often flat, and now and then infinite, inverted or NaN.
pub fn awkward_box<const D: usize>(random: &mut Random) -> Aabb<D> {
    let mut min: [f32; D] = from_fn(|_| on_grid(random));
    let mut max = min.map(|low| low + random.below(3) as f32);
    let axis = random.below(D);
    match random.below(40) {
        0 => min[axis] = f32::NEG_INFINITY,
        1 => max[axis] = f32::INFINITY,
        2 => min[axis] = max[axis] + 1.0,
        3 => max[axis] = f32::NAN,
        _ => {}
    }
    Aabb::new(min, max)
}

/// A ray from the grid or from anywhere, with components that are often zero or subnormal.
pub fn awkward_ray<const D: usize>(random: &mut Random) -> Ray<D> {
    let is_exact = random.below(3) > 0;
    let origin: [f32; D] =
        from_fn(|_| if is_exact { on_grid(random) } else { random.range(-7.0, 7.0) });
    let step: [f32; D] = from_fn(|_| match random.below(12) {
        0 | 1 => 0.0,
        2 => -0.0,
        3 => [1e-42, -1e-39][random.below(2)],
        _ if is_exact => on_grid(random),
        _ => random.range(-9.0, 9.0),
    });
    Ray::new(origin, step)
        .with_max_fraction([0.0, 1.0 / 3.0, 1.0, 1.0, f32::INFINITY][random.below(5)])
}

/// Lists of boxes, each with its name.
pub fn layouts<const D: usize>(random: &mut Random) -> Vec<(&'static str, Vec<Aabb<D>>)> {
    let mut list = |count: usize, make: fn(&mut Random, usize) -> Aabb<D>| {
        (0..count).map(|index| make(random, index)).collect::<Vec<_>>()
    };
    vec![
        ("none", Vec::new()),
        ("one", list(1, |_, _| Aabb::new([0.0; D], [1.0; D]))),
        ("nine", list(9, |random, _| awkward_box(random))),
        ("awkward", list(500, |random, _| awkward_box(random))),
        (
            "scattered",
            list(700, |random, _| {
                Aabb::from_center(random.vector(-6.0, 6.0), random.vector(0.0, 0.3))
            }),
        ),
        ("coincident", list(300, |_, _| Aabb::new([-1.0; D], [2.0; D]))),
        (
            "points on a line",
            list(300, |_, index| {
                let point: [f32; D] = from_fn(|k| if k == 0 { index as f32 / 50.0 } else { 0.0 });
                Aabb::new(point, point)
            }),
        ),
        (
            "exponential",
            list(552, |_, index| {
                let at = 2f64.powi(index as i32 / 2 - 149) as f32;
                Aabb::new([at; D], [at * 1.25; D])
            }),
        ),
        (
            "nested",
            list(552, |_, index| {
                Aabb::from_center([0.0; D], [2f64.powi(index as i32 / 2 - 149) as f32; D])
            }),
        ),
        ("all invalid", list(40, |_, _| Aabb::new([f32::NAN; D], [0.0; D]))),
        ("all of space", list(40, |_, _| Aabb::new([f32::NEG_INFINITY; D], [f32::INFINITY; D]))),
    ]
}
