//! Whether a one-way collider holds a body up.
//!
//! A manifold holds if its normal n is near the platform's direction, and the body has come from that side.
//! With s the separation of a point, and m how the body has moved against the platform there,
//!
//! ```text
//! s - n . m
//! ```
//!
//! is what the separation was at the last update. That tells a fast fall from a step in from the side,
//! which can be as deep.

use collide8_geometry::internal::math::{Real, Wide, wide};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Feature, Manifold, ManifoldPoint};

use crate::world::state::Slots;

/// The cosine of the steepest slope that holds: 60 degrees.
const STEEPEST: f64 = 0.5;
/// That of the steepest that a swept collider hits without coming down: 30 degrees.
const GENTLE: f64 = 0.866;
/// The share of its own height by which a body may be too low and still step on. A solver leaves a body
/// a little way into the floor that it comes from.
const STEP: f64 = 1.0 / 16.0;
/// The share that covers rounding.
const ROUNDING: f64 = 1.0 / 4096.0;

/// What a pair was at the last update.
#[derive(Clone, Copy, PartialEq)]
pub enum Before {
    Apart,
    Passing,
    /// A contact, with its depth.
    Held(f64),
}

/// A platform and a body. Points are offsets from the position of the pair's A.
pub struct Landing<'a, const D: usize> {
    slots: &'a Slots<D>,
    /// The slots of A and B.
    pair: [usize; 2],
    /// Which of them is the platform.
    platform: usize,
    up: Wide<D>,
    /// How high the body's lowest point is.
    feet: f64,
    height: f64,
}

impl<'a, const D: usize> Landing<'a, D> {
    /// One for each of A and B that is one-way.
    pub fn of(slots: &'a Slots<D>, pair: [u32; 2]) -> [Option<Self>; 2] {
        [0, 1].map(|platform| {
            let direction = slots.rules.one_way(pair[platform])?;
            let pair = pair.map(|slot| slot as usize);
            let poses = pair.map(|slot| slots.far_pose(slot));
            let (up, body) =
                (poses[platform].rotation.matrix().rotate(wide(direction)), 1 - platform);
            let shape = slots.shapes.get(slots.bodies[pair[body]].shape_id);
            let (view, local) =
                (ShapeView::of(&*shape), poses[body].rotation.matrix().unrotate(up));
            let below = view.extent(-local);
            let feet = (poses[body].position - poses[0].position).dot(up) - below;
            Some(Self { slots, pair, platform, up, feet, height: view.extent(local) + below })
        })
    }

    /// Whether a manifold is one that holds the body up.
    pub fn holds(&self, manifold: &Manifold<D>, before: Before) -> bool {
        let (normal, step) = (self.towards_body(manifold.normal()), self.step());
        let allowance = match before {
            Before::Apart => step,
            Before::Passing => ROUNDING * self.height,
            Before::Held(depth) => depth + step,
        };
        let has_come_from_above = |point: ManifoldPoint<D>| {
            let (separation, motion) = (f64::from(point.separation()), self.motion_at(&point));
            match before {
                Before::Held(_) => {
                    separation.greater(separation - normal.dot(motion)) >= -allowance
                }
                _ => separation > 0.0 || separation - normal.dot(motion) >= -allowance,
            }
        };
        // The rim would be a wall to a round body, whose normal there points up well above its feet.
        let is_no_wall = |point: ManifoldPoint<D>| {
            matches!(before, Before::Held(_))
                || self.is_on_face(&point)
                || self.over_feet(&point, normal) + self.motion_at(&point).dot(self.up) <= step
        };
        normal.dot(self.up) >= STEEPEST
            && manifold.points().all(has_come_from_above)
            && manifold.points().any(is_no_wall)
    }

    /// Whether the body only meets an end of the platform with its feet, and may yet step on.
    pub fn is_at_step(&self, manifold: &Manifold<D>) -> bool {
        let normal = self.towards_body(manifold.normal());
        manifold.points().all(|point| self.over_feet(&point, normal) <= self.step())
            && normal.dot(self.up).abs() < STEEPEST
    }

    /// Whether a swept hit with this normal from A to B is a landing.
    pub fn stops(&self, normal: [f32; D]) -> bool {
        self.towards_body(normal).dot(self.up)
            >= if self.descent() > 0.0 { STEEPEST } else { GENTLE }
    }

    /// How far the body has come down against the platform since the last update.
    pub fn descent(&self) -> f64 {
        let motion = |side: usize| {
            let slot = self.pair[side];
            self.slots.far_pose(slot).position - self.slots.came_from(slot).position
        };
        (motion(self.platform) - motion(1 - self.platform)).dot(self.up)
    }

    /// How far the body may be too low and still step on.
    pub fn step(&self) -> f64 {
        STEP * self.height
    }

    fn towards_body(&self, normal: [f32; D]) -> Wide<D> {
        if self.platform == 0 { wide(normal) } else { -wide(normal) }
    }

    /// How far the platform's surface at a point is above the body's lowest.
    fn over_feet(&self, point: &ManifoldPoint<D>, normal: Wide<D>) -> f64 {
        let surface = wide(point.offset()) - normal * (0.5 * f64::from(point.separation()));
        surface.dot(self.up) - self.feet
    }

    fn is_on_face(&self, point: &ManifoldPoint<D>) -> bool {
        match [point.id().a(), point.id().b()][self.platform] {
            Feature::Vertex(_) => false,
            Feature::Edge(_) => D == 2,
            _ => true,
        }
    }

    /// How the body has moved against the platform at a point.
    fn motion_at(&self, point: &ManifoldPoint<D>) -> Wide<D> {
        let origin = self.slots.far_pose(self.pair[0]).position;
        let motion = |side: usize| {
            let (now, then) =
                (self.slots.far_pose(self.pair[side]), self.slots.came_from(self.pair[side]));
            let arm = wide(point.offset()) - (now.position - origin);
            let old_arm = then.rotation.matrix().rotate(now.rotation.matrix().unrotate(arm));
            (now.position - then.position) + (arm - old_arm)
        };
        motion(1 - self.platform) - motion(self.platform)
    }
}
