//! The midphase cull: ruling out eight triangles at a time, by a few separating axes.
//!
//! Most triangles whose boxes a shape meets are not near the shape itself, and this costs a small
//! part of what a convex query does.

use core::array::from_fn;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_scalar::internal::{Form, Piece, Placed};

use crate::buffer::first_lanes;
use crate::lanes::{Floats, InstructionSet, LANES, Lanes, Mask, Task, Vectors};
use crate::midphase::Triangles;

/// The share of a length that rounding may hide, here and in the query that follows.
const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// A rounded box around a convex piece, in the frame of a composite shape.
pub struct Cull {
    /// A point of the piece.
    center: [f32; 3],
    /// The box's half edges, of which only the first `count` are not zero.
    axes: [[f32; 3]; 3],
    count: usize,
    radius: f32,
    /// Whether the box is the piece.
    is_exact: bool,
    velocity: [f32; 3],
    /// Whether the surface's triangles stop what comes from behind.
    has_back: bool,
    /// The size of the numbers above, but for the velocity.
    size: f32,
}

/// What the cull makes of eight triangles.
pub struct Culled {
    /// The triangles that the piece may touch by the last fraction.
    pub kept: u8,
    /// For each, a fraction before which it does not.
    pub earliest: [f32; LANES],
    /// A fraction by which it surely has touched one; infinite if none is known.
    pub latest: f32,
}

impl Cull {
    /// For `piece`, moving by `velocity` in the frame of `surface`.
    #[inline]
    pub fn new<const D: usize>(
        surface: &Placed<'_, D>,
        piece: &Piece<'_, D>,
        velocity: Vector<D, f64>,
    ) -> Self {
        let local = |v: Vector<D, f64>| surface.frame.unrotate(v).narrowed().resized().0;
        let frame = piece.frame();
        let (mut axes, mut radius, mut is_exact) = ([[0.0; 3]; 3], piece.radius, true);
        let count = match piece.form {
            Form::Solid(ShapeView::Ball(_)) => 0,
            Form::Solid(ShapeView::Capsule(capsule)) => {
                let [start, end] = capsule.ends().map(|end| Vector(end).widened());
                axes[0] = local(frame.rotate((end - start) * 0.5));
                1
            }
            Form::Solid(ShapeView::Cuboid(cuboid)) if piece.radius == 0.0 => {
                for k in 0..D {
                    axes[k] = local(frame.0[k] * f64::from(cuboid.half_extents()[k]));
                }
                D
            }
            _ => {
                (radius, is_exact) = (0.0, false);
                for (half_edge, &axis) in axes.iter_mut().zip(&frame.0) {
                    let reach = |axis| piece.extent_in(&frame, axis) - piece.center.dot(axis);
                    *half_edge = local(axis * reach(axis).greater(reach(-axis)));
                }
                D
            }
        };
        let center = piece.center - surface.position;
        let size = (center.length() + piece.reach()) as f32;
        let velocity = velocity.narrowed().resized().0;
        let (center, has_back) = (local(center), !surface.is_one_sided());
        Self { center, axes, count, radius: radius as f32, is_exact, velocity, has_back, size }
    }

    /// A box around the rounded one, wider by `margin` and by more than any query's rounding.
    #[inline]
    pub fn bounds<const D: usize>(&self, margin: f32) -> Aabb<D> {
        let reach = self.radius + margin + (self.size + margin) * ROUNDING;
        let half = |k: usize| self.axes.iter().fold(reach, |sum, axis| sum + axis[k].abs());
        Aabb::new(from_fn(|k| self.center[k] - half(k)), from_fn(|k| self.center[k] + half(k)))
    }

    /// Tests up to eight triangles from `first` on, for a touch within `margin` by the fraction `last`.
    #[inline]
    pub fn test(
        &self,
        set: InstructionSet,
        list: &Triangles,
        first: usize,
        margin: f32,
        last: f32,
    ) -> Culled {
        set.run(Test { cull: self, list, first, margin, last })
    }

