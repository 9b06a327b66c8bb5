//! A character controller: a capsule that slides along walls, climbs steps and falls off ledges.
//!
//! It only ever moves along casts that were free, so it cannot pass through anything at any speed.

pub mod course;
pub mod tour;

use std::error::Error;

use collide8::{
    Answers, Capsule, CastGoal, CastOptions, Colliders, Hit, Manifold, Pair, Pose, Ray, Shape,
    ShapeHit, StartPolicy,
};

use crate::vector::Vec3;

/// Of the capsule, in metres.
pub const RADIUS: f32 = 0.3;
/// From its centre to the centre of either end.
pub const HALF_HEIGHT: f32 = 0.6;
/// The gap that it stops short by, so that the next cast starts in the open.
pub const SKIN: f32 = 0.005;
/// The highest step that it walks up or down.
pub const STEP_HEIGHT: f32 = 0.55;
/// The least `y` of a normal that it can stand on: a slope of 50 degrees.
pub const MIN_GROUND_NORMAL: f32 = 0.643;

const GRAVITY: f32 = 10.0;
const MAX_SLIDES: usize = 5;
/// A slide leads away from its wall by this share of its length, which outweighs rounding.
const LIFT_OFF: f32 = 0.002;

/// The level is A and the capsule is B, so normals point out of the level.
const PAIR: &[Pair] = &[Pair::new(0, 1)];

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A capsule in a level whose y axis is up.
pub struct Walker {
    /// Of the capsule's centre.
    pub position: Vec3,
    /// The height of the point that it stands on, unless it is falling.
    pub ground: Option<f32>,
    fall_speed: f32,
    /// The level and the capsule.
    shapes: [Shape<3>; 2],
    hits: Answers<Option<ShapeHit<3>>>,
    probes: Answers<Option<Hit<3>>>,
    manifolds: Answers<Option<Manifold<3>>>,
}

impl Walker {
    /// A walker in the air at `position`, which must be clear of the level.
    pub fn new(level: &Shape<3>, position: Vec3) -> Self {
        let shapes = [level.clone(), Capsule::upright(HALF_HEIGHT, RADIUS).into()];
        Self {
            position,
            ground: None,
            fall_speed: 0.0,
            shapes,
            hits: Vec::new(),
            probes: Vec::new(),
            manifolds: Vec::new(),
        }
    }

    /// Tries to move at a horizontal `velocity` for `time` seconds.
    pub fn walk(&mut self, velocity: Vec3, time: f32) -> Outcome<()> {
        self.back_off()?;
        let (start, motion) = (self.position, velocity * time);
        let Some(ground) = self.ground else {
            self.slide(motion)?;
            return self.fall(time);
        };
        let progress = |position: Vec3| (position - start).dot(motion);
        let is_standing = self.stride(motion, 0.0, ground)?;
        if progress(self.position) < 0.99 * motion.dot(motion) {
            // Something is in the way. Go over it, if it is low enough and that leads farther.
            let along_ground = (self.position, self.ground);
            self.position = start;
            let stepped = self.stride(motion, ground + STEP_HEIGHT - self.feet(), ground)?;
            if stepped && progress(self.position) > progress(along_ground.0) {
                return Ok(());
            }
            (self.position, self.ground) = along_ground;
        }
        if is_standing { Ok(()) } else { self.fall(time) }
    }

    /// The height of the capsule's lowest point.
    pub fn feet(&self) -> f32 {
        self.position.y - HALF_HEIGHT - RADIUS
    }

    /// Gets out of an overlap. Far from the origin, rounding leads a little into a wall each frame.
    fn back_off(&mut self) -> Outcome<()> {
        let poses = [Pose::IDENTITY, Pose::at(self.position)];
        Colliders::new(&self.shapes, &poses)?.manifold(PAIR, 0.0, &mut self.manifolds)?;
        if let Some(deepest) = self.manifolds[0]? {
            self.slide(Vec3::from(deepest.normal()) * (SKIN - deepest.separation()))?;
        }
        Ok(())
    }

