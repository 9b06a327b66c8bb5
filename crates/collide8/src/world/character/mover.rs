//! The phases of one move: ride the ground, rise, walk, climb a step, and come down.

use collide8_geometry::internal::math::{self, Real, Rotation, Vector, Wide, rotation_of, wide};
use collide8_geometry::internal::results::require;
use collide8_geometry::{Pose, QueryError, Ray};
use collide8_scalar::{Dim, Dimension};

use super::body::Character;
use super::movement::{Ground, Movement};
use super::planes::{MAX_SWEEPS, Planes};
use super::rule::{ON_FACE, one_way};
use super::sweep::{Exchange, Stop, SweepError, Sweeper};
use crate::world::error::WorldError;
use crate::world::query::Query;
use crate::world::state::Tag;

/// A motion leads up only if it does so by more than this share of its length.
const LEAST_RISE: f64 = 1e-4;
/// How many clearances below itself it looks for ground, at the least.
const GROUND_REACH: f64 = 4.0;

/// Moves a character. It pauses at each cast, which it leaves in the exchange.
pub async fn movement<'c, const D: usize>(
    query: &Query<'_, D>,
    exchange: &Exchange<'c, D>,
    character: &'c Character<D>,
    motion: [f32; D],
) -> Result<Movement<D>, WorldError>
where
    Dim<D>: Dimension<D>,
{
    character.check(query)?;
    require(Vector(motion).is_in_range(), QueryError::InvalidTranslation)
        .map_err(WorldError::InvalidQuery)?;
    let mut mover = Mover { body: Sweeper::new(query, exchange, character), character };
    mover.run(wide(motion)).await.map_err(|error| match error {
        SweepError::Failed(error) => error,
        SweepError::StartsInOverlap => {
            unreachable!("a sweep that may overlap does not fail for that")
        }
    })
}

struct Mover<'s, 'c, const D: usize> {
    body: Sweeper<'s, 'c, D>,
    character: &'c Character<D>,
}

/// How a way down ended.
enum Descent<const D: usize> {
    Landed(Ground<D>),
    /// It touched only what is too steep.
    Slid,
    Free,
}

