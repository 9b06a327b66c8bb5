//! Asking the scalar and the batch crate the same question.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{CastOptions, Colliders, Manifold, Pair, Pose, Shape, ShapeHit};

/// The list of pairs of two colliders.
pub const PAIR: [Pair; 1] = [Pair { a: 0, b: 1 }];

/// The manifolds by each crate.
pub fn manifolds<const D: usize>(
    shapes: [&Shape<D>; 2],
    poses: [Pose<D>; 2],
    margin: f32,
) -> [Vec<Manifold<D>>; 2]
where
    Dim<D>: Dimension<D>,
{
    let (owned, mut listed) = (shapes.map(Shape::clone), Vec::new());
    Colliders::new(&owned, &poses).unwrap().manifolds(&PAIR, margin, &mut listed).unwrap();
    let alone = scalar::manifolds(shapes[0], &poses[0], shapes[1], &poses[1], margin).unwrap();
    [alone.to_vec(), listed.iter().map(|it| it.manifold().unwrap()).collect()]
}

/// The hit by each crate.
pub fn casts<const D: usize>(
    shapes: [&Shape<D>; 2],
    poses: [Pose<D>; 2],
    step: [f32; D],
    options: &CastOptions,
) -> [Option<ShapeHit<D>>; 2]
where
    Dim<D>: Dimension<D>,
{
    let (owned, mut hits) = (shapes.map(Shape::clone), Vec::new());
    Colliders::new(&owned, &poses).unwrap().cast_shape(&PAIR, &[step], options, &mut hits).unwrap();
    let alone = scalar::cast_shape(shapes[0], &poses[0], shapes[1], &poses[1], step, options);
    [alone.unwrap(), hits[0].unwrap()]
}

pub fn is_near<const D: usize>(found: [f32; D], expected: [f32; D], tolerance: f32) -> bool {
    (0..D).all(|k| (found[k] - expected[k]).abs() <= tolerance)
}
