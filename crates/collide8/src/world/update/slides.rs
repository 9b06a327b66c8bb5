//! The swept hits of pairs that start in contact, or that meet on a level.
//!
//! Of a start in contact, a time of impact says only that they overlap. So B is cast along A instead,
//! without its turn. It may sink a little into what it rests on, and follow a gentle rise: neither is
//! a hit.

use collide8_batch::internal::dispatch::{self, Collider, Slide, Welded};
use collide8_batch::{CastGoal, Shape};
use collide8_geometry::internal::math::{Real, Vector, rotation_of};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, CastOptions, Pose, QueryError, ShapeHit, StartPolicy, Sweep};

use super::setting::Setting;
use super::welded::is_with_level;
use crate::world::event::SweptContact;
use crate::world::state::{Entry, Frame};

/// The share of its own thickness by which a collider may be led into what it slides along.
const SLACK: f32 = 0.125;
/// The sine of the steepest rise that is still slid along: 30 degrees.
const GENTLE: f32 = 0.5;
/// The most changes of slope that one way is followed over.
const MAX_LEGS: usize = 8;
/// The share of its way by which a collider is taken back from a touch, to meet the level afresh.
const BACK: f32 = 1e-3;
/// The cosine down to which two normals differ only by rounding and by the turn on the way.
const ALIKE: f32 = 0.999;

/// The first hit of a pair that is no slide, given the first touch of its sweeps.
pub fn swept_hit<const D: usize>(
    setting: &Setting<'_, D>,
    entry: &Entry,
    touch: SweptContact<D>,
) -> Option<SweptContact<D>> {
    let (slots, starts_apart) = (setting.slots, touch.fraction > 0.0);
    let (pair, is_welded) = ([entry.a, entry.b].map(|it| it as usize), is_with_level(slots, entry));
    let ids = pair.map(|slot| slots.bodies[slot].shape_id);
    let has_seams = ids.iter().any(|&id| !slots.shapes.is_convex(id));
    if entry.has(Entry::SENSOR) || starts_apart && !is_welded && !has_seams {
        return starts_apart.then_some(touch);
    }
    let (shapes, sweeps) = (ids.map(|id| slots.shapes.get(id)), slots.sweeps(entry.a, entry.b));
    let steps = sweeps.map(|it| Vector(it.end().position()) - Vector(it.start().position()));
    let hit = Frame::with(slots, slots.far_start(pair[0]).filter(|_| is_welded), |frame| {
        let shapes = [&*shapes[0], &*shapes[1]];
        Way { setting, frame, entry, is_welded, shapes, sweeps, steps }.first_hit(touch)
    });
    // A touch that cannot be looked into stands, so that nothing tunnels.
    hit.unwrap_or(starts_apart.then_some(touch))
}

/// A pair on its way from one update to the next.
struct Way<'w, const D: usize> {
    setting: &'w Setting<'w, D>,
    /// That of the sweeps, in which the level is seen.
    frame: Frame<'w, D>,
    entry: &'w Entry,
    is_welded: bool,
    shapes: [&'w Shape<D>; 2],
    sweeps: [Sweep<D>; 2],
    /// The translations of A and B.
    steps: [Vector<D>; 2],
}

/// A straight part of the way, as A sees it from its start.
#[derive(Clone, Copy)]
struct Leg<'l, const D: usize> {
    way: &'l Way<'l, D>,
    /// The share of the way that came before.
    done: f32,
    /// Where B is, and how far it has yet to go.
    pose: Pose<D>,
    rest: Vector<D>,
}

/// The outcome of a sliding cast along a leg.
struct Cast<const D: usize> {
    hit: Option<ShapeHit<D>>,
    /// Whether the hit is on A, rather than on another welded collider that B starts in.
    is_own: bool,
}

type Found<const D: usize> = Result<Option<SweptContact<D>>, QueryError>;

