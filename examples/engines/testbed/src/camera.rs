//! From the scene to pixels and back: a plan view in 2D, and an orbit in 3D.

use macroquad::math::{Mat4, Quat, Rect, Vec2, Vec3, vec2, vec3};

/// The tangent of half the field of view.
const SPREAD: f32 = 0.36;
/// What is drawn, in distances from the eye to the target.
const DEPTHS: [f32; 2] = [0.05, 50.0];
const RADIANS_A_PIXEL: f32 = 0.008;
const MAX_PITCH: f32 = 1.55;
/// The least and the most that the camera zooms to.
pub const REACHES: [f32; 2] = [1e-12, 1e18];

/// The points that fall on one pixel.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub origin: Vec3,
    /// To the end of what is drawn.
    pub translation: Vec3,
    /// The length of a pixel at the target.
    pub pixel: f32,
}

impl Sight {
    /// Where it crosses a plane, if that is in view.
    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let fraction = (point - self.origin).dot(normal) / self.translation.dot(normal);
        (0.0..=1.0).contains(&fraction).then(|| self.origin + self.translation * fraction)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub is_flat: bool,
    pub target: Vec3,
    /// How far from the target the nearer border of the viewport is.
    pub reach: f32,
    yaw: f32,
    pitch: f32,
    /// In pixels.
    pub viewport: Rect,
}

impl Camera {
    pub fn new<const D: usize>(target: Vec3, reach: f32) -> Self {
        let (yaw, pitch) = if D == 2 { (0.0, 0.0) } else { (0.45, 0.42) };
        let (reach, viewport) =
            (reach.clamp(REACHES[0], REACHES[1]), Rect::new(0.0, 0.0, 800.0, 800.0));
        Self { is_flat: D == 2, target, reach, yaw, pitch, viewport }
    }

    /// From the view's axes, with x to the right and z towards the eye, to the scene's.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    pub fn distance(&self) -> f32 {
        self.reach / SPREAD
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance()
    }

    /// The length of a pixel at the target.
    pub fn pixel(&self) -> f32 {
        2.0 * self.reach / self.viewport.size().min_element()
    }

    /// A point in the view's axes, with the eye at the origin and the target at z = -1. Scenes of any
    /// size and place are thus drawn with the same precision.
    pub fn to_view(self, point: Vec3) -> Vec3 {
        self.rotation().inverse() * ((point - self.target) / self.distance()) - Vec3::Z
    }

    /// The pixel of a point of the view, unless it is behind the eye.
    pub fn view_to_pixel(&self, view: Vec3) -> Option<Vec2> {
        let depth = if self.is_flat { 1.0 } else { -view.z };
        let offset = vec2(view.x, -view.y) / depth * (self.distance() / self.pixel());
        (depth > DEPTHS[0] && offset.is_finite()).then(|| self.viewport.center() + offset)
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.view_to_pixel(self.to_view(point))
    }

    /// From a 3D view to the clip space of a window of this size.
    pub fn projection(&self, window: Vec2) -> Mat4 {
        let half = window * 0.5 * self.pixel() / self.distance();
        let lens =
            Mat4::perspective_rh_gl(2.0 * half.y.atan(), half.x / half.y, DEPTHS[0], DEPTHS[1]);
        let center = self.viewport.center() / window * 2.0 - 1.0;
        Mat4::from_translation(vec3(center.x, -center.y, 0.0)) * lens
    }

    pub fn sight(&self, pixel: Vec2) -> Sight {
        let across = self.across(pixel - self.viewport.center());
        let back = self.rotation() * Vec3::Z * self.distance();
        let (origin, to_target_plane) = match self.is_flat {
            true => (self.target + back + across, -back),
            false => (self.target + back, across - back),
        };
        Sight { origin, translation: to_target_plane * DEPTHS[1], pixel: self.pixel() }
    }

    /// Has the scene follow a motion of the pointer.
    pub fn pan(&mut self, pixels: Vec2) {
        self.target -= self.across(pixels);
    }

    pub fn orbit(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * RADIANS_A_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_A_PIXEL).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Magnifies about a pixel.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2) {
        let offset = pixel - self.viewport.center();
        self.pan(-offset);
        self.reach = (self.reach / factor).clamp(REACHES[0], REACHES[1]);
        self.pan(offset);
    }

    /// The turn that a motion of the pointer gives a shape.
    pub fn turn(&self, pixels: Vec2) -> Quat {
        let axis = match self.is_flat {
            true => Vec3::NEG_Z * (pixels.x + pixels.y),
            false => self.rotation() * vec3(pixels.y, pixels.x, 0.0),
        };
        Quat::from_scaled_axis(axis * RADIANS_A_PIXEL)
    }

    fn across(&self, pixels: Vec2) -> Vec3 {
        self.rotation() * vec3(pixels.x, -pixels.y, 0.0) * self.pixel()
    }
}
