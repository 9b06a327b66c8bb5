//! Traps, boundaries and degenerate cases of solid geometry.

use std::f32::consts::FRAC_PI_4;

use collide8::scalar::solid;
use collide8::{Aabb, Ball, Cuboid, Plane, Pose, Triangle};

const INF: f32 = f32::INFINITY;

#[test]
fn only_its_plane_parts_a_triangle_from_a_box_wherever_they_are() {
    for shift in [0.0, -2.0, 100.0, 1e5] {
        let at = |point: [f32; 3]| point.map(|x| x + shift);
        let roof = Triangle::new(at([3.0, 0.0, 0.0]), at([0.0, 3.0, 0.0]), at([0.0, 0.0, 3.0]));
        assert!(solid::triangle_aabb_overlap(&roof, &Aabb::new(at([0.5; 3]), at([1.0; 3]))));
        assert!(!solid::triangle_aabb_overlap(&roof, &Aabb::new(at([0.5; 3]), at([0.9; 3]))));
    }
}

#[test]
fn a_rounded_triangle_is_round_at_its_vertices() {
    let ball = |radius| {
        Triangle::new([1.0, 2.0, 2.0], [1.0, 2.0, 2.0], [1.0, 2.0, 2.0]).with_radius(radius)
    };
    assert!(solid::triangle_aabb_overlap(&ball(3.0), &Aabb::new([-1.0; 3], [0.0; 3])));
    assert!(!solid::triangle_aabb_overlap(&ball(2.9), &Aabb::new([-1.0; 3], [0.0; 3])));
}

#[test]
fn infinite_boxes_meet_triangles_and_planes() {
    let column = Aabb::new([2.0, 2.0, -INF], [3.0, 3.0, INF]);
    let slope = |reach| Triangle::new([0.0; 3], [reach, 0.0, 7.0], [0.0, reach, -5.0]);
    assert!(solid::triangle_aabb_overlap(&slope(4.0), &column));
    assert!(!solid::triangle_aabb_overlap(&slope(3.9), &column));
    assert!(solid::aabb_meets_plane(&column, &Plane::new([1.0, 1.0, 0.0], 4.0)));
    assert!(!solid::aabb_meets_plane(&column, &Plane::new([1.0, 1.0, 0.0], 3.9)));
    assert!(solid::aabb_meets_plane(&column, &Plane::new([1.0, 1.0, 1e-9], -50.0)));
}

#[test]
fn the_offset_between_boxes_is_projected_on_each_axis() {
    let (brick, turn) = (Cuboid::new([1.0, 2.0, 3.0]), Pose::from_quaternion([0.0; 3], [0.5; 4]));
    for (axis, reach) in [6.0, 2.0, 4.0].into_iter().enumerate() {
        for (factor, overlaps) in [(1.0, true), (-1.0, true), (1.001, false), (-1.001, false)] {
            let mut position = [0.0; 3];
            position[axis] = reach * factor;
            let other = turn.with_position(position);
            assert_eq!(solid::cuboids_overlap(&brick, &turn, &brick, &other), overlaps);
        }
    }
}

#[test]
fn parallel_edges_do_not_part_boxes() {
    let cube = Cuboid::new([1.0; 3]);
    for step in 0..200 {
        let angle = 0.031 * step as f32;
        let a = Pose::from_axis_angle([0.0; 3], [1.0, 2.0, 3.0], angle);
        for (reach, overlaps) in [(1.999, true), (2.001, false)] {
            for angle in [angle, angle.next_up()] {
                let position = a.transform_point([reach, 1.9, -1.9]);
                let b = Pose::from_axis_angle(position, [1.0, 2.0, 3.0], angle);
                assert_eq!(solid::cuboids_overlap(&cube, &a, &cube, &b), overlaps);
            }
        }
    }
}

#[test]
fn crossed_edges_part_boxes_that_no_face_parts() {
    let (cube, a) =
        (Cuboid::new([1.0; 3]), Pose::from_axis_angle([0.0; 3], [0.0, 0.0, 1.0], FRAC_PI_4));
    // The edges meet at twice the square root of 2.
    for (x, overlaps) in [(2.82, true), (2.84, false)] {
        let b = Pose::from_axis_angle([x, 0.0, 0.0], [0.0, 1.0, 0.0], FRAC_PI_4);
        assert_eq!(solid::cuboids_overlap(&cube, &a, &cube, &b), overlaps);
    }
}

#[test]
fn coplanar_triangles_overlap_when_they_nest_cross_or_touch() {
    let slanted = |corners: [[f32; 2]; 3]| {
        let [a, b, c] = corners.map(|[x, y]| [x, y, 3.0 * x - y]);
        Triangle::new(a, b, c)
    };
    let a = slanted([[0.0, 0.0], [6.0, 0.0], [0.0, 6.0]]);
    for (corners, overlaps) in [
        ([[1.0, 1.0], [2.0, 1.0], [1.0, 2.0]], true),
        ([[4.0, 4.0], [-2.0, 4.0], [4.0, -2.0]], true),
        ([[3.0, 3.0], [9.0, 3.0], [3.0, 9.0]], true),
        ([[3.0, 3.25], [9.0, 3.0], [3.0, 9.0]], false),
    ] {
        assert_eq!(solid::triangles_overlap(&a, &slanted(corners)), overlaps);
        assert_eq!(solid::triangles_overlap(&slanted(corners), &a), overlaps);
    }
}

#[test]
fn three_planes_meet_only_when_their_triple_product_is_not_zero() {
    let (a, b) = (Plane::new([2.0, 0.0, 0.0], 2.0), Plane::new([0.0, 1e-12, 0.0], 2e-12));
    let c = Plane::new([0.0, 0.0, -1.0], 3.0);
    assert_eq!(solid::three_planes_point(&a, &b, &c), Some([1.0, 2.0, -3.0]));
    assert_eq!(solid::three_planes_point(&a, &b, &Plane::new([1.0, 1.0, 0.0], 3.0)), None);
    let (d, e) = (Plane::new([0.1, 0.7, 0.3], 1.0), Plane::new([0.9, -0.2, 0.6], 1.0));
    assert_eq!(solid::three_planes_point(&d, &e, &Plane::new(d.normal(), 2.0)), None);
}

#[test]
fn a_sphere_centred_on_a_triangle_leaves_by_the_front() {
    let [a, b, c] = [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
    for (triangle, z) in [(Triangle::new(a, b, c), 1.0), (Triangle::new(a, c, b), -1.0)] {
        let contact = solid::triangle_ball_contact(&triangle, &Ball::new([1.0, 1.0, 0.0], 0.5));
        assert_eq!(contact.map(|c| (c.normal(), c.separation())), Some(([0.0, 0.0, z], -0.5)));
    }
}
