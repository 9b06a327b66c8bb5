//! Eight facets in a body's frame: triangles in 3D, and segments in 2D.
//!
//! A facet has `D` corners and `D` sides. Side `k` starts at corner `k`: in 3D it is the edge to the
//! next corner, and in 2D it is that corner alone.

use collide8_geometry::internal::math::Vector;

use super::body::Body;
use crate::lanes::{Floats, LANES, Lanes, Mask, Vectors};

pub type Column = [f32; LANES];

/// Eight vectors in memory.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Columns<const D: usize>([Column; D]);

impl<const D: usize> Columns<D> {
    pub const ZERO: Self = Self([[0.0; LANES]; D]);

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, vectors: Vectors<L, D>) {
        (0..D).for_each(|k| self.0[k] = vectors[k].to_array());
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self) -> Vectors<L, D> {
        Vectors::from_fn(
            #[inline(always)]
            |k| Floats::new(self.0[k]),
        )
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vector<D> {
        let mut point = Vector::ZERO;
        (0..D).for_each(|k| point[k] = self.0[k][lane % LANES]);
        point
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: Vector<D>) {
        (0..D).for_each(|k| self.0[k][lane % LANES] = point[k]);
    }
}

/// The corners of eight facets in registers.
#[derive(Clone, Copy)]
pub struct Corners<L: Lanes, const D: usize>(pub [Vectors<L, D>; D]);

impl<L: Lanes, const D: usize> Corners<L, D> {
    #[inline(always)]
    pub fn from_fn(corner: impl Fn(usize) -> Vectors<L, D>) -> Self {
        let mut corners = [corner(0); D];
        corners[1] = corner(1);
        if const { D == 3 } {
            corners[D - 1] = corner(D - 1);
        }
        Self(corners)
    }

    /// From corner `k` to the next.
    #[inline(always)]
    pub fn edge(&self, k: usize) -> Vectors<L, D> {
        self.0[(k + 1) % D] - self.0[k]
    }

    /// The greatest height of each facet along `direction`.
    #[inline(always)]
    pub fn height(&self, direction: Vectors<L, D>) -> Floats<L> {
        let of_two = self.0[0].dot(direction).greater(self.0[1].dot(direction));
        if const { D == 2 } { of_two } else { of_two.greater(self.0[D - 1].dot(direction)) }
    }

    /// The lowest and the highest corner of the box around each facet.
    #[inline(always)]
    pub fn bounds(&self) -> (Vectors<L, D>, Vectors<L, D>) {
        let (a, b, c) = (self.0[0], self.0[1], self.0[D - 1]);
        (a.lesser(b).lesser(c), a.greater(b).greater(c))
    }

    /// The unit normals by the winding, and those that cancellation spoils.
    #[inline(always)]
    fn fronts(&self) -> (Vectors<L, D>, Mask<L>) {
        if const { D == 2 } {
            let front = self.edge(1).perpendicular().surely_normalized();
            return (front, !front[0].eq(front[0]));
        }
        let (ab, bc, ca) = (self.edge(0), self.edge(1), self.edge(D - 1));
        // The corner with the widest angle loses the fewest digits.
        let is_ab_longer = ab.length_squared().gt(ca.length_squared());
        let (first, second) =
            (Vectors::select(is_ab_longer, bc, ab), Vectors::select(is_ab_longer, ca, bc));
        let normal = first.cross(second);
        let is_sound =
            normal.length_squared().gt(first.length_squared() * second.length_squared() * 4e-4);
        let front = normal.surely_normalized();
        (front, !(is_sound & front[0].eq(front[0])))
    }
}

#[derive(Clone, Copy)]
pub struct Facets<const D: usize> {
    pub corners: [Columns<D>; D],
    /// The unit normal by the winding; NaN where there is no area.
    pub front: Columns<D>,
    /// The front in the level's frame, in which that of a level floor is exact.
    pub level_front: Columns<D>,
    /// The unit vector into the facet across each side.
    pub inward: [Columns<D>; D],
    /// The length that rounding can hide between each and the body.
    pub tolerance: Column,
    /// A bit for each that is too thin for `f32` to give its front.
    pub slivers: u8,
}

