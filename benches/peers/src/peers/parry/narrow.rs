//! parry's pair queries. It has several for each job, and which is fastest depends on the shapes.

use std::rc::Rc;

use collide8_benches::pairs::Shape as Source;

use super::input::{Gap, Input, Patch, PatchPoint, Shapes, Strike};
use super::parry::math::{Pose, Vector};
use super::parry::query::sweep_toi::proxy_distance;
use super::parry::query::{
    ClosestPoints, Contact, ContactManifold, DefaultQueryDispatcher as Dispatcher,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, SimplexCache,
    SweepToiStatus, ToiProxy, details, sweep_time_of_impact,
};
use super::parry::shape::{Capsule, Cuboid, Shape, SharedShape, SupportMap};
use super::{D, Hull};
use crate::sides::{MARGIN, Query, Tester};

/// The slop that Rapier, Box2D and Box3D use.
const SLOP: f32 = 0.005;

type Testers = Vec<Tester<'static>>;

pub fn testers(pool: &[Source<D>], input: &Rc<Input>, query: Query) -> Testers {
    // Proxies borrow from their shapes, and a few pools of them are too small to be worth freeing.
    let shapes: &[SharedShape] = pool.iter().map(convert).collect::<Vec<_>>().leak();
    let mut testers = Testers::from_iter(by_proxy(shapes, input, query));
    if let Some(capsules) = all_of::<Capsule>(shapes) {
        testers.extend(by_segments(capsules, input, query));
        testers.extend(by_support_map(capsules, input, query));
        testers.extend(by_manifold(input, query, move |[a, b], pose, margin, out| {
            details::contact_manifold_capsule_capsule(
                pose,
                &capsules[a],
                &capsules[b],
                margin,
                out,
            );
        }));
    } else if let Some(boxes) = all_of::<Cuboid>(shapes) {
        testers.extend((query == Query::Overlap).then(|| {
            input.overlap("parry SAT", move |[a, b], pose| {
                details::intersection_test_cuboid_cuboid(pose, &boxes[a], &boxes[b])
            })
        }));
        testers.extend(by_support_map(boxes, input, query));
        testers.extend(by_manifold(input, query, move |[a, b], pose, margin, out| {
            details::contact_manifold_cuboid_cuboid(pose, &boxes[a], &boxes[b], margin, out);
        }));
    } else if let Some(hulls) = all_of::<Hull>(shapes) {
        testers.extend(by_support_map(hulls, input, query));
        testers.extend(by_manifold(input, query, move |[a, b], pose, margin, out| {
            let (a, b) = (&hulls[a], &hulls[b]);
            details::contact_manifold_pfm_pfm(pose, a, 0.0, None, b, 0.0, None, margin, out);
        }));
    } else {
        testers.extend(of_any_kinds(shapes, input, query));
    }
    testers
}

/// The ways that take shapes of mixed kinds.
pub fn of_any_kinds(shapes: &'static [SharedShape], input: &Rc<Input>, query: Query) -> Testers {
    let manifolds = by_manifold(input, query, move |[a, b], pose, margin, out| {
        let (a, b) = (&*shapes[a], &*shapes[b]);
        let outcome =
            Dispatcher.contact_manifold_convex_convex(pose, a, b, None, None, margin, out);
        outcome.expect("the shapes are convex");
    });
    by_dispatcher(shapes, input, query).into_iter().chain(manifolds).collect()
}

pub fn convert(shape: &Source<D>) -> SharedShape {
    match shape {
        Source::Ball(ball) => SharedShape::ball(ball.radius()),
        Source::Capsule(capsule) => {
            let [start, end] = capsule.ends().map(Vector::from);
            SharedShape::capsule(start, end, capsule.radius())
        }
        Source::Cuboid(cuboid) => SharedShape::new(Cuboid::new(cuboid.half_extents().into())),
        Source::Hull(hull) => {
            let points: Vec<Vector> = hull.vertices().iter().map(|&point| point.into()).collect();
            SharedShape::convex_hull(&points).expect("the hull is solid")
        }
    }
}

