//! A character: its shape, its settings, and all that one move leaves for the next.

use core::any::Any;

use collide8_batch::Shape;
use collide8_batch::internal::short_lists;
use collide8_geometry::internal::math::{Real, Wide, magnitude, rotation_of, unit_or_x, wide};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Cuboid, Cylinder, Pose, ShapeKind};

use super::movement::{Ground, Movement};
use super::options::CharacterOptions;
use super::passing::Passing;
use crate::world::error::{CharacterError, WorldError};
use crate::world::handle::Handle;
use crate::world::query::Query;

/// The share of the skin that is left open, so that each cast starts clear of what the last one hit.
const OPEN_SHARE: f32 = 1.0 / 16.0;
/// A slope at the limit is walkable, though its normal is off by this much.
const NORMAL_ERROR: f64 = 1e-3;

/// A shape that walks, jumps and slides through a world.
///
/// ```
/// use collide8::{Capsule, Character, CharacterOptions, Collider, Cuboid, Pose, d2};
///
/// let mut world = d2::World::new();
/// world.insert(Collider::new(Cuboid::new([50.0, 0.5])).at(Pose::at([0.0, -0.5])).fixed())?;
/// let options = CharacterOptions::default();
/// let mut player = Character::new(Capsule::upright(0.6, 0.3), Pose::at([0.0, 1.0]), options)?;
///
/// let movement = world.query().move_character(&player, [0.25, -0.5])?;
/// player.apply(&movement);
/// let [x, y] = player.pose().position();
/// assert!(x == 0.25 && (y - 0.91).abs() < 1e-5 && player.ground().is_some());
/// # Ok::<(), collide8::WorldError>(())
/// ```
///
/// It is plain data, of which the world knows nothing. To roll it back, keep a clone beside that of the world.
/// To save it beside a snapshot, use the `serde` feature.
#[derive(Clone, Debug)]
pub struct Character<const D: usize> {
    shape: Shape<D>,
    /// The shape with most of its skin, which is what is cast.
    pub(super) padded: Shape<D>,
    pub(super) options: CharacterOptions<D>,
    pub(super) up: Wide<D>,
    /// The least rise of a unit normal that it can stand on.
    pub(super) min_rise: f64,
    /// The farthest that the shape reaches along an axis.
    pub(super) size: f64,
    pub(super) pose: Pose<D>,
    pub(super) ground: Option<Ground<D>>,
    pub(super) collider: Option<Handle>,
    pub(super) is_dropping: bool,
    pub(super) passing: Passing,
    /// Whether it has another shape since its last move, and so may have grown into a one-way collider.
    pub(super) is_reshaped: bool,
}

impl<const D: usize> Character<D> {
    /// A character in the air. Its shape is convex, and as a rule a capsule, a box or a cylinder.
    pub fn new(
        shape: impl Into<Shape<D>>,
        pose: Pose<D>,
        options: CharacterOptions<D>,
    ) -> Result<Self, CharacterError> {
        options.validate()?;
        let shape: Shape<D> = shape.into();
        let is_solid = shape.is_valid() && ShapeView::of(&shape).solid().is_some();
        let padded = is_solid.then(|| padded(&shape, options.skin() * (1.0 - OPEN_SHARE)));
        let padded =
            padded.flatten().filter(Shape::is_valid).ok_or(CharacterError::InvalidShape)?;
        let [cosine, _] = Pose::from_angle([0.0; 2], options.max_slope()).cos_sin();
        Ok(Self {
            size: magnitude(wide(shape.bounds(&Pose::IDENTITY).half_extents())),
            shape,
            padded,
            options,
            up: unit_or_x(wide(options.up())),
            min_rise: (f64::from(cosine) - NORMAL_ERROR).greater(NORMAL_ERROR),
            pose,
            ground: None,
            collider: None,
            is_dropping: false,
            passing: Passing::default(),
            is_reshaped: false,
        })
    }

    /// Names the collider that stands for it in the world, if it has one. It does not run into that, nor into
    /// the rest of that one's body, nor into what that one ignores or its filter leaves out.
    #[must_use]
    pub fn with_collider(self, handle: Handle) -> Self {
        Self { collider: Some(handle), ..self }
    }

    /// The same character in another shape, with its feet where they are. To stand up from a crouch, ask
    /// whether that [has room](crate::Query::has_room).
    pub fn with_shape(&self, shape: impl Into<Shape<D>>) -> Result<Self, CharacterError> {
        let mut other = self.rebuilt(shape.into(), self.options)?;
        let lift = other.foot_depth(&self.pose) - self.foot_depth(&self.pose);
        let position = wide(self.pose.position()) + self.up * lift;
        other.pose = self.pose.with_position(position.narrowed().0);
        other.ground = self.ground.map(|it| Ground { height: it.height - lift as f32, ..it });
        other.is_reshaped = true;
        Ok(other)
    }

