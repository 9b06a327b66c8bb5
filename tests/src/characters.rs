//! The characters of the suite and of the soak.

use std::array::from_fn;

use collide8::scalar::Dim;
use collide8::{Capsule, Cuboid, Cylinder, Shape};

use crate::convex::space::Space;

/// Of every character.
pub const HALF_WIDTH: f32 = 0.3;
/// Of every character.
pub const HALF_HEIGHT: f32 = 0.9;
/// The gap that a character keeps by default.
pub const SKIN: f32 = 0.01;
/// How far a gap may be from the skin.
pub const SLACK: f32 = 1e-3;

/// A capsule, a box, and in 3D a cylinder.
pub fn shapes<const D: usize>() -> Vec<Shape<D>>
where
    Dim<D>: Space<D>,
{
    let capsule = Capsule::upright(HALF_HEIGHT - HALF_WIDTH, HALF_WIDTH).into();
    let cuboid = Cuboid::new(from_fn(|k| if k == 1 { HALF_HEIGHT } else { HALF_WIDTH })).into();
    let cylinder = (D == 3).then(|| Dim::spatial(Cylinder::new(HALF_HEIGHT, HALF_WIDTH)));
    [capsule, cuboid].into_iter().chain(cylinder).collect()
}
