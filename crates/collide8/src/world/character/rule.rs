//! Which colliders a character meets: not its own, and one-way ones only from their side.

use core::ops::ControlFlow::{Break, Continue};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use collide8_batch::Shape;
use collide8_geometry::internal::math::{Real, Wide, rotation_of, wide};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, CastOptions, Part, Pose, QueryError, ShapeHit};
use collide8_scalar::internal::Scene;
use collide8_scalar::{Dim, Dimension};

use super::body::Character;
use crate::world::handle::Handle;
use crate::world::query::{CastRule, Query, ShapeCast, Touch};

/// A contact is on a face if their normals are this near each other.
pub const ON_FACE: f64 = 0.9999;

/// What a character leaves out at one moment.
#[derive(Clone, Copy)]
pub struct MoveFilter<'c, const D: usize> {
    pub character: &'c Character<D>,
    /// The platform that is carrying it, with the rest of its body.
    pub carrier: Option<Handle>,
    /// Whether it is on its way through every one-way collider that it overlaps, and not only through those
    /// that its last move ended in.
    pub passes_all: bool,
}

impl<const D: usize> MoveFilter<'_, D> {
    pub fn sees(&self, query: &Query<'_, D>, slot: u32) -> bool {
        let slots = &query.world.state.slots;
        let rules = &slots.rules;
        let never_meets = |own: Handle| {
            own.index == slot
                || rules.keep_apart(own.index, slot)
                || !slots.filter(own.index as usize).matches(&slots.filter(slot as usize))
        };
        let carries = |carrier: Handle| {
            carrier.index == slot
                || rules.body_of(slot).is_some_and(|it| rules.body_of(carrier.index) == Some(it))
        };
        !self.character.collider.is_some_and(never_meets) && !self.carrier.is_some_and(carries)
    }

    /// Whether it is on its way through a one-way collider that it overlaps.
    pub fn passes(&self, collider: Handle) -> bool {
        self.passes_all || self.character.passing.has(collider)
    }

    /// Whether a one-way collider holds the character at a contact with this normal.
    pub fn is_held(&self, direction: Wide<D>, normal: Wide<D>) -> bool {
        !self.character.is_dropping && normal.dot(direction) >= self.character.min_rise
    }
}

/// The way in which a collider holds things up, in the world, if it is one-way.
pub fn one_way<const D: usize>(query: &Query<'_, D>, slot: u32) -> Option<Wide<D>> {
    let slots = &query.world.state.slots;
    let local = slots.rules.one_way(slot)?;
    Some(rotation_of(&slots.bodies[slot as usize].pose).matrix().rotate(wide(local)))
}

/// The character of one cast.
pub struct Caster<'c, const D: usize> {
    filter: MoveFilter<'c, D>,
    /// The bits of the least fraction at which it goes into a one-way collider.
    passes_at: AtomicU32,
}

impl<'c, const D: usize> Caster<'c, D> {
    pub fn new(filter: MoveFilter<'c, D>) -> Self {
        Self { filter, passes_at: AtomicU32::new(f32::INFINITY.to_bits()) }
    }

    /// Only what comes before a cast's hit is sure to have been tested.
    pub fn passes_by(&self, fraction: f32) -> bool {
        f32::from_bits(self.passes_at.load(Relaxed)) <= fraction
    }

    fn pass_at(&self, fraction: f32) {
        let least = fraction.lesser(f32::from_bits(self.passes_at.load(Relaxed)));
        self.passes_at.store(least.to_bits(), Relaxed);
    }
}

/// The rule of some casts, each with its character.
pub struct Rule<'r, const D: usize> {
    pub query: &'r Query<'r, D>,
    pub casts: &'r [ShapeCast<D>],
    pub casters: &'r [Caster<'r, D>],
}

impl<const D: usize> Rule<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The first hit that holds a character. Each piece is a platform, so one that it is in hides no other.
    #[inline(never)]
    fn first_hold(
        &self,
        position: usize,
        (slot, direction): (u32, Wide<D>),
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        let (cast, caster) = (&self.casts[position], &self.casters[position]);
        let (slots, filter) = (&self.query.world.state.slots, &caster.filter);
        let shape = &*slots.shapes.get(slots.bodies[slot as usize].shape_id);
        let pose = &self.query.pose_at(slot);
        let holds = |hit: &ShapeHit<D>| match hit.normal() {
            Some(normal) => {
                // On its way through a platform, the corner of the next piece would catch a round foot.
                let is_passing = filter.passes_all || filter.character.passing.is_any();
                let is_caught = is_passing && filter.character.ground.is_none() && {
                    let face =
                        Touch::from(*hit).with_face_of(ShapeView::of(shape), pose).face_normal;
                    face.map_or(direction, wide).dot(wide(normal)) < ON_FACE
                        && direction.dot(wide(normal)) < ON_FACE
                };
                filter.is_held(direction, wide(normal)) && !is_caught
            }
            None => !filter.passes(slots.handle(slot)) && !filter.character.is_dropping,
        };
        let mut first = Ok(None::<ShapeHit<D>>);
        let _ = shape.parts_in(pose, &swept_bounds(cast), |part| {
            match (cast_at_part((shape, pose), part, cast), &mut first) {
                (Ok(Some(hit)), _) if !holds(&hit) => caster.pass_at(hit.fraction()),
                (Ok(Some(hit)), Ok(first)) => {
                    let rank = |it: &ShapeHit<D>| (it.fraction(), it.part_a());
                    *first = first.filter(|first| rank(first) < rank(&hit)).or(Some(hit));
                }
                (Err(cause), _) => first = Err(cause),
                _ => {}
            }
            if first.is_ok() { Continue(()) } else { Break(()) }
        });
        first
    }
}

impl<const D: usize> CastRule<D> for Rule<'_, D>
where
    Dim<D>: Dimension<D>,
{
    fn sees(&self, position: usize, slot: u32) -> bool {
        self.casters[position].filter.sees(self.query, slot)
    }

    fn revise(
        &self,
        position: usize,
        slot: u32,
        first: ShapeHit<D>,
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        match one_way(self.query, slot) {
            Some(direction) => self.first_hold(position, (slot, direction)),
            None => Ok(Some(first)),
        }
    }
}

fn swept_bounds<const D: usize>(cast: &ShapeCast<D>) -> Aabb<D> {
    let end = (wide(cast.pose.position()) + wide(cast.translation)).narrowed().0;
    cast.shape.bounds(&cast.pose).union(&cast.shape.bounds(&cast.pose.with_position(end)))
}

fn cast_at_part<const D: usize>(
    (shape, pose): (&Shape<D>, &Pose<D>),
    part: Part,
    cast: &ShapeCast<D>,
) -> Result<Option<ShapeHit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let options = &CastOptions::default();
    let Some(index) = part.piece() else {
        let (body, start) = (&cast.shape, &cast.pose);
        return collide8_scalar::cast_shape(shape, pose, body, start, cast.translation, options);
    };
    let scene = Scene::new(shape.into(), pose, (&cast.shape).into(), &cast.pose)?;
    let Some((piece, body)) = scene.level().piece(index).zip(scene.body().piece(0)) else {
        return Ok(None);
    };
    let pair = scene.pair(piece, body);
    let hit = scene.cast(&pair, cast.translation, options)?;
    Ok(hit.map(|hit| scene.report_hit(&pair, hit, scene.body_motion(cast.translation))))
}
