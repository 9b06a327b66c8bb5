//! Circles and spheres. `collide8_scalar::ball` explains each test.

use collide8_geometry::internal::shapes::{BALL_BOUNDS_EXTRA, BALL_BOUNDS_FACTOR};
use collide8_geometry::{Aabb, Ball, MAX_LENGTH, Moving, Ray};

use super::boxes::Boxes;
use super::kernel::{Cast, CastRay, Kernel, Overlap, Rays, Touch, contacts, hits_at, yes_or_no};
use crate::lanes::{
    Fields, Floats, Ints, LANES, LaneAabbs, LaneResult, Lanes, Mask, Rows, Task, Vectors,
};

/// Eight [`Ball`]s.
#[derive(Clone, Copy)]
pub struct Balls<L: Lanes, const D: usize> {
    pub center: Vectors<L, D>,
    pub radius: Floats<L>,
}

impl<L: Lanes, const D: usize> Balls<L, D> {
    #[inline(always)]
    pub fn load(balls: &[Ball<D>; LANES]) -> Self {
        Self::read(&Rows::of_eight(balls).fields())
    }

    #[inline(always)]
    pub fn read(fields: &Fields<L>) -> Self {
        Self { center: Vectors::read(fields), radius: fields[D] }
    }

    #[inline(always)]
    pub fn is_valid(self) -> Mask<L> {
        self.radius.ge(0.0) & self.radius.le(MAX_LENGTH) & self.center.is_in_range()
    }

    /// Lanes where two valid balls touch. Every comparison accepts, so NaN misses.
    #[inline(always)]
    pub fn reaches(self, other: Self) -> Mask<L> {
        let reach = self.radius + other.radius;
        (other.center - self.center).length_squared().le(reach * reach)
    }

    #[inline(always)]
    fn overlaps(self, other: Self) -> Mask<L> {
        self.reaches(other) & self.is_valid() & other.is_valid()
    }
}

impl<const D: usize> Kernel<Ball<D>, Ball<D>> for Overlap {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        yes_or_no(Balls::<L, D>::read(a).overlaps(Balls::read(b)))
    }
}

impl<const D: usize> Kernel<Ball<D>, Aabb<D>> for Overlap {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (ball, aabb) = (Balls::<L, D>::read(a), Boxes::read(b));
        let nearest = ball.center.clamped(aabb.min, aabb.max);
        let touches = (nearest - ball.center).length_squared().le(ball.radius * ball.radius);
        yes_or_no(touches & ball.is_valid() & aabb.is_valid())
    }
}

impl<const D: usize> Kernel<Ball<D>, Ball<D>> for Touch {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (a, b) = (Balls::<L, D>::read(a), Balls::read(b));
        let (normal, distance) = direction_and_length(b.center - a.center, Vectors::along(0, 1.0));
        let separation = (distance - (a.radius + b.radius)).lesser(0.0);
        let offset = normal * (a.radius + separation * 0.5);
        (a.overlaps(b), contacts(normal, separation, a.center, offset))
    }
}

impl<const D: usize> Kernel<Ball<D>, Ray<D>> for CastRay {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (ball, ray) = (Balls::<L, D>::read(a), Rays::read(b));
        let start = ray.origin - ball.center;
        let inside = start.length_squared().le(ball.radius * ball.radius);
        let (enters, fraction, normal) =
            enter_ball(start, ray.translation, ball.radius, ray.max_fraction);
        let offset = Vectors::select(inside, start, normal * ball.radius);
        let hits = (inside | enters) & ball.is_valid() & ray.is_valid();
        (hits, hits_at(normal.only(!inside), fraction.only(!inside), ball.center, offset))
    }
}

