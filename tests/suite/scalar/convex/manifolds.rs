//! The points of manifolds, and their ids from frame to frame.

use std::f32::consts::{FRAC_PI_4, TAU};

use collide8::scalar::manifold;
use collide8::{
    Ball, Capsule, Cuboid, Cylinder, Feature, FeatureId, Hull, Manifold, Pose, ShapeRef,
};

use super::{Globe, HERE, assert_near, cube, floor};

fn ids<const D: usize>(manifold: Option<Manifold<D>>) -> Vec<FeatureId> {
    let mut ids: Vec<_> =
        manifold.expect("the shapes touch").points().map(|point| point.id()).collect();
    ids.sort();
    ids
}

/// The bottom corners of a box on the top face of another.
fn corners_on_top() -> [FeatureId; 4] {
    [0, 1, 4, 5].map(|vertex| FeatureId::new(Feature::Face(3), Feature::Vertex(vertex)))
}

#[test]
fn a_box_keeps_its_ids_as_it_slides_and_rocks() {
    for step in -50..50 {
        let (x, tilt) = (0.1 * step as f32, 0.0004 * step as f32);
        let pose = Pose::from_axis_angle([x, 1.5, 0.3], [1.0, 0.0, x], tilt);
        assert_eq!(ids(manifold(&floor(), &HERE, &cube(), &pose, 0.05).unwrap()), corners_on_top());
        let mut flipped = corners_on_top().map(FeatureId::flipped);
        flipped.sort();
        assert_eq!(ids(manifold(&cube(), &pose, &floor(), &HERE, 0.05).unwrap()), flipped);
    }
}

#[test]
fn an_overhanging_box_keeps_its_ids_as_it_slides_along_flush_sides() {
    let at = |x: f32, z| {
        let pose = Pose::from_axis_angle([x, 0.99, z], [0.0, 1.0, 0.0], z);
        ids(manifold(&cube(), &HERE, &cube(), &pose, 0.0).unwrap())
    };
    assert_eq!(at(0.5, 0.0).len(), 4);
    for step in 1..90 {
        assert_eq!(at(0.01 * step as f32, (step % 7 - 3) as f32 * 1e-7), at(0.5, 0.0));
    }
}

#[test]
fn equal_boxes_stacked_flush_keep_their_ids_under_rounding() {
    let tile = Cuboid::new([0.5, 0.5]);
    for step in 0..500 {
        let angle = 0.013 * step as f32;
        let below = Pose::from_axis_angle([20.0, -7.0, 11.0], [1.0, 2.0, angle], angle);
        let above = below.with_position(below.transform_point([0.0, 0.999, 0.0]));
        assert_eq!(
            ids(manifold(&cube(), &below, &cube(), &above, 0.01).unwrap()),
            corners_on_top()
        );
        let below = Pose::from_angle([20.0, -7.0], angle);
        let above = below.with_position(below.transform_point([0.0, 0.999]));
        let expected =
            [0, 1].map(|vertex| FeatureId::new(Feature::Edge(3), Feature::Vertex(vertex)));
        assert_eq!(ids(manifold(&tile, &below, &tile, &above, 0.01).unwrap()), expected);
    }
}

#[test]
fn an_octagon_of_contact_keeps_a_square() {
    let pose = Pose::from_axis_angle([0.0, 1.0, 0.0], [0.0, 1.0, 0.0], FRAC_PI_4);
    let found = manifold(&cube(), &HERE, &cube(), &pose, 0.01).unwrap().unwrap();
    assert_eq!(found.len(), 4);
    let sum = [0, 1, 2].map(|k| found.points().map(|point| point.offset()[k]).sum());
    assert_near(sum, [0.0, 2.0, 0.0], 1e-6);
}

#[test]
fn the_margin_decides_which_points_are_kept() {
    let (rod, pose) =
        (Capsule::new([-1.0, 0.0, 0.0], [1.0, 0.25, 0.0], 0.5), Pose::at([0.0, 1.75, 0.0]));
    let count =
        |margin| manifold(&floor(), &HERE, &rod, &pose, margin).unwrap().map(|found| found.len());
    assert_eq!([0.24, 0.25, 0.5, f32::INFINITY].map(count), [None, Some(1), Some(2), Some(2)]);
}

#[test]
fn capsules_get_two_points_only_if_nearly_parallel() {
    let rod = Capsule::upright(1.0, 0.25);
    for (angle, count) in [(0.0, 2), (0.02, 2), (0.5, 1)] {
        let pose = Pose::from_axis_angle([0.45, 0.3, 0.0], [1.0, 0.0, 0.0], angle);
        let found = manifold(&rod, &HERE, &rod, &pose, 0.0).unwrap().unwrap();
        assert_eq!(found.len(), count);
        found.points().for_each(|point| assert_near([point.separation()], [-0.05], 1e-6));
    }
}

#[test]
fn a_ball_rolling_round_an_edge_keeps_its_id() {
    for step in 1..15 {
        let (sin, cos) = (0.1 * step as f32).sin_cos();
        let pose = Pose::at([0.5 + 0.2 * cos, 0.5 + 0.2 * sin, 0.1]);
        let found = manifold(&cube(), &HERE, &Ball::from_radius(0.25), &pose, 0.0).unwrap();
        assert_eq!(ids(found), [FeatureId::new(Feature::Edge(11), Feature::Vertex(0))]);
    }
}

#[test]
fn caps_and_big_faces_rest_on_four_points_and_a_custom_shape_on_one() {
    let ring = (0..400).map(|i| {
        let (sin, cos) = (TAU * (i / 2) as f32 / 200.0).sin_cos();
        [cos, (i % 2) as f32 - 0.5, sin]
    });
    let (prism, barrel) = (Hull::new(ring).unwrap(), Cylinder::new(0.5, 1.0));
    for (shape, count) in
        [((&prism).into(), 4), ((&barrel).into(), 4), (ShapeRef::custom(&Globe(0.5)), 1)]
    {
        let found =
            manifold(&floor(), &HERE, shape, &Pose::at([0.0, 1.25, 0.0]), 0.0).unwrap().unwrap();
        assert_eq!(found.len(), count);
        found.points().for_each(|point| assert_near([point.separation()], [-0.25], 1e-6));
    }
}