/// The shapes as their own type, if they are all of it, so that no call goes through a vtable.
pub fn all_of<S: Shape + Clone>(shapes: &[SharedShape]) -> Option<&'static [S]> {
    let typed: Option<Vec<S>> = shapes.iter().map(|shape| shape.as_shape().cloned()).collect();
    Some(typed?.leak())
}

fn by_proxy(
    shapes: &'static [SharedShape],
    input: &Rc<Input>,
    query: Query,
) -> Option<Tester<'static>> {
    const NAME: &str = "parry proxy";
    let proxy = |shape: &'static SharedShape| ToiProxy::from_shape(&**shape).expect("it is convex");
    let proxies: &[ToiProxy] = shapes.iter().map(proxy).collect::<Vec<_>>().leak();
    let distance = move |[a, b]: Shapes, pose: &Pose| {
        proxy_distance(pose, &proxies[a], &proxies[b], true, &mut SimplexCache::default())
    };
    Some(match query {
        Query::Overlap => {
            input.overlap(NAME, move |shapes, pose| distance(shapes, pose).distance <= 0.0)
        }
        Query::Distance => input.gap(NAME, move |shapes, pose| {
            let found = distance(shapes, pose);
            let points = [found.point_a, found.point_b];
            Some(Gap { separation: found.distance, normal: found.normal, points })
        }),
        Query::Impact => input.impact(NAME, move |[a, b], [sweep_a, sweep_b]| {
            let hit = sweep_time_of_impact(&proxies[a], &sweep_a, &proxies[b], &sweep_b, 1.0, SLOP);
            let strike = Strike { fraction: hit.fraction, normal: hit.normal, point: hit.point };
            (hit.status != SweepToiStatus::Separated).then_some(strike)
        }),
        _ => return None,
    })
}

fn by_segments(
    capsules: &'static [Capsule],
    input: &Rc<Input>,
    query: Query,
) -> Option<Tester<'static>> {
    const NAME: &str = "parry segments";
    let gap = move |[a, b]: Shapes, pose: &Pose| {
        let (a, b) = (&capsules[a], &capsules[b]);
        let closest =
            details::closest_points_segment_segment(pose, &a.segment, &b.segment, f32::MAX);
        let Gap { separation, normal, points } = gap_of(closest, pose);
        let points = [points[0] + normal * a.radius, points[1] - normal * b.radius];
        Gap { separation: separation - a.radius - b.radius, normal, points }
    };
    Some(match query {
        Query::Overlap => input.overlap(NAME, move |[a, b], pose| {
            let (a, b) = (&capsules[a], &capsules[b]);
            details::distance_segment_segment(pose, &a.segment, &b.segment) <= a.radius + b.radius
        }),
        Query::Distance => input.gap(NAME, move |shapes, pose| {
            let gap = gap(shapes, pose);
            Some(Gap { separation: gap.separation.max(0.0), ..gap })
        }),
        Query::Penetration => input.gap(NAME, move |shapes, pose| {
            Some(gap(shapes, pose)).filter(|gap| gap.separation <= 0.0)
        }),
        _ => return None,
    })
}

pub fn by_support_map<S: SupportMap>(
    shapes: &'static [S],
    input: &Rc<Input>,
    query: Query,
) -> Option<Tester<'static>> {
    const NAME: &str = "parry GJK";
    Some(match query {
        Query::Overlap => input.overlap(NAME, move |[a, b], pose| {
            details::intersection_test_support_map_support_map(pose, &shapes[a], &shapes[b])
        }),
        Query::Distance => input.gap(NAME, move |[a, b], pose| {
            let (a, b) = (&shapes[a], &shapes[b]);
            Some(gap_of(
                details::closest_points_support_map_support_map(pose, a, b, f32::MAX),
                pose,
            ))
        }),
        Query::Penetration => input.gap("parry EPA", move |[a, b], pose| {
            let contact =
                details::contact_support_map_support_map(pose, &shapes[a], &shapes[b], 0.0);
            Some(penetration_of(contact?, pose))
        }),
        Query::Cast => input.cast(NAME, move |[a, b], pose, translation| {
            let (a, b, options) = (&shapes[a], &shapes[b], cast_options());
            details::cast_shapes_support_map_support_map(pose, translation, a, b, options)
                .map(strike_of)
        }),
        _ => return None,
    })
}

