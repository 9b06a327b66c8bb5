//! How a character moves.

use collide8_geometry::internal::math::{Vector, is_length};

use crate::world::error::CharacterError;

/// The settings of a [`Character`](crate::Character). The defaults suit a person, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct CharacterOptions<const D: usize> {
    up: [f32; D],
    max_slope: f32,
    step_height: f32,
    snap_distance: f32,
    skin: f32,
}

impl<const D: usize> Default for CharacterOptions<D> {
    fn default() -> Self {
        Self {
            up: Vector::along(1, 1.0).0,
            max_slope: 50f32.to_radians(),
            step_height: 0.3,
            snap_distance: 0.3,
            skin: 0.01,
        }
    }
}

impl<const D: usize> CharacterOptions<D> {
    /// The direction against gravity, of any length. The default is y. It does not turn the shape.
    pub fn with_up(self, up: impl Into<[f32; D]>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// The steepest ground that it stands on and walks up, in radians. The default is 50 degrees.
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// The highest step that it walks up. The default is 0.3.
    pub fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// How far it is pulled down in one move, to stay on stairs and slopes. The default is 0.3.
    pub fn with_snap_distance(self, snap_distance: f32) -> Self {
        Self { snap_distance, ..self }
    }

    /// The gap that it keeps to everything. The default is 0.01.
    pub fn with_skin(self, skin: f32) -> Self {
        Self { skin, ..self }
    }

    /// The up vector, as given.
    pub fn up(&self) -> [f32; D] {
        self.up
    }

    /// The slope limit, in radians.
    pub fn max_slope(&self) -> f32 {
        self.max_slope
    }

    /// The step height.
    pub fn step_height(&self) -> f32 {
        self.step_height
    }

    /// The snap distance.
    pub fn snap_distance(&self) -> f32 {
        self.snap_distance
    }

    /// The skin.
    pub fn skin(&self) -> f32 {
        self.skin
    }

    pub(super) fn validate(&self) -> Result<(), CharacterError> {
        let is_acute = (0.0..core::f32::consts::FRAC_PI_2).contains(&self.max_slope);
        let checks = [
            (Vector(self.up).is_in_range() && self.up != [0.0; D], CharacterError::InvalidUp),
            (is_acute, CharacterError::InvalidMaxSlope),
            (is_length(self.step_height), CharacterError::InvalidStepHeight),
            (is_length(self.snap_distance), CharacterError::InvalidSnapDistance),
            (is_length(self.skin), CharacterError::InvalidSkin),
        ];
        checks.into_iter().try_for_each(|(holds, error)| holds.then_some(()).ok_or(error))
    }
}
