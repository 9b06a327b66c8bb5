//! What a query sends into the world.

use collide8_batch::Shape;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results::require;
use collide8_geometry::{Aabb, CastOptions, Moving, Pose, QueryError, Ray};

use crate::world::error::WorldError::{self, InvalidQuery};

/// A shape that moves in a straight line, without turning.
///
/// ```
/// # use collide8::{Capsule, CastOptions, Pose, ShapeCast, StartPolicy};
/// let player = Capsule::upright(0.5, 0.3);
/// let slide = CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching);
/// let step = ShapeCast::new(player, Pose::at([0.0, 0.8]), [0.1, 0.0]).with_options(slide);
/// assert_eq!((step.translation(), step.options()), ([0.1, 0.0], slide));
/// ```
#[derive(Clone, Debug)]
pub struct ShapeCast<const D: usize> {
    pub(in crate::world) shape: Shape<D>,
    pub(in crate::world) pose: Pose<D>,
    pub(in crate::world) translation: [f32; D],
    pub(super) options: CastOptions,
}

impl<const D: usize> ShapeCast<D> {
    /// `shape`, from `pose` by `translation`. A hull or a large shape takes time to prepare, so make
    /// its [`Shape`] once and pass a reference.
    pub fn new(
        shape: impl Into<Shape<D>>,
        pose: Pose<D>,
        translation: impl Into<[f32; D]>,
    ) -> Self {
        Self {
            shape: shape.into(),
            pose,
            translation: translation.into(),
            options: CastOptions::default(),
        }
    }

    /// The same cast with another maximum fraction, start policy or encroachment.
    #[must_use]
    pub fn with_options(self, options: CastOptions) -> Self {
        Self { options, ..self }
    }

    /// The shape that moves.
    pub fn shape(&self) -> &Shape<D> {
        &self.shape
    }

    /// Where it starts.
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// How far it has moved at fraction 1.
    pub fn translation(&self) -> [f32; D] {
        self.translation
    }

    /// Its settings.
    pub fn options(&self) -> CastOptions {
        self.options
    }
}

/// The input of any query.
#[derive(Clone, Debug)]
pub enum Subject<const D: usize> {
    Ray(Ray<D>),
    Cast(ShapeCast<D>),
    /// With its maximum fraction.
    BoxCast(Moving<Aabb<D>, D>, f32),
    Region(Aabb<D>),
    Shape(Shape<D>, Pose<D>),
}

impl<const D: usize> Subject<D> {
    /// Its bounds at the start with their translation, and its maximum fraction, if it is valid.
    pub fn path(&self) -> Result<(Moving<Aabb<D>, D>, f32), WorldError> {
        let (bounds, translation, max_fraction) = match self {
            Self::Ray(ray) => {
                require(ray.is_valid(), QueryError::InvalidRay).map_err(InvalidQuery)?;
                (Aabb::new(ray.origin(), ray.origin()), ray.translation(), ray.max_fraction())
            }
            Self::Cast(cast) => {
                cast.options.validate().map_err(InvalidQuery)?;
                (bounds_of(&cast.shape, &cast.pose)?, cast.translation, cast.options.max_fraction())
            }
            Self::BoxCast(moving, max_fraction) => {
                require(*max_fraction >= 0.0, QueryError::InvalidMaxFraction)
                    .map_err(InvalidQuery)?;
                (*moving.shape(), moving.translation(), *max_fraction)
            }
            Self::Region(aabb) => (*aabb, [0.0; D], 0.0),
            Self::Shape(shape, pose) => (bounds_of(shape, pose)?, [0.0; D], 0.0),
        };
        require(Vector(translation).is_in_range(), QueryError::InvalidTranslation)
            .map_err(InvalidQuery)?;
        let path = (Moving::new(bounds, translation), max_fraction);
        bounds.is_valid().then_some(path).ok_or(WorldError::InvalidRegion)
    }
}

fn bounds_of<const D: usize>(shape: &Shape<D>, pose: &Pose<D>) -> Result<Aabb<D>, WorldError> {
    match shape.bounds(pose) {
        bounds if bounds.is_valid() => Ok(bounds),
        _ if pose.is_valid() => Err(WorldError::InvalidNewShape),
        _ => Err(WorldError::InvalidNewPose),
    }
}
