//! glam's types go in as they are, and come out with one `.into()`.

use collide8::{Aabb, Ball, Cuboid, Hull, Pose, Ray, scalar};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A, vec2, vec3};

#[test]
fn vectors_go_in_and_come_out() {
    let ray = Ray::new(vec3(5.0, 0.5, 0.0), Vec3A::NEG_X * 8.0);
    let hit =
        scalar::cast_ray(&Cuboid::new(Vec3::ONE), &Pose::at(Vec3::ZERO), &ray).unwrap().unwrap();
    let (point, normal): (Vec3, Vec3A) = (hit.point().into(), hit.normal().unwrap().into());
    assert_eq!((point, normal), (vec3(1.0, 0.5, 0.0), Vec3A::X));

    let contact =
        scalar::ball::contact(&Ball::new(Vec2::ZERO, 1.0), &Ball::new(vec2(0.0, 1.5), 1.0));
    assert_eq!(Vec2::from(contact.unwrap().normal()), Vec2::Y);
}

#[test]
fn lists_of_vectors_go_in() {
    let points = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    assert_eq!(Hull::new(points.iter().copied()).unwrap().faces().len(), 4);
    assert_eq!(Vec3::from(Aabb::from_points(points).max()), Vec3::ONE);
}

#[test]
fn a_quaternion_turns_the_same_way_in_both() {
    let (position, point) = (vec3(1.0, 2.0, 3.0), vec3(0.3, -0.7, 1.1));
    let axis = vec3(1.0, -2.0, 0.5).normalize();
    let rotation = Quat::from_axis_angle(axis, 0.8);
    let pose = Pose::from_quaternion(position, rotation);
    assert_eq!(Quat::from_array(pose.quaternion()), rotation);
    assert!(
        Quat::from_array(Pose::from_axis_angle(position, axis, 0.8).quaternion())
            .abs_diff_eq(rotation, 1e-6)
    );

    let affine = Affine3A::from_rotation_translation(rotation, position);
    assert!(affine.transform_point3(point).abs_diff_eq(pose.transform_point(point).into(), 1e-5));
    assert!(
        affine
            .inverse()
            .transform_point3(point)
            .abs_diff_eq(pose.inverse_transform_point(point).into(), 1e-5)
    );
}

#[test]
fn a_unit_vector_is_a_rotation_in_2d() {
    let (rotation, point) = (Vec2::from_angle(0.8), vec2(0.3, -0.7));
    let pose = Pose::from_cos_sin(Vec2::ZERO, rotation);
    assert_eq!(Vec2::from(pose.cos_sin()), rotation);
    assert!((pose.angle() - 0.8).abs() < 1e-6);
    assert!(rotation.rotate(point).abs_diff_eq(pose.transform_vector(point).into(), 1e-6));
}
