//! Boundary and degenerate cases of the nearest-point and overlap primitives.

use collide8::scalar::{aabb, closest};
use collide8::{Aabb, Ball, Cuboid, Pose, Triangle};

const INF: f32 = f32::INFINITY;

#[test]
fn infinite_boxes_overlap_and_have_nearest_points() {
    let ground = Aabb::new([-INF, -INF], [INF, 0.0]);
    assert!(aabb::overlap(&ground, &Aabb::new([5.0, 0.0], [INF, INF])));
    assert!(!aabb::overlap(&ground, &Aabb::new([5.0, 1e-30], [INF, INF])));
    let touch = closest::aabb_in_ball(&ground, &Ball::new([7.0, 2.0], 2.0)).unwrap();
    assert_eq!((touch.point(), touch.distance()), ([7.0, 0.0], 2.0));
    let nearest = closest::on_aabb(&ground, [7.0, 2.0]).unwrap();
    assert_eq!((nearest.point(), nearest.distance_squared()), ([7.0, 0.0], 4.0));
}

#[test]
fn a_point_inside_is_its_own_nearest() {
    let point = [0.25, 0.5];
    let triangle = Triangle::new([0.0, 0.0], [0.0, 2.0], [2.0, 0.0]);
    for nearest in [
        closest::on_aabb(&Aabb::new([0.0; 2], [1.0; 2]), point),
        closest::on_cuboid(&Cuboid::new([0.0; 2]).with_radius(1.0), &Pose::IDENTITY, point),
        closest::on_triangle(&triangle, point),
    ] {
        assert_eq!(
            nearest.map(|nearest| (nearest.point(), nearest.distance())),
            Some((point, 0.0))
        );
    }
}

#[test]
fn a_segment_of_no_length_gives_its_point_at_fraction_zero() {
    let nearest = closest::on_segment([[1.0, 2.0]; 2], [4.0, 6.0]).unwrap();
    assert_eq!((nearest.fraction(), nearest.point(), nearest.distance()), (0.0, [1.0, 2.0], 5.0));
    let [a, b] = closest::between_segments([[1.0, 2.0]; 2], [[4.0, 6.0]; 2]).unwrap();
    assert_eq!((a.fraction(), b.fraction(), a.distance()), (0.0, 0.0, 5.0));
}

#[test]
fn a_tiny_segment_keeps_its_fraction() {
    let nearest = closest::on_segment([[0.0, 0.0], [4e-30, 0.0]], [1e-30, 1.0]).unwrap();
    assert_eq!(nearest.fraction(), 0.25);
}

#[test]
fn parallel_segments_give_a_nearest_pair() {
    let a = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0]];
    let [on_a, on_b] = closest::between_segments(a, [[9.0, 3.0, 0.0], [2.0, 3.0, 0.0]]).unwrap();
    assert_eq!((on_a.distance(), on_a.point()[0]), (3.0, on_b.point()[0]));
    let [on_a, on_b] = closest::between_segments(a, [[9.0, 0.0, 0.0], [6.0, 0.0, 0.0]]).unwrap();
    assert_eq!((on_a.fraction(), on_b.fraction(), on_a.distance()), (1.0, 1.0, 2.0));
}

#[test]
fn nearly_parallel_segments_are_nearest_where_they_cross() {
    let b = [[-1e4, -1e-6, 1.0], [1e4, 1e-6, 1.0]];
    let [on_a, _] = closest::between_segments([[-1e4, 0.0, 0.0], [1e4, 0.0, 0.0]], b).unwrap();
    assert_eq!((on_a.fraction(), on_a.distance()), (0.5, 1.0));
}

#[test]
fn a_degenerate_triangle_is_nearest_on_what_it_spans() {
    let segment = Triangle::new([1.0, 0.0, 0.0], [0.0; 3], [4.0, 0.0, 0.0]);
    assert_eq!(closest::on_triangle(&segment, [3.0, 1.0, 1.0]).unwrap().point(), [3.0, 0.0, 0.0]);
    assert_eq!(closest::on_triangle(&segment, [9.0, 0.0, 0.0]).unwrap().distance(), 5.0);
    let point = Triangle::new([1.0; 3], [1.0; 3], [1.0; 3]);
    assert_eq!(closest::on_triangle(&point, [0.0; 3]).unwrap().point(), [1.0; 3]);
}