    /// The same character with other settings, such as a new up direction on a round planet.
    pub fn with_options(&self, options: CharacterOptions<D>) -> Result<Self, CharacterError> {
        self.rebuilt(self.shape.clone(), options)
    }

    fn rebuilt(
        &self,
        shape: Shape<D>,
        options: CharacterOptions<D>,
    ) -> Result<Self, CharacterError> {
        let (&Self { pose, ground, collider, is_dropping, is_reshaped, .. }, passing) =
            (self, self.passing.clone());
        Ok(Self {
            ground,
            collider,
            is_dropping,
            passing,
            is_reshaped,
            ..Self::new(shape, pose, options)?
        })
    }

    /// Takes it to the end of its move.
    #[inline]
    pub fn apply(&mut self, movement: &Movement<D>) {
        (self.pose, self.ground) = (movement.pose, movement.ground);
        (self.passing, self.is_reshaped) = (movement.passing.clone(), false);
    }

    /// Turns or shifts it, and keeps its ground.
    pub fn set_pose(&mut self, pose: Pose<D>) {
        self.pose = pose;
    }

    /// Puts it somewhere else, in the air.
    pub fn teleport(&mut self, pose: Pose<D>) {
        (self.pose, self.ground, self.passing) = (pose, None, Passing::default());
    }

    /// While this is on, [one-way](crate::Collider::one_way) colliders do not hold it. One move is enough to
    /// drop through a level one that stands still. A slope or a sinking platform may fall away faster than the
    /// character does, so keep it on until the feet are well below the surface.
    pub fn set_dropping(&mut self, is_dropping: bool) {
        self.is_dropping = is_dropping;
    }

    /// Its shape, without the skin.
    pub fn shape(&self) -> &Shape<D> {
        &self.shape
    }

    /// Its settings.
    pub fn options(&self) -> CharacterOptions<D> {
        self.options
    }

    /// Where it is.
    #[inline]
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// What it stood on after its last move.
    #[inline]
    pub fn ground(&self) -> Option<Ground<D>> {
        self.ground
    }

    /// The collider that stands for it.
    pub fn collider(&self) -> Option<Handle> {
        self.collider
    }

    /// Whether it is [dropping](Self::set_dropping).
    pub fn is_dropping(&self) -> bool {
        self.is_dropping
    }

    pub(super) fn check(&self, query: &Query<'_, D>) -> Result<(), WorldError> {
        self.collider.map(|own| query.world.state.slots.find(own)).transpose()?;
        self.pose.is_valid().then_some(()).ok_or(WorldError::InvalidNewPose)
    }

    /// The gap that the padded shape keeps. It outweighs the rounding of a position.
    pub(super) fn clearance(&self) -> f64 {
        let rounding = 8.0 * f64::from(f32::EPSILON) * magnitude(wide(self.pose.position()));
        let least = (1e-4 * self.size + rounding).greater(f32::MIN_POSITIVE.into());
        f64::from(OPEN_SHARE * self.options.skin()).greater(least)
    }

    /// How far below its position level ground would be.
    pub(super) fn foot_depth(&self, pose: &Pose<D>) -> f64 {
        let down = rotation_of(pose).matrix().unrotate(-self.up);
        let extent = ShapeView::of(&self.shape).solid().map_or(0.0, |solid| solid.extent(down));
        extent + f64::from(self.options.skin())
    }

    /// The deepest that a one-way collider may be in it and still lift it. After a change of shape, that is only
    /// at its feet.
    pub(super) fn highest_lift(&self) -> f64 {
        let at_feet = f64::from(self.options.step_height()).greater(0.25 * self.size);
        if self.is_reshaped { at_feet } else { f64::INFINITY }
    }

    #[inline]
    pub(super) fn can_stand_on(&self, normal: Wide<D>) -> bool {
        normal.dot(self.up) >= self.min_rise
    }
}

/// A shape that holds all points within `growth` of this one. Boxes and cylinders keep their sharp edges,
/// which are quicker to cast.
fn padded<const D: usize>(shape: &Shape<D>, growth: f32) -> Option<Shape<D>> {
    match shape.kind() {
        ShapeKind::Cuboid(cuboid) if cuboid.radius() == 0.0 => {
            Some(Cuboid::new(cuboid.half_extents().map(|half| half + growth)).into())
        }
        ShapeKind::Cylinder(it) => {
            let larger =
                Shape::from(Cylinder::new(it.half_height() + growth, it.radius() + growth));
            (&larger as &dyn Any).downcast_ref().cloned()
        }
        _ => short_lists::grown(shape, growth),
    }
}
