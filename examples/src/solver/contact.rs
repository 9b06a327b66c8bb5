//! One point of a manifold, as a constraint on two bodies.

use collide8::{ManifoldPoint, Pair, Pose};
use glam::Vec3;

use super::body::Body;
use super::space::{from_3d, to_3d};

const FRICTION: f32 = 0.6;
/// How far two surfaces may slide before an old point between them is dropped.
const MAX_SLIDE: f32 = 0.002;
/// The most speed with which an overlap is undone.
const MAX_PUSH_OUT: f32 = 3.0;
/// Overlap is undone by a damped spring, which swings this many radians in a substep.
const STIFFNESS: f32 = 0.6;
const DAMPING_RATIO: f32 = 30.0;

/// What B got from A at a point in the last substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Impulse {
    pub normal: f32,
    pub friction: Vec3,
}

pub struct Contact {
    pair: Pair,
    /// The point on each body's surface, in that body's frame.
    anchors: [Vec3; 2],
    /// From each body's centre to the point, in world axes.
    arms: [Vec3; 2],
    /// From A to B.
    normal: Vec3,
    /// At the start of the step.
    separation: f32,
    pub impulse: Impulse,
}

impl Contact {
    pub fn new<const D: usize>(
        pair: Pair,
        [a, b]: [&Pose<D>; 2],
        shape_of_a: &Pose<D>,
        normal: Vec3,
        point: &ManifoldPoint<D>,
        impulse: Impulse,
    ) -> Self {
        // An offset is from the position of A's shape, so it stays accurate far from the origin.
        let (middle, separation) =
            (span(a, shape_of_a) + to_3d(point.offset()), point.separation());
        let half_gap = normal * (0.5 * separation);
        let arms = [middle - half_gap, middle + half_gap - span(a, b)];
        let [to_a, to_b] = arms.map(from_3d::<D>);
        let anchors = [a.inverse_transform_vector(to_a), b.inverse_transform_vector(to_b)];
        Self { pair, anchors: anchors.map(to_3d), arms, normal, separation, impulse }
    }

    /// This point at the bodies' new poses, unless it bears no load or they have slid.
    pub fn carried_over<const D: usize>(
        &self,
        [a, b]: [&Pose<D>; 2],
        normal: Vec3,
    ) -> Option<Self> {
        let [on_a, on_b] = self.anchors.map(from_3d::<D>);
        let arms = [a.transform_vector(on_a), b.transform_vector(on_b)].map(to_3d);
        let gap = span(a, b) + arms[1] - arms[0];
        let holds =
            self.impulse.normal > 0.0 && gap.reject_from_normalized(normal).length() < MAX_SLIDE;
        holds.then(|| Self { arms, normal, separation: gap.dot(normal), ..*self })
    }

    /// Applies the last impulse again, which is nearly the answer if little has changed.
    pub fn warm_start(&self, bodies: &mut [Body]) {
        self.push(bodies, self.normal * self.impulse.normal + self.impulse.friction);
    }

    /// Corrects the impulse. A pass without `undo_overlap` takes back the speed that undoing added.
    pub fn solve(&mut self, bodies: &mut [Body], substep: f32, undo_overlap: bool) {
        let separation = self.separation + self.relative(bodies, Body::shift_at).dot(self.normal);
        let (target_speed, impulse_scale) = if separation > 0.0 {
            // A point within the margin may close its gap, and no more.
            (-separation / substep, 1.0)
        } else if undo_overlap {
            let spring = STIFFNESS * (STIFFNESS + 2.0 * DAMPING_RATIO);
            let speed = -separation / substep * STIFFNESS * STIFFNESS / spring;
            (speed.min(MAX_PUSH_OUT), spring / (1.0 + spring))
        } else {
            (0.0, 1.0)
        };
        let speed = self.relative(bodies, Body::velocity_at).dot(self.normal);
        let inverse_mass = self.inverse_effective_mass(bodies, self.normal);
        let wanted = self.impulse.normal + (target_speed - speed) / inverse_mass;
        let normal = (impulse_scale * wanted).max(0.0);
        self.push(bodies, self.normal * (normal - self.impulse.normal));

        let slip = self.relative(bodies, Body::velocity_at).reject_from_normalized(self.normal);
        let mass = self.inverse_effective_mass(bodies, slip.normalize_or_zero()).recip();
        let wanted = self.impulse.friction - slip * mass;
        let friction = wanted.normalize_or_zero() * wanted.length().min(FRICTION * normal);
        self.push(bodies, friction - self.impulse.friction);
        self.impulse = Impulse { normal, friction };
    }

    /// B's value at the point, less A's.
    #[inline]
    fn relative(&self, bodies: &[Body], value: impl Fn(&Body, Vec3) -> Vec3) -> Vec3 {
        value(&bodies[self.pair.b as usize], self.arms[1])
            - value(&bodies[self.pair.a as usize], self.arms[0])
    }

    #[inline]
    fn inverse_effective_mass(&self, bodies: &[Body], direction: Vec3) -> f32 {
        bodies[self.pair.a as usize].inverse_effective_mass(self.arms[0], direction)
            + bodies[self.pair.b as usize].inverse_effective_mass(self.arms[1], direction)
    }

    #[inline]
    fn push(&self, bodies: &mut [Body], impulse: Vec3) {
        bodies[self.pair.a as usize].push(self.arms[0], -impulse);
        bodies[self.pair.b as usize].push(self.arms[1], impulse);
    }
}

fn span<const D: usize>(from: &Pose<D>, to: &Pose<D>) -> Vec3 {
    to_3d(to.position()) - to_3d(from.position())
}
