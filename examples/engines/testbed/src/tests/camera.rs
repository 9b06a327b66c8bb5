use macroquad::math::{Rect, Vec3, vec2, vec3};

use crate::camera::Camera;

fn cameras() -> [Camera; 2] {
    let target = vec3(3.0, -2.0, 0.0);
    [Camera::new::<2>(target, 5.0), Camera::new::<3>(target, 5.0)].map(|mut camera| {
        camera.viewport = Rect::new(200.0, 0.0, 600.0, 800.0);
        camera
    })
}

#[test]
fn the_reach_ends_at_the_nearer_border() {
    for camera in cameras() {
        let right = camera.target + camera.rotation() * Vec3::X * 5.0;
        assert!(camera.project(right).unwrap().abs_diff_eq(vec2(800.0, 400.0), 1e-2));
    }
}

#[test]
fn the_sight_through_a_points_pixel_meets_it() {
    let point = vec3(1.0, 0.5, 0.0);
    for camera in cameras() {
        let sight = camera.sight(camera.project(point).unwrap());
        assert!(sight.on_plane(Vec3::ZERO, Vec3::Z).unwrap().abs_diff_eq(point, 1e-4));
    }
}

#[test]
fn zooming_keeps_what_is_under_the_pointer() {
    let ([mut camera, _], point) = (cameras(), vec3(1.0, 0.5, 0.0));
    let pixel = camera.project(point).unwrap();
    camera.zoom(2.0, pixel);
    assert_eq!(camera.reach, 2.5);
    assert!(camera.project(point).unwrap().abs_diff_eq(pixel, 1e-2));
}

#[test]
fn marks_fall_on_the_pixels_of_the_shapes() {
    let ([_, camera], point, window) = (cameras(), vec3(1.0, 0.5, 2.0), vec2(1100.0, 800.0));
    let clip = camera.projection(window).project_point3(camera.to_view(point));
    let pixel = (vec2(clip.x, -clip.y) + 1.0) * 0.5 * window;
    assert!(camera.project(point).unwrap().abs_diff_eq(pixel, 1e-2));
}

#[test]
fn what_is_behind_the_eye_has_no_pixel() {
    let [_, camera] = cameras();
    let behind = camera.target + camera.rotation() * Vec3::Z * 2.0 * camera.distance();
    assert_eq!(camera.project(behind), None);
}
