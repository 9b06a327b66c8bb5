//! Mixed shapes on hills. A small position solver lays them down, so that they touch as real bodies do.

use std::array::from_fn;

use collide8::{Manifold, Pose};

use super::scene::{FRAMES, MeshScene, nudged};
use crate::pairs::RandomPose;
use crate::props::{self, Hills};
use crate::random::Random;

/// How the bodies move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Each lies in a stable attitude, and creeps by a fifth of a millimetre a frame.
    Resting,
    /// Each tumbles along at 0.5 to 4 centimetres a frame.
    Rolling,
}

const MARGIN: f32 = 0.02;
/// Steps in which the bodies come down, before the first frame.
const SETTLING_STEPS: usize = 80;
/// How far a body falls in a step, before it is pushed out again.
const FALL: f32 = 0.03;
/// How deep a solver leaves its contacts.
const SLOP: f32 = 0.002;
const ROLLING_RADIUS: f32 = 0.4;
/// The mass of a prop over its moment of inertia.
const INVERSE_INERTIA: f32 = 12.0;

impl MeshScene {
    /// `count` balls, capsules, boxes and hulls on uneven hills.
    pub fn on_hills(gait: Gait, count: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let (hills, places) = Hills::with_places(count, random);
        let mut scene = Self::new(hills.surface(random), props::mixed(random), count, MARGIN);
        let mut poses = vec![Pose::IDENTITY];
        poses.extend(places.into_iter().map(|place| Pose::random(random, place)));
        let [slowest, fastest] = if gait == Gait::Resting { [0.0002; 2] } else { [0.005, 0.04] };
        let steps: Vec<[f32; 2]> = (0..count).map(|_| random.offset(slowest, fastest)).collect();

        let mut found = Vec::new();
        for step in 0..SETTLING_STEPS + FRAMES {
            let is_frame = step >= SETTLING_STEPS;
            if is_frame {
                for (pose, &[x, z]) in poses[1..].iter_mut().zip(&steps) {
                    *pose = nudged(pose, [x, 0.0, z], [z, 0.0, -x].map(|it| it / ROLLING_RADIUS));
                }
            }
            let outcome = scene.colliders(&poses).manifolds(scene.pairs(), 2.0 * FALL, &mut found);
            outcome.expect("the indices are in range");
            let mut rest = &found[..];
            for (collider, pose) in (0..).zip(&mut poses).skip(1) {
                let own = rest.iter().take_while(|it| it.pair().b == collider).count();
                let manifolds = rest[..own].iter().filter_map(|it| it.manifold().ok());
                // A body that has come to rest must not be rocked by a long fall.
                let fall = if is_frame && gait == Gait::Resting { 0.02 * FALL } else { FALL };
                *pose = fallen(pose, fall, &manifolds.collect::<Vec<_>>());
                rest = &rest[own..];
            }
            if is_frame {
                scene.push_frame(poses[1..].iter().copied());
            }
        }
        scene
    }
}

/// `pose` after a fall, as far as its contacts allow. It may tip, but never slides.
fn fallen(pose: &Pose<3>, fall: f32, manifolds: &[Manifold<3>]) -> Pose<3> {
    let dot = |a: [f32; 3], b: [f32; 3]| (0..3).map(|k| a[k] * b[k]).sum::<f32>();
    let (mut rise, mut turn) = (-fall, [0.0; 3]);
    for manifold in (0..8).flat_map(|_| manifolds) {
        let normal = manifold.normal();
        for point in manifold.points() {
            let arm: [f32; 3] = from_fn(|k| point.point()[k] - pose.position()[k]);
            let lever: [f32; 3] = from_fn(|k| {
                let [i, j] = [(k + 1) % 3, (k + 2) % 3];
                arm[i] * normal[j] - arm[j] * normal[i]
            });
            let gap = point.separation() + SLOP + normal[1] * rise + dot(lever, turn);
            let give = normal[1] * normal[1] + INVERSE_INERTIA * dot(lever, lever);
            let push = (-gap).max(0.0) / give.max(0.1);
            rise += push * normal[1];
            turn = from_fn(|k| turn[k] + push * INVERSE_INERTIA * lever[k]);
        }
    }
    nudged(pose, [0.0, rise, 0.0], turn)
}
