//! Traps, boundaries and degenerate cases of the closed-form sweeps.

use collide8::scalar::{aabb, ball, moving};
use collide8::{Aabb, Ball, Moving, Sides, Triangle};

use super::reference::assert_near;

const INF: f32 = f32::INFINITY;
const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

fn floor() -> Moving<Triangle<3>, 3> {
    Moving::still(Triangle::new([0.0; 3], [40.0, 0.0, 0.0], [0.0, 40.0, 0.0]))
}

#[test]
fn shapes_that_cross_one_place_at_different_times_miss() {
    // A has left the crossing by the time that B gets there.
    let (east, north, start) = ([10.0, 0.0], [0.0, 10.0], [1.0, -8.0]);
    let (tile, disc) = (Aabb::new([0.0; 2], [1.0; 2]), Moving::new(Ball::new(start, 0.5), north));
    let other = Moving::new(Aabb::from_center(start, [0.5; 2]), north);
    assert_eq!(aabb::cast(&Moving::new(tile, east), &other, 1.0), None);
    assert!(aabb::cast(&Moving::still(tile), &other, 1.0).is_some());
    assert_eq!(ball::cast(&Moving::new(Ball::new([0.5; 2], 0.5), east), &disc, 1.0), None);
    assert_eq!(moving::aabb_ball(&Moving::new(tile, east), &disc, 1.0), None);
    assert_eq!(moving::polygon_ball(&Moving::new(SQUARE, east), &disc, 1.0), None);
    assert_eq!(
        moving::polygons(&Moving::new(SQUARE, east), &Moving::new([start], north), 1.0),
        None
    );
}

#[test]
fn balls_meet_beyond_the_step_only_when_asked() {
    let a = Moving::new(Ball::new([0.0; 2], 1.0), [1.0, 0.0]);
    let b = Moving::new(Ball::new([12.0, 0.0], 1.0), [-1.0, 0.0]);
    assert_eq!(ball::cast(&a, &b, 1.0), None);
    let hit = ball::cast(&a, &b, INF).unwrap();
    assert_eq!((hit.fraction(), hit.point()), (5.0, [6.0, 0.0]));
    assert_eq!(ball::cast(&a, &Moving::new(*b.shape(), [1.0, 0.0]), INF), None);
}

#[test]
fn sliding_shapes_touch() {
    let raised = SQUARE.map(|[x, y]| [x - 3.0, y + 1.0]);
    let hit = moving::polygons(&Moving::still(SQUARE), &Moving::new(raised, [8.0, 0.0]), 1.0);
    assert_eq!(hit.map(|hit| (hit.fraction(), hit.point())), Some((0.25, [0.0, 1.0])));
    let (a, b) = (Aabb::from_points(SQUARE), Aabb::from_points(raised));
    assert_eq!(aabb::cast(&Moving::still(a), &Moving::new(b, [8.0, 0.0]), 1.0), hit);
}

#[test]
fn a_circle_hits_a_vertex_where_it_is_round() {
    let cast = |center, step| {
        moving::polygon_ball(
            &Moving::still(SQUARE),
            &Moving::new(Ball::new(center, 5.0), step),
            1.0,
        )
    };
    let hit = cast([-20.0, 5.0], [34.0, 0.0]).unwrap();
    assert_eq!((hit.fraction(), hit.point(), hit.normal()), (0.5, [0.0, 1.0], Some([-0.6, 0.8])));
    // This cuts the corner of the grown square, and passes the vertex at 5.66.
    assert_eq!(cast([-14.0, -5.0], [20.0, 20.0]), None);
}

#[test]
fn a_ball_hits_each_corner_of_a_box() {
    let (min, max) = ([-1.0, -2.0, -3.0], [4.0, 5.0, 6.0]);
    for index in 0..8 {
        let corner = [0, 1, 2].map(|k| [min, max][index >> k & 1][k]);
        let out = [0, 1, 2].map(|k| [1.0, 2.0, 2.0][k] * f32::signum(corner[k]));
        let ball = Ball::new([0, 1, 2].map(|k| corner[k] + 2.0 * out[k]), 3.0);
        let ball = Moving::new(ball, out.map(|x| -2.0 * x));
        let hit = moving::aabb_ball(&Moving::still(Aabb::new(min, max)), &ball, 1.0).unwrap();
        assert_eq!((hit.fraction(), hit.point()), (0.5, corner));
        assert_near(hit.normal().unwrap(), out.map(|x| x / 3.0));
    }
}

#[test]
fn a_ball_hits_the_edge_of_an_infinite_box_and_not_beyond_its_end() {
    let ledge = Moving::still(Aabb::new([-INF; 3], [0.0; 3]));
    let cast = |z| {
        moving::aabb_ball(
            &ledge,
            &Moving::new(Ball::new([8.0, 3.0, z], 5.0), [-8.0, 0.0, 0.0]),
            1.0,
        )
    };
    assert_eq!(cast(-7.0).map(|hit| (hit.fraction(), hit.point())), Some((0.5, [0.0, 0.0, -7.0])));
    assert_eq!(cast(4.5), None);
}

#[test]
fn a_sphere_does_not_first_hit_nearest_to_where_it_meets_the_plane() {
    // It meets the plane at (-23, -7), nearest the vertex, and goes on to hit the edge at y = 13.
    let sphere = Moving::new(Ball::new([-23.0, -7.0, 5.0], 5.0), [40.0, 40.0, -2.0]);
    let hit = moving::triangle_ball(&floor(), &sphere, Sides::Both, 1.0).unwrap();
    assert_eq!(hit.fraction(), 0.5);
    assert_near(hit.point(), [0.0, 13.0, 0.0]);
    assert_near(hit.normal().unwrap(), [-0.6, 0.0, 0.8]);
}

#[test]
fn a_still_sphere_hits_only_where_it_is() {
    let cast = |z| {
        moving::triangle_ball(
            &floor(),
            &Moving::still(Ball::new([1.0, 1.0, z], 1.0)),
            Sides::Both,
            INF,
        )
    };
    assert_eq!(cast(1.5), None);
    assert_eq!(cast(1.0).map(|hit| (hit.normal(), hit.point())), Some((None, [1.0, 1.0, 0.0])));
}

#[test]
fn a_sphere_that_moves_along_an_edge_hits_its_vertex() {
    for (y, fraction) in [(0.0, Some(0.25)), (-3.0, Some(0.375)), (-5.0, Some(0.875)), (-5.1, None)]
    {
        let sphere = Moving::new(Ball::new([-7.0, y, 0.0], 5.0), [8.0, 0.0, 0.0]);
        let hit = moving::triangle_ball(&floor(), &sphere, Sides::Both, 1.0);
        assert_eq!(hit.map(|hit| hit.fraction()), fraction);
    }
}

#[test]
fn a_one_sided_triangle_stops_only_what_comes_at_its_front() {
    let cast = |z, rise, max| {
        let sphere = Moving::new(Ball::new([1.0, 1.0, z], 1.0), [0.0, 0.0, rise]);
        moving::triangle_ball(&floor(), &sphere, Sides::Front, max).map(|hit| hit.fraction())
    };
    assert_eq!(cast(3.0, -4.0, 0.5), Some(0.5));
    assert_eq!(cast(3.0, -4.0, 0.49), None);
    assert_eq!(cast(0.5, -4.0, 1.0), Some(0.0));
    assert_eq!(cast(0.5, 4.0, 1.0), None);
    assert_eq!(cast(-3.0, 4.0, 1.0), None);
    assert_eq!(cast(-0.5, -4.0, 1.0), None);
}
