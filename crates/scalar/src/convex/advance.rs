//! Conservative advancement: how far two turning shapes can safely go.
//!
//! Along an axis n, the cores are as far apart as the least n · (b - a) over their points. Let the
//! axis turn, as n + s n'. For each two points, that product after a step s is a line in s, to within
//! a multiple of s² that the spins bound. The least of the lines is concave, so it stays above its
//! chord, and one support point at the end of a step bounds all of it.
//!
//! Any n' is safe. The one that keeps n normal to the nearest features makes the first line a tangent
//! of the true distance, so the steps converge as Newton's do.

use core::array::from_fn;

use collide8_geometry::QueryError;
use collide8_geometry::internal::math::{Motion, Real, Vector};
use collide8_geometry::internal::shapes::{Core, corner};

use super::pair::{Gap, ShapePair};
use super::simplex::Simplex;
use crate::precise::vector::{Wide, cross};

/// Bounds on the turning of one core. A blend of two quaternions turns about a fixed axis.
pub struct Spin<const D: usize> {
    /// In the shape's frame; of unit length, or zero.
    axis: Wide<3>,
    /// The sine of half the whole angle.
    sine: f64,
    /// The largest angular speed.
    max_rate: f64,
    /// The largest acceleration of a point at unit distance from the axis.
    max_acceleration: f64,
    /// How far the core reaches from the axis.
    arm: f64,
    /// How far it reaches from the centre.
    pub reach: f64,
}

impl<const D: usize> Spin<D> {
    /// `None` if a user's shape gives an invalid point.
    #[inline(always)]
    pub fn new(core: &Core<D>, motion: &Motion<D>) -> Option<Self> {
        let [first, last] = motion.quaternions;
        let (from, to) = (first.resized::<3>(), last.resized::<3>());
        let turn = to * first[3] - from * last[3] - from.cross(to);
        let (sine, cosine) = (turn.length(), first.dot(last));
        let axis = if sine > 0.0 { turn * (1.0 / sine) } else { Vector::ZERO };
        // The rate is 2 sine / |q|², and |q|² falls from 1 to (1 + cosine) / 2 halfway.
        let peak = 2.0 / (1.0 + cosine);
        let max_rate = 2.0 * sine * peak;
        let max_acceleration = max_rate * (max_rate + 2.0 * (1.0 - cosine).abs() * peak);
        let [arm, reach] = extents(core, motion.local_center, axis)?;
        Some(Self { axis, sine, max_rate, max_acceleration, arm, reach })
    }
}

/// How far a core reaches from the line through `center` along `axis`, and from `center`.
#[inline(always)]
fn extents<const D: usize>(core: &Core<D>, center: Wide<D>, axis: Wide<3>) -> Option<[f64; 2]> {
    let (mut arm, mut reach, mut radius) = (0.0, 0.0, 0.0);
    let mut include = |point: Wide<D>| {
        let offset = point - center;
        reach = offset.length_squared().greater(reach);
        arm =
            if D == 2 { reach } else { axis.cross(offset.resized()).length_squared().greater(arm) };
    };
    match *core {
        Core::Point(point) => include(point),
        Core::Points(points) => points.iter().for_each(|&point| include(Vector(point).widened())),
        Core::Hull(hull) => {
            hull.vertices().iter().for_each(|&point| include(Vector(point).widened()))
        }
        Core::Cuboid(half) => (0..1 << D).for_each(|index| include(corner(half, index))),
        Core::Curved(curved) => {
            let ends;
            (ends, radius) = curved.bounding_capsule();
            ends.into_iter().for_each(include);
        }
        Core::Custom(_) => {
            let (mut low, mut high) = (Wide::<D>::ZERO, Wide::<D>::ZERO);
            for k in 0..D {
                low[k] = core.support(Vector::along(k, -1.0))?.1[k];
                high[k] = core.support(Vector::along(k, 1.0))?.1[k];
            }
            (0..1 << D).for_each(|index| include((low + high + corner(high - low, index)) * 0.5));
        }
    }
    Some([arm.root() + radius, reach.root() + radius])
}

/// `a × b`, for a `b` that is along z in 2D.
#[inline(always)]
fn cross_spin<const D: usize>(a: Wide<D>, b: Wide<3>) -> Wide<D> {
    if D == 2 {
        Vector([a[1] * b[2], -a[0] * b[2]]).resized()
    } else {
        a.resized::<3>().cross(b).resized()
    }
}

/// The motion of a pair at one time, in A's frame at that time.
pub struct Instant<'a, const D: usize> {
    pair: &'a ShapePair<'a, D>,
    spins: &'a [Spin<D>; 2],
    axes: [Wide<3>; 2],
    /// The angular velocities.
    turns: [Wide<3>; 2],
    centers: [Wide<D>; 2],
    /// Of B's centre, relative to A's.
    velocity: Wide<D>,
}

impl<'a, const D: usize> Instant<'a, D> {
    #[inline(always)]
    pub fn new(
        pair: &'a ShapePair<'a, D>,
        motions: &[Motion<D>; 2],
        spins: &'a [Spin<D>; 2],
        time: f64,
    ) -> Self {
        let axis_b = if D == 2 {
            spins[1].axis
        } else {
            pair.rotation.rotate(spins[1].axis.resized()).resized()
        };
        let axes = [spins[0].axis, axis_b];
        let turns =
            from_fn(|i| axes[i] * (2.0 * spins[i].sine / motions[i].blend(time).length_squared()));
        let centers = [motions[0].local_center, pair.place(motions[1].local_center)];
        let velocity = pair.frame.unrotate(motions[1].velocity - motions[0].velocity);
        Self { pair, spins, axes, turns, centers, velocity }
    }

