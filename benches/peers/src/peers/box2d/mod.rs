//! Box2D, and our shapes and poses in its types.

mod pairs;
mod world;

use boxdd_sys::ffi::*;
use collide8_benches::pairs::Shape as Source;
use parry2d::math::{Pose, Rotation, Vector};

pub use pairs::testers;
pub use world::World;

const NAME: &str = "Box2D";

/// The most vertices of its polygons.
pub const MAX_VERTICES: usize = B2_MAX_POLYGON_VERTICES as usize;

enum Shape {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Polygon(b2Polygon),
}

fn convert(shape: &Source<2>) -> Shape {
    match shape {
        Source::Ball(ball) => {
            Shape::Circle(b2Circle { center: to_c(Vector::ZERO), radius: ball.radius() })
        }
        Source::Capsule(capsule) => {
            let [center1, center2] = capsule.ends().map(|end| to_c(end.into()));
            Shape::Capsule(b2Capsule { center1, center2, radius: capsule.radius() })
        }
        Source::Cuboid(cuboid) => {
            let [x, y] = cuboid.half_extents();
            // SAFETY: it takes and returns plain values.
            Shape::Polygon(unsafe { b2MakeBox(x, y) })
        }
        Source::Hull(hull) => {
            let points: Vec<b2Vec2> =
                hull.vertices().iter().map(|&point| to_c(point.into())).collect();
            // SAFETY: the pointer and the count are those of one vector.
            let hull = unsafe { b2ComputeHull(points.as_ptr(), points.len() as i32) };
            // SAFETY: the hull is a live local.
            Shape::Polygon(unsafe { b2MakePolygon(&hull, 0.0) })
        }
    }
}

fn to_c(Vector { x, y }: Vector) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn from_c(b2Vec2 { x, y }: b2Vec2) -> Vector {
    Vector { x, y }
}

fn rotation(rotation: Rotation) -> b2Rot {
    b2Rot { c: rotation.re, s: rotation.im }
}

fn transform(pose: &Pose) -> b2Transform {
    b2Transform { p: to_c(pose.translation), q: rotation(pose.rotation) }
}