    #[inline(always)]
    fn test_corners<L: Lanes>(
        &self,
        corners: [Vectors<L, 3>; 3],
        present: u8,
        margin: f32,
        last: f32,
    ) -> Culled {
        let ([a, b, c], velocity) = (corners, Vectors::<L, 3>::splat(self.velocity));
        let size =
            a.abs().greater(b.abs()).greater(c.abs()).largest_component() + self.size + margin;
        let tolerance = size * ROUNDING;
        let (edges, is_moving) = ([b - a, c - b, a - c], self.velocity != [0.0; 3]);
        let front = unit(edges[0].cross(edges[1]));

        let mut span = [Floats::zero(), Floats::splat(last.lesser(f32::MAX))];
        self.clip(&mut span, corners, front, tolerance + margin);
        let mut inwards = [front; 3];
        if is_moving || self.count > 1 {
            for k in 0..3 {
                inwards[k] = unit(front.cross(edges[k]));
                self.clip(&mut span, corners, inwards[k], tolerance + margin);
                if is_moving {
                    self.clip(
                        &mut span,
                        corners,
                        unit(velocity.cross(edges[k])),
                        tolerance + margin,
                    );
                }
            }
        } else {
            let step = step_to_edges(Vectors::splat(self.axes[0]), corners, edges);
            self.clip(&mut span, corners, unit(step), tolerance + margin);
        }
        let kept = span[0].le(span[1]).bits() & present;
        let mut culled = Culled { kept, earliest: span[0].to_array(), latest: f32::INFINITY };
        if !is_moving || kept == 0 {
            return culled;
        }

        // The piece has touched once its foremost point, or else its centre, is through the face.
        let is_backwards = front.dot(velocity).gt(0.0);
        let normal = front.negated_where(is_backwards);
        let mut point = Vectors::zero();
        if self.is_exact {
            point = -normal * self.radius;
            for &axis in &self.axes[..self.count] {
                let axis = Vectors::splat(axis);
                point = point + axis.negated_where(axis.dot(normal).gt(0.0));
            }
        }
        let heights = [(point - a).dot(normal), (point - b).dot(normal), (point - c).dot(normal)];
        let (low, high) = least_and_greatest(heights);
        let per_height = Floats::splat(-1.0) / normal.dot(velocity);
        let (time, blur) = ((high + tolerance) * per_height, high - low + tolerance * 2.0);
        let slack = blur * per_height * velocity.length() + tolerance;
        let mut is_through = low.gt(tolerance) & per_height.gt(0.0) & Mask::from_bits(kept);
        for k in 0..3 {
            is_through =
                is_through & (point + velocity * time - corners[k]).dot(inwards[k]).gt(slack);
        }
        if !self.has_back {
            is_through = is_through & !is_backwards;
        }
        culled.latest = is_through.select(time, f32::INFINITY).least().first();
        culled
    }

    /// Clips `span` to the fractions at which a unit axis does not part the box from each
    /// triangle by more than `margin`. An axis of NaN parts nothing.
    #[inline(always)]
    fn clip<L: Lanes>(
        &self,
        span: &mut [Floats<L>; 2],
        [a, b, c]: [Vectors<L, 3>; 3],
        axis: Vectors<L, 3>,
        margin: Floats<L>,
    ) {
        let speed = axis.dot(Vectors::splat(self.velocity));
        let (axis, per_gap) = (axis.negated_where(speed.lt(0.0)), Floats::splat(1.0) / speed.abs());
        let mut reach = margin + self.radius;
        for &half_edge in &self.axes[..self.count] {
            reach = reach + axis.dot(Vectors::splat(half_edge)).abs();
        }
        let (low, high) = least_and_greatest([a.dot(axis), b.dot(axis), c.dot(axis)]);
        span[0] = ((low - reach) * per_gap).greater(span[0]);
        span[1] = ((high + reach) * per_gap).lesser(span[1]);
    }
}

struct Test<'a> {
    cull: &'a Cull,
    list: &'a Triangles,
    first: usize,
    margin: f32,
    last: f32,
}

impl Task for Test<'_> {
    type Output = Culled;

    fn run<L: Lanes>(self) -> Culled {
        let Self { cull, list, first, margin, last } = self;
        L::enter(
            #[inline(always)]
            || {
                let center = Vectors::<L, 3>::splat(cull.center);
                let corners = [
                    list.eight(first, 0) - center,
                    list.eight(first, 1) - center,
                    list.eight(first, 2) - center,
                ];
                cull.test_corners(corners, first_lanes(list.len() - first), margin, last)
            },
        )
    }
}

/// Nearly the shortest step from the segment between `-half` and `half` to a triangle's edges. With
/// the face's normal, it parts a ball or a capsule from almost every triangle that it misses.
#[inline(always)]
fn step_to_edges<L: Lanes>(
    half: Vectors<L, 3>,
    corners: [Vectors<L, 3>; 3],
    edges: [Vectors<L, 3>; 3],
) -> Vectors<L, 3> {
    let (mut best, mut least) = (Vectors::zero(), Floats::splat(f32::INFINITY));
    let (own, one) = (half.length_squared(), Floats::splat(1.0));
    let per_own = one / own;
    for k in 0..3 {
        let (corner, edge) = (corners[k], edges[k]);
        let (square, shared) = (edge.length_squared(), edge.dot(half));
        let (on_half, on_edge) = (corner.dot(half), corner.dot(edge));
        let of_lines = (square * on_half - shared * on_edge) / (square * own - shared * shared);
        let share = ((of_lines.clamped(-one, one) * shared - on_edge) / square).clamped(0.0, one);
        let along = ((on_half + share * shared) * per_own).clamped(-one, one);
        let step = corner + edge * share - half * along;
        best = Vectors::select(step.length_squared().lt(least), step, best);
        least = step.length_squared().lesser(least);
    }
    best
}

#[inline(always)]
fn least_and_greatest<L: Lanes>([a, b, c]: [Floats<L>; 3]) -> (Floats<L>, Floats<L>) {
    (a.lesser(b).lesser(c), a.greater(b).greater(c))
}

/// The unit vector along `v`, or NaN where its square underflows or overflows.
#[inline(always)]
fn unit<L: Lanes>(v: Vectors<L, 3>) -> Vectors<L, 3> {
    let square = v.length_squared();
    v * (Floats::splat(1.0) / square.sqrt()).nan_where(!(square.gt(1e-30) & square.lt(f32::MAX)))
}
