//! Jolt's overlap and penetration of two boxes.

use std::rc::Rc;

use collide8_benches::pairs::Shape as Source;
use parry3d::math::{Pose, Vector};

use super::parry::d3::input::{Gap, Input, Shapes};
use crate::sides::{Query, Tester};

const NAME: &str = "Jolt";

/// As in `jolt.cpp`.
#[repr(C)]
struct Boxes {
    half_extents: [[f32; 3]; 2],
    position: [f32; 3],
    rotation: [f32; 4],
}

// SAFETY: these are their signatures in `jolt.cpp`, and they touch only what the references name.
unsafe extern "C" {
    safe fn jolt_boxes_overlap(boxes: &Boxes) -> bool;
    safe fn jolt_boxes_penetration(boxes: &Boxes, points: &mut [[f32; 3]; 2]) -> bool;
}

/// There is none unless all the shapes are boxes.
pub fn tester(pool: &[Source<3>], input: &Rc<Input>, query: Query) -> Option<Tester<'static>> {
    let half_extents = |shape: &Source<3>| match shape {
        Source::Cuboid(cuboid) => Some(cuboid.half_extents()),
        _ => None,
    };
    let pool: Vec<[f32; 3]> = pool.iter().map(half_extents).collect::<Option<_>>()?;
    let boxes = move |shapes: Shapes, pose: &Pose| Boxes {
        half_extents: shapes.map(|shape| pool[shape]),
        position: pose.translation.into(),
        rotation: pose.rotation.into(),
    };
    match query {
        Query::Overlap => {
            Some(input.overlap(NAME, move |shapes, pose| jolt_boxes_overlap(&boxes(shapes, pose))))
        }
        Query::Penetration => Some(input.gap(NAME, move |shapes, pose| {
            let mut points = [[0.0; 3]; 2];
            jolt_boxes_penetration(&boxes(shapes, pose), &mut points).then(|| {
                let points = points.map(Vector::from);
                let (normal, depth) = (points[0] - points[1]).normalize_and_length();
                Gap { separation: -depth, normal, points }
            })
        })),
        _ => None,
    }
}
