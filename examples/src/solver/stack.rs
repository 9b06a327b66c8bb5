//! Stacks of 20 boxes, and a measure of how still they stand.

use std::error::Error;

use collide8::Pose;
use collide8::scalar::{Dim, Dimension};
use glam::{Vec3, vec3};

use super::space::{from_3d, to_3d};
use super::{Moved, Simulation};

const BOXES: usize = 20;
const SETTLING_STEPS: usize = 600;
/// How many steps a stack is watched for, once it has settled.
pub const STEPS: usize = 1000;
/// A tenth of a box's half width.
pub const REUSE_DISTANCE: f32 = 0.05;

/// How the boxes are laid on each other.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// Corner on corner, where rounding alone decides which face holds which vertex.
    Flush,
    /// Each up to a tenth of its width off centre, and in 3D turned about the vertical.
    Untidy,
}

/// What a step takes over from the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Nothing, as if points had no ids.
    None,
    /// The impulse of each point, which its id finds.
    Impulses,
    /// Those, and the manifolds of the pairs that have drifted by under [`REUSE_DISTANCE`].
    Manifolds,
}

/// What a stack did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stillness {
    /// The farthest that a box came from where it was laid.
    pub settling: f32,
    /// The farthest that a box came from where it had settled.
    pub drift: f32,
    /// The contact points of all the watched steps.
    pub points: usize,
    /// Those that had no impulse to start from.
    pub new_points: usize,
}

/// Lays a stack, lets it settle and watches it.
pub fn watch<const D: usize>(layout: Layout, memory: Memory) -> Result<Stillness, Box<dyn Error>>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Moved<D>,
{
    let poses = (0..BOXES).map(|level| lay(layout, level as f32));
    let reuse_distance = if memory == Memory::Manifolds { REUSE_DISTANCE } else { 0.0 };
    let mut simulation = Simulation::of_boxes(poses, reuse_distance)?;
    let (laid, mut settled) = (simulation.poses.clone(), simulation.poses.clone());
    let mut stillness = Stillness::default();
    for step in 0..SETTLING_STEPS + STEPS {
        if memory == Memory::None {
            simulation.forget_contacts();
        }
        let points = simulation.step()?;
        stillness.settling = stillness.settling.max(farthest(&laid, &simulation.poses));
        if step < SETTLING_STEPS {
            settled.clone_from(&simulation.poses);
        } else {
            stillness.drift = stillness.drift.max(farthest(&settled, &simulation.poses));
            stillness.points += points.count;
            stillness.new_points += points.new;
        }
    }
    Ok(stillness)
}

fn lay<const D: usize>(layout: Layout, level: f32) -> Pose<D>
where
    Pose<D>: Moved<D>,
{
    let flush = Pose::at(from_3d(Vec3::Y * (level + 0.5)));
    let wobble = |rate: f32| 2.0 * (rate * level).fract() - 1.0;
    match layout {
        Layout::Flush => flush,
        Layout::Untidy => {
            flush.moved(vec3(wobble(0.618), 0.0, wobble(0.414)) * 0.1, Vec3::Y * wobble(0.732))
        }
    }
}

/// Measured at a corner as well as the centre, so that turning counts.
fn farthest<const D: usize>(from: &[Pose<D>], to: &[Pose<D>]) -> f32 {
    let moved = |(from, to): (&Pose<D>, &Pose<D>)| {
        [[0.0; D], [0.5; D]].map(|point| {
            to_3d(to.transform_point(point)).distance(to_3d(from.transform_point(point)))
        })
    };
    from.iter().zip(to).flat_map(moved).fold(0.0, f32::max)
}
