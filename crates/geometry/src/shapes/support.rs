//! Convex shapes that users define.

use alloc::sync::Arc;
use core::fmt;

use super::convex::ConvexShape;
use super::flat_face::FlatFace;
use super::hull::Hull;
use crate::codec::Sink;
use crate::lines::{self, DrawLine};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// A convex shape of your own: a core, known by its farthest point in each direction, grown by a
/// radius. Pass it to scalar queries as [`ShapeRef::custom`](crate::ShapeRef::custom), and to batches
/// and worlds as `Shape::custom`.
///
/// Put what roundness you can in the radius, which is exact and costs nothing.
///
/// ```
/// # use collide8_geometry::{Pose, ShapeRef, Support};
/// struct Diamond;
///
/// impl Support<2> for Diamond {
///     fn support(&self, [x, y]: [f32; 2]) -> [f32; 2] {
///         if x.abs() > y.abs() { [x.signum(), 0.0] } else { [0.0, y.signum()] }
///     }
/// }
///
/// assert!(ShapeRef::custom(&Diamond).bounds(&Pose::IDENTITY).max()[0] >= 1.0);
/// ```
pub trait Support<const D: usize>: Send + Sync {
    /// A point of the core that is farthest along the unit vector `direction`, both in the shape's
    /// frame. A point that is NaN or beyond [`MAX_LENGTH`](crate::MAX_LENGTH) makes the query fail.
    fn support(&self, direction: [f32; D]) -> [f32; D];

    /// The flat face or straight edge of the core that best faces the unit vector `direction`, if there
    /// is one. With it, a manifold has a point at each end of what the shape rests on; without, only one.
    /// A face of under two corners, or with one that is NaN or out of range, makes the query fail.
    fn flat_face(&self, direction: [f32; D]) -> Option<FlatFace<D>> {
        let _ = direction;
        None
    }

    /// How far the shape reaches beyond its core.
    fn radius(&self) -> f32 {
        0.0
    }

    /// The name under which a world's snapshot saves this shape, and asks for it again on loading.
    /// Shapes with the same key must be the same. The default is none, which cannot be saved.
    fn key(&self) -> Option<u64> {
        None
    }
}

impl<const D: usize> fmt::Debug for dyn Support<D> + '_ {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Support").field("radius", &self.radius()).finish_non_exhaustive()
    }
}

impl<const D: usize> dyn Support<D> + '_ {
    /// Only the radius can be checked beforehand.
    pub(crate) fn is_valid(&self) -> bool {
        is_length(self.radius())
    }

    /// The support point along a unit vector, unless it is NaN or out of range.
    pub(crate) fn checked_support(&self, direction: Wide<D>) -> Option<Wide<D>> {
        let point = Vector(self.support(direction.narrowed().0));
        point.is_in_range().then(|| point.widened())
    }
}

impl<const D: usize> ConvexShape<D> for dyn Support<D> + '_ {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        lines::silhouettes(&|direction| self.support(direction), self.radius(), draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        // That leaves a ball 0.2% short of its volume, and a disc far less.
        const VERTICES: usize = 4096;
        let farthest = |direction| Some(self.checked_support(direction)?.narrowed().0);
        let core = Hull::inscribed(&farthest, None, |hull| hull.vertices().len(), VERTICES);
        Ok(core.ok_or(MassError::InvalidShape)?.with_radius(self.radius()).unit_mass())
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.long(self.key().unwrap_or(0));
    }
}

/// A user's shape, owned. It equals only its clones.
#[derive(Clone, Debug)]
pub struct SharedSupport<const D: usize>(pub Arc<dyn Support<D>>);

impl<const D: usize> PartialEq for SharedSupport<D> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
