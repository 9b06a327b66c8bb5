//! Layouts that defeat a fixed sweep axis, an even grid or a single cell size.

use std::array::from_fn;
use std::f32::consts::PI;

use super::body::{Body, Placed, scatter, side_of};
use super::standard::uniform;
use crate::random::Random;

/// Small boxes wherever `center` puts them, with no walls.
fn small_boxes<const D: usize>(
    random: &mut Random,
    count: usize,
    center: impl Fn(&mut Random) -> [f32; D],
) -> Placed<D> {
    let body = |_| {
        let center = center(random);
        Body::small(random, center)
    };
    ((0..count).map(body).collect(), f32::INFINITY)
}

pub fn tower<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    const WIDTH: f32 = 8.0;
    // The same volume as the uniform scene has.
    let height = count as f32 / 3.0 * 2.0 * (2.0 / WIDTH).powi(D as i32 - 1);
    small_boxes(random, count, |random| {
        from_fn(|axis| random.range(0.0, if axis == 1 { height } else { WIDTH }))
    })
}

pub fn diagonal<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    let length = count as f32 / D as f32 * 0.6;
    small_boxes(random, count, |random| {
        let along = random.range(0.0, length);
        random.vector(along, along + 2.0)
    })
}

pub fn shell<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    let unit_sphere_area = 2.0 * PI * (D - 1) as f32;
    let radius = side_of(count as f32 * 0.5 * (D - 1) as f32 / unit_sphere_area, D - 1);
    small_boxes(random, count, |random| random.offset(radius, radius + 1.0))
}

pub fn outliers<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    let (mut bodies, world) = uniform(random, count);
    for body in bodies.iter_mut().step_by(200) {
        body.center = random.offset(1e5, 1e7);
    }
    (bodies, world)
}

pub fn rods<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    let size = |index: usize| {
        let mut half_extents: [f32; D] = random.vector(0.25, 0.75);
        half_extents[index % D] *= 50.0;
        half_extents
    };
    let sizes: Vec<_> = (0..count).map(size).collect();
    scatter(random, &sizes)
}

pub fn two_scales<const D: usize>(random: &mut Random, count: usize) -> Placed<D> {
    let (mut bodies, world) = uniform(random, count - count / 2);
    let shrunk = |vector: [f32; D]| vector.map(|x| x / 100.0);
    bodies.extend(uniform(random, count / 2).0.iter().map(|body| Body {
        center: shrunk(body.center).map(|x| x + 0.5 * world),
        half_extents: shrunk(body.half_extents),
        velocity: shrunk(body.velocity),
    }));
    (bodies, world)
}
