//! One box on a floor that is meshed as finely as is asked.

use collide8::{Cuboid, Pose};

use super::scene::{FRAMES, MeshScene};
use crate::pairs::Shape;
use crate::random::Random;
use crate::rays::Surface;

impl MeshScene {
    /// A box that slides and turns, sunk 5 mm into about `triangles` triangles of a floor. The floor's
    /// vertices are up to `roughness` above or below level.
    pub fn on_floor(triangles: usize, roughness: f32, seed: u64) -> Self {
        // The floor is twice as wide as the box, and a cell has two triangles.
        let cells = (2.0 * (0.5 * triangles as f32).sqrt()).round() as u32;
        let (random, mut floor) = (&mut Random::new(seed), Surface::default());
        floor.add_grid([cells; 2], |[u, v]| [4.0 * u - 2.0, 0.0, 4.0 * v - 2.0]);
        floor.vertices.iter_mut().for_each(|it| it[1] = random.range(-roughness, roughness));

        let mut scene =
            Self::new(floor, vec![Shape::Cuboid(Cuboid::new([1.0, 0.5, 1.0]))], 1, 0.02);
        let (heading, [x, z]) = (random.unit(), random.offset(0.005, 0.005));
        for frame in (0..FRAMES).map(|frame| frame as f32) {
            let position = [x * frame, 0.495, z * frame];
            let angle = heading + 0.002 * frame;
            scene.push_frame([Pose::from_axis_angle(position, [0.0, 1.0, 0.0], angle)]);
        }
        scene
    }
}
