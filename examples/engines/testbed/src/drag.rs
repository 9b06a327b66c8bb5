//! What a held mouse button does to an object or to the camera.

use macroquad::math::{Vec2, Vec3};

use crate::camera::Camera;
use crate::objects::Picked;
use crate::space::Placement;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Left,
    Right,
}

pub struct Drag {
    button: Button,
    /// As it is now. Without one, the camera is dragged.
    picked: Option<Picked>,
    pointer: Vec2,
}

impl Drag {
    pub fn new(button: Button, pointer: Vec2, picked: Option<Picked>) -> Self {
        Self { button, picked, pointer }
    }

    pub fn held(&self) -> Option<usize> {
        self.picked.map(|picked| picked.object)
    }

    /// Follows the pointer, and gives the object's new placement if it has one. `is_level` moves it
    /// over the ground, and not across the screen.
    pub fn follow(
        &mut self,
        pointer: Vec2,
        is_level: bool,
        camera: &mut Camera,
    ) -> Option<(usize, Placement)> {
        let pixels = pointer - std::mem::replace(&mut self.pointer, pointer);
        if pixels == Vec2::ZERO {
            return None;
        }
        let Some(picked) = &mut self.picked else {
            if self.button == Button::Left && !camera.is_flat {
                camera.orbit(pixels);
            } else {
                camera.pan(pixels);
            }
            return None;
        };
        if self.button == Button::Right {
            picked.placement = picked.placement.turned_about(picked.center, camera.turn(pixels));
        } else {
            let normal =
                if is_level && !camera.is_flat { Vec3::Y } else { camera.rotation() * Vec3::Z };
            let point = camera.sight(pointer).on_plane(picked.point, normal)?;
            picked.placement = picked.placement.shifted(point - picked.point);
            picked.point = point;
        }
        Some((picked.object, picked.placement))
    }
}
