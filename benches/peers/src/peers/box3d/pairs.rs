//! Box3D's pair queries.

use std::mem::{MaybeUninit, zeroed};
use std::ptr::null_mut;
use std::rc::Rc;

use boxddd_sys::ffi::*;
use collide8_benches::pairs::Shape as Source;
use parry3d::math::{Pose, Vector};
use parry3d::query::Sweep;

use super::{NAME, Shape, convert, from_c, rotation, to_c, transform};
use crate::peers::parry::d3::input::{Gap, Input, Patch, PatchPoint, Shapes, Strike};
use crate::sides::{Query, Tester};

pub fn testers(pool: &[Source<3>], input: &Rc<Input>, query: Query) -> Vec<Tester<'static>> {
    let (shapes, proxies): (Vec<Shape>, Vec<b3ShapeProxy>) = pool.iter().map(convert).unzip();
    let patch = move |[a, b]: Shapes, pose: &Pose| {
        collide(&shapes[a], &shapes[b], pose, &mut empty_cache())
    };
    vec![match query {
        Query::Overlap => input.overlap(NAME, move |[a, b], pose| {
            distance(proxies[a], proxies[b], pose).separation <= 0.0
        }),
        Query::Distance => {
            input.gap(NAME, move |[a, b], pose| Some(distance(proxies[a], proxies[b], pose)))
        }
        Query::Penetration => input.deepest_point(NAME, patch),
        Query::Manifold => input.manifold(NAME, patch),
        Query::Cast => input.cast(NAME, move |[a, b], pose, translation| {
            cast(proxies[a], proxies[b], pose, translation)
        }),
        Query::Impact => {
            input.impact(NAME, move |[a, b], sweeps| impact(proxies[a], proxies[b], sweeps))
        }
    }]
}

#[inline]
fn distance(a: b3ShapeProxy, b: b3ShapeProxy, pose: &Pose) -> Gap {
    let input =
        b3DistanceInput { proxyA: a, proxyB: b, transform: transform(pose), useRadii: true };
    // SAFETY: the proxies' points live for ever, zeros are an empty cache, and no simplexes are asked for.
    let found = unsafe { b3ShapeDistance(&input, &mut zeroed(), null_mut(), 0) };
    let points = [found.pointA, found.pointB].map(from_c);
    Gap { separation: found.distance, normal: from_c(found.normal), points }
}

#[inline]
fn cast(a: b3ShapeProxy, b: b3ShapeProxy, pose: &Pose, translation: Vector) -> Option<Strike> {
    let input = b3ShapeCastPairInput {
        proxyA: a,
        proxyB: b,
        transform: transform(pose),
        translationB: to_c(translation),
        maxFraction: 1.0,
        canEncroach: false,
    };
    // SAFETY: the proxies' points live for ever.
    let b3CastOutput { hit, fraction, normal, point, .. } = unsafe { b3ShapeCast(&input) };
    hit.then_some(Strike { fraction, normal: from_c(normal), point: from_c(point) })
}

#[inline]
fn impact(a: b3ShapeProxy, b: b3ShapeProxy, sweeps: [Sweep; 2]) -> Option<Strike> {
    let [sweep_a, sweep_b] = sweeps.map(|sweep| b3Sweep {
        localCenter: to_c(sweep.local_center),
        c1: to_c(sweep.c1),
        c2: to_c(sweep.c2),
        q1: rotation(sweep.q1),
        q2: rotation(sweep.q2),
    });
    let input =
        b3TOIInput { proxyA: a, proxyB: b, sweepA: sweep_a, sweepB: sweep_b, maxFraction: 1.0 };
    // SAFETY: the proxies' points live for ever.
    let b3TOIOutput { state, fraction, normal, point, .. } = unsafe { b3TimeOfImpact(&input) };
    let strike = Strike { fraction, normal: from_c(normal), point: from_c(point) };
    (state != b3TOIState_b3_toiStateSeparated).then_some(strike)
}

#[inline]
pub fn empty_cache() -> b3SATCache {
    // SAFETY: zeros are an empty cache.
    unsafe { zeroed() }
}

/// Only two hulls use the `cache`.
#[inline]
pub(super) fn collide(a: &Shape, b: &Shape, b_in_a: &Pose, cache: &mut b3SATCache) -> Patch {
    use Shape::{Capsule, Hull, Sphere};
    const ROOM: i32 = 32;
    let mut buffer = MaybeUninit::<[b3LocalManifoldPoint; ROOM as usize]>::uninit();
    let pose = transform(b_in_a);
    // SAFETY: zeros are an empty manifold and an empty cache, and hulls live for ever. Box3D writes
    // at most `ROOM` points to the buffer, and says how many.
    let (normal, points) = unsafe {
        let out = &mut b3LocalManifold { points: buffer.as_mut_ptr().cast(), ..zeroed() };
        match (a, b) {
            (Sphere(a), Sphere(b)) => b3CollideSpheres(out, ROOM, a, b, pose),
            (Capsule(a), Sphere(b)) => b3CollideCapsuleAndSphere(out, ROOM, a, b, pose),
            (Capsule(a), Capsule(b)) => b3CollideCapsules(out, ROOM, a, b, pose),
            (Hull(a), Sphere(b)) => b3CollideHullAndSphere(out, ROOM, *a, b, pose, &mut zeroed()),
            (Hull(a), Capsule(b)) => b3CollideHullAndCapsule(out, ROOM, *a, b, pose, &mut zeroed()),
            (Hull(a), Hull(b)) => b3CollideHulls(out, ROOM, *a, *b, pose, cache),
            _ => return collide_swapped(a, b, b_in_a),
        }
        (out.normal, std::slice::from_raw_parts(out.points, out.pointCount as usize))
    };
    let points = points.iter().map(|&b3LocalManifoldPoint { point, separation, pair, .. }| {
        let id = u32::from_le_bytes([pair.owner1, pair.index1, pair.owner2, pair.index2]);
        PatchPoint { point: from_c(point), separation, id }
    });
    Patch::new(from_c(normal), points)
}

fn collide_swapped(a: &Shape, b: &Shape, b_in_a: &Pose) -> Patch {
    collide(b, a, &b_in_a.inverse(), &mut empty_cache()).flipped().transformed(b_in_a)
}
