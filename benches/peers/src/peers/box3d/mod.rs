//! Box3D, and our shapes and poses in its types.

pub mod on_mesh;
mod pairs;
mod queries;
mod warm;
mod world;

use boxddd_sys::ffi::*;
use collide8_benches::pairs::Shape as Source;
use parry3d::math::{Pose, Rotation, Vector};

use crate::sides::Query;

pub use pairs::testers;
pub use warm::WarmPairs;
pub use world::World;

const NAME: &str = "Box3D";

/// Its hulls number their half-edges by bytes, which is enough for any of so many vertices.
pub const MAX_HULL: usize = 44;

/// The most vertices of a hull that it takes in a query. Without faces, a byte need only number the vertices.
pub fn max_vertices(query: Query) -> usize {
    if matches!(query, Query::Manifold | Query::Penetration) { MAX_HULL } else { u8::MAX.into() }
}

/// Hulls and the points of proxies are never freed: a few pools of them are small.
enum Shape {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Hull(*const b3HullData),
}

fn convert(shape: &Source<3>) -> (Shape, b3ShapeProxy) {
    let proxy = |points: &[b3Vec3], radius| b3ShapeProxy {
        points: points.to_vec().leak().as_ptr(),
        count: points.len() as i32,
        radius,
    };
    match shape {
        Source::Ball(ball) => {
            let (center, radius) = (to_c(Vector::ZERO), ball.radius());
            (Shape::Sphere(b3Sphere { center, radius }), proxy(&[center], radius))
        }
        Source::Capsule(capsule) => {
            let ([center1, center2], radius) =
                (capsule.ends().map(|end| to_c(end.into())), capsule.radius());
            (
                Shape::Capsule(b3Capsule { center1, center2, radius }),
                proxy(&[center1, center2], radius),
            )
        }
        Source::Cuboid(cuboid) => {
            let [x, y, z] = cuboid.half_extents();
            // SAFETY: it takes and returns plain values.
            let hull: &b3BoxHull = Box::leak(Box::new(unsafe { b3MakeBoxHull(x, y, z) }));
            (Shape::Hull(std::ptr::from_ref(hull).cast()), proxy(&hull.boxPoints, 0.0))
        }
        Source::Hull(hull) => {
            let points: Vec<b3Vec3> =
                hull.vertices().iter().map(|&point| to_c(point.into())).collect();
            let count = points.len() as i32;
            // SAFETY: the pointer and the count are those of one vector.
            let hull = unsafe { b3CreateHull(points.as_ptr(), count, count.min(MAX_HULL as i32)) };
            assert!(!hull.is_null(), "the hull is solid");
            (Shape::Hull(hull), proxy(&points, 0.0))
        }
    }
}

fn to_c(Vector { x, y, z }: Vector) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn from_c(b3Vec3 { x, y, z }: b3Vec3) -> Vector {
    Vector { x, y, z }
}

fn rotation(rotation: Rotation) -> b3Quat {
    b3Quat { v: to_c(rotation.xyz()), s: rotation.w }
}

fn transform(pose: &Pose) -> b3Transform {
    b3Transform { p: to_c(pose.translation), q: rotation(pose.rotation) }
}
