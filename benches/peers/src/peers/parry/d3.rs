//! parry in 3D.

#[path = "broad.rs"]
pub mod broad;
#[path = "input.rs"]
pub mod input;
#[path = "narrow.rs"]
pub mod narrow;

use parry::math::{Pose, Rotation};
use parry::shape::ConvexPolyhedron as Hull;
use parry3d as parry;

const D: usize = 3;

fn convert_pose(pose: &collide8::Pose<D>) -> Pose {
    Pose::from_parts(pose.position().into(), Rotation::from_array(pose.quaternion()))
}
