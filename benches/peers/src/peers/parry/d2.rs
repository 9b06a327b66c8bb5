//! parry in 2D.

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
use parry::shape::ConvexPolygon as Hull;
use parry::shape::SharedShape;
use parry2d as parry;
#[cfg(feature = "world")]
use rapier2d as rapier_crate;

const D: usize = 2;

pub fn convert_pose(pose: &collide8::Pose<D>) -> Pose {
    let [re, im] = pose.cos_sin();
    Pose::from_parts(pose.position().into(), Rotation { re, im })
}

fn ground_shape(ground: &Surface) -> SharedShape {
    SharedShape::polyline(ground.vertices.iter().map(|&[x, y, _]| [x, y].into()).collect(), None)
}
