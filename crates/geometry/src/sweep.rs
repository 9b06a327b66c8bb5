//! Motion with rotation.

use crate::math::real::Real;
use crate::math::rotation::{Matrix, Rotation};
use crate::math::vector::Vector;
use crate::pose::{Pose, pose, rotation_of};

/// The motion of a shape from one pose, at fraction 0, to another, at fraction 1.
///
/// The centre moves in a straight line. The shape turns about it by the shorter arc, as the
/// normalised linear blend of two unit quaternions, in 2D too. An exact half turn may go either way.
///
/// ```
/// # use collide8_geometry::{Pose, Sweep};
/// let sweep = Sweep::new(Pose::at([0.0, 0.0]), Pose::from_angle([4.0, 0.0], 1.0));
/// let middle = sweep.pose_at(0.5);
/// assert_eq!(middle.position(), [2.0, 0.0]);
/// assert!((middle.angle() - 0.5).abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Sweep<const D: usize> {
    start: Pose<D>,
    end: Pose<D>,
    local_center: Vector<D>,
}

impl<const D: usize> Sweep<D> {
    /// From `start` to `end`, turning about the local origin.
    #[inline]
    pub fn new(start: Pose<D>, end: Pose<D>) -> Self {
        Self { start, end, local_center: Vector::ZERO }
    }

    /// Staying at `pose`.
    #[inline]
    pub fn still(pose: Pose<D>) -> Self {
        Self::new(pose, pose)
    }

    /// Between the same poses, but turning about `center`: the centre of mass, in the shape's frame.
    #[inline]
    #[must_use]
    pub fn with_local_center(self, center: impl Into<[f32; D]>) -> Self {
        Self { local_center: Vector(center.into()), ..self }
    }

    /// The pose at fraction 0.
    #[inline]
    pub fn start(&self) -> &Pose<D> {
        &self.start
    }

    /// The pose at fraction 1.
    #[inline]
    pub fn end(&self) -> &Pose<D> {
        &self.end
    }

    /// The point of the shape that moves in a straight line.
    #[inline]
    pub fn local_center(&self) -> [f32; D] {
        self.local_center.0
    }

    /// Whether both poses are valid and the centre is within [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.start.is_valid() && self.end.is_valid() && self.local_center.is_in_range()
    }

    /// The pose at `fraction`. Up to 0 it is the start, and from 1 on the end.
    pub fn pose_at(&self, fraction: f32) -> Pose<D> {
        if fraction >= 1.0 {
            return self.end;
        }
        if fraction <= 0.0 || fraction.is_nan() {
            return self.start;
        }
        let (motion, time) = (Motion::new(self, Vector::ZERO), f64::from(fraction));
        let (imaginary, real) = rotation_parts::<D>(motion.blend(time));
        let scale = 1.0 / (imaginary.length_squared() + real * real).root();
        let rotation =
            Rotation { imaginary: (imaginary * scale).narrowed(), real: (real * scale) as f32 };
        pose(motion.frame_at(time).1.narrowed(), rotation)
    }
}

/// A [`Sweep`] prepared for evaluation in `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Motion<const D: usize> {
    /// The centre in the shape's frame.
    pub local_center: Vector<D, f64>,
    /// Where the centre is at time 0.
    pub center: Vector<D, f64>,
    /// How far the centre has moved by time 1.
    pub velocity: Vector<D, f64>,
    /// The unit quaternions at times 0 and 1, with a dot product of zero or more. A 2D rotation
    /// is one about z.
    pub quaternions: [Vector<4, f64>; 2],
}

impl<const D: usize> Motion<D> {
    /// Prepares `sweep`, with positions measured from `origin`.
    #[inline]
    pub fn new(sweep: &Sweep<D>, origin: Vector<D>) -> Self {
        let local_center = sweep.local_center.widened();
        let center_at = |pose: &Pose<D>, quaternion| {
            let position = Vector(pose.position()).widened() - origin.widened();
            if local_center == Vector::ZERO {
                return position;
            }
            position + matrix_of(quaternion).rotate(local_center)
        };
        let (first, last) = (quaternion_of(&sweep.start), quaternion_of(&sweep.end));
        let center = center_at(&sweep.start, first);
        let velocity = center_at(&sweep.end, last) - center;
        let quaternions = [first, last * 1.0f64.copysign(first.dot(last))];
        Self { local_center, center, velocity, quaternions }
    }

    /// The quaternion at `time`, not normalised.
    #[inline]
    pub fn blend(&self, time: f64) -> Vector<4, f64> {
        let [first, last] = self.quaternions;
        first + (last - first) * time
    }

    /// The rotation and the position at `time`.
    #[inline]
    pub fn frame_at(&self, time: f64) -> (Matrix<D, f64>, Vector<D, f64>) {
        let rotation = matrix_of(self.blend(time));
        (rotation, self.center + self.velocity * time - rotation.rotate(self.local_center))
    }
}

/// The rotation of a pose as a unit quaternion.
#[inline]
fn quaternion_of<const D: usize>(pose: &Pose<D>) -> Vector<4, f64> {
    let rotation = rotation_of(pose);
    let ([x, y, z], w) = (rotation.imaginary.widened().resized().0, f64::from(rotation.real));
    let quaternion = Vector(if D == 2 {
        // Two forms of the half angle: each cancels where the other does not.
        let norm = (x * x + w * w).root();
        if w >= 0.0 { [0.0, 0.0, x, norm + w] } else { [0.0, 0.0, norm - w, x] }
    } else {
        [x, y, z, w]
    });
    quaternion * (1.0 / quaternion.length())
}

/// A quaternion of any norm, laid out as in [`Rotation`].
#[inline]
fn rotation_parts<const D: usize>(quaternion: Vector<4, f64>) -> (Vector<D, f64>, f64) {
    let [_, _, z, w] = quaternion.0;
    if D == 2 { (Vector::along(0, 2.0 * z * w), w * w - z * z) } else { (quaternion.resized(), w) }
}

#[inline]
fn matrix_of<const D: usize>(quaternion: Vector<4, f64>) -> Matrix<D, f64> {
    let (imaginary, real) = rotation_parts(quaternion);
    Matrix::from_rotation(imaginary, real)
}