impl<const D: usize> Facets<D> {
    pub const ZERO: Self = Self {
        corners: [Columns::ZERO; D],
        front: Columns::ZERO,
        level_front: Columns::ZERO,
        inward: [Columns::ZERO; D],
        tolerance: [0.0; LANES],
        slivers: 0,
    };

    /// Takes facets of the level's frame, and returns the size of their numbers in the body's.
    #[inline(always)]
    pub fn place<L: Lanes>(&mut self, given: Corners<L, D>, body: &Body<'_, D>) -> Floats<L> {
        let (level_front, is_sliver) = given.fronts();
        let front = unrotated(body, level_front);
        self.level_front.store(level_front);
        self.front.store(front);
        self.slivers = is_sliver.bits();

        let mut size = Floats::splat(body.reach);
        for k in 0..D {
            let offset = given.0[k]
                - Vectors::splat(body.position[0].0)
                - Vectors::splat(body.position[1].0);
            size = offset.largest_component().greater(size);
            self.corners[k].store(unrotated(body, offset));
        }
        self.tolerance = ((size * 24.0 + 2.0 * body.level_size) * f32::EPSILON).to_array();
        let corners = self.load::<L>();
        for k in 0..D {
            self.inward[k].store(match (D, k) {
                (2, 0) => front.perpendicular(),
                (2, _) => -front.perpendicular(),
                _ => {
                    let inward = front.cross(corners.edge(k));
                    inward * (Floats::splat(1.0) / inward.length())
                }
            });
        }
        size
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self) -> Corners<L, D> {
        Corners::from_fn(
            #[inline(always)]
            |k| self.corners[k].load(),
        )
    }

    /// The corners of one.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> [Vector<D>; D] {
        let mut corners = [Vector::ZERO; D];
        (0..D).for_each(|k| corners[k] = self.corners[k].lane(lane));
        corners
    }

    /// How far `point` is inside the nearest side of each, were they at `corners`.
    #[inline(always)]
    pub fn clearance<L: Lanes>(&self, corners: &Corners<L, D>, point: Vectors<L, D>) -> Floats<L> {
        let mut least = self.inward[0].load().dot(point - corners.0[0]);
        for k in 1..D {
            least = least.lesser(self.inward[k].load().dot(point - corners.0[k]));
        }
        least
    }

    /// Those whose sides hold a point of their plane, to within `slack`.
    #[inline(always)]
    pub fn surround<L: Lanes>(&self, point: Vectors<L, D>, slack: Floats<L>) -> Mask<L> {
        let corners = self.load::<L>();
        let is_near = self.clearance(&corners, point).ge(-slack);
        if const { D == 2 } {
            return is_near;
        }
        // Beyond a sharp corner, a point can be near two edges' lines and yet far away.
        let (low, high) = corners.bounds();
        let beyond = (low - point).greater(point - high);
        is_near & beyond[0].greater(beyond[1]).greater(beyond[D - 1]).le(slack + slack)
    }

    /// Those that are within `reach` of `point`, or within their tolerance.
    #[inline(always)]
    pub fn hold<L: Lanes>(&self, point: Vector<D>, reach: f32) -> Mask<L> {
        let (point, reach) = (Vectors::splat(point.0), Floats::new(self.tolerance).greater(reach));
        let height = self.front.load().dot(point - self.corners[0].load());
        height.abs().le(reach) & self.surround(point, reach)
    }
}

#[inline(always)]
fn unrotated<L: Lanes, const D: usize>(body: &Body<'_, D>, vector: Vectors<L, D>) -> Vectors<L, D> {
    Vectors::from_fn(
        #[inline(always)]
        |k| vector.dot(Vectors::splat(body.axes.0[k].0)),
    )
}
