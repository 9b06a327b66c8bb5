//! Bounds of a shape at any pose, from a proxy that is worked out once, in `f32`.
//!
//! With R the rotation, a box of half extents h reaches |R| h along the axes, and a segment of half
//! length v reaches |R v|, with the absolute value taken of each entry.

use alloc::boxed::Box;
use core::array::from_fn;

use super::aabb::Aabb;
use super::any::ShapeView;
use super::shape_ref::ShapeRef;
use super::solid::{Core, Solid};
use crate::math::real::Real;
use crate::math::rotation::Matrix;
use crate::math::vector::Vector;
use crate::pose::{Pose, rotation_of};

/// Bounds are wider than their shape by this share of its reach. That covers their own rounding, and
/// all that the narrow phase may take for touching.
const SLACK: f32 = 32.0 * f32::EPSILON;

/// A hull of more vertices than this is bounded by the box around them.
const MOST_POINTS: usize = 64;

/// What the bounds of one shape are made from.
#[derive(Clone)]
pub struct QuickBounds<const D: usize> {
    proxy: Proxy<D>,
    /// What to add around the core.
    padding: f32,
    /// How far the shape reaches from its position, and a little more.
    pub reach: f32,
}

#[derive(Clone)]
enum Proxy<const D: usize> {
    Block {
        center: Vector<D>,
        half: Vector<D>,
    },
    Segment {
        center: Vector<D>,
        half: Vector<D>,
    },
    /// Four at a time, by axis.
    Points(Box<[[[f32; 4]; D]]>),
    /// The shape itself must be asked.
    Asked,
}

impl<const D: usize> QuickBounds<D> {
    /// There is none for an invalid shape.
    pub fn of(shape: ShapeRef<'_, D>) -> Option<Self> {
        let bounds = Some(shape.bounds(&Pose::IDENTITY)).filter(Aabb::is_valid)?;
        if ShapeView::of(shape).is_half_space() {
            return Some(Self { proxy: Proxy::Asked, padding: 0.0, reach: f32::INFINITY });
        }
        let block = |center, half| Proxy::Block { center: Vector(center), half: Vector(half) };
        let whole = (block(bounds.center(), bounds.half_extents()), 0.0);
        let corner =
            Vector(bounds.min()).zip(Vector(bounds.max()), |low, high| (-low).greater(high));
        let mut reach = corner.widened().length() as f32;
        let mut of_points = |points: &[[f32; D]], radius: f32| {
            let lengths = points.iter().map(|&point| Vector(point).widened().length());
            reach = lengths.fold(0.0, f64::greater) as f32 + radius;
            (Proxy::of_points(points), radius)
        };
        let (proxy, radius) = match ShapeView::of(shape).solid() {
            None => whole,
            Some(Solid { core, radius }) => {
                let radius = radius as f32;
                match core {
                    Core::Point(point) => of_points(&[point.narrowed().0], radius),
                    Core::Points(points) => of_points(points, radius),
                    Core::Hull(hull) if hull.vertices().len() > MOST_POINTS => whole,
                    Core::Hull(hull) => of_points(hull.vertices(), radius),
                    Core::Cuboid(half) => (block([0.0; D], half.narrowed().0), radius),
                    Core::Curved(_) | Core::Custom(_) => (Proxy::Asked, 0.0),
                }
            }
        };
        Some(Self { proxy, padding: radius + SLACK * reach, reach: padded(reach) })
    }

    /// The bounds of `shape`, which this was made of, with `growth` all round.
    #[inline(never)]
    pub fn at<'a>(
        &self,
        shape: impl Into<ShapeRef<'a, D>>,
        pose: &Pose<D>,
        growth: f32,
    ) -> Aabb<D> {
        let (turn, padding) = (rotation_of(pose).matrix::<f32>(), self.padding + growth);
        let about =
            |center, half: Vector<D>| [turn.rotate(center) - half, turn.rotate(center) + half];
        let [low, high] = match &self.proxy {
            &Proxy::Block { center, half } => {
                about(center, Matrix(turn.0.map(|axis| axis.map(f32::abs))).rotate(half))
            }
            &Proxy::Segment { center, half } => about(center, turn.rotate(half).map(f32::abs)),
            Proxy::Points(points) => span_of_points(points, &turn),
            Proxy::Asked => return shape.into().bounds(pose).grown(padding),
        };
        // The position comes last. Rounding that sum keeps order, so it cannot part two bounds.
        let position = Vector(pose.position());
        Aabb::new((position + low.map(|x| x - padding)).0, (position + high.map(|x| x + padding)).0)
    }
}

impl<const D: usize> Proxy<D> {
    fn of_points(points: &[[f32; D]]) -> Self {
        if let [start, end] | [start @ end] = *points {
            let (start, end) = (Vector(start), Vector(end));
            return Self::Segment { center: (start + end) * 0.5, half: (end - start) * 0.5 };
        }
        let by_axis = |four: &[[f32; D]]| from_fn(|k| from_fn(|i| four[i % four.len()][k]));
        Self::Points(points.chunks(4).map(by_axis).collect())
    }
}

/// A radius or a margin with its slack.
#[inline]
pub fn padded(length: f32) -> f32 {
    length * (1.0 + SLACK) + f32::MIN_POSITIVE
}

#[inline]
fn span_of_points<const D: usize>(points: &[[[f32; 4]; D]], turn: &Matrix<D>) -> [Vector<D>; 2] {
    let mut low = [Vector([f32::INFINITY; 4]); D];
    let mut high = [Vector([f32::NEG_INFINITY; 4]); D];
    for four in points {
        for k in 0..D {
            let term = |axis: usize| Vector(four[axis]) * turn.0[axis][k];
            let heights = (1..D).fold(term(0), |sum, axis| sum + term(axis));
            (low[k], high[k]) =
                (low[k].zip(heights, f32::lesser), high[k].zip(heights, f32::greater));
        }
    }
    [
        Vector(low.map(|Vector([a, b, c, d])| a.lesser(c).lesser(b.lesser(d)))),
        Vector(high.map(|Vector([a, b, c, d])| a.greater(c).greater(b.greater(d)))),
    ]
}
