//! Nearest points, overlaps and contacts against brute force.

use collide8::scalar::{aabb, ball, closest, planar, solid};
use collide8::{Contact, Plane};

use super::draw::{Draw, cases};
use super::reference::{Body, Tolerance, wide};

const CASES: u64 = 4000;

/// Checks the point of `body` that is said to be nearest to `other`, and its distance.
#[track_caller]
fn check_nearest<const D: usize>(
    within: Tolerance,
    (point, distance): ([f32; D], f32),
    body: &Body<D>,
    other: &Body<D>,
) {
    let (case, gap) = ((point, distance, body, other), body.gap(other).max(0.0));
    assert!((f64::from(distance) - gap).abs() <= within.length, "not {gap}: {case:?}");
    assert!(body.gap(&Body::point(point)) <= within.point, "off the shape: {case:?}");
    assert!(other.gap(&Body::point(point)) <= gap + within.point, "not nearest: {case:?}");
}

/// Checks the normal and the separation of a contact.
#[track_caller]
fn check_push<const D: usize>(
    within: Tolerance,
    contact: Option<Contact<D>>,
    a: &Body<D>,
    b: &Body<D>,
) {
    let (case, gap) = ((contact, a, b), a.gap(b));
    within.check_overlap(contact.is_some(), gap, &case);
    let Some(contact) = contact else { return };
    let (normal, separation) = (wide(contact.normal()), f64::from(contact.separation()));
    assert!((separation - gap).abs() <= within.length, "not {gap}: {case:?}");
    assert!((a.gap_along(b, normal) - gap).abs() <= within.length, "askew: {case:?}");
}

/// Checks too that the point is midway between the surfaces.
#[track_caller]
fn check_contact<const D: usize>(
    within: Tolerance,
    contact: Option<Contact<D>>,
    a: &Body<D>,
    b: &Body<D>,
) {
    check_push(within, contact, a, b);
    let Some(contact) = contact else { return };
    let (case, normal, gap) = ((contact, a, b), wide(contact.normal()), a.gap(b));
    let point = Body::point(contact.point());
    let (on_a, on_b) = (point.moved(normal * (-0.5 * gap)), point.moved(normal * (0.5 * gap)));
    assert!(a.gap(&on_a).abs().max(b.gap(&on_b).abs()) <= within.point, "bad point: {case:?}");
}

#[test]
fn nearest_points_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (within, point) = (draw.tolerance(), draw.point());
        let (aabb, triangle, cuboid, pose) =
            (draw.aabb(), draw.triangle(), draw.cuboid(), draw.pose());
        for (nearest, body) in [
            (closest::on_aabb(&aabb, point), Body::aabb(&aabb)),
            (closest::on_triangle(&triangle, point), Body::triangle(&triangle)),
            (closest::on_cuboid(&cuboid, &pose, point), Body::cuboid(&cuboid, &pose)),
        ] {
            let nearest = nearest.unwrap();
            check_nearest(
                within,
                (nearest.point(), nearest.distance()),
                &body,
                &Body::point(point),
            );
        }
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn nearest_points_of_segments_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (within, a, mut b) =
            (draw.tolerance(), [draw.point(), draw.point()], [draw.point(); 2]);
        // One time in three they are parallel, but for rounding.
        let parallel = std::array::from_fn(|k| b[0][k] + 0.5 * (a[1][k] - a[0][k]));
        b[1] = if draw.random.below(3) == 0 { parallel } else { draw.point() };
        let [on_a, on_b] = closest::between_segments(a, b).unwrap();
        let to_point = closest::on_segment(a, b[0]).unwrap();
        for (nearest, ends, other) in [(on_a, a, &b[..]), (on_b, b, &a[..]), (to_point, a, &b[..1])]
        {
            let (body, other) = (Body::new(&ends, 0.0), Body::new(other, 0.0));
            check_nearest(within, (nearest.point(), nearest.distance()), &body, &other);
            let [start, end] = ends.map(wide);
            let by_fraction = start + (end - start) * f64::from(nearest.fraction());
            assert!((by_fraction - wide(nearest.point())).length() <= within.point);
        }
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn box_and_ball_overlaps_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (within, a, b, c, d) =
            (draw.tolerance(), draw.aabb(), draw.aabb(), draw.ball(), draw.ball());
        let (contact, bodies) = (aabb::contact(&a, &b), [a, b].map(|aabb| Body::aabb(&aabb)));
        check_push(within, contact, &bodies[0], &bodies[1]);
        // The point of two boxes is in the middle of what they share, even if one holds the other.
        if let Some(point) = contact.map(|contact| Body::point(contact.point())) {
            assert!(bodies.iter().all(|body| body.gap(&point) <= within.point), "{a:?} {b:?}");
        }
        check_contact(within, ball::contact(&c, &d), &Body::ball(&c), &Body::ball(&d));
        let gap = Body::aabb(&a).gap(&Body::ball(&c));
        within.check_overlap(ball::overlap_aabb(&c, &a), gap, &(a, c));
    }
    cases::<2>(CASES / 2, check);
    cases::<3>(CASES / 2, check);
}

