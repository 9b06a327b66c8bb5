//! Rays and moving shapes against brute force.

use collide8::scalar::{aabb, ball, moving, ray};
use collide8::{Capsule, Cylinder, Hit, Moving, Pose, Ray, Sides};

use super::draw::{Draw, cases};
use super::reference::{Body, Tolerance, Wide, wide};

const CASES: u64 = 4000;

#[track_caller]
fn check_ray<const D: usize>(within: Tolerance, hit: Option<Hit<D>>, body: &Body<D>, ray: &Ray<D>) {
    within.check_cast(hit, (body, [0.0; D]), (&Body::point(ray.origin()), ray.translation()));
}

#[test]
fn rays_at_boxes_and_balls_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (aabb, ball, ray) = (draw.aabb(), draw.ball(), draw.ray());
        check_ray(draw.tolerance(), aabb::cast_ray(&aabb, &ray), &Body::aabb(&aabb), &ray);
        check_ray(draw.tolerance(), ball::cast_ray(&ball, &ray), &Body::ball(&ball), &ray);
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn rays_at_capsules_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (capsule, ray) = (Capsule::new(draw.point(), draw.point(), draw.length()), draw.ray());
        let body = Body::new(capsule.ends(), capsule.radius());
        check_ray(draw.tolerance(), ray::capsule(&capsule, &ray), &body, &ray);
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn rays_at_oriented_boxes_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (cuboid, pose, ray) = (draw.cuboid(), draw.pose(), draw.ray());
        let hit = ray::cuboid(&cuboid, &pose, &ray);
        check_ray(draw.tolerance(), hit, &Body::cuboid(&cuboid, &pose), &ray);
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn rays_at_triangles_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (triangle, ray) = (draw.triangle(), draw.ray());
        let hit = ray::triangle(&triangle, &ray);
        check_ray(draw.tolerance(), hit, &Body::triangle(&triangle), &ray);
    }
    cases::<2>(2 * CASES, check);
    cases::<3>(2 * CASES, check);
}

#[test]
fn rays_at_hulls_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (hull, pose, ray) = (draw.hull(), draw.pose(), draw.ray());
        let body = Body::new(hull.vertices(), hull.radius()).placed(&pose);
        check_ray(draw.tolerance(), ray::hull(&hull, &pose, &ray), &body, &ray);
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn rays_at_polygons_match_brute_force() {
    cases(CASES, |draw| {
        let (polygon, ray) = (draw.polygon(), draw.ray());
        check_ray(draw.tolerance(), ray::polygon(&polygon, &ray), &Body::new(&polygon, 0.0), &ray);
    });
}

/// Checks a ray by dense steps along it, given a function that is zero on the surface that stops it,
/// positive before, and no steeper than a distance.
#[track_caller]
fn check_by_steps<const D: usize>(
    within: Tolerance,
    hit: Option<Hit<D>>,
    ray: &Ray<D>,
    clearance: impl Fn(Wide<D>) -> f64,
) {
    let at = |fraction: f64| wide(ray.origin()) + wide(ray.translation()) * fraction;
    let end = hit.map_or(1.0, |hit| hit.fraction().into());
    if hit.is_some() {
        assert!(clearance(at(end)) <= within.length, "early: {hit:?} {ray:?}");
    }
    if hit.is_some_and(|hit| hit.started_in_overlap()) {
        return;
    }
    let least =
        (0..=256).map(|i| clearance(at(end * f64::from(i) / 256.0))).fold(f64::MAX, f64::min);
    let limit = if hit.is_some() { -within.length } else { within.must_touch };
    assert!(least > limit, "late: {hit:?} {ray:?}");
    if let Some(hit) = hit {
        // A step along a true normal gains its whole length in clearance, while there is room.
        let rise = clearance(at(0.0));
        let gained = clearance(at(end) + wide(hit.normal().unwrap()) * rise);
        assert!(gained >= rise - within.length, "askew: {hit:?} {ray:?}");
        assert!((wide(hit.point()) - at(end)).length() <= within.point, "{hit:?} {ray:?}");
    }
}

#[test]
fn rays_at_cylinders_match_dense_steps() {
    cases::<3>(CASES, |draw| {
        let (cylinder, ray) = (Cylinder::new(draw.length(), draw.length()), draw.ray());
        let pose: Pose<3> = draw.pose();
        let axis = collide8_geometry::internal::math::rotation_of(&pose).matrix::<f64>().0[1];
        check_by_steps(draw.tolerance(), ray::cylinder(&cylinder, &pose, &ray), &ray, |point| {
            let local = point - wide(pose.position());
            let over = local.dot(axis).abs() - f64::from(cylinder.half_height());
            let beside = local.cross(axis).length() - f64::from(cylinder.radius());
            over.max(0.0).hypot(beside.max(0.0)) + over.max(beside).min(0.0)
        });
    });
}

#[test]
fn rays_at_hollow_balls_match_dense_steps() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (ball, ray) = (draw.ball(), draw.ray());
        let height =
            |point: Wide<D>| (point - wide(ball.center())).length() - f64::from(ball.radius());
        let side = height(wide(ray.origin())).signum();
        let hit = ray::hollow_ball(&ball, &ray);
        check_by_steps(draw.tolerance(), hit, &ray, |point| side * height(point));
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn moving_boxes_and_moving_balls_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (u, v) = (draw.translation(), draw.translation());
        let (a, b) = (draw.aabb(), draw.aabb());
        let hit = aabb::cast(&Moving::new(a, u), &Moving::new(b, v), 1.0);
        draw.tolerance().check_cast(hit, (&Body::aabb(&a), u), (&Body::aabb(&b), v));
        let (a, b) = (draw.ball(), draw.ball());
        let hit = ball::cast(&Moving::new(a, u), &Moving::new(b, v), 1.0);
        draw.tolerance().check_cast(hit, (&Body::ball(&a), u), (&Body::ball(&b), v));
    }
    cases::<2>(CASES / 2, check);
    cases::<3>(CASES / 2, check);
}

#[test]
fn moving_balls_at_boxes_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (a, b, u, v) = (draw.aabb(), draw.ball(), draw.vector(), draw.translation());
        let hit = moving::aabb_ball(&Moving::new(a, u), &Moving::new(b, v), 1.0);
        draw.tolerance().check_cast(hit, (&Body::aabb(&a), u), (&Body::ball(&b), v));
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn moving_balls_at_triangles_match_brute_force() {
    fn check<const D: usize>(draw: &mut Draw<D>) {
        let (a, b, u, v) = (draw.triangle(), draw.ball(), draw.vector(), draw.translation());
        let hit = moving::triangle_ball(&Moving::new(a, u), &Moving::new(b, v), Sides::Both, 1.0);
        draw.tolerance().check_cast(hit, (&Body::triangle(&a), u), (&Body::ball(&b), v));
    }
    cases::<2>(CASES, check);
    cases::<3>(CASES, check);
}

#[test]
fn moving_circles_and_polygons_at_polygons_match_brute_force() {
    cases(CASES, |draw| {
        let (a, b, ball) = (draw.polygon(), draw.polygon(), draw.ball());
        let (body, u, v) = (Body::new(&a, 0.0), draw.vector(), draw.translation());
        let hit = moving::polygon_ball(&Moving::new(&a, u), &Moving::new(ball, v), 1.0);
        draw.tolerance().check_cast(hit, (&body, u), (&Body::ball(&ball), v));
        let hit = moving::polygons(&Moving::new(&a, u), &Moving::new(&b, v), 1.0);
        draw.tolerance().check_cast(hit, (&body, u), (&Body::new(&b, 0.0), v));
    });
}
