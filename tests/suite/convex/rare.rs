//! Cases that are too rare for the seeded tests to draw, held to the oracle.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use collide8::{Cuboid, Pose, Triangle, scalar};
use collide8_tests::convex::case::{Case, Cast, Flight};
use collide8_tests::convex::checks::moving;
use collide8_tests::convex::model::{Kind, Model};

fn model<const D: usize>(kind: Kind, points: &[[f32; D]]) -> Arc<Model<D>> {
    Arc::new(Model::new(kind, points.to_vec(), 0.0))
}

#[test]
fn a_rectangle_that_swings_round_its_corner_is_not_stopped_early() {
    let halves = [[0.64772886, 2.2629898e-5], [1.2489473, 2.6391594]];
    let starts = [
        Pose::from_cos_sin([1.6756828, 2.285435], [0.0068377457, -0.99997663]),
        Pose::from_cos_sin([-1.1555631, 2.8646977], [0.009400612, -0.99995583]),
    ];
    let ends = [
        Pose::from_cos_sin([0.35370195, 1.1815772], [0.20174259, 0.9794386]),
        Pose::from_cos_sin([-2.2994342, 1.6635411], [-0.46053615, 0.88764095]),
    ];
    let case = Case::new(halves.map(|half| model(Kind::Cuboid, &[half])), starts);
    let centers = [[0.0; 2], [-1.1218454, 2.6391594]];
    moving::impacts(&[Flight { case, ends, centers }], 0.0).assert_passed();
}

#[test]
fn a_box_that_swings_round_its_edge_is_not_stopped_early() {
    let needle = [
        [-0.22103436, 0.14422378, 0.96454304],
        [-0.22103435, 0.14422378, 0.96454304],
        [0.9208223, -0.15709369, -0.35694227],
    ];
    let models =
        [model(Kind::Triangle, &needle), model(Kind::Cuboid, &[[2346.2256, 1749.644, 3451.2563]])];
    let still = Pose::from_quaternion([0.0; 3], [0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
    let start = Pose::from_quaternion([2354.087, -29.872051, -891.50653], [0.0, 0.0, -1.0, 0.0]);
    let turn = [0.3567042, 0.32627064, -0.8608818, -0.15872034];
    let ends = [still, Pose::from_quaternion([2215.1228, 455.94998, -741.5984], turn)];
    let centers = [[0.0; 3], [-2346.2256, 322.1857, 3451.2563]];
    let flights = [Flight { case: Case::new(models, [still, start]), ends, centers }];
    for separation in [0.0, 0.005] {
        moving::impacts(&flights, separation).assert_passed();
    }
}

#[test]
fn a_cast_that_grazes_an_edge_exactly_hits() {
    let models = [
        model(Kind::Hull, &[[0.0, 0.0, -1.0], [-0.5, -1.0, -1.0], [-0.5, 0.5, 0.0]]),
        model(Kind::Triangle, &[[1.0, 1.0, -1.0], [-0.5, 1.0, 0.0], [-1.0, 0.0, 0.5]]),
    ];
    let mut case = Case::new(models, [[-3.0, 0.0, 0.0], [-5.5, 0.0, 2.0]].map(Pose::at));
    case.is_exact = true;
    moving::casts(&[Cast { case, translation: [4.0, 0.0, -4.0] }]).assert_passed();
}

#[test]
fn a_triangle_with_no_area_has_no_point_beyond_its_end() {
    let corners =
        [[-0.06018344, -7.3703455e-18], [0.16310833, 1.9975009e-17], [-0.1183312, -1.4491392e-17]];
    let [a, b, c] = corners.map(|[y, z]| [0.0, y, z]);
    let (line, block) =
        (Triangle::new(a, b, c), Cuboid::new([0.0061318907, 0.012748741, 0.01041879]));
    let turn = [0.018353155, -0.0037555536, 0.69812614, -0.71572965];
    let poses = [[0.0; 3], [0.15462893, 0.00990881, -0.0062568868]]
        .map(|at| Pose::from_quaternion(at, turn));
    let found = scalar::manifold(&line, &poses[0], &block, &poses[1], 0.01).unwrap().unwrap();
    for point in found.points() {
        let [_, along, _] = poses[0].inverse().transform_point(point.point());
        assert!(along < b[1] + 1e-6, "{found:?}");
    }
}
