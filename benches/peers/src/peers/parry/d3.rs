//! parry in 3D.

#[path = "broad.rs"]
pub mod broad;
#[path = "input.rs"]
pub mod input;
#[path = "narrow.rs"]
pub mod narrow;
#[cfg(feature = "world")]
#[path = "rapier.rs"]
pub mod rapier;

use collide8_benches::rays::Surface;
use parry::math::{Pose, Rotation};
use parry::shape::ConvexPolyhedron as Hull;
use parry::shape::SharedShape;
use parry3d as parry;
#[cfg(feature = "world")]
use rapier3d as rapier_crate;

const D: usize = 3;

pub fn convert_pose(pose: &collide8::Pose<D>) -> Pose {
    Pose::from_parts(pose.position().into(), Rotation::from_array(pose.quaternion()))
}

pub fn ground_shape(ground: &Surface) -> SharedShape {
    let vertices = ground.vertices.iter().map(|&vertex| vertex.into()).collect();
    SharedShape::trimesh(vertices, ground.triangles.clone()).expect("the ground has triangles")
}
