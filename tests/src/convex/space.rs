//! Between the library's poses and the oracle's rotations, and the shapes of one dimension only.

use collide8::scalar::{Dim, Dimension};
use collide8::{Pose, Shape};

use super::oracle::{Point, Turn};

/// What the checks do differently in 2D and 3D.
pub trait Space<const D: usize>: Dimension<D> {
    /// The nearest pose in `f32`.
    fn pose(position: Point, turn: Turn) -> Pose<D>;
    /// The rotation that `pose` stands for.
    fn turn(pose: &Pose<D>) -> Turn;
    /// A shape that exists in 2D only. It panics in 3D.
    fn planar(shape: impl Into<Shape<2>>) -> Shape<D>;
    /// A shape that exists in 3D only. It panics in 2D.
    fn spatial(shape: impl Into<Shape<3>>) -> Shape<D>;
}

impl Space<2> for Dim<2> {
    fn pose(position: Point, turn: Turn) -> Pose<2> {
        Pose::from_cos_sin(position.narrowed(), turn.apply(Point([1.0, 0.0, 0.0])).narrowed())
    }

    fn turn(pose: &Pose<2>) -> Turn {
        let [cos, sin] = pose.cos_sin().map(f64::from);
        Turn::about(Point::Z, sin.atan2(cos))
    }

    fn planar(shape: impl Into<Shape<2>>) -> Shape<2> {
        shape.into()
    }

    fn spatial(_: impl Into<Shape<3>>) -> Shape<2> {
        panic!("this shape is not planar")
    }
}

impl Space<3> for Dim<3> {
    fn pose(position: Point, turn: Turn) -> Pose<3> {
        let [x, y, z] = turn.imaginary.narrowed();
        Pose::from_quaternion(position.narrowed(), [x, y, z, turn.real as f32])
    }

    fn turn(pose: &Pose<3>) -> Turn {
        let [x, y, z, w] = pose.quaternion();
        Turn::new([x, y, z].into(), w.into())
    }

    fn planar(_: impl Into<Shape<2>>) -> Shape<3> {
        panic!("this shape is not spatial")
    }

    fn spatial(shape: impl Into<Shape<3>>) -> Shape<3> {
        shape.into()
    }
}