impl<const D: usize> Kernel<Moving<Ball<D>, D>, Moving<Ball<D>, D>> for Cast {
    #[inline(always)]
    fn test<L: Lanes>(self, a: &Fields<L>, b: &Fields<L>) -> (Mask<L>, Fields<L>) {
        let (move_a, move_b) = (Vectors::read(&a[D + 1..]), Vectors::read(&b[D + 1..]));
        let (a, b) = (Balls::<L, D>::read(a), Balls::read(b));
        let max_fraction = Floats::splat(self.max_fraction);
        let moves_are_valid = move_a.is_in_range() & move_b.is_in_range() & max_fraction.ge(0.0);
        let (start, reach) = (b.center - a.center, a.radius + b.radius);
        let inside = start.length_squared().le(reach * reach);
        let (enters, fraction, normal) = enter_ball(start, move_b - move_a, reach, max_fraction);
        let shared = start * (a.radius / reach).greater(0.0);
        let offset = Vectors::select(inside, shared, move_a * fraction + normal * a.radius);
        let hits = (inside | enters) & a.is_valid() & b.is_valid() & moves_are_valid;
        (hits, hits_at(normal.only(!inside), fraction.only(!inside), a.center, offset))
    }
}

/// Writes [`Ball::bounds`] of each ball, bit for bit.
pub struct BoundBalls<'a, const D: usize> {
    pub balls: &'a [Ball<D>],
    pub boxes: &'a mut [Aabb<D>],
}

impl<const D: usize> Task for BoundBalls<'_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let ((balls, last_balls), (boxes, last_boxes)) =
            (self.balls.as_chunks::<LANES>(), self.boxes.as_chunks_mut::<LANES>());
        last_balls.iter().zip(last_boxes).for_each(|(ball, aabb)| *aabb = ball.bounds());
        L::enter(
            #[inline(always)]
            || {
                for (balls, boxes) in balls.iter().zip(boxes) {
                    let balls = Balls::<L, D>::load(balls);
                    let reach = balls.is_valid().select(
                        balls.radius * BALL_BOUNDS_FACTOR + BALL_BOUNDS_EXTRA,
                        f32::NEG_INFINITY,
                    );
                    let (center, reach) =
                        (balls.center.only(balls.is_valid()), Vectors([reach; D]));
                    let bounds =
                        LaneAabbs { min: center - reach, max: center + reach }.transposed();
                    for lane in 0..LANES {
                        boxes[lane] = bounds.get(lane);
                    }
                }
            },
        );
    }
}

/// Whether rays from outside enter balls about the origin, with their fractions and normals.
#[inline(always)]
pub fn enter_ball<L: Lanes, const D: usize>(
    start: Vectors<L, D>,
    translation: Vectors<L, D>,
    radius: Floats<L>,
    max_fraction: Floats<L>,
) -> (Mask<L>, Floats<L>, Vectors<L, D>) {
    let mut longest = Floats::zero();
    for k in 0..D {
        longest = translation[k].abs().greater(longest);
    }
    let scale = (Ints::splat(0x7F00_0000) - (longest.to_bits() & 0x7F80_0000)).as_floats();
    let step = translation * scale;
    let (ahead, step_squared) = (-start.dot(step), step.length_squared());
    let (mut discriminant, mut aside) = (radius * radius * step_squared, Vectors::<L, D>::zero());
    for k in 0..2 * D - 3 {
        let next = (k + 1) % D;
        let cross = start[k] * step[next] - start[next] * step[k];
        discriminant = discriminant - cross * cross;
        (aside[k], aside[next]) = (aside[k] + cross * step[next], aside[next] - cross * step[k]);
    }
    let (root, inverse) = (discriminant.sqrt(), Floats::splat(1.0) / step_squared);
    let fraction = ((ahead - root) / step_squared).greater(0.0) * scale;
    let (normal, _) = direction_and_length((aside - step * root) * inverse, -step * inverse.sqrt());
    let in_range = fraction.le(Floats::splat(f32::MAX).lesser(max_fraction));
    (ahead.gt(0.0) & discriminant.ge(0.0) & in_range, fraction, normal)
}

#[inline(always)]
fn direction_and_length<L: Lanes, const D: usize>(
    v: Vectors<L, D>,
    fallback: Vectors<L, D>,
) -> (Vectors<L, D>, Floats<L>) {
    let squared = v.length_squared();
    let length = squared.sqrt();
    (Vectors::select(squared.ge(f32::MIN_POSITIVE), v / length, fallback), length)
}
