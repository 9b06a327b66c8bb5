//! Random shapes and rays, crowded so that hits and misses are both common.

use std::array::from_fn;

use collide8::{Aabb, Ball, Element, Moving, Ray};

use crate::random::Random;

pub trait Sample: Element + Copy + 'static {
    fn sample(random: &mut Random) -> Self;
}

/// A shape that can be put anywhere.
trait Solid<const D: usize> {
    fn at(random: &mut Random, center: [f32; D]) -> Self;
}

impl<const D: usize> Solid<D> for Aabb<D> {
    fn at(random: &mut Random, center: [f32; D]) -> Self {
        Self::from_center(center, random.vector(0.25, 0.75))
    }
}

impl<const D: usize> Solid<D> for Ball<D> {
    fn at(random: &mut Random, center: [f32; D]) -> Self {
        Self::new(center, random.range(0.25, 0.75))
    }
}

fn place<const D: usize>(random: &mut Random) -> [f32; D] {
    random.vector(0.0, if D == 2 { 2.2 } else { 1.6 })
}

/// The start and the translation of a path that leads into the crowd from outside.
fn approach<const D: usize>(random: &mut Random) -> ([f32; D], [f32; D]) {
    let (target, translation): ([f32; D], [f32; D]) = (place(random), random.offset(3.0, 5.0));
    (from_fn(|k| target[k] - 0.75 * translation[k]), translation)
}

fn still<S: Solid<D>, const D: usize>(random: &mut Random) -> S {
    let center = place(random);
    S::at(random, center)
}

fn moving<S: Solid<D>, const D: usize>(random: &mut Random) -> Moving<S, D> {
    let (start, translation) = approach(random);
    // Both shapes of a test move, so without more room nearly all would meet.
    let start = start.map(|x| x + random.range(-1.2, 1.2));
    Moving::new(S::at(random, start), translation)
}

impl<const D: usize> Sample for Aabb<D> {
    fn sample(random: &mut Random) -> Self {
        still(random)
    }
}

impl<const D: usize> Sample for Ball<D> {
    fn sample(random: &mut Random) -> Self {
        still(random)
    }
}

impl<const D: usize> Sample for Moving<Aabb<D>, D> {
    fn sample(random: &mut Random) -> Self {
        moving(random)
    }
}

impl<const D: usize> Sample for Moving<Ball<D>, D> {
    fn sample(random: &mut Random) -> Self {
        moving(random)
    }
}

impl<const D: usize> Sample for Ray<D> {
    fn sample(random: &mut Random) -> Self {
        let (origin, translation) = approach(random);
        Self::new(origin, translation)
    }
}