fn by_dispatcher(
    shapes: &'static [SharedShape],
    input: &Rc<Input>,
    query: Query,
) -> Option<Tester<'static>> {
    const NAME: &str = "parry";
    Some(match query {
        Query::Overlap => input.overlap(NAME, move |[a, b], pose| {
            let found = Dispatcher.intersection_test(pose, &*shapes[a], &*shapes[b]);
            found.is_ok_and(|found| found.intersecting)
        }),
        Query::Distance => input.gap(NAME, move |[a, b], pose| {
            let closest = Dispatcher.closest_points(pose, &*shapes[a], &*shapes[b], f32::MAX);
            Some(gap_of(closest.ok()?, pose))
        }),
        Query::Penetration => input.gap(NAME, move |[a, b], pose| {
            let contact = Dispatcher.contact(pose, &*shapes[a], &*shapes[b], 0.0);
            Some(penetration_of(contact.ok()??, pose))
        }),
        Query::Cast => input.cast(NAME, move |[a, b], pose, translation| {
            let (a, b) = (&*shapes[a], &*shapes[b]);
            Dispatcher.cast_shapes(pose, translation, a, b, cast_options()).ok()?.map(strike_of)
        }),
        _ => return None,
    })
}

fn by_manifold(
    input: &Rc<Input>,
    query: Query,
    update: impl Fn(Shapes, &Pose, f32, &mut ContactManifold<(), ()>) + 'static,
) -> Option<Tester<'static>> {
    let margin = if query == Query::Manifold { MARGIN } else { 0.0 };
    // One manifold is emptied and reused, so that every pair starts cold and none allocates.
    let mut manifold = ContactManifold::new();
    let patch = move |shapes, pose: &Pose| {
        manifold.clear();
        manifold.local_n1 = Vector::ZERO;
        update(shapes, pose, margin, &mut manifold);
        let points = manifold.points.iter().map(|contact| PatchPoint {
            point: contact.local_p1,
            separation: contact.dist,
            id: contact.fid1.0 ^ contact.fid2.0.rotate_left(16),
        });
        Patch::new(manifold.local_n1, points)
    };
    match query {
        Query::Manifold => Some(input.manifold("parry", patch)),
        Query::Penetration => Some(input.deepest_point("parry manifold", patch)),
        _ => None,
    }
}

fn cast_options() -> ShapeCastOptions {
    ShapeCastOptions::with_max_time_of_impact(1.0)
}

#[inline]
fn gap_of(closest: ClosestPoints, b_in_a: &Pose) -> Gap {
    let points = match closest {
        ClosestPoints::WithinMargin(on_a, on_b) => [on_a, b_in_a.transform_point(on_b)],
        _ => [Vector::ZERO; 2],
    };
    let (normal, separation) = (points[1] - points[0]).normalize_and_length();
    Gap { separation, normal, points }
}

#[inline]
fn penetration_of(contact: Contact, b_in_a: &Pose) -> Gap {
    let points = [contact.point1, b_in_a.transform_point(contact.point2)];
    Gap { separation: contact.dist, normal: contact.normal1, points }
}

#[inline]
fn strike_of(hit: ShapeCastHit) -> Strike {
    Strike { fraction: hit.time_of_impact, normal: hit.normal1, point: hit.witness1 }
}
