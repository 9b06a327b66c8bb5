//! Shapes as a core and a radius, in their own frame.

use core::array::from_fn;
use core::hint::select_unpredictable;

use collide8_geometry::internal::{Real, ShapeKind, Vector, kind_of};
use collide8_geometry::{Hull, ShapeRef, Support};

use crate::precise::vector::{Wide, unit_or_x};

/// Whether neither shape is a large one.
#[inline(always)]
pub fn are_convex<const D: usize>(a: ShapeRef<'_, D>, b: ShapeRef<'_, D>) -> bool {
    kind_of(a).is_some() && kind_of(b).is_some()
}

/// A shape without its radius.
#[derive(Clone, Copy)]
pub enum Core<'a, const D: usize> {
    Point(Wide<D>),
    Points(&'a [[f32; D]]),
    Hull(&'a Hull<D>),
    /// The half extents.
    Cuboid(Wide<D>),
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    Custom(&'a dyn Support<D>),
}

/// The points within `radius` of `core`.
#[derive(Clone, Copy)]
pub struct Solid<'a, const D: usize> {
    pub core: Core<'a, D>,
    pub radius: f64,
}

impl<'a, const D: usize> Solid<'a, D> {
    /// `None` if the shape is invalid, or not convex.
    #[inline(always)]
    pub fn new(shape: ShapeRef<'a, D>) -> Option<Self> {
        let kind = kind_of(shape)?;
        if kind.is_valid() { Some(Self::of(kind)) } else { None }
    }

    /// Of a valid shape.
    #[inline(always)]
    pub fn of(kind: ShapeKind<'a, D>) -> Self {
        let (core, radius) = match kind {
            ShapeKind::Ball(ball) => (Core::Point(Vector(ball.center()).widened()), ball.radius()),
            ShapeKind::Capsule(capsule) => (Core::Points(capsule.ends()), capsule.radius()),
            ShapeKind::Triangle(triangle) => (Core::Points(triangle.vertices()), triangle.radius()),
            ShapeKind::Points(cloud) => (Core::Points(cloud.points()), cloud.radius()),
            ShapeKind::Hull(hull) => (Core::Hull(hull), hull.radius()),
            ShapeKind::Custom(custom) => (Core::Custom(custom), custom.radius()),
            ShapeKind::Cuboid(cuboid) => {
                (Core::Cuboid(Vector(cuboid.half_extents()).widened()), cuboid.radius())
            }
            ShapeKind::Cylinder(cylinder) => {
                let (half_height, radius) =
                    (cylinder.half_height().into(), cylinder.radius().into());
                (Core::Cylinder { half_height, radius }, 0.0)
            }
        };
        Self { core, radius: radius.into() }
    }
}

impl<const D: usize> Core<'_, D> {
    /// Whether the core may have no end of vertices, so that searches only approach their answer.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        matches!(self, Self::Cylinder { .. } | Self::Custom(_))
    }

    /// The index and place of a vertex that is farthest along `direction`, which may have any
    /// length. `None` if a user's shape gives an invalid point.
    #[inline(always)]
    pub fn support(&self, direction: Wide<D>) -> Option<(u32, Wide<D>)> {
        Some(match *self {
            Self::Point(point) => (0, point),
            Self::Points(points) => farthest(points, direction),
            Self::Hull(hull) => farthest(hull.vertices(), direction),
            Self::Cuboid(half) => {
                let bits = (0..D).map(|k| u32::from(direction[k].is_sign_positive()) << k);
                (bits.sum(), half.zip(direction, f64::copysign))
            }
            Self::Cylinder { half_height, radius } => {
                (0, cylinder_support(half_height, radius, direction))
            }
            Self::Custom(custom) => (0, custom_support(custom, direction)?),
        })
    }

    /// The vertex with this index, if there is one.
    #[inline(always)]
    pub fn vertex(&self, index: u32) -> Option<Wide<D>> {
        let listed = |points: &[[f32; D]]| Some(Vector(*points.get(index as usize)?).widened());
        match *self {
            Self::Point(point) => (index == 0).then_some(point),
            Self::Points(points) => listed(points),
            Self::Hull(hull) => listed(hull.vertices()),
            Self::Cuboid(half) => (index < 1 << D).then(|| corner(half, index)),
            Self::Cylinder { .. } | Self::Custom(_) => None,
        }
    }

    /// The ends of a core that is a segment or a point.
    #[inline(always)]
    pub fn as_segment(&self) -> Option<[Wide<D>; 2]> {
        match *self {
            Self::Point(point) => Some([point; 2]),
            Self::Points(&[start, end]) => Some([Vector(start).widened(), Vector(end).widened()]),
            _ => None,
        }
    }
}

/// The corner of a box that is on the positive side of axis `k` if bit `k` of `index` is set.
#[inline(always)]
pub fn corner<const D: usize>(half: Wide<D>, index: u32) -> Wide<D> {
    Vector(from_fn(|k| half[k] * [-1.0, 1.0][(index >> k & 1) as usize]))
}

/// The first of some points, one at least, that is farthest along `direction`.
#[inline(always)]
pub fn farthest<const D: usize>(points: &[[f32; D]], direction: Wide<D>) -> (u32, Wide<D>) {
    let (mut best, mut best_height) = (0, f64::NEG_INFINITY);
    for (index, &point) in points.iter().enumerate() {
        let height = Vector(point).widened().dot(direction);
        best = select_unpredictable(height > best_height, index, best);
        best_height = height.greater(best_height);
    }
    (best as u32, Vector(points[best]).widened())
}

/// The point of a cap's rim that is farthest along `direction`.
pub fn cylinder_support<const D: usize>(
    half_height: f64,
    radius: f64,
    direction: Wide<D>,
) -> Wide<D> {
    let mut across = direction;
    across[1] = 0.0;
    let mut point = unit_or_x(across) * radius;
    point[1] = half_height.copysign(direction[1]);
    point
}

fn custom_support<const D: usize>(shape: &dyn Support<D>, direction: Wide<D>) -> Option<Wide<D>> {
    let point = Vector(shape.support(unit_or_x(direction).narrowed().0));
    point.is_in_range().then(|| point.widened())
}
