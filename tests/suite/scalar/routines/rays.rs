//! Traps, boundaries and degenerate cases of the ray casts.

use collide8::scalar::{aabb, ball, ray};
use collide8::{Aabb, Ball, Capsule, Cuboid, Cylinder, Hit, Hull, Pose, Ray, Triangle};
use collide8_benches::Random;

use super::reference::assert_near;

fn summary<const D: usize>(hit: Option<Hit<D>>) -> Option<(f32, Option<[f32; D]>)> {
    hit.map(|hit| (hit.fraction(), hit.normal()))
}

#[test]
fn a_ray_leaves_a_box_at_its_first_exit() {
    let tall = Aabb::new([1.0, 0.0], [2.0, 6.0]);
    assert_eq!(aabb::ray_interval(&tall, &Ray::new([0.0; 2], [8.0; 2])), Some([0.125, 0.25]));
    // It has left the x slab before it enters the y slab.
    let high = Aabb::new([1.0, 3.0], [2.0, 6.0]);
    assert_eq!(aabb::ray_interval(&high, &Ray::new([0.0; 2], [8.0; 2])), None);
}

#[test]
fn a_ray_in_a_face_plane_hits() {
    let (aabb, cuboid) = (Aabb::new([-1.0; 3], [1.0; 3]), Cuboid::new([1.0; 3]));
    for (y, zero) in [(1.0, 0.0), (1.0, -0.0), (-1.0, 0.0), (-1.0, -0.0)] {
        let along = Ray::new([-2.0, y, y], [4.0, zero, zero]);
        assert_eq!(aabb::ray_interval(&aabb, &along), Some([0.25, 0.75]));
        let hit = ray::cuboid(&cuboid, &Pose::IDENTITY, &along);
        assert_eq!(summary(hit), Some((0.25, Some([-1.0, 0.0, 0.0]))));
        let beside = Ray::new([-2.0, y * (1.0 + f32::EPSILON), y], [4.0, zero, zero]);
        assert_eq!(aabb::ray_interval(&aabb, &beside), None);
        assert_eq!(ray::cuboid(&cuboid, &Pose::IDENTITY, &beside), None);
    }
}

#[test]
fn a_flat_box_is_entered_and_left_at_once() {
    let wall = Aabb::new([1.0, -1.0], [1.0, 1.0]);
    assert_eq!(aabb::ray_interval(&wall, &Ray::new([0.0; 2], [4.0, 1.0])), Some([0.25, 0.25]));
}

#[test]
fn a_small_far_ball_is_not_lost() {
    for (height, hits) in [(0.006, true), (0.011, false)] {
        let (center, ray) = ([1e5, height, 0.0], Ray::new([0.0; 3], [2e5, 0.0, 0.0]));
        for hit in [
            ball::cast_ray(&Ball::new(center, 0.01), &ray),
            ray::hollow_ball(&Ball::new(center, 0.01), &ray),
            ray::capsule(&Capsule::new(center, center, 0.01), &ray),
        ] {
            assert_eq!(hit.is_some(), hits);
            hit.inspect(|hit| assert_near(hit.normal().unwrap(), [-0.8, -0.6, 0.0]));
        }
    }
}

#[test]
fn a_hollow_ball_is_hit_on_its_far_wall_from_inside() {
    let dome = Ball::new([0.0; 2], 5.0);
    let cast = |origin, step| summary(ray::hollow_ball(&dome, &Ray::new(origin, step)));
    assert_eq!(cast([-2.0, 3.0], [8.0, 0.0]), Some((0.75, Some([-0.8, -0.6]))));
    assert_eq!(cast([-2.0, 3.0], [5.0, 0.0]), None);
    assert_eq!(cast([-2.0, 3.0], [0.0, 0.0]), None);
    assert_eq!(cast([4.0, 3.0], [0.0, 0.0]), Some((0.0, None)));
}

#[test]
fn a_ray_of_no_length_is_a_point_query() {
    let tetrahedron = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let ([a, b, c, _], here) = (tetrahedron, Pose::IDENTITY);
    for (x, expected) in [(1.0, Some((0.0, None))), (1.001, None), (-1.001, None)] {
        let point = Ray::new([x, 0.0, 0.0], [0.0; 3]).with_max_fraction(f32::INFINITY);
        for hit in [
            aabb::cast_ray(&Aabb::new(a, [1.0; 3]), &point),
            ball::cast_ray(&Ball::new(a, 1.0), &point),
            ray::capsule(&Capsule::upright(1.0, 1.0), &point),
            ray::cuboid(&Cuboid::new([1.0; 3]), &here, &point),
            ray::cylinder(&Cylinder::new(1.0, 1.0), &here, &point),
            ray::triangle(&Triangle::new(a, b, c), &point),
            ray::hull(&Hull::new(tetrahedron).unwrap(), &here, &point),
        ] {
            assert_eq!(summary(hit), expected);
        }
    }
}

#[test]
fn the_maximum_fraction_is_included() {
    let (body, short) = (Capsule::upright(1.0, 1.0), Ray::new([4.0, 0.0], [-1.0, 0.0]));
    for (max, hits) in [(1.0, false), (2.999, false), (3.0, true), (f32::INFINITY, true)] {
        assert_eq!(ray::capsule(&body, &short.with_max_fraction(max)).is_some(), hits);
    }
}

#[test]
fn a_tangent_ray_hits_a_capsule_of_any_size() {
    for radius in [1e-3, 0.1, 0.7, 1234.567] {
        let tangent = Ray::new([radius, 0.1, -3.3], [0.0, 0.0, 6.6]);
        let hit = ray::capsule(&Capsule::upright(0.3, radius), &tangent);
        assert_eq!(summary(hit), Some((0.5, Some([1.0, 0.0, 0.0]))));
    }
}