impl<const D: usize> Mover<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    async fn run(&mut self, motion: Wide<D>) -> Result<Movement<D>, SweepError> {
        let origin = self.body.position();
        if let Some(ground) = &self.character.ground {
            self.ride(ground).await?;
        }
        let (start, carried) = (self.body.pose, self.body.position() - origin);
        let mut depth = 0.0;
        // Overlaps are rare, so it looks for them only when a cast has met one.
        let ground = loop {
            match self.travel(motion).await {
                Err(SweepError::StartsInOverlap) => {
                    self.body.pose = start;
                    depth = self.body.push_out().await?;
                    self.body.hits.clear();
                }
                ground => break ground?,
            }
        };
        Ok(Movement {
            pose: self.body.pose,
            translation: (self.body.position() - origin).narrowed().0,
            carried: carried.narrowed().0,
            ground,
            hits: self.body.hits.take(),
            depth: (depth as f32 - self.character.options.skin()).greater(0.0),
            passing: self.body.passing(motion.dot(self.character.up) > 0.0)?,
        })
    }

    /// Follows the ground to where that is now.
    async fn ride(&mut self, ground: &Ground<D>) -> Result<(), SweepError> {
        let (handle, up) = (ground.collider.handle(), self.character.up);
        let (then, now) =
            (ground.pose, self.body.query.world.far_pose(handle).unwrap_or(ground.pose));
        if now == then || !self.meets(handle.index) {
            return Ok(());
        }
        let foot = self.body.position() - up * self.character.foot_depth(&self.body.pose);
        let arm = foot - (then.position - Vector(self.body.query.origin()));
        let turned = now.rotation.matrix().rotate(then.rotation.matrix().unrotate(arm));
        let carry = now.position - then.position + (turned - arm);

        // The ground has moved already, and may have gone into it.
        (self.body.filter.carrier, self.body.may_overlap) = (Some(handle), true);
        self.body.slide(carry).await?;
        (self.body.filter.carrier, self.body.may_overlap) = (None, false);
        if D == 3 && now.rotation != then.rotation {
            let back = Rotation { imaginary: -then.rotation.imaginary, ..then.rotation };
            let change = now.rotation.after(back);
            let rotation = twist_about(up, change).after(rotation_of(&self.body.pose));
            self.body.pose = math::pose(Vector(self.body.pose.position()), rotation);
        }
        Ok(())
    }

    /// Whether a live collider is one that it can stand on now.
    fn meets(&self, slot: u32) -> bool {
        let Sweeper { query, filter, .. } = self.body;
        query.world.state.slots.tags[slot as usize].has(Tag::ENABLED)
            && query.sees(slot)
            && filter.sees(query, slot)
    }

    async fn travel(&mut self, motion: Wide<D>) -> Result<Option<Ground<D>>, SweepError> {
        let (character, up) = (self.character, self.character.up);
        let rise = motion.dot(up);
        let (level, is_rising) = (motion - up * rise, rise > LEAST_RISE * motion.length());
        if is_rising {
            self.body.slide(up * rise).await?;
        }
        let footing = character.ground.as_ref().filter(|_| !is_rising);
        let (start, height) = (self.body.pose, self.height());
        let lowest_wall = self.walk(level, footing).await?;
        if is_rising {
            return Ok(None);
        }

        let step_height = f64::from(character.options.step_height());
        if let Some(footing) = footing.filter(|_| step_height > 0.0) {
            let top = height + f64::from(footing.height) + step_height + self.body.clearance;
            if lowest_wall <= top
                && let Some(ground) = self.step(start, level, top).await?
            {
                return Ok(Some(ground));
            }
        }
        // One move must take it into the platform that it drops through.
        let least_fall =
            if character.is_dropping { GROUND_REACH * self.body.clearance } else { 0.0 };
        let fall = (-rise).greater(if footing.is_some() { least_fall } else { 0.0 });
        let snap = footing.map_or(0.0, |_| character.options.snap_distance().into());
        let reach = fall.greater(snap).greater(GROUND_REACH * self.body.clearance);
        let climbed = (self.height() - height).greater(0.0);
        self.come_down(fall, reach + climbed, level.length()).await
    }

    /// Goes along a level motion, up what is walkable and round the rest. Gives the height of the lowest
    /// point of a wall that it hit.
    async fn walk(
        &mut self,
        motion: Wide<D>,
        footing: Option<&Ground<D>>,
    ) -> Result<f64, SweepError> {
        let (character, up) = (self.character, self.character.up);
        let (goal, mut planes) = (self.body.position() + motion, Planes::default());
        // The slope that it stands on most likely goes on for a short way, which spares a sweep.
        if let Some(slope) = footing.map(|ground| wide(ground.contact_normal))
            && character.can_stand_on(slope)
            && motion.length() < character.size
        {
            planes.0.push((slope, slope.dot(self.body.position())));
        }
        let mut lowest_wall = f64::INFINITY;
        for sweeps in 0..MAX_SWEEPS {
            let rest = goal - self.body.position();
            let rest = if sweeps == 0 { motion } else { rest - up * rest.dot(up) };
            let allowed = planes.walked(character, self.body.position(), rest);
            if !self.body.is_worth(rest, sweeps) || !self.body.is_worth(allowed, sweeps) {
                break;
            }
            let Some(stop) = self.body.sweep(allowed).await? else { break };
            if !character.can_stand_on(stop.plane.0) {
                self.body.report(&stop);
                lowest_wall = wide(stop.hit.point()).dot(up).lesser(lowest_wall);
            }
            planes.0.push(stop.plane);
        }
        Ok(lowest_wall)
    }

    /// Walks again from `start` with its feet at `top`, and comes down. It stays there only if that is
    /// further on, and on ground no higher.
    async fn step(
        &mut self,
        start: Pose<D>,
        motion: Wide<D>,
        top: f64,
    ) -> Result<Option<Ground<D>>, SweepError> {
        let (up, clearance) = (self.character.up, self.body.clearance);
        let (walked, hits) = (self.body.pose, self.body.hits.take());
        let to_beat = wide(walked.position()).dot(motion) + 0.25 * clearance * motion.length();
        self.body.pose = start;
        let height = self.height();
        let lift = top - (height - self.character.foot_depth(&start));
        if lift > 0.0 {
            self.body.sweep(up * lift).await?;
            self.walk(motion, None).await?;
        }
        if self.body.position().dot(motion) > to_beat {
            let snap = f64::from(self.character.options.snap_distance());
            let reach = self.height() - height + snap.greater(GROUND_REACH * clearance);
            if let Descent::Landed(ground) = self.descend(reach).await?
                && wide(ground.point).dot(up) <= top
                && self.body.position().dot(motion) > to_beat
            {
                return Ok(Some(ground));
            }
        }
        (self.body.pose, self.body.hits) = (walked, hits);
        Ok(None)
    }

    /// Lands on ground that is within `reach`, or else falls by `fall`. Only a fall may slide it aside by
    /// more than `stride`.
    async fn come_down(
        &mut self,
        fall: f64,
        reach: f64,
        stride: f64,
    ) -> Result<Option<Ground<D>>, SweepError> {
        let (start, hit_count, up) = (self.body.pose, self.body.hits.len(), self.character.up);
        let mut descent = self.descend(reach).await?;
        let moved = self.body.position() - wide(start.position());
        let is_near = (moved - up * moved.dot(up)).length() <= stride + self.body.clearance;
        if reach > fall && !(is_near && matches!(descent, Descent::Landed(_))) {
            self.body.pose = start;
            self.body.hits.truncate(hit_count);
            match descent {
                Descent::Free => self.body.shift(up * -fall),
                _ => descent = self.descend(fall).await?,
            }
        }
        Ok(if let Descent::Landed(ground) = descent { Some(ground) } else { None })
    }

    /// Goes down to the first ground, and slides over what is too steep.
    async fn descend(&mut self, drop: f64) -> Result<Descent<D>, SweepError> {
        let mut allowed = self.character.up * -drop;
        let (goal, mut planes) = (self.body.position() + allowed, Planes::default());
        for sweeps in 0..MAX_SWEEPS {
            if !self.body.is_worth(allowed, sweeps) {
                break;
            }
            let Some(stop) = self.body.sweep(allowed).await? else { break };
            if let Some(normal) = self.surface_under(&stop)? {
                return Ok(Descent::Landed(self.ground_at(&stop, normal)?));
            }
            planes.0.push(stop.plane);
            let rest = goal - self.body.position();
            let support = planes.correction(self.body.position(), rest);
            // Steep slopes that meet in a groove hold it up together.
            let is_walkable = |normal: &Wide<D>| sweeps > 0 && self.character.can_stand_on(*normal);
            if let Some(normal) = support.normalized().filter(is_walkable) {
                return Ok(Descent::Landed(self.ground_at(&stop, normal)?));
            }
            self.body.report(&stop);
            allowed = rest + support;
        }
        Ok(if planes.0.is_empty() { Descent::Free } else { Descent::Slid })
    }

    /// The normal of the surface at a stop, if it can stand on that. On the edge of a step the contact leans
    /// although the tread is level.
    fn surface_under(&self, stop: &Stop<D>) -> Result<Option<Wide<D>>, WorldError> {
        let (character, normal, up) = (self.character, stop.plane.0, self.character.up);
        if character.can_stand_on(normal) {
            return Ok(Some(normal));
        }
        let (point, face) = (wide(stop.hit.point()), stop.hit.face_normal().map_or(normal, wide));
        let above_feet = point.dot(up) - self.height() + character.foot_depth(&self.body.pose);
        let is_low = above_feet <= f64::from(character.options.step_height()) + self.body.clearance;
        if !is_low || normal.dot(up) <= 0.0 || face.dot(normal) > ON_FACE {
            return Ok(None);
        } else if character.can_stand_on(face) {
            return Ok(Some(face));
        }
        // That face may be the riser, so a short ray looks just past the edge.
        let span = GROUND_REACH * self.body.clearance;
        let past = point - math::unit_or_x(normal - up * normal.dot(up)) * span;
        let depth = up * (span / character.min_rise.greater(0.1) + span);
        let probe = Ray::new((past + depth).narrowed().0, (depth * -2.0).narrowed().0);
        let Sweeper { query, filter, .. } = self.body;
        // The edge may be inside a one-way collider, such as a ladder.
        let is_solid = |slot| slot == stop.hit.handle().index || one_way(query, slot).is_none();
        let sees = |slot| filter.sees(query, slot) && is_solid(slot);
        let hit = query.narrowed(sees, |query| query.cast_ray(&probe))?;
        let surface = hit.and_then(|hit| hit.normal()).map(wide);
        Ok(surface.filter(|&normal| character.can_stand_on(normal)))
    }

    fn ground_at(&self, stop: &Stop<D>, normal: Wide<D>) -> Result<Ground<D>, WorldError> {
        let Stop { hit, plane: (contact_normal, _), .. } = stop;
        Ok(Ground {
            collider: hit.collider(),
            part: hit.part(),
            point: hit.point(),
            normal: normal.narrowed().0,
            contact_normal: contact_normal.narrowed().0,
            height: (wide(hit.point()).dot(self.character.up) - self.height()) as f32,
            pose: self.body.query.world.far_pose(hit.handle())?,
        })
    }

    #[inline]
    fn height(&self) -> f64 {
        self.body.position().dot(self.character.up)
    }
}

/// The part of a 3D rotation that is about a unit axis.
fn twist_about<const D: usize>(axis: Wide<D>, rotation: Rotation<D>) -> Rotation<D> {
    let half_angle = Vector([rotation.real.into(), rotation.imaginary.widened().dot(axis)]);
    let Vector([cosine, sine]) = math::unit_or_x(half_angle);
    Rotation { real: cosine as f32, imaginary: (axis * sine).narrowed() }
}
