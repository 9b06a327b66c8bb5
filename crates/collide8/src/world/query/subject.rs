//! What a query sends into the world.

use collide8_batch::Shape;
use collide8_batch::internal::short_lists;
use collide8_geometry::internal::math::{Real, Vector, rotation_of};
use collide8_geometry::internal::results::require;
use collide8_geometry::internal::shapes::{ShapeView, padded};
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
    skin: f32,
    /// The shape with its skin, if it has one that is valid.
    grown: Option<Shape<D>>,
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
            skin: 0.0,
            grown: None,
        }
    }

    /// The same cast with another maximum fraction, start policy or encroachment.
    #[must_use]
    pub fn with_options(self, options: CastOptions) -> Self {
        Self { options, ..self }
    }

    /// The same cast, which stops when the gap has closed to `skin`. The shape acts as if it were that much
    /// larger all round, at the start too, and a hit's point is still on the collider.
    ///
    /// The shape must be convex or a compound. A hull or a compound is prepared again here.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, Cuboid, Pose, ShapeCast, d2};
    /// let mut world = d2::World::new();
    /// world.insert(Collider::new(Cuboid::new([9.0, 1.0])).fixed())?;
    /// let fall = ShapeCast::new(Ball::from_radius(0.5), Pose::at([0.0, 3.75]), [0.0, -4.0]);
    /// let hit = world.query().cast_shape(&fall.with_skin(0.25))?.unwrap();
    /// assert!((hit.fraction() - 0.5).abs() < 1e-6 && (hit.point()[1] - 1.0).abs() < 1e-6);
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    #[must_use]
    pub fn with_skin(self, skin: f32) -> Self {
        let grows = skin > 0.0 && self.shape.is_valid();
        let grown = grows.then(|| short_lists::grown(&self.shape, skin)).flatten();
        Self { skin, grown: grown.filter(Shape::is_valid), ..self }
    }

    /// The gap that it keeps.
    pub fn skin(&self) -> f32 {
        self.skin
    }

    /// The shape that is really cast.
    #[inline]
    pub(super) fn body(&self) -> &Shape<D> {
        self.grown.as_ref().unwrap_or(&self.shape)
    }

    /// Its bounds at the start with their translation, if it is valid.
    #[inline]
    pub(super) fn path(&self) -> Result<Moving<Aabb<D>, D>, WorldError> {
        self.options.validate().map_err(InvalidQuery)?;
        let bounds = bounds_of(self.body(), &self.pose)?;
        (self.skin == 0.0 || self.grown.is_some()).then_some(()).ok_or(WorldError::InvalidSkin)?;
        checked_path(Moving::new(bounds, self.translation))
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
    /// Its bounds at the start with their translation, and its maximum fraction.
    pub fn path(&self) -> (Moving<Aabb<D>, D>, f32) {
        match self {
            Self::Ray(ray) => {
                let start = Aabb::new(ray.origin(), ray.origin());
                (Moving::new(start, ray.translation()), ray.max_fraction())
            }
            Self::Cast(cast) => {
                let start = cast.body().bounds(&cast.pose);
                (Moving::new(start, cast.translation), cast.options.max_fraction())
            }
            Self::BoxCast(moving, max_fraction) => (*moving, *max_fraction),
            Self::Region(aabb) => (Moving::still(*aabb), 0.0),
            Self::Shape(shape, pose) => (Moving::still(shape.bounds(pose)), 0.0),
        }
    }
}

/// The same moving box, if it is valid.
#[inline]
pub fn checked_path<const D: usize>(
    path: Moving<Aabb<D>, D>,
) -> Result<Moving<Aabb<D>, D>, WorldError> {
    require(Vector(path.translation()).is_in_range(), QueryError::InvalidTranslation)
        .map_err(InvalidQuery)?;
    path.shape().is_valid().then_some(path).ok_or(WorldError::InvalidRegion)
}

/// A box around a shape, if that and its pose are valid.
#[inline]
pub fn bounds_of<const D: usize>(shape: &Shape<D>, pose: &Pose<D>) -> Result<Aabb<D>, WorldError> {
    pose.is_valid().then_some(()).ok_or(WorldError::InvalidNewPose)?;
    let bounds = match ShapeView::of(shape) {
        ShapeView::Ball(ball) if ball.center() == [0.0; D] && ball.is_valid() => {
            Aabb::from_center(pose.position(), [padded(ball.radius()); D])
        }
        ShapeView::Capsule(capsule) if capsule.is_valid() => {
            let turn = rotation_of(pose).matrix::<f32>();
            let [start, end] =
                [turn.rotate(Vector(capsule.ends()[0])), turn.rotate(Vector(capsule.ends()[1]))];
            let reach = start.zip(end, |a, b| a.abs() + b.abs()).dot(Vector([1.0; D]));
            let padding = Vector([padded(capsule.radius()) + (padded(reach) - reach); D]);
            // The position comes last. Rounding that sum keeps order, so it cannot part two bounds.
            let (low, high) =
                (start.zip(end, f32::lesser) - padding, start.zip(end, f32::greater) + padding);
            Aabb::new((Vector(pose.position()) + low).0, (Vector(pose.position()) + high).0)
        }
        _ => shape.bounds(pose),
    };
    bounds.is_valid().then_some(bounds).ok_or(WorldError::InvalidNewShape)
}
