use std::f32::consts::PI;

use collide8::{Ball, Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Shape, VoxelGrid};

use crate::model::Model;

/// Within what flat faces lose of a curve.
#[track_caller]
fn assert_area<const D: usize>(shape: impl Into<Shape<D>>, expected: f32) {
    let model = Model::of(&shape.into()).unwrap();
    let corners = model.triangles.iter().map(|corners| corners.map(|it| it.point));
    let area: f32 = corners.map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum();
    assert!((0.98..1.0001).contains(&(area / expected)), "{area}, not {expected}");
}

#[test]
fn models_have_the_areas_of_their_shapes() {
    assert_area(Ball::<2>::from_radius(2.0), 4.0 * PI);
    assert_area(Ellipsoid::new([2.0, 1.0]), 2.0 * PI);
    assert_area(Cuboid::new([2.0, 1.0]).with_radius(0.5), 8.0 + 12.0 * 0.5 + 0.25 * PI);
    assert_area(Ball::<3>::from_radius(2.0), 16.0 * PI);
    assert_area(Capsule::<3>::upright(1.0, 0.5), 3.0 * PI);
    assert_area(Cuboid::new([1.0; 3]).with_radius(0.5), 24.0 + 6.0 * PI + PI);
    assert_area(Cylinder::new(1.0, 1.0), 6.0 * PI);
    assert_area(Cone::new(2.0, 3.0), 24.0 * PI);
}

#[test]
fn a_grid_has_no_inner_sides() {
    assert_area(VoxelGrid::from_fn([2, 3, 4], [1.0; 3], |_| Some(0)).unwrap(), 52.0);
    let tiles = VoxelGrid::from_fn([2, 3], [1.0, 2.0], |_| Some(0)).unwrap();
    let edges = Model::of(&tiles.into()).unwrap().edges;
    assert_eq!(edges.iter().map(|[a, b]| a.distance(*b)).sum::<f32>(), 16.0);
}

#[test]
fn only_sharp_edges_are_drawn() {
    let edges = |shape: Shape<3>| Model::of(&shape).unwrap().edges;
    assert_eq!(edges(Cuboid::new([1.0; 3]).into()).len(), 12);
    assert_eq!(edges(Ball::from_radius(1.0).into()).len(), 0);
    let rims = edges(Cylinder::new(1.0, 1.0).into());
    assert!(!rims.is_empty() && rims.iter().all(|[a, b]| a.y == b.y));
}

#[test]
fn a_segment_is_drawn_as_a_line() {
    let segment = Hull::new([[0.0; 3], [3.0, 4.0, 0.0]]).unwrap();
    let model = Model::of(&segment.into()).unwrap();
    assert!(model.triangles.is_empty() && !model.edges.is_empty());
    assert!(model.edges.iter().all(|[a, b]| a.distance(*b) == 5.0));
}
