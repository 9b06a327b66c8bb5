//! The swept hits of pairs that start in contact.
//!
//! A time of impact says only that they overlap. So B is cast along A instead, without its turn. It
//! may sink a little into what it rests on, and follow a gentle rise: neither is a hit.

use collide8_batch::CastGoal;
use collide8_batch::internal::dispatch::{self, Collider, Welded};
use collide8_geometry::internal::math::{Real, Vector, rotation_of};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, CastOptions, Pose, QueryError, ShapeHit, StartPolicy};

use super::queues::Setting;
use super::welded::is_with_level;
use crate::world::event::SweptContact;
use crate::world::state::Entry;

/// The share of its own thickness by which a collider may be led into what it slides along.
const SLACK: f32 = 0.125;
/// The sine of the steepest rise that is still slid along: 30 degrees.
const GENTLE: f32 = 0.5;
/// The most changes of slope that one way is followed over.
const MAX_LEGS: usize = 8;

/// The first hit of a pair that is no slide, given the first touch of its sweeps.
pub fn swept_hit<const D: usize>(
    setting: &Setting<'_, D>,
    entry: &Entry,
    touch: SweptContact<D>,
) -> Option<SweptContact<D>> {
    let (slots, starts_apart) = (setting.slots, touch.fraction > 0.0);
    let is_welded = is_with_level(slots, entry);
    if entry.has(Entry::SENSOR) || starts_apart && !is_welded {
        return starts_apart.then_some(touch);
    }
    let [a, b] = [entry.a, entry.b].map(|slot| slots.sweep(slot as usize));
    let shapes =
        [entry.a, entry.b].map(|slot| slots.shapes.get(slots.bodies[slot as usize].shape_id));
    let [step_a, step_b] =
        [a, b].map(|sweep| Vector(sweep.end().position()) - Vector(sweep.start().position()));
    let thickness = |side: usize, normal: Vector<D>| {
        let local = rotation_of([a, b][side].start()).matrix().unrotate(normal.widened());
        let view = ShapeView::of(&*shapes[side]);
        (view.extent(local) + view.extent(-local)) as f32
    };
    // The slack is that of the collider that moves further.
    let mover = usize::from(step_b.length_squared() >= step_a.length_squared());

    let (mut pose, mut rest, mut done, mut deviation) = (*b.start(), step_b - step_a, 0.0, 0.0);
    for _ in 0..MAX_LEGS {
        let pair = Pair { setting, entry, a: (&shapes[0], a.start()), b: (&shapes[1], &pose) };
        let (hit, is_own) = match pair.cast(is_welded, rest.0).ok()? {
            Cast::Free => return starts_apart.then_some(touch),
            Cast::Miss => return None,
            Cast::Hit(hit, is_own) => (hit, is_own),
        };
        let (normal, fraction) = (Vector(hit.normal()?), done + (1.0 - done) * hit.fraction());
        let (travel, left) = (rest * hit.fraction(), rest * (1.0 - hit.fraction()));
        let sinking = (-normal.dot(left)).greater(0.0);
        let is_gentle = hit.started_in_overlap() || sinking <= GENTLE * left.length();
        deviation += sinking;
        if !is_gentle || deviation > SLACK * thickness(mover, normal) {
            let offset = Vector(hit.offset()) + step_a * fraction;
            let point = (Vector(a.start().position()) + offset).0;
            let parts = [hit.part_a(), hit.part_b()];
            return is_own.then_some(SweptContact {
                fraction,
                point,
                offset: offset.0,
                normal: normal.0,
                parts,
            });
        }
        pose = pose.with_position((Vector(pose.position()) + travel).0);
        // A little more than level, so that rounding cannot leave it sinking.
        (rest, done) = (left + normal * (sinking + 1e-4 * left.length()), fraction);
    }
    None
}

enum Cast<const D: usize> {
    /// B starts clear of the level that A is welded to.
    Free,
    Miss,
    /// With whether it is on A, rather than on another welded collider that B starts in.
    Hit(ShapeHit<D>, bool),
}

/// A pair at the start of one leg.
struct Pair<'p, const D: usize> {
    setting: &'p Setting<'p, D>,
    entry: &'p Entry,
    a: Collider<'p, D, Pose<D>>,
    b: Collider<'p, D, Pose<D>>,
}

impl<const D: usize> Pair<'_, D> {
    fn cast(&self, is_welded: bool, by: [f32; D]) -> Result<Cast<D>, QueryError> {
        let options =
            &CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching);
        let (set, goal) = (self.setting.set, CastGoal::Closest);
        let hit = if is_welded {
            let slide = dispatch::slide_on_welded(set, self, by, options)?;
            match slide.stopped {
                Some((slot, hit)) => return Ok(Cast::Hit(hit, slot == self.entry.a)),
                None if slide.lift == Vector::ZERO
                    && self.b.1 == self.setting.slots.sweep(self.entry.b as usize).start() =>
                {
                    return Ok(Cast::Free);
                }
                None => dispatch::cast_at_welded(
                    set,
                    (self, &slide),
                    (self.entry.a, self.a),
                    by,
                    options,
                    goal,
                )?,
            }
        } else {
            dispatch::cast_shape(set, [self.a, self.b], by, options, goal)?
        };
        Ok(hit.map_or(Cast::Miss, |hit| Cast::Hit(hit, true)))
    }
}

impl<const D: usize> Welded<D> for Pair<'_, D> {
    fn body(&self, _: usize) -> Collider<'_, D, Pose<D>> {
        self.b
    }

    fn for_each_in<'w>(
        &'w self,
        _: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        self.setting.for_each_welded(self.entry.b, region, visit);
    }
}
