//! The shapes and the ground that simulated scenes are made of. Up is y.

use std::ops::Range;

use collide8::{Ball, Capsule, Cuboid, Hull};

use crate::pairs::{Shape, points_on_ellipsoid};
use crate::random::Random;
use crate::rays::Surface;

/// Props this far apart do not touch, however they are turned.
pub const SPACING: f32 = 1.4;
/// How many different props a scene has.
pub const VARIETY: usize = 256;

/// Balls, capsules, boxes and hulls in turn. The hulls have many different vertex counts.
pub fn mixed<const D: usize>(random: &mut Random) -> Vec<Shape<D>> {
    let prop = |index: usize| match index % 4 {
        0 => Shape::Ball(Ball::from_radius(random.range(0.3, 0.5))),
        1 => Shape::Capsule(Capsule::upright(random.range(0.2, 0.4), random.range(0.2, 0.3))),
        2 => Shape::Cuboid(Cuboid::new(random.vector::<D>(0.25, 0.4))),
        _ => rock(random, if D == 2 { 3..9 } else { 6..25 }),
    };
    (0..VARIETY).map(prop).collect()
}

/// A hull whose number of vertices is in this range.
pub fn rock<const D: usize>(random: &mut Random, vertices: Range<usize>) -> Shape<D> {
    let (radii, count) = (random.vector(0.4, 0.6), vertices.start + random.below(vertices.len()));
    let hull = Hull::new(points_on_ellipsoid(random, radii, count));
    Shape::Hull(hull.expect("the points are few and finite"))
}

/// Uneven hills about the origin, with a rim that keeps rolling bodies in.
pub struct Hills {
    /// The rim starts this far out.
    half_width: f32,
}

impl Hills {
    /// A prop spans a few triangles.
    const CELL: f32 = 0.75;
    const RIM: f32 = 6.0;

    /// Hills with room for `count` props, and a place on them for each.
    pub fn with_places(count: usize, random: &mut Random) -> (Self, Vec<[f32; 3]>) {
        let (side, gap) = ((count as f32).sqrt().ceil() as usize, 1.5 * SPACING);
        let hills = Self { half_width: 0.5 * gap * side as f32 };
        let place = |index: usize| {
            let [x, z] = [index % side, index / side]
                .map(|at| (at as f32 + random.range(0.35, 0.65)) * gap - hills.half_width);
            [x, hills.height(x, z) + 0.6 * SPACING, z]
        };
        let places = (0..count).map(place).collect();
        (hills, places)
    }

    fn height(&self, x: f32, z: f32) -> f32 {
        let past_rim = (x.abs().max(z.abs()) - self.half_width).max(0.0);
        1.2 * (0.17 * x).sin() * (0.13 * z).cos()
            + 0.2 * (0.6 * x + 0.5 * z).sin()
            + 0.2 * past_rim * past_rim
    }

    /// The hills as triangles, whose corners are each a little off.
    pub fn surface(&self, random: &mut Random) -> Surface {
        let (width, mut surface) = (2.0 * (self.half_width + Self::RIM), Surface::default());
        surface.add_grid([(width / Self::CELL) as u32; 2], |shares| {
            let [x, z] = shares.map(|share| (share - 0.5) * width);
            [x, self.height(x, z), z]
        });
        surface.vertices.iter_mut().for_each(|vertex| vertex[1] += random.range(-0.02, 0.02));
        surface
    }
}
