//! nalgebra's points and vectors go in as they are, and come out with one `.into()`.

use collide8::{Ball, Cuboid, Hull, Pose, Ray, scalar};
use nalgebra::{
    Isometry2, Isometry3, Point2, Point3, Quaternion, UnitComplex, UnitQuaternion, Vector2, Vector3,
};

#[test]
fn points_and_vectors_go_in_and_come_out() {
    let ray = Ray::new(Point3::new(5.0, 0.5, 0.0), Vector3::x() * -8.0);
    let (cube, pose) = (Cuboid::new(Vector3::repeat(1.0)), Pose::at(Point3::origin()));
    let hit = scalar::cast_ray(&cube, &pose, &ray).unwrap().unwrap();
    let (point, normal): (Point3<f32>, Vector3<f32>) =
        (hit.point().into(), hit.normal().unwrap().into());
    assert_eq!((point, normal), (Point3::new(1.0, 0.5, 0.0), Vector3::x()));

    let [a, b] = [Point2::origin(), Point2::new(0.0, 1.5)].map(|center| Ball::new(center, 1.0));
    assert_eq!(Vector2::from(scalar::ball::contact(&a, &b).unwrap().normal()), Vector2::y());
}

#[test]
fn lists_of_points_go_in() {
    let points = [Vector3::zeros(), Vector3::x(), Vector3::y(), Vector3::z()].map(Point3::from);
    assert_eq!(Hull::new(points).unwrap().faces().len(), 4);
}

#[test]
fn an_isometry_moves_the_same_way_in_both() {
    let isometry = Isometry3::new(Vector3::new(1.0, 2.0, 3.0), Vector3::new(0.4, -0.8, 0.2));
    let pose = Pose::from_quaternion(isometry.translation, isometry.rotation.coords);
    assert_eq!(
        UnitQuaternion::new_unchecked(Quaternion::from(pose.quaternion())),
        isometry.rotation
    );
    let point = Point3::new(0.3, -0.7, 1.1);
    assert!((isometry * point - Point3::from(pose.transform_point(point))).norm() < 1e-5);
}

#[test]
fn a_unit_complex_number_is_a_rotation_in_2d() {
    let isometry = Isometry2::new(Vector2::new(1.0, 2.0), 0.8);
    let pose =
        Pose::from_cos_sin(isometry.translation, [isometry.rotation.re, isometry.rotation.im]);
    let [cos, sin] = pose.cos_sin();
    assert_eq!(UnitComplex::from_cos_sin_unchecked(cos, sin), isometry.rotation);
    let point = Point2::new(0.3, -0.7);
    assert!((isometry * point - Point2::from(pose.transform_point(point))).norm() < 1e-5);
}