    /// A step, up to `limit`, throughout which the cores stay `target` apart or more.
    ///
    /// `gap` and `simplex` are what GJK found. `is_slow` spends more on finding a long step.
    #[inline(always)]
    pub fn safe_step(
        &self,
        gap: &Gap<D>,
        simplex: &Simplex<D>,
        target: f64,
        limit: f64,
        is_slow: bool,
    ) -> Result<f64, QueryError> {
        let (normal, clearance) = (gap.normal, gap.separation - target);
        let turning_speed =
            |i: usize| self.spins[i].max_rate * self.spins[i].arm * self.across(i, normal);
        let closing = turning_speed(0) + turning_speed(1) - normal.dot(self.velocity);
        if closing * limit <= clearance {
            return Ok(limit);
        }
        let mut step = clearance / closing;
        step = self
            .turning_step(gap, self.turn_of_normal(normal, simplex), target, limit)?
            .greater(step);
        if is_slow {
            // Between curved or nearly parallel features, an axis fixed to one shape does better.
            for turn in self.turns {
                step =
                    self.turning_step(gap, -cross_spin(normal, turn), target, limit)?.greater(step);
            }
        }
        Ok(step)
    }

    /// The length of the part of `v` that is at right angles to a shape's axis.
    #[inline(always)]
    fn across(&self, shape: usize, v: Wide<D>) -> f64 {
        if D == 2 { v.length() } else { cross_spin(v, self.axes[shape]).length() }
    }

    /// The least n' for which n stays normal to each edge e of the simplex: n' · e = -n · e'.
    #[inline(always)]
    fn turn_of_normal(&self, normal: Wide<D>, simplex: &Simplex<D>) -> Wide<D> {
        let vertices = simplex.vertices();
        let edge = |i: usize| {
            let edge = vertices[i].difference - vertices[0].difference;
            let of_a = vertices[i].a - vertices[0].a;
            let rate = cross_spin(normal, self.turns[0]).dot(of_a)
                - cross_spin(normal, self.turns[1]).dot(of_a - edge);
            (edge, -rate)
        };
        match vertices.len() {
            2 => {
                let (edge, rate) = edge(1);
                edge * (rate / edge.length_squared())
            }
            3 if D == 3 => {
                let ((first, first_rate), (second, second_rate)) = (edge(1), edge(2));
                let area = cross(first, second);
                cross_spin(second * first_rate - first * second_rate, area) / area.length_squared()
            }
            _ => Vector::ZERO,
        }
    }

    /// A safe step along an axis that turns at the rate `turn`.
    fn turning_step(
        &self,
        gap: &Gap<D>,
        turn: Wide<D>,
        target: f64,
        limit: f64,
    ) -> Result<f64, QueryError> {
        let (normal, clearance) = (gap.normal, gap.separation - target);
        let acceleration = |i: usize| {
            let (spin, turning) = (&self.spins[i], self.across(i, turn));
            let longest = self.across(i, normal) + limit * turning;
            spin.arm * (spin.max_acceleration * longest + 2.0 * spin.max_rate * turning)
        };
        // The axis also grows, by at most s² |n'|² / 2, and the target with it.
        let curvature = 0.5 * (acceleration(0) + acceleration(1) + target * turn.length_squared())
            - turn.dot(self.velocity);
        let curvature = curvature.greater(0.0);
        let [drift_a, drift_b] = self.turns.map(|spin| turn + cross_spin(normal, spin));
        let [center_a, center_b] = self.centers;
        let drift = normal.dot(self.velocity) + turn.dot(center_b - center_a);
        let slope_of =
            |a: Wide<D>, b: Wide<D>| drift + drift_b.dot(b - center_b) - drift_a.dot(a - center_a);

        let tangent = slope_of(gap.witness, gap.witness + normal * gap.separation);
        let (mut trial, mut safe) = (first_root(clearance, tangent, curvature).lesser(limit), 0.0);
        for _ in 0..4 {
            let vertex =
                self.pair.support_apart(normal + drift_a * trial, normal + drift_b * trial)?;
            let height = -normal.dot(vertex.difference) - target;
            let slope = slope_of(vertex.a, vertex.a - vertex.difference);
            let chord = slope + (height - clearance) / trial;
            safe = first_root(clearance, chord, curvature).lesser(trial).greater(safe);
            if safe >= 0.75 * trial {
                break;
            }
            // Other points have come in between. Try again where their line reaches zero.
            trial = first_root(height, slope, curvature).lesser(trial);
        }
        Ok(safe)
    }
}

/// The least s >= 0 at which `height + slope * s - curvature * s²` is no longer positive, for a `curvature`
/// of zero or more. It is 0 if any input is NaN.
#[inline(always)]
fn first_root(height: f64, slope: f64, curvature: f64) -> f64 {
    let root_plus_slope = (slope * slope + 4.0 * curvature * height).root() + slope.abs();
    let (above, below) = if slope < 0.0 {
        (2.0 * height, root_plus_slope)
    } else {
        (root_plus_slope, 2.0 * curvature)
    };
    if height > 0.0 && root_plus_slope == 0.0 {
        f64::INFINITY
    } else if height > 0.0 {
        (above / below).greater(0.0)
    } else {
        0.0
    }
}