#[test]
fn a_ray_in_the_plane_of_a_triangle_hits_an_edge() {
    let floor = Triangle::new([0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
    let cast = |origin| summary(ray::triangle(&floor, &Ray::new(origin, [8.0, 0.0, 0.0])));
    for y in [0.0, 1.0, 4.0] {
        assert_eq!(cast([-2.0, y, 0.0]), Some((0.25, Some([-1.0, 0.0, 0.0]))));
    }
    assert_eq!(cast([-2.0, 4.5, 0.0]), None);
    assert_eq!(cast([-2.0, 1.0, 1e-30]), None);
}

#[test]
fn a_line_hits_behind_its_origin() {
    let floor = [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
    let cast = |origin, direction| summary(ray::line_triangle(floor, origin, direction));
    assert_eq!(cast([2.0, 2.0, 3.0], [0.0, 0.0, 2.0]), Some((-1.5, Some([0.0, 0.0, -1.0]))));
    assert_eq!(cast([1.0, 1.0, 0.0], [1.0, 0.0, 0.0]), Some((-1.0, Some([-1.0, 0.0, 0.0]))));
    assert_eq!(cast([3.0, 2.0, 3.0], [0.0, 0.0, 2.0]), None);
    assert_eq!(cast([1.0, 1.0, 0.0], [0.0; 3]), None);
}

#[test]
fn no_ray_leaves_a_closed_surface_through_an_edge_or_a_vertex() {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        // A crooked octahedron about the origin of the rays.
        let size = random.range(-10.0, 13.0).exp2();
        let center = random.vector::<3>(-1.0, 1.0).map(|x| x * size * [1e-9, 1e3][random.below(2)]);
        let tips = [0, 1, 2].map(|axis| {
            [-1.0, 1.0].map(|side| {
                let mut tip = random.vector::<3>(-0.2, 0.2);
                tip[axis] = side;
                [0, 1, 2].map(|k| center[k] + size * tip[k])
            })
        });
        let face = |i: usize| Triangle::new(tips[0][i & 1], tips[1][i >> 1 & 1], tips[2][i >> 2]);
        let [a, b, _] = *face(random.below(8)).vertices();
        for share in [0.0, 1.0, 0.5, random.unit()] {
            let target = [0, 1, 2].map(|k| a[k] + share * (b[k] - a[k]));
            let ray = Ray::between(center, target).with_max_fraction(2.0);
            assert!((0..8).any(|i| ray::triangle(&face(i), &ray).is_some()), "{tips:?} {ray:?}");
        }
    }
}

#[test]
fn a_ray_past_the_tip_of_a_needle_misses() {
    let needle = [[0.0; 3], [0.0, 0.1, 0.0], [0.0, 0.0, 0.1], [1e3, 0.03, 0.03]];
    let needle = Hull::new(needle).unwrap();
    let cast = |x| ray::hull(&needle, &Pose::IDENTITY, &Ray::new([x, 0.03, -1.0], [0.0, 0.0, 2.0]));
    assert!(cast(1e3).is_some());
    assert_eq!(cast(1e3_f32.next_up()), None);
}

/// Casts at the cylinder of radius 1 from (0, 0, 0) to (0, 0, 2).
fn at_cylinder(start: [f32; 3], end: [f32; 3]) -> Option<Hit<3>> {
    // A third of a turn about the diagonal takes y to z exactly.
    let pose = Pose::from_quaternion([0.0, 0.0, 1.0], [0.5; 4]);
    ray::cylinder(&Cylinder::new(1.0, 1.0), &pose, &Ray::between(start, end))
}

#[test]
fn a_cap_is_hit_where_the_ray_meets_it_within_the_radius() {
    let below = Some([0.0, 0.0, -1.0]);
    assert_eq!(summary(at_cylinder([-3.0, 0.0, -1.0], [3.0, 0.0, 1.0])), Some((0.5, below)));
    assert_eq!(summary(at_cylinder([0.0, 0.0, -1.0], [2.0, 0.0, 1.0])), Some((0.5, below)));
    assert_eq!(at_cylinder([0.0, 0.0, -1.0], [2.01, 0.0, 1.0]), None);
}

#[test]
fn a_missed_cap_does_not_fall_back_to_the_side() {
    assert_eq!(at_cylinder([-2.0, 0.0, -2.0], [4.0, 0.0, 1.0]), None);
}

#[test]
fn a_ray_along_the_side_of_a_cylinder_hits_the_rim() {
    assert_eq!(at_cylinder([1.0, 0.0, 3.0], [1.0, 0.0, -1.0]).unwrap().point(), [1.0, 0.0, 2.0]);
    assert_eq!(at_cylinder([1.001, 0.0, 3.0], [1.001, 0.0, -1.0]), None);
}

#[test]
fn slanted_rays_that_touch_a_ball_exactly_hit() {
    let fraction = |radius: f32, origin: [f32; 2], translation: [f32; 2]| {
        let hit = ball::cast_ray(&Ball::from_radius(radius), &Ray::new(origin, translation));
        hit.map(|hit| hit.fraction())
    };
    assert_eq!(fraction(0.0, [-1.0, -1.0], [2.0, 2.0]), Some(0.5));
    assert_eq!(fraction(1.0, [-4.0, -3.0], [3.0, 3.0]), Some(1.0));
    assert_eq!(fraction(5.0, [-1.0, 7.0], [16.0, -12.0]), Some(0.25));
}