impl<const D: usize> Way<'_, D> {
    fn first_hit(&self, touch: SweptContact<D>) -> Found<D> {
        let start = self.leg_from(0.0);
        let slide = start.slide()?;
        if touch.fraction == 0.0 || slide.as_ref().is_some_and(is_in_contact) {
            return self.follow(start, start.cast(slide)?);
        }

        // B comes from free space. A time of impact knows one piece, and may give a seam's normal.
        let leg = self.leg_from((touch.fraction - BACK).greater(0.0));
        let slide = leg.slide()?;
        let has_landed = slide.as_ref().is_some_and(is_in_contact);
        let cast = leg.cast(slide)?;
        match cast.hit {
            Some(hit) if hit.started_in_overlap() && self.is_welded => self.follow(leg, cast),
            Some(hit) => {
                let is_same_touch = !hit.started_in_overlap()
                    && (leg.fraction_of(&hit) - touch.fraction).abs() <= BACK;
                let differs = |normal: &[f32; D]| Vector(*normal).dot(Vector(touch.normal)) < ALIKE;
                let normal = hit.normal().filter(|normal| is_same_touch && differs(normal));
                Ok(Some(SweptContact { normal: normal.unwrap_or(touch.normal), ..touch }))
            }
            // Either it slides on from a neighbour, or only its turn brings it into touch.
            None => Ok((!has_landed).then_some(touch)),
        }
    }

    fn leg_from(&self, done: f32) -> Leg<'_, D> {
        let pose = self.sweeps[1].pose_at(done);
        let pose = pose.with_position((Vector(pose.position()) - self.steps[0] * done).0);
        Leg { way: self, done, pose, rest: (self.steps[1] - self.steps[0]) * (1.0 - done) }
    }

    /// Slides along what B is in contact with, from a leg and its cast up to the first real hit.
    fn follow(&self, mut leg: Leg<'_, D>, mut cast: Cast<D>) -> Found<D> {
        let mut deviation = 0.0;
        for _ in 0..MAX_LEGS {
            let Some((hit, normal)) = cast.hit.and_then(|hit| Some((hit, Vector(hit.normal()?))))
            else {
                break;
            };
            let fraction = leg.fraction_of(&hit);
            let (travel, left) = (leg.rest * hit.fraction(), leg.rest * (1.0 - hit.fraction()));
            let sinking = (-normal.dot(left)).greater(0.0);
            let is_gentle = hit.started_in_overlap() || sinking <= GENTLE * left.length();
            deviation += sinking;
            if !is_gentle || deviation > SLACK * self.thickness(normal) {
                let offset = Vector(hit.offset()) + self.steps[0] * fraction;
                let point = (Vector(self.sweeps[0].start().position()) + offset).0;
                let (offset, normal, parts) = (offset.0, normal.0, [hit.part_a(), hit.part_b()]);
                return Ok(cast.is_own.then_some(SweptContact {
                    fraction,
                    point,
                    offset,
                    normal,
                    parts,
                }));
            }
            let pose = leg.pose.with_position((Vector(leg.pose.position()) + travel).0);
            // A little more than level, so that rounding cannot leave it sinking.
            let rest = left + normal * (sinking + 1e-4 * left.length());
            leg = Leg { done: fraction, pose, rest, ..leg };
            cast = leg.cast(leg.slide()?)?;
        }
        Ok(None)
    }

    /// That of the collider that moves further, along a normal.
    fn thickness(&self, normal: Vector<D>) -> f32 {
        let mover = usize::from(self.steps[1].length_squared() >= self.steps[0].length_squared());
        let local = rotation_of(self.sweeps[mover].start()).matrix().unrotate(normal.widened());
        let view = ShapeView::of(self.shapes[mover]);
        (view.extent(local) + view.extent(-local)) as f32
    }
}

fn is_in_contact<const D: usize>(slide: &Slide<D>) -> bool {
    slide.stopped.is_some() || slide.lift != Vector::ZERO
}

fn sliding() -> CastOptions {
    CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching)
}

impl<const D: usize> Leg<'_, D> {
    fn fraction_of(&self, hit: &ShapeHit<D>) -> f32 {
        self.done + (1.0 - self.done) * hit.fraction()
    }

    /// How it begins on the level, if A is welded to that.
    fn slide(&self) -> Result<Option<Slide<D>>, QueryError> {
        let begin =
            || dispatch::slide_on_welded(self.way.setting.set, self, self.rest.0, &sliding());
        self.way.is_welded.then(begin).transpose()
    }

    fn cast(&self, slide: Option<Slide<D>>) -> Result<Cast<D>, QueryError> {
        let Way { setting, entry, shapes, sweeps, .. } = self.way;
        let (a, by, goal) = ((shapes[0], sweeps[0].start()), self.rest.0, CastGoal::Closest);
        let hit = match &slide {
            Some(Slide { stopped: Some((slot, hit)), .. }) => {
                return Ok(Cast { hit: Some(*hit), is_own: *slot == entry.a });
            }
            Some(slide) => dispatch::cast_at_welded(
                setting.set,
                (self, slide),
                (entry.a, a),
                by,
                &sliding(),
                goal,
            ),
            None => dispatch::cast_shape(setting.set, [a, self.body(0)], by, &sliding(), goal),
        };
        Ok(Cast { hit: hit?, is_own: true })
    }
}

impl<const D: usize> Welded<D> for Leg<'_, D> {
    fn body(&self, _: usize) -> Collider<'_, D, Pose<D>> {
        (self.way.shapes[1], &self.pose)
    }

    fn for_each_in<'w>(
        &'w self,
        _: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        self.way.setting.for_each_welded((self.way.frame, self.way.entry.b), region, visit);
    }
}
