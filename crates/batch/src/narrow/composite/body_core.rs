//! One convex shape in `f32`, with its vertices or faces in the lanes.

use core::array::from_fn;

use collide8_geometry::internal::math::{Matrix, Real, Vector};

use crate::lanes::{Floats, Lanes, Vectors};
use crate::narrow::class::{Class, Family};
use crate::narrow::polytope::Polytope;
use crate::narrow::shape::Shape;

/// A convex shape without its radius.
#[derive(Clone, Copy)]
pub enum Core<'a, const D: usize> {
    Point(Vector<D>),
    Segment([Vector<D>; 2]),
    /// Its half extents.
    Cuboid(Vector<D>),
    Hull(&'a Polytope),
}

impl<'a, const D: usize> Core<'a, D> {
    /// The core of a shape, and a point well inside it. `None` for a kind that is not listed here.
    #[inline(always)]
    pub fn of(shape: &'a Shape<D>) -> Option<(Self, Vector<D>)> {
        let [first, second] = [0, D + 2].map(|at| Vector(from_fn(|k| shape.summary[at + k])));
        let Family::Lanes(class) = shape.kind.family() else { return None };
        match class {
            Class::Point => Some((Self::Point(first), first)),
            Class::Segment => Some((Self::Segment([first, second]), (first + second) * 0.5)),
            // The separating axes of a flat core are others.
            Class::Box => (first.0.iter().all(|&half| half > 0.0))
                .then_some((Self::Cuboid(first), Vector::ZERO)),
            Class::Polygon | Class::Hull => (D == 2 || shape.polytope().face_count::<D>() > 3)
                .then_some((Self::Hull(shape.polytope()), first)),
            Class::Triangle | Class::Cone | Class::Ellipsoid => None,
        }
    }

    /// The lowest and the highest corner of the box around it, once it is turned by `rotation`.
    #[inline(always)]
    pub fn bounds<L: Lanes>(&self, rotation: &Matrix<D>) -> (Vector<D>, Vector<D>) {
        match *self {
            Self::Point(point) => (rotation.rotate(point), rotation.rotate(point)),
            Self::Segment([start, end]) => {
                let (start, end) = (rotation.rotate(start), rotation.rotate(end));
                (start.zip(end, f32::lesser), start.zip(end, f32::greater))
            }
            Self::Cuboid(half) => {
                let reach = Matrix(rotation.0.map(|axis| axis.map(f32::abs))).rotate(half);
                (-reach, reach)
            }
            Self::Hull(hull) => hull.bounds::<L, D>(rotation),
        }
    }

    /// The point of a point or a segment that is nearest to `other`. `None` for a polytope.
    #[inline(always)]
    pub fn nearest_if_linear(&self, other: Vector<D>) -> Option<Vector<D>> {
        match *self {
            Self::Point(point) => Some(point),
            Self::Segment([start, end]) => {
                let along = end - start;
                let share = along.dot(other - start) / along.length_squared();
                Some(start + along * share.clamped(0.0, 1.0))
            }
            Self::Cuboid(_) | Self::Hull(_) => None,
        }
    }

    /// The distance to a point, or less.
    #[inline(always)]
    pub fn least_distance<L: Lanes>(&self, point: Vector<D>) -> f32 {
        if let Some(nearest) = self.nearest_if_linear(point) {
            return (nearest - point).length();
        }
        let mut most = f32::NEG_INFINITY;
        for block in 0..self.plane_blocks() {
            let (normal, offset) = self.planes::<L>(block);
            most = (normal.dot(Vectors::splat(point.0)) - offset).greatest().first().greater(most);
        }
        most
    }

    /// The number and the place of a vertex that is farthest along `direction`.
    #[inline(always)]
    pub fn support<L: Lanes>(&self, direction: Vector<D>) -> (u32, Vector<D>) {
        match self {
            Self::Point(point) => (0, *point),
            Self::Segment(ends) => {
                let end = usize::from((ends[1] - ends[0]).dot(direction) > 0.0);
                (end as u32, ends[end])
            }
            Self::Cuboid(half) => {
                let is_high = |k: usize| u32::from(direction[k].is_sign_positive());
                ((0..D).fold(0, |bits, k| bits | is_high(k) << k), half.zip(direction, copy_sign))
            }
            Self::Hull(hull) => {
                let vertex = hull.support::<L, D>(direction);
                (vertex, hull.vertex(vertex as usize))
            }
        }
    }

    /// How many blocks of [`planes`](Self::planes) it has.
    #[inline(always)]
    pub fn plane_blocks(&self) -> usize {
        match self {
            Self::Point(_) | Self::Segment(_) => 0,
            Self::Cuboid(_) => 1,
            Self::Hull(hull) => hull.plane_blocks::<D>(),
        }
    }

    /// The outward normals and the offsets of eight faces of a polytope. Some may be repeated.
    #[inline(always)]
    pub fn planes<L: Lanes>(&self, block: usize) -> (Vectors<L, D>, Floats<L>) {
        match self {
            Self::Hull(hull) => hull.planes(block),
            Self::Cuboid(half) => {
                let normals = Vectors::from_fn(
                    #[inline(always)]
                    |k| Floats::new(Self::BOX_NORMALS[k]),
                );
                (normals, normals.abs().dot(Vectors::splat(half.0)))
            }
            Self::Point(_) | Self::Segment(_) => (Vectors::zero(), Floats::zero()),
        }
    }

    /// By axis. Face `2 * k` faces down axis `k`, and the next up.
    const BOX_NORMALS: [[f32; 8]; D] = {
        let (mut normals, mut lane) = ([[0.0; 8]; D], 0);
        while lane < 8 {
            normals[lane / 2 % D][lane] = if lane % 2 == 0 { -1.0 } else { 1.0 };
            lane += 1;
        }
        normals
    };
}

/// A length that is not negative, with the sign of `other`.
#[inline(always)]
fn copy_sign(length: f32, other: f32) -> f32 {
    f32::from_bits(length.to_bits() | other.to_bits() & 1 << 31)
}
