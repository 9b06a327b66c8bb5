//! Any shape, borrowed.

use super::aabb::Aabb;
use super::any::ShapeView;
use super::kind::ShapeKind;
use super::point_cloud::PointCloud;
use super::support::Support;
use crate::mass::{MassError, MassProperties};
use crate::pose::Pose;

/// A borrowed shape of any kind. Queries take whatever converts to it, so it is rarely named.
///
/// ```
/// # use collide8_geometry::{Ball, Cuboid, Pose, ShapeRef};
/// let (ball, tile) = (Ball::from_radius(1.0), Cuboid::new([2.0, 1.0]));
/// for shape in [ShapeRef::from(&ball), ShapeRef::from(&tile)] {
///     assert!(shape.bounds(&Pose::at([0.0, 5.0])).max()[1] >= 6.0);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ShapeRef<'a, const D: usize>(ShapeView<'a, D>);

impl<'a, const D: usize> ShapeRef<'a, D> {
    /// A shape of your own.
    #[inline]
    pub fn custom(shape: &'a dyn Support<D>) -> Self {
        Self(ShapeView::Custom(shape))
    }

    /// Whether queries accept the shape. The points of a [`Support`] are checked only as it gives them.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.0.is_valid()
    }

    /// A box around the shape at `pose`, or [`Aabb::EMPTY`] if either is invalid. The box is wider
    /// by a rounding error, so that the boxes of any two shapes that test as touching overlap too.
    pub fn bounds(&self, pose: &Pose<D>) -> Aabb<D> {
        if self.is_valid() && pose.is_valid() { self.0.bounds(pose) } else { Aabb::EMPTY }
    }

    /// What kind of shape it is, with its data.
    #[inline]
    pub fn kind(&self) -> ShapeKind<'a, D> {
        self.0.kind()
    }

    /// The volume, centre of mass and inertia of the shape at a `density`, which in 2D is by area.
    ///
    /// They are exact to rounding, radii included, except that a curved [`Support`] is measured by a
    /// polytope inside it, about 0.2% short. Where the pieces of a compound overlap, each counts.
    ///
    /// # Errors
    ///
    /// If the shape or the density is not valid, or the shape is a half-space or a surface that is not solid.
    pub fn mass_properties(&self, density: f32) -> Result<MassProperties<D>, MassError> {
        if !self.is_valid() {
            return Err(MassError::InvalidShape);
        } else if !(0.0..=f32::MAX).contains(&density) {
            return Err(MassError::InvalidDensity);
        }
        Ok(self.0.mass()?.denser(density.into()))
    }
}

impl<'a, const D: usize> ShapeView<'a, D> {
    /// What a user's reference holds.
    #[inline(always)]
    pub fn of(shape: impl Into<ShapeRef<'a, D>>) -> Self {
        shape.into().0
    }

    /// The same shape, as users pass it.
    #[inline(always)]
    pub fn into_ref(self) -> ShapeRef<'a, D> {
        ShapeRef(self)
    }
}

impl<'a, const D: usize> From<PointCloud<'a, D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cloud: PointCloud<'a, D>) -> Self {
        Self(ShapeView::Points(cloud))
    }
}

impl<'a, const D: usize> From<&PointCloud<'a, D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(cloud: &PointCloud<'a, D>) -> Self {
        Self::from(*cloud)
    }
}
