//! The integrals of 1, x and x xᵀ over simple sets, from which those of every solid are summed.
//!
//! A rounded polytope is cut up as in Steiner's formula: its core, and each face, edge and vertex
//! swept along the part of a ball that its normals span. Sets in the plane have z = 0.

use core::array::from_fn;
use core::f64::consts::PI;
use core::iter::Sum;
use core::ops::{Add, Mul};

use super::MassProperties;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// A matrix, by rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tensor(pub [Wide<3>; 3]);

impl Tensor {
    pub const ZERO: Self = Self([Vector::ZERO; 3]);

    pub fn diagonal(entries: Wide<3>) -> Self {
        Self(from_fn(|k| Vector::along(k, entries[k])))
    }

    /// The mean of it and its transpose.
    pub fn symmetric(self) -> Self {
        Self(from_fn(|i| Vector(from_fn(|j| 0.5 * (self.0[i][j] + self.0[j][i])))))
    }
}

/// a bᵀ.
pub fn outer(a: Wide<3>, b: Wide<3>) -> Tensor {
    Tensor(a.0.map(|x| b * x))
}

impl Add for Tensor {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(from_fn(|k| self.0[k] + other.0[k]))
    }
}

impl Mul<f64> for Tensor {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|row| row * factor))
    }
}

/// The integrals of 1, x and x xᵀ over a set of any dimension. Only the symmetric part of the last counts.
#[derive(Clone, Copy)]
pub struct Moments {
    pub measure: f64,
    pub first: Wide<3>,
    pub second: Tensor,
}

impl Moments {
    pub const ZERO: Self = Self { measure: 0.0, first: Vector::ZERO, second: Tensor::ZERO };

    pub fn of_point(point: Wide<3>) -> Self {
        Self::of_simplex([point], 1.0)
    }

    pub fn of_segment(start: Wide<3>, end: Wide<3>) -> Self {
        Self::of_simplex([start, end], (end - start).length())
    }

    pub fn of_triangle([a, b, c]: [Wide<3>; 3]) -> Self {
        Self::of_simplex([a, b, c], 0.5 * (b - a).cross(c - a).length())
    }

    /// The triangle between the origin and a side in the plane. It is negative if that runs clockwise.
    pub fn under_side([a, b]: [Wide<3>; 2]) -> Self {
        Self::of_simplex([Vector::ZERO, a, b], 0.5 * a.cross(b)[2])
    }

    /// The tetrahedron between the origin and a facet. It is negative if that faces the origin.
    pub fn under_facet([a, b, c]: [Wide<3>; 3]) -> Self {
        Self::of_simplex([Vector::ZERO, a, b, c], a.dot((b - a).cross(c - a)) / 6.0)
    }

    pub fn of_simplex<const N: usize>(corners: [Wide<3>; N], measure: f64) -> Self {
        let (count, sum) = (N as f64, corners.into_iter().fold(Vector::ZERO, Add::add));
        let squares = corners.into_iter().fold(outer(sum, sum), |all, it| all + outer(it, it));
        let second = squares * (measure / (count * (count + 1.0)));
        Self { measure, first: sum * (measure / count), second }
    }

    /// The part of a disc about the origin that an `arc` bounds.
    pub fn of_sector(arc: &Self, radius: f64) -> Self {
        arc.fanned(radius, 2.0)
    }

    /// The part of a ball about the origin that lies under a `patch` of the unit sphere.
    pub fn of_cone(patch: &Self, radius: f64) -> Self {
        patch.fanned(radius, 3.0)
    }

    /// Integrates a set of unit vectors out to `radius`, which makes one of this `dimension`.
    fn fanned(&self, radius: f64, dimension: f64) -> Self {
        let power = if dimension == 2.0 { radius * radius } else { radius * radius * radius };
        Self {
            measure: self.measure * (power / dimension),
            first: self.first * (power * radius / (dimension + 1.0)),
            second: self.second * (power * radius * radius / (dimension + 2.0)),
        }
    }

    /// The arc of the unit circle from one normal to another, at most half a turn about the unit `axis`.
    pub fn of_arc(from: Wide<3>, to: Wide<3>, axis: Wide<3>) -> Self {
        let aside = axis.cross(from);
        let angle = libm::atan2(to.dot(aside).abs(), to.dot(from));
        let (sin, cos) = libm::sincos(angle);
        let second = outer(from, from) * (0.5 * (angle + sin * cos))
            + outer(aside, aside) * (0.5 * (angle - sin * cos))
            + outer(from, aside) * (sin * sin);
        Self { measure: angle, first: from * sin + aside * (1.0 - cos), second }
    }

    /// The sums of a point of each set. The two must be at right angles to each other.
    pub fn swept(&self, other: &Self) -> Self {
        Self {
            measure: self.measure * other.measure,
            first: self.first * other.measure + other.first * self.measure,
            second: self.second * other.measure
                + other.second * self.measure
                + outer(self.first, other.first) * 2.0,
        }
    }

    /// The solid of density 1 whose moments about `origin` these are, or their negatives.
    pub fn solid<const D: usize>(&self, origin: Wide<D>) -> MassProperties<D> {
        if self.measure == 0.0 {
            return MassProperties::new(0.0, origin.resized(), Tensor::ZERO);
        }
        let center = self.first / self.measure;
        let spread = (self.second + outer(-center, self.first)) * 1.0f64.copysign(self.measure);
        MassProperties::new(self.measure.abs(), origin.resized() + center, spread.symmetric())
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            measure: self.measure + other.measure,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

/// The volume of a rounded box about the origin, and the integral of each squared coordinate over it.
///
/// Its parts are a box in some of the axes times a ball in the others, split and pushed out to the sides.
pub fn of_rounded_box<const D: usize>(half: Wide<D>, radius: f64) -> (f64, Wide<3>) {
    // For unit balls of 0 to 3 dimensions: the volume, and the mean size of a coordinate.
    const VOLUMES: [f64; 4] = [1.0, 2.0, PI, 4.0 * PI / 3.0];
    const MEANS: [f64; 4] = [0.0, 0.5, 4.0 / (3.0 * PI), 0.375];
    let (mut volume, mut squares) = (0.0, Vector::ZERO);
    for round_axes in 0..1_u32 << D {
        let (is_round, count) = (|k: usize| round_axes >> k & 1 == 1, round_axes.count_ones());
        let extent = |k: usize| if is_round(k) { radius } else { 2.0 * half[k] };
        let part = (0..D).map(extent).product::<f64>() * VOLUMES[count as usize];
        let mean_square = |k: usize| {
            let to_side = half[k] * (half[k] + 2.0 * radius * MEANS[count as usize]);
            let of_ball = radius * radius / f64::from(count + 2);
            if is_round(k) { to_side + of_ball } else { half[k] * half[k] / 3.0 }
        };
        volume += part;
        squares = squares + Vector::<D, f64>(from_fn(mean_square)).resized() * part;
    }
    (volume, squares)
}
