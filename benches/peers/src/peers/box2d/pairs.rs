//! Box2D's pair queries.

use std::ptr::null_mut;
use std::rc::Rc;

use boxdd_sys::ffi::*;
use collide8_benches::pairs::Shape as Source;
use parry2d::math::Pose;
use parry2d::query::Sweep;

use super::{NAME, Shape, convert, from_c, rotation, to_c, transform};
use crate::peers::parry::d2::input::{Gap, Input, Patch, PatchPoint, Shapes, Strike};
use crate::sides::{Query, Tester};

pub fn testers(pool: &[Source<2>], input: &Rc<Input>, query: Query) -> Vec<Tester<'static>> {
    let shapes: Vec<Shape> = pool.iter().map(convert).collect();
    let proxies: Vec<b2ShapeProxy> = shapes.iter().map(proxy).collect();
    let mut testers = Vec::from_iter(by_segments(&shapes, input, query));
    let patch = move |[a, b]: Shapes, pose: &Pose| collide(&shapes[a], &shapes[b], pose);
    testers.push(match query {
        Query::Overlap => input.overlap(NAME, move |[a, b], pose| {
            distance(&proxies[a], &proxies[b], pose).separation <= 0.0
        }),
        Query::Distance => {
            input.gap(NAME, move |[a, b], pose| Some(distance(&proxies[a], &proxies[b], pose)))
        }
        Query::Penetration => input.deepest_point(NAME, patch),
        Query::Manifold => input.manifold(NAME, patch),
        Query::Cast => input.cast(NAME, move |[a, b], pose, translation| {
            let cast = b2ShapeCastPairInput {
                proxyA: proxies[a],
                proxyB: proxies[b],
                transform: transform(pose),
                translationB: to_c(translation),
                maxFraction: 1.0,
                canEncroach: false,
            };
            // SAFETY: the input is a live local.
            let b2CastOutput { hit, fraction, normal, point, .. } = unsafe { b2ShapeCast(&cast) };
            hit.then_some(Strike { fraction, normal: from_c(normal), point: from_c(point) })
        }),
        Query::Impact => input.impact(NAME, move |[a, b], [sweep_a, sweep_b]| {
            let motion = b2TOIInput {
                proxyA: proxies[a],
                proxyB: proxies[b],
                sweepA: sweep(sweep_a),
                sweepB: sweep(sweep_b),
                maxFraction: 1.0,
            };
            // SAFETY: the input is a live local.
            let b2TOIOutput { state, fraction, normal, point } = unsafe { b2TimeOfImpact(&motion) };
            let strike = Strike { fraction, normal: from_c(normal), point: from_c(point) };
            (state != b2TOIState_b2_toiStateSeparated).then_some(strike)
        }),
    });
    testers
}

/// For capsules alone, the closed form is quicker than GJK.
fn by_segments(shapes: &[Shape], input: &Rc<Input>, query: Query) -> Option<Tester<'static>> {
    const NAME: &str = "Box2D segments";
    let capsule =
        |shape: &Shape| if let Shape::Capsule(capsule) = shape { Some(*capsule) } else { None };
    let capsules: Vec<b2Capsule> = shapes.iter().map(capsule).collect::<Option<_>>()?;
    let closest = move |[a, b]: Shapes, pose: &Pose| {
        let (a, b) = (&capsules[a], &capsules[b]);
        let [start, end] =
            [b.center1, b.center2].map(|end| to_c(pose.transform_point(from_c(end))));
        // SAFETY: it takes and returns plain values.
        (unsafe { b2SegmentDistance(a.center1, a.center2, start, end) }, a.radius, b.radius)
    };
    match query {
        Query::Overlap => Some(input.overlap(NAME, move |shapes, pose| {
            let (cores, radius_a, radius_b) = closest(shapes, pose);
            cores.distanceSquared <= (radius_a + radius_b).powi(2)
        })),
        Query::Distance => Some(input.gap(NAME, move |shapes, pose| {
            let (cores, radius_a, radius_b) = closest(shapes, pose);
            let [on_a, on_b] = [cores.closest1, cores.closest2].map(from_c);
            let (normal, length) = (on_b - on_a).normalize_and_length();
            let points = [on_a + normal * radius_a, on_b - normal * radius_b];
            Some(Gap { separation: (length - radius_a - radius_b).max(0.0), normal, points })
        })),
        _ => None,
    }
}

fn proxy(shape: &Shape) -> b2ShapeProxy {
    let (points, radius): (&[b2Vec2], f32) = match shape {
        Shape::Circle(circle) => (&[circle.center], circle.radius),
        Shape::Capsule(capsule) => (&[capsule.center1, capsule.center2], capsule.radius),
        Shape::Polygon(polygon) => (&polygon.vertices[..polygon.count as usize], polygon.radius),
    };
    // SAFETY: the pointer and the count are those of one slice, which is copied.
    unsafe { b2MakeProxy(points.as_ptr(), points.len() as i32, radius) }
}

#[inline]
fn distance(a: &b2ShapeProxy, b: &b2ShapeProxy, pose: &Pose) -> Gap {
    let input =
        b2DistanceInput { proxyA: *a, proxyB: *b, transform: transform(pose), useRadii: true };
    let mut cache = b2SimplexCache { count: 0, indexA: [0; 3], indexB: [0; 3] };
    // SAFETY: the input and the cache are live locals, and no simplexes are asked for.
    let found = unsafe { b2ShapeDistance(&input, &mut cache, null_mut(), 0) };
    let points = [found.pointA, found.pointB].map(from_c);
    Gap { separation: found.distance, normal: from_c(found.normal), points }
}

#[inline]
fn collide(a: &Shape, b: &Shape, b_in_a: &Pose) -> Patch {
    use Shape::{Capsule, Circle, Polygon};
    let pose = transform(b_in_a);
    // SAFETY: every pointer is made from a reference.
    let manifold = unsafe {
        match (a, b) {
            (Circle(a), Circle(b)) => b2CollideCircles(a, b, pose),
            (Capsule(a), Circle(b)) => b2CollideCapsuleAndCircle(a, b, pose),
            (Capsule(a), Capsule(b)) => b2CollideCapsules(a, b, pose),
            (Polygon(a), Circle(b)) => b2CollidePolygonAndCircle(a, b, pose),
            (Polygon(a), Capsule(b)) => b2CollidePolygonAndCapsule(a, b, pose),
            (Polygon(a), Polygon(b)) => b2CollidePolygons(a, b, pose),
            _ => return collide_swapped(a, b, b_in_a),
        }
    };
    let points = manifold.points[..manifold.pointCount as usize].iter().map(|contact| PatchPoint {
        point: from_c(contact.point),
        separation: contact.separation,
        id: contact.id.into(),
    });
    Patch::new(from_c(manifold.normal), points)
}

fn collide_swapped(a: &Shape, b: &Shape, b_in_a: &Pose) -> Patch {
    collide(b, a, &b_in_a.inverse()).flipped().transformed(b_in_a)
}

fn sweep(Sweep { local_center, c1, c2, q1, q2 }: Sweep) -> b2Sweep {
    let [local_center, c1, c2] = [local_center, c1, c2].map(to_c);
    b2Sweep { localCenter: local_center, c1, c2, q1: rotation(q1), q2: rotation(q2) }
}
