//! parry in 2D.

#[path = "broad.rs"]
pub mod broad;
#[path = "input.rs"]
pub mod input;
#[path = "narrow.rs"]
pub mod narrow;

use parry::math::{Pose, Rotation};
use parry::shape::ConvexPolygon as Hull;
use parry2d as parry;

const D: usize = 2;

fn convert_pose(pose: &collide8::Pose<D>) -> Pose {
    let [re, im] = pose.cos_sin();
    Pose::from_parts(pose.position().into(), Rotation { re, im })
}
