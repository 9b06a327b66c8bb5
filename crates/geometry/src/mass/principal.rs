//! The principal axes of an inertia tensor, by Jacobi's eigenvalue method.
//!
//! A turn about one axis by half of atan(2 I[i][j] / (I[i][i] - I[j][j])) clears the product of
//! inertia of the two others. Taking the axes in turn converges quadratically.

use core::array::from_fn;

use super::moments::Tensor;
use crate::math::rotation::Matrix;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// Five reach the rounding of `f64`, and the sixth is to spare.
const SWEEPS: usize = 6;

/// The quaternion of a frame in which a symmetric tensor is diagonal, and that diagonal.
pub fn diagonalize(tensor: &Tensor) -> ([f32; 4], [f32; 3]) {
    let (mut imaginary, mut real) = (Wide::<3>::ZERO, 1.0);
    let entry = |axes: &Matrix<3, f64>, i: usize, j: usize| {
        axes.0[i].dot(Matrix(tensor.0).rotate(axes.0[j]))
    };
    for k in (0..3).cycle().take(3 * SWEEPS) {
        let (axes, i, j) = (Matrix::from_rotation(imaginary, real), (k + 1) % 3, (k + 2) % 3);
        let (product, [first, second]) = (entry(&axes, i, j), [i, j].map(|k| entry(&axes, k, k)));
        // Where two moments are equal, rounding alone would pick the axes.
        if product.abs() <= 1e-14 * (first + second) {
            continue;
        }
        let (sin, cos) = libm::sincos(0.25 * libm::atan(2.0 * product / (first - second)));
        let turn = Vector::along(k, sin);
        (imaginary, real) = (
            imaginary * cos + turn * real + imaginary.cross(turn),
            real * cos - imaginary.dot(turn),
        );
    }
    let (axes, [x, y, z]) = (Matrix::from_rotation(imaginary, real), imaginary.narrowed().0);
    ([x, y, z, real as f32], from_fn(|k| entry(&axes, k, k) as f32))
}
