//! Shapes that slide over the floors, and the places where they meet seams.

use collide8::{Ball, Capsule, Child, Compound, Cuboid, Pose};
use collide8_tests::convex::random::Random;

use super::floors::Named;
use super::routes::vector;

/// Shapes that reach 0.5 below their position, and as far along x.
pub fn sliders<const D: usize>() -> [Named<D>; 4] {
    let half = |x: f32| {
        Child::from(Cuboid::new(vector([0.25, 0.5, 0.5]))).at(Pose::at(vector([x, 0.0, 0.0])))
    };
    [
        ("box", Cuboid::new([0.5; D]).into()),
        ("ball", Ball::from_radius(0.5).into()),
        (
            "capsule",
            Capsule::new(vector([-0.25, -0.25, 0.0]), vector([0.25, -0.25, 0.0]), 0.25).into(),
        ),
        ("two boxes", Compound::new([half(-0.25), half(0.25)]).unwrap().into()),
    ]
}

/// A coordinate at which the middle or a side of a slider is on a seam, or just off one.
pub fn near_a_seam<const D: usize>(random: &mut Random<D>) -> f64 {
    let offset = if random.one_in(4) { 0.0 } else { random.sign() * random.magnitude(1e-6, 0.25) };
    1.5 + 0.25 * random.below(13) as f64 + offset
}