#[test]
fn triangle_overlaps_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (a, b, aabb, ball) = (draw.triangle(), draw.triangle(), draw.aabb(), draw.ball());
        for (answer, other) in [
            (solid::triangles_overlap(&a, &b), Body::triangle(&b)),
            (solid::triangle_aabb_overlap(&a, &aabb), Body::aabb(&aabb)),
            (closest::triangle_in_ball(&a, &ball).is_some(), Body::ball(&ball)),
        ] {
            draw.tolerance().check_overlap(answer, Body::triangle(&a).gap(&other), &(a, &other));
        }
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn sphere_in_triangle_contacts_match_brute_force() {
    cases(CASES, |draw| {
        let (triangle, ball) = (draw.triangle(), draw.ball());
        let contact = solid::triangle_ball_contact(&triangle, &ball);
        check_contact(draw.tolerance(), contact, &Body::triangle(&triangle), &Body::ball(&ball));
    });
}

#[test]
fn oriented_box_overlaps_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (a, pose_a, b, pose_b) = (draw.cuboid(), draw.pose(), draw.cuboid(), draw.pose());
        let gap = Body::cuboid(&a, &pose_a).gap(&Body::cuboid(&b, &pose_b));
        let answer = solid::cuboids_overlap(&a, &pose_a, &b, &pose_b);
        draw.tolerance().check_overlap(answer, gap, &(a, pose_a, b, pose_b));
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn boxes_meet_a_plane_when_their_corners_straddle_it() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (normal, aabb, cuboid, pose) = (draw.vector(), draw.aabb(), draw.cuboid(), draw.pose());
        let Some(unit) = wide(normal).normalized() else { return };
        let plane = Plane::new(normal, wide(normal).dot(wide(draw.point())) as f32);
        let on_plane = unit * (f64::from(plane.offset()) / wide(normal).length());
        for (answer, body) in [
            (solid::aabb_meets_plane(&aabb, &plane), Body::aabb(&aabb)),
            (solid::cuboid_meets_plane(&cuboid, &pose, &plane), Body::cuboid(&cuboid, &pose)),
        ] {
            let [low, high] = body.shadow(on_plane, unit);
            draw.tolerance().check_overlap(answer, low.max(-high), &(plane, &body));
        }
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn the_point_of_three_planes_is_on_each() {
    cases::<3>(CASES, |draw| {
        let planes = [(); 3].map(|()| Plane::new(draw.vector(), draw.point()[0]));
        let [u, v, w] = planes.map(|plane| wide(plane.normal()));
        let point = solid::three_planes_point(&planes[0], &planes[1], &planes[2]);
        assert_eq!(point.is_some(), u.cross(v).dot(w) != 0.0, "{planes:?}");
        let Some(point) = point.map(wide) else { return };
        for plane in planes {
            let normal = wide(plane.normal());
            let error = normal.dot(point) - f64::from(plane.offset());
            assert!(error.abs() <= f64::from(f32::EPSILON) * normal.length() * point.length());
        }
    });
}

#[test]
fn polygon_contacts_match_brute_force() {
    cases(CASES, |draw| {
        let (within, a, b) = (draw.tolerance(), draw.polygon(), draw.polygon());
        check_contact(
            within,
            planar::polygon_contact(&a, &b),
            &Body::new(&a, 0.0),
            &Body::new(&b, 0.0),
        );
        let (triangle, aabb) = (draw.triangle().with_radius(0.0), draw.aabb());
        let contact = planar::triangle_aabb_contact(&triangle, &aabb);
        check_contact(within, contact, &Body::new(triangle.vertices(), 0.0), &Body::aabb(&aabb));
    });
}

#[test]
fn polygon_predicates_match_brute_force() {
    cases(CASES, |draw| {
        let (polygon, ends) = (draw.polygon(), [draw.point(), draw.point()]);
        for (answer, other) in [
            (planar::point_in_polygon(&polygon, ends[0]), &ends[..1]),
            (planar::polygon_meets_segment(&polygon, ends), &ends[..]),
        ] {
            let gap = Body::new(&polygon, 0.0).gap(&Body::new(other, 0.0));
            let gap = if polygon.len() < 3 { f64::MAX } else { gap };
            draw.tolerance().check_overlap(answer, gap, &(&polygon, other));
        }
    });
}

#[test]
fn segments_cross_when_no_small_push_parts_them() {
    cases::<2>(CASES, |draw| {
        let (within, [p, q, r, s]) = (draw.tolerance(), [(); 4].map(|()| draw.point()));
        let (a, b) = (Body::new(&[p, q], 0.0), Body::new(&[r, s], 0.0));
        let crossing = planar::segment_crossing([p, q], [r, s]);
        assert_eq!(crossing.is_some(), a.gap(&b) < -1e-6 * within.length, "{a:?} {b:?}");
        if let Some(crossing) = crossing {
            check_nearest(within, (crossing.point(), 0.0), &a, &b);
        }
    });
}

#[test]
fn areas_match_the_sum_of_trapezoids() {
    cases(CASES, |draw| {
        let polygon = draw.polygon();
        let points: Vec<_> =
            polygon.iter().map(|&p| wide(p) - wide(polygon[polygon.len() / 2])).collect();
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let expected: f64 = edges.map(|(a, b)| 0.5 * (a[0] - b[0]) * (a[1] + b[1])).sum();
        let area = planar::signed_area(&polygon).unwrap();
        assert!((f64::from(area) - expected).abs() <= 1e-7 * expected.abs(), "{polygon:?}");
        if let [a, b, c] = polygon[..] {
            assert_eq!(planar::twice_signed_area(a, b, c), Some(2.0 * area));
        }
    });
}
