//! Half-spaces.

use super::aabb::Aabb;
use super::convex::ConvexShape;
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::{MassError, MassProperties};
use crate::math::vector::Vector;
use crate::math::wide::{Wide, cross, unit_or_x, wide};
use crate::pose::{Pose, rotation_of};

/// How far from its origin the plane is drawn.
const DRAWN: f64 = 10.0;

/// All that is on or behind a plane through the local origin: a floor or a wall with no end.
///
/// ```
/// # use collide8_geometry::{HalfSpace, Pose, ShapeRef};
/// let floor = HalfSpace::new([0.0, 1.0, 0.0]);
/// let bounds = ShapeRef::from(&floor).bounds(&Pose::at([0.0, -2.0, 0.0]));
/// assert_eq!((bounds.min()[1], bounds.max()[1].round()), (f32::NEG_INFINITY, -2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace<const D: usize> {
    normal: Vector<D>,
}

impl<const D: usize> HalfSpace<D> {
    /// The half-space that `normal` points out of. That may have any length but zero.
    #[inline]
    pub fn new(normal: impl Into<[f32; D]>) -> Self {
        Self { normal: Vector(normal.into()) }
    }

    /// The normal, as given.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal.0
    }

    /// Whether the normal is within [`MAX_LENGTH`](crate::MAX_LENGTH) and not zero.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.normal.is_in_range() && self.normal != Vector::ZERO
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        source.floats::<D>().map(Self::new)
    }

    /// It has one finite side if its normal is along an axis of the world.
    pub(crate) fn bounds(&self, pose: &Pose<D>) -> Aabb<D> {
        let (mut min, mut max) = ([f32::NEG_INFINITY; D], [f32::INFINITY; D]);
        let normal = rotation_of(pose).matrix::<f64>().rotate(self.normal.widened());
        if let Some(k) = (0..D).find(|&k| normal == Vector::along(k, normal[k])) {
            match pose.position()[k] {
                at if normal[k] > 0.0 => max[k] = at.next_up(),
                at => min[k] = at.next_down(),
            }
        }
        Aabb::new(min, max)
    }
}

/// The unit normal of a half-space, and two unit vectors along its plane. In 2D the second is zero.
pub fn axes_of<const D: usize>(half_space: &HalfSpace<D>) -> [Wide<D>; 3] {
    let normal = unit_or_x(wide(half_space.normal()));
    let aside = Wide::along(if normal.resized::<3>()[2].abs() < 0.7 { 2 } else { 0 }, 1.0);
    let first = unit_or_x(normal.resized::<3>().cross(aside));
    [normal, first.resized(), cross(normal.resized(), first).resized()]
}

impl<const D: usize> ConvexShape<D> for HalfSpace<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        let [normal, u, v] = axes_of(self);
        let point = |[x, y]: [f64; 2]| ((u * x + v * y) * DRAWN).narrowed().0;
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(point);
        lines::ring(corners[..2 * (D - 1)].iter().copied(), draw);
        draw([0.0; D], normal.narrowed().0);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        Err(MassError::Unbounded)
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&self.normal.0);
    }
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::HalfSpace;
    use crate::serde_support::{Numbers, through};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "HalfSpace", deny_unknown_fields)]
    struct PlainHalfSpace<const D: usize> {
        normal: Numbers<D>,
    }

    through!(
        HalfSpace<D> as PlainHalfSpace<D>,
        |it| PlainHalfSpace { normal: Numbers(it.normal()) },
        |it| Ok(HalfSpace::new(it.normal))
    );
}
