//! One step of GJK, for debugging.

/// The simplex that GJK holds after one of its steps: up to `D + 1` pairs of points, one of each
/// core. Points are offsets from A's position, in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simplex<const D: usize> {
    len: usize,
    offsets_a: [[f32; D]; 4],
    offsets_b: [[f32; D]; 4],
    weights: [f32; 4],
    distance: f32,
}

impl<const D: usize> Simplex<D> {
    /// The points of A's core.
    #[inline]
    pub fn offsets_a(&self) -> &[[f32; D]] {
        &self.offsets_a[..self.len]
    }

    /// The points of B's core.
    #[inline]
    pub fn offsets_b(&self) -> &[[f32; D]] {
        &self.offsets_b[..self.len]
    }

    /// The weights, which sum to 1, that blend those points into the nearest two so far.
    #[inline]
    pub fn weights(&self) -> &[f32] {
        &self.weights[..self.len]
    }

    /// The distance between those two.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }
}

/// The simplex of the first `len` entries, which is 4 at most.
#[inline]
pub fn simplex<const D: usize>(
    len: usize,
    offsets_a: [[f32; D]; 4],
    offsets_b: [[f32; D]; 4],
    weights: [f32; 4],
    distance: f32,
) -> Simplex<D> {
    Simplex { len, offsets_a, offsets_b, weights, distance }
}
