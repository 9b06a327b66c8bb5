//! Seeded scenes of moving boxes.

mod awkward;
mod body;
mod standard;

use std::array::from_fn;

use collide8::{Aabb, Ball};

use crate::random::Random;
use body::{Body, Placed, lattice};

/// How the boxes of a [`Scene`] are sized and spread. The pairs a box stay level as it grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Half-extents of 0.25 to 0.75, about 1.5 pairs a box, all moving up to 0.05 a frame.
    Uniform,
    /// 32 Gaussian clusters in a much larger world, about 3 pairs a box.
    Clustered,
    /// Half-extents of 0.1 to 10, most of them small, and 4 still slabs; about 2 pairs a box.
    Mixed,
    /// Unit boxes on a jittered lattice, each overlapping all its 8 or 26 neighbours.
    Pile,
    /// As `Uniform`, but only a fixed 2% of the boxes move.
    Sleepy,
    /// A tower along y, 8 units wide.
    Tower,
    /// A thin line along the main diagonal.
    Diagonal,
    /// A hollow circle or sphere, one unit thick.
    Shell,
    /// As `Uniform`, with 0.5% of the boxes between 1e5 and 1e7 away.
    Outliers,
    /// Rods 50 times as long as they are thick, in equal numbers along every axis.
    Rods,
    /// A uniform scene with another in its middle, of as many boxes but 100 times smaller.
    TwoScales,
    /// A row (2D) or wall (3D) of tiles that all span x = 0 to 1 exactly.
    Tiles,
}

impl Layout {
    /// The layouts that the headline figures are measured on.
    pub const STANDARD: [Self; 4] = [Self::Uniform, Self::Clustered, Self::Mixed, Self::Pile];

    /// The layouts that a broad phase tuned to even spreads does badly on.
    pub const AWKWARD: [Self; 6] =
        [Self::Tower, Self::Diagonal, Self::Shell, Self::Outliers, Self::Rods, Self::TwoScales];

    /// Every layout.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::STANDARD.into_iter().chain(Self::AWKWARD).chain([Self::Sleepy, Self::Tiles])
    }

    /// One lower-case word for tables and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Clustered => "clustered",
            Self::Mixed => "mixed",
            Self::Pile => "pile",
            Self::Sleepy => "sleepy",
            Self::Tower => "tower",
            Self::Diagonal => "diagonal",
            Self::Shell => "shell",
            Self::Outliers => "outliers",
            Self::Rods => "rods",
            Self::TwoScales => "two-scales",
            Self::Tiles => "tiles",
        }
    }

    fn place<const D: usize>(self, random: &mut Random, count: usize) -> Placed<D> {
        match self {
            Self::Uniform => standard::uniform(random, count),
            Self::Clustered => standard::clustered(random, count),
            Self::Mixed => standard::mixed(random, count),
            Self::Pile => lattice(random, count, 0),
            Self::Sleepy => standard::sleepy(random, count),
            Self::Tower => awkward::tower(random, count),
            Self::Diagonal => awkward::diagonal(random, count),
            Self::Shell => awkward::shell(random, count),
            Self::Outliers => awkward::outliers(random, count),
            Self::Rods => awkward::rods(random, count),
            Self::TwoScales => awkward::two_scales(random, count),
            Self::Tiles => lattice(random, count, 1),
        }
    }

    /// After how many frames every box turns back, in a layout that would otherwise disperse.
    fn swing(self) -> Option<u32> {
        match self {
            Self::Uniform | Self::Mixed | Self::Sleepy | Self::Rods => None,
            Self::Pile | Self::Tiles => Some(4),
            _ => Some(8),
        }
    }
}

/// Moving boxes, in an order that has nothing to do with where they are.
///
/// ```
/// # use collide8_benches::{Layout, Scene};
/// let mut scene = Scene::<3>::new(Layout::Pile, 1000, 1);
/// scene.step();
/// assert_eq!(scene.boxes().len(), 1000);
/// ```
#[derive(Clone, Debug)]
pub struct Scene<const D: usize> {
    layout: Layout,
    boxes: Vec<Aabb<D>>,
    velocities: Vec<[f32; D]>,
    world: f32,
    frame: u32,
}

impl<const D: usize> Scene<D> {
    /// A scene of exactly `count` boxes.
    pub fn new(layout: Layout, count: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let (mut bodies, world) = layout.place(&mut random, count);
        random.shuffle(&mut bodies);
        let boxes = bodies.iter().map(Body::bounds).collect();
        let velocities = bodies.iter().map(|body| body.velocity).collect();
        Self { layout, boxes, velocities, world, frame: 0 }
    }

    /// The boxes, where they are now.
    pub fn boxes(&self) -> &[Aabb<D>] {
        &self.boxes
    }

    /// Equal balls at the boxes' centres. A radius of 0.5 matches the boxes of most layouts.
    pub fn balls(&self, radius: f32) -> Vec<Ball<D>> {
        self.boxes.iter().map(|aabb| Ball::new(aabb.center(), radius)).collect()
    }

    /// The indices of the boxes that [`step`](Self::step) moves, in ascending order.
    pub fn moving(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.velocities).filter(|(_, v)| **v != [0.0; D]).map(|(index, _)| index)
    }

    /// Moves on one frame. Boxes bounce at the walls, or swing to and fro to keep their layout.
    pub fn step(&mut self) {
        self.frame += 1;
        for (aabb, velocity) in self.boxes.iter_mut().zip(&mut self.velocities) {
            let moved = |corner: [f32; D]| from_fn(|k| corner[k] + velocity[k]);
            *aabb = Aabb::new(moved(aabb.min()), moved(aabb.max()));
            for (speed, center) in velocity.iter_mut().zip(aabb.center()) {
                let turns = match self.layout.swing() {
                    Some(frames) => self.frame.is_multiple_of(frames),
                    None => (center < 0.0 && *speed < 0.0) || (center > self.world && *speed > 0.0),
                };
                if turns {
                    *speed = -*speed;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use collide8::scalar::broad::one_axis_sweep;

    use super::*;

    fn pairs_a_box<const D: usize>(layout: Layout) -> f32 {
        let mut scene = Scene::<D>::new(layout, 4000, 1);
        (0..20).for_each(|_| scene.step());
        one_axis_sweep(scene.boxes()).len() as f32 / 4000.0
    }

    #[test]
    fn layouts_have_their_stated_density() {
        for layout in Layout::all() {
            let expected = match layout {
                Layout::Uniform | Layout::Sleepy => 1.3..1.6,
                Layout::Clustered => 2.5..3.5,
                Layout::Mixed => 1.5..2.7,
                Layout::Pile => 3.8..13.0,
                _ => 0.9..4.5,
            };
            for density in [pairs_a_box::<2>(layout), pairs_a_box::<3>(layout)] {
                assert!(expected.contains(&density), "{layout:?} has {density} pairs a box");
            }
        }
    }

    #[test]
    fn tiny_scenes_have_exactly_the_boxes_asked_for() {
        for (layout, count) in Layout::all().flat_map(|layout| (0..7).map(move |n| (layout, n))) {
            let scene = Scene::<3>::new(layout, count, 1);
            assert_eq!(scene.boxes().len(), count);
            assert!(scene.boxes().iter().all(Aabb::is_valid), "{layout:?}");
        }
    }
}