    /// Goes up by `lift`, along `motion`, and down again if there is footing within a step.
    fn stride(&mut self, motion: Vec3, lift: f32, ground: f32) -> Outcome<bool> {
        let height = self.position.y;
        if lift > 0.0 {
            self.advance(Vec3::UP * lift)?;
        }
        self.slide(motion)?;
        self.land(self.position.y - height + STEP_HEIGHT, ground + STEP_HEIGHT)
    }

    fn fall(&mut self, time: f32) -> Outcome<()> {
        self.fall_speed += GRAVITY * time;
        let (height, drop) = (self.position.y, self.fall_speed * time);
        self.ground = None;
        if !self.land(drop, f32::INFINITY)? {
            self.slide(Vec3::UP * -drop)?;
            self.fall_speed = ((height - self.position.y) / time).max(0.0);
        }
        Ok(())
    }

    /// Comes down on ground that is within `drop` and no higher than `highest`, or else stays put.
    fn land(&mut self, drop: f32, highest: f32) -> Outcome<bool> {
        let start = self.position;
        let footing = match self.advance(Vec3::UP * -drop)? {
            Some(hit) if hit.point()[1] <= highest && self.is_ground(&hit)? => Some(hit),
            _ => None,
        };
        match footing {
            Some(hit) => (self.ground, self.fall_speed) = (Some(hit.point()[1]), 0.0),
            None => self.position = start,
        }
        Ok(footing.is_some())
    }

    /// On the edge of a step the normal leans, so a short ray looks at the surface just past the edge.
    fn is_ground(&mut self, hit: &ShapeHit<3>) -> Outcome<bool> {
        let normal = Vec3::from(hit.normal().unwrap_or_default());
        if normal.y >= MIN_GROUND_NORMAL {
            return Ok(true);
        }
        let past = Vec3::from(hit.point()) - normal.across(Vec3::UP).normalized() * SKIN;
        let probe = Ray::new(past + Vec3::UP * (2.0 * SKIN), Vec3::UP * (-4.0 * SKIN));
        self.shapes[0].cast_rays(&Pose::IDENTITY, &[probe], CastGoal::Closest, &mut self.probes);
        Ok(self.probes[0]?
            .and_then(|hit| hit.normal())
            .is_some_and(|[_, y, _]| y >= MIN_GROUND_NORMAL))
    }

    /// Moves as far as it can, and spends the rest of the motion along what it meets.
    fn slide(&mut self, wish: Vec3) -> Outcome<()> {
        let (mut motion, mut last_normal) = (wish, None::<Vec3>);
        for _ in 0..MAX_SLIDES {
            let start = self.position;
            let Some(normal) = self.advance(motion)?.and_then(|hit| hit.normal()) else { break };
            let mut normal = Vec3::from(normal);
            if wish.y == 0.0 && normal.y < MIN_GROUND_NORMAL {
                // Steep slopes and ceilings turn a walker aside, as walls do.
                normal = normal.across(Vec3::UP).normalized();
            }
            let rest = motion - (self.position - start);
            let (mut along, mut away) = (rest.across(normal), normal);
            if let Some(last) = last_normal.filter(|last| along.dot(*last) < 0.0) {
                let crease = last.cross(normal).normalized();
                (along, away) = (crease * rest.dot(crease), normal + last);
            }
            if along.dot(wish) <= 0.0 {
                break;
            }
            (motion, last_normal) = (along + away * (LIFT_OFF * along.length()), Some(normal));
        }
        Ok(())
    }

    /// Moves in a straight line, up to a skin's width from the first thing in the way.
    fn advance(&mut self, motion: Vec3) -> Outcome<Option<ShapeHit<3>>> {
        let poses = [Pose::IDENTITY, Pose::at(self.position)];
        let options =
            CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching);
        let colliders = Colliders::new(&self.shapes, &poses)?;
        colliders.cast_shape(PAIR, &[motion.into()], &options, &mut self.hits)?;
        let hit = self.hits[0]?;
        let fraction = hit.map_or(1.0, |hit| {
            let approach = motion.dot(hit.normal().unwrap_or_default().into()).abs();
            (hit.fraction() - SKIN / approach).max(0.0)
        });
        self.position += motion * fraction;
        Ok(hit)
    }
}
