//! The behaviour of the convex queries: options, caches, policies, ids and bad input.

mod bad_input;
mod casts;
mod distances;
mod impacts;
mod manifolds;

use collide8::{Cuboid, Pose, Support};

const HERE: Pose<3> = Pose::IDENTITY;

/// A floor whose top is at y = 1.
fn floor() -> Cuboid<3> {
    Cuboid::new([8.0, 1.0, 8.0])
}

fn cube() -> Cuboid<3> {
    Cuboid::new([0.5; 3])
}

/// A ball whose roundness is all in its core.
struct Globe(f32);

impl Support<3> for Globe {
    fn support(&self, direction: [f32; 3]) -> [f32; 3] {
        direction.map(|x| x * self.0)
    }
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let is_near = (0..N).all(|k| (found[k] - expected[k]).abs() <= tolerance);
    assert!(is_near, "found {found:?}, expected {expected:?}");
}
