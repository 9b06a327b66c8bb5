//! Traps, boundaries and degenerate cases of plane geometry.

use collide8::scalar::planar;
use collide8::{Aabb, Triangle};

const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];

fn both_windings() -> [[[f32; 2]; 4]; 2] {
    [SQUARE, SQUARE.map(|[x, y]| [y, x])]
}

#[test]
fn areas_too_small_to_multiply_are_still_on_opposite_sides() {
    assert!(planar::are_on_opposite_sides(-1e-40, 1e-40));
    for (a, b) in [(0.0, 1.0), (-0.0, 1.0), (-1.0, 0.0), (1e-40, 1e-40), (f32::NAN, 1.0)] {
        assert!(!planar::are_on_opposite_sides(a, b));
    }
    let crossing =
        planar::segment_crossing([[-1e-25, 0.0], [1e-25, 0.0]], [[0.0, -1e-25], [0.0, 1e-25]]);
    assert_eq!(crossing.unwrap().fraction(), 0.5);
}

#[test]
fn a_far_square_keeps_its_area() {
    let square = SQUARE.map(|[x, y]| [6232.75 + 1.33 * x, 5408.46 + 1.33 * y]);
    assert!((planar::signed_area(&square).unwrap() - 176.88).abs() < 0.01);
    let [a, b, c, _] = square;
    assert!((planar::twice_signed_area(a, c, b).unwrap() + 176.88).abs() < 0.01);
}

#[test]
fn a_polygon_that_encloses_nothing_has_no_area_and_contains_nothing() {
    let line = [[1.0, 1.0], [2.0, 3.0], [4.0, 7.0]];
    for count in 0..=3 {
        assert_eq!(planar::signed_area(&line[..count]), Some(0.0));
        assert!(!planar::point_in_polygon(&line[..count], line[0]));
        assert!(!planar::polygon_meets_segment(&line[..count], [[0.0, 1.0], [9.0, 1.0]]));
    }
    assert!(!planar::point_in_triangle(line, line[1]));
}

#[test]
fn the_boundary_is_inside_in_either_winding() {
    for square in both_windings() {
        let [a, b, c, _] = square;
        for point in [a, b, c, [5.0, 5.0]] {
            assert!(planar::point_in_polygon(&square, point));
            assert!(planar::point_in_triangle([a, b, c], point));
        }
        assert!(!planar::point_in_polygon(&square, [5.0, -1e-30]));
        assert!(!planar::point_in_triangle([a, b, c], [11.0, 11.0]));
    }
}

#[test]
fn repeated_and_collinear_vertices_change_nothing() {
    let [a, b, c, d] = SQUARE;
    let padded = [a, a, [5.0, 0.0], b, c, c, d, a];
    assert_eq!(planar::signed_area(&padded), Some(100.0));
    assert!(planar::point_in_polygon(&padded, [1.0, 9.0]));
    let contact = planar::polygon_contact(&padded, &[[9.0, 5.0]]).unwrap();
    assert_eq!((contact.normal(), contact.separation()), ([1.0, 0.0], -1.0));
}

#[test]
fn touching_and_collinear_segments_do_not_cross() {
    let a = [[0.0, 0.0], [4.0, 0.0]];
    for b in [
        [[4.0, 0.0], [5.0, 1.0]],
        [[4.0, -1.0], [4.0, 1.0]],
        [[1.0, 0.0], [9.0, 0.0]],
        [[1.0, 0.0]; 2],
    ] {
        assert_eq!((planar::segment_crossing(a, b), planar::segment_crossing(b, a)), (None, None));
    }
}

#[test]
fn a_segment_through_two_corners_meets_the_square() {
    for square in both_windings() {
        assert!(planar::polygon_meets_segment(&square, [[-5.0, -5.0], [15.0, 15.0]]));
        assert!(planar::polygon_meets_segment(&square, [[-5.0, 5.0], [5.0, -5.0]]));
        assert!(planar::polygon_meets_segment(&square, [[-5.0, 0.0], [0.0, 0.0]]));
        assert!(!planar::polygon_meets_segment(&square, [[-5.0, 4.9], [4.9, -5.0]]));
    }
}

#[test]
fn a_nested_polygon_is_pushed_all_the_way_out() {
    let contact = planar::polygon_contact(&SQUARE, &[[4.0, 1.0], [6.0, 1.0], [5.0, 3.0]]).unwrap();
    assert_eq!((contact.normal(), contact.separation()), ([0.0, -1.0], -3.0));
}

#[test]
fn segments_on_one_line_touch_only_if_they_share_a_point() {
    let a = [[0.0, 0.0], [1.0, 1.0]];
    assert_eq!(planar::polygon_contact(&a, &[[2.0, 2.0], [3.0, 3.0]]), None);
    assert_eq!(planar::polygon_contact(&a, &[[1.0, 1.0], [3.0, 3.0]]).unwrap().point(), [1.0, 1.0]);
}

#[test]
fn a_rounded_triangle_reaches_a_box_by_its_radius() {
    let ramp = Triangle::new([-8.0, 0.0], [0.0, 0.0], [-8.0, -8.0]);
    let contact = |radius, min, max| {
        let found = planar::triangle_aabb_contact(&ramp.with_radius(radius), &Aabb::new(min, max));
        found.map(|it| (it.normal(), it.separation(), it.point()))
    };
    assert_eq!(contact(5.0, [3.0, 4.0], [9.0; 2]), Some(([0.6, 0.8], 0.0, [3.0, 4.0])));
    assert_eq!(contact(10.0, [3.0, 4.0], [9.0; 2]), Some(([0.6, 0.8], -5.0, [4.5, 6.0])));
    assert_eq!(contact(4.9, [3.0, 4.0], [9.0; 2]), None);
    assert_eq!(contact(1.0, [-5.0, 0.5], [-5.0, 9.0]), Some(([0.0, 1.0], -0.5, [-5.0, 0.75])));
    assert_eq!(contact(1.0, [-5.0, -0.5], [-5.0, 9.0]), Some(([0.0, 1.0], -1.5, [-5.0, 0.25])));
}
