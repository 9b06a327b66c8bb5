//! Where the far worlds are.

use std::array::from_fn;

/// A place about 10,000 km from zero along each axis, which an `f32` cannot hold.
pub fn far_away<const D: usize>() -> [f64; D] {
    from_fn(|k| [1e7 + 0.3, -1e7 + 0.7, 9e6 + 0.1][k])
}
