//! Conservative advancement for shapes that move and turn, as the scalar crate does it.
//!
//! Let the cores be g apart along n, with `clearance` = g - target. Mirtich's bound gives a safe step
//! from B's relative velocity v and the greatest speed u at which turning moves any points:
//!
//! ```text
//! plain step = clearance / (u - n . v)
//! ```
//!
//! That converges slowly, so the axis turns with the nearest features, as n + s n'. After a step s,
//!
//! ```text
//! clearance(s) >= f(s) - bend s^2
//! ```
//!
//! where `bend` comes from the accelerations. f is the least of a linear function for each two points,
//! so it is concave and above its chord. One support point at the end of a step thus proves all of it.

use collide8_geometry::Sweep;

use crate::kernels::enter_ball;
use crate::lanes::{Floats, LANES, Lanes, Mask, Picked, Rotations, Vectors};
use crate::narrow::block::{Block, Entries, Poses};
use crate::narrow::cores::Cores;
use crate::narrow::nearest::{Features, NearestSolver};
use crate::narrow::pairs::Collider;

/// Eight [`Sweep`]s. An angular vector has one component in 2D, as a rotation has.
struct Motions<L: Lanes, const D: usize> {
    local_center: Vectors<L, D>,
    /// Where the centre starts, from the shape's own starting position, and how far it moves.
    center: Vectors<L, D>,
    velocity: Vectors<L, D>,
    /// Unit quaternions on the shorter arc; in 2D, complex numbers of half the angle.
    ends: [Rotations<L, D>; 2],
    /// The fixed axis in the shape's frame, times twice the sine of half the whole angle.
    spin: Vectors<L, D>,
    /// The greatest speed and acceleration, from turning, of any point of the core.
    max_speed: Floats<L>,
    max_acceleration: Floats<L>,
    /// How far the shape reaches from its centre.
    reach: Floats<L>,
    is_valid: Mask<L>,
    /// Not so at a half turn, where rounding would pick the way round.
    has_one_way: Mask<L>,
    position: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> Motions<L, D> {
    #[inline(always)]
    fn load(
        colliders: &Picked<'_, Collider<'_, D, Sweep<D>>>,
        start: &Poses<L, D>,
        cores: &Cores<'_, L, D>,
    ) -> Self {
        let (mut sweeps, mut centers) = ([colliders.get(0).1; LANES], [[0.0; 4]; LANES]);
        for lane in 0..LANES {
            sweeps[lane] = colliders.get(lane).1;
            centers[lane][..D].copy_from_slice(&sweeps[lane].local_center());
        }
        let end = Poses::<L, D>::load(
            #[inline(always)]
            |lane| sweeps[lane].end(),
        );
        let local_center = Vectors::read(&Floats::to_columns(centers));
        let (mut center, mut velocity) = (Vectors::zero(), end.position - start.position);
        // Most shapes turn about their origin, and need no matrices here.
        let is_off_center = !local_center.largest_component().eq(0.0);
        if is_off_center.any() {
            center = start.rotation.matrices().rotate(local_center).only(is_off_center);
            let swung = velocity + (end.rotation.matrices().rotate(local_center) - center);
            velocity = Vectors::select(is_off_center, swung, velocity);
        }

        let (first, last) = (start.rotation.unit_half(), end.rotation.unit_half());
        let turn = first.relative(last);
        let (last, spin) = (
            last.negated_where(turn.real.lt(0.0)),
            turn.imaginary.negated_where(turn.real.lt(0.0)) * 2.0,
        );
        // The rate is |spin| / |q|², and |q|² falls from 1 to (1 + cosine) / 2 halfway.
        let max_inverse_norm = Floats::splat(2.0) / (turn.real.abs() + 1.0);
        let max_rate = spin.length() * max_inverse_norm;
        let arm = cores.reach + local_center.length();
        Self {
            local_center,
            center,
            velocity,
            ends: [first, last],
            spin,
            max_speed: max_rate * arm,
            max_acceleration: max_rate
                * arm
                * (max_rate + (-turn.real.abs() + 1.0).abs() * max_inverse_norm * 2.0),
            reach: arm + cores.radius,
            is_valid: end.is_valid() & local_center.is_in_range(),
            has_one_way: turn.real.abs().gt(1e-3),
            position: start.position,
        }
    }
}

/// The motion of a block's pairs.
pub struct PairMotion<L: Lanes, const D: usize> {
    motions: [Motions<L, D>; 2],
    /// From A's centre to B's at the start, and how that changes, in world axes.
    between: Vectors<L, D>,
    velocity: Vectors<L, D>,
    /// How far this frame is from the caller's A at the start.
    shift: Vectors<L, D>,
    /// The angular velocities at the current time, in A's frame.
    turns: [Vectors<L, D>; 2],
}

impl<L: Lanes, const D: usize> PairMotion<L, D> {
    pub fn load(entries: &Entries<'_, D, Sweep<D>>, block: &mut Block<'_, L, D>) -> Self {
        L::enter(
            #[inline(always)]
            || {
                let motion = Self::without_turns(entries, block);
                let [a, b] = &motion.motions;
                block.live = block.live & a.has_one_way & b.has_one_way;
                motion
            },
        )
    }

    /// As much as the bounding balls need. It inlines, so that the turns are never worked out.
    #[inline(always)]
    pub fn without_turns(entries: &Entries<'_, D, Sweep<D>>, block: &mut Block<'_, L, D>) -> Self {
        let a = Motions::load(&Picked::new(entries, block.tags), &block.starts[0], &block.a);
        let b = Motions::load(&Picked::new(entries, block.tags ^ 1), &block.starts[1], &block.b);
        let between = (b.position - a.position) + (b.center - a.center);
        let velocity = b.velocity - a.velocity;
        block.live = block.live & a.is_valid & b.is_valid;
        // About a centre on its surface a shape reaches twice its size, too far to count in full.
        block.grow_to(a.reach.greater(b.reach) * 0.75);
        Self { motions: [a, b], between, velocity, shift: block.shift, turns: [Vectors::zero(); 2] }
    }

    /// The gap between the shapes' bounding balls at the start, and the offset of its middle.
    #[inline(always)]
    pub fn gap_of_balls(&self, block: &Block<'_, L, D>) -> (Floats<L>, Vectors<L, D>) {
        let ([a, b], distance) = (&self.motions, self.between.length());
        let gap = distance - (a.reach + b.reach);
        (gap, block.shift + a.center + self.between * ((a.reach + gap * 0.5) / distance))
    }

    /// Whether the shapes' bounding balls ever come within `gap` of each other, and a time that is
    /// no later than the first; also the direction between their centres then.
    #[inline(always)]
    pub fn meet_balls(
        &self,
        gap: Floats<L>,
        end: Floats<L>,
    ) -> (Mask<L>, Floats<L>, Vectors<L, D>) {
        meet_balls(
            self.between,
            self.velocity,
            self.motions[0].reach + self.motions[1].reach + gap,
            end,
        )
    }

    /// Puts the block's shapes where they are at `time`.
    pub fn move_to(&mut self, time: Floats<L>, block: &mut Block<'_, L, D>) {
        L::enter(
            #[inline(always)]
            || {
                let [a, b] = &self.motions;
                let blends = [a.ends[0].blend(a.ends[1], time), b.ends[0].blend(b.ends[1], time)];
                block.place(
                    blends[0].matrices_of_halves(),
                    blends[0].relative(blends[1]).matrices_of_halves(),
                    self.between + self.velocity * time,
                );
                block.translation =
                    block.translation + a.local_center - block.rotation.rotate(b.local_center);
                block.shift =
                    self.shift + a.center + a.velocity * time - block.frame.rotate(a.local_center);
                let spin_of_b = if D == 2 { b.spin } else { block.rotation.rotate(b.spin) };
                self.turns =
                    [a.spin / blends[0].norm_squared(), spin_of_b / blends[1].norm_squared()];
            },
        );
    }

    /// A step, up to `limit`, throughout which the cores stay `target` apart or more; and the
    /// normal at its end, in A's frame then and not quite of unit length.
    pub fn safe_step(
        &self,
        block: &Block<'_, L, D>,
        solver: &NearestSolver<L, D>,
        live: Mask<L>,
        target: Floats<L>,
        limit: Floats<L>,
    ) -> (Floats<L>, Vectors<L, D>) {
        L::enter(
            #[inline(always)]
            || {
                let ([a, b], normal, clearance) =
                    (&self.motions, solver.bounds().normal, solver.bounds().lower - target);
                let velocity = block.frame.unrotate(self.velocity);
                let turning_speed = a.max_speed + b.max_speed;
                let plain =
                    (clearance / (turning_speed - normal.dot(velocity)).greater(0.0)).lesser(limit);

                let counter_turns =
                    [cross_spin(normal, self.turns[0]), cross_spin(normal, self.turns[1])];
                let Features { points: nearest, spans } = solver.features(block);
                let turn = turn_of_normal(spans, counter_turns);
                let turning = turn.length();
                let curve = (a.max_acceleration + b.max_acceleration) * (limit * turning + 1.0)
                    + turning_speed * turning * 2.0;
                // The axis also grows, by at most s² |n'|² / 2, and the target with it.
                let bend =
                    ((curve + target * turning * turning) * 0.5 - turn.dot(velocity)).greater(0.0);
                let (drift_a, drift_b) = (turn + counter_turns[0], turn + counter_turns[1]);
                let (center_a, center_b) = (a.local_center, block.place_point(b.local_center));
                let drift = normal.dot(velocity) + turn.dot(center_b - center_a);
                let slopes = Slopes {
                    common: drift - drift_b.dot(center_b) + drift_a.dot(center_a),
                    drifts: [drift_a, drift_b],
                };

                let (mut trial, mut safe) = (
                    first_root(clearance, slopes.between(nearest), bend).lesser(limit),
                    Floats::zero(),
                );
                let mut unsure = live & trial.gt(plain);
                for _ in 0..2 {
                    if !unsure.any() {
                        break;
                    }
                    let bits = unsure.bits();
                    let on_a = block.a.support(normal + drift_a * trial, bits).point;
                    let against_b = block.rotation.unrotate(-(normal + drift_b * trial));
                    let on_b = block.place_point(block.b.support(against_b, bits).point);
                    let (height, slope) =
                        (normal.dot(on_b - on_a) - target, slopes.between([on_a, on_b]));
                    let chord = slope + (height - clearance) / trial;
                    safe =
                        first_root(clearance, chord, bend).lesser(trial).only(unsure).greater(safe);
                    // Where other points have come in between, try again where their line reaches the target.
                    unsure = unsure & safe.lt(trial * 0.75);
                    trial = first_root(height, slope, bend).lesser(trial);
                }
                let is_turning = safe.ge(plain);
                (
                    safe.greater(plain),
                    normal + Vectors::select(is_turning, drift_a * safe, counter_turns[0] * plain),
                )
            },
        )
    }
}

/// How fast the gap between any two points grows along a turning axis.
struct Slopes<L: Lanes, const D: usize> {
    common: Floats<L>,
    /// How the axis turns, as each shape sees it.
    drifts: [Vectors<L, D>; 2],
}

impl<L: Lanes, const D: usize> Slopes<L, D> {
    #[inline(always)]
    fn between(&self, [on_a, on_b]: [Vectors<L, D>; 2]) -> Floats<L> {
        self.common + self.drifts[1].dot(on_b) - self.drifts[0].dot(on_a)
    }
}

/// Whether a point may come within `reach` of the origin by time `end`, and when and where it does.
/// The time is 0 if it starts there.
#[inline(always)]
pub fn meet_balls<L: Lanes, const D: usize>(
    start: Vectors<L, D>,
    velocity: Vectors<L, D>,
    reach: Floats<L>,
    end: Floats<L>,
) -> (Mask<L>, Floats<L>, Vectors<L, D>) {
    let starts_outside = start.length().gt(reach * (1.0 + 4.0 * f32::EPSILON));
    let (enters, time, normal) = enter_ball(start, velocity, reach, end);
    (enters | !starts_outside, time.only(starts_outside), normal.only(starts_outside))
}

/// `a × b`, for an angular `b`.
#[inline(always)]
fn cross_spin<L: Lanes, const D: usize>(a: Vectors<L, D>, b: Vectors<L, D>) -> Vectors<L, D> {
    if D == 2 { -a.perpendicular() * b[0] } else { a.cross(b) }
}

/// The least n' for which n stays normal to each span e of the nearest features: n' · e = -n · e'.
#[inline(always)]
fn turn_of_normal<L: Lanes, const D: usize>(
    spans: [[Vectors<L, D>; 2]; 2],
    counter_turns: [Vectors<L, D>; 2],
) -> Vectors<L, D> {
    let [mut turn, mut across, mut dual] = [Vectors::zero(); 3];
    for &[of_a, of_b] in &spans[..D - 1] {
        let (edge, rate) = (of_b - of_a, counter_turns[0].dot(of_a) - counter_turns[1].dot(of_b));
        // Turning at right angles to the earlier edge leaves its rate as it was.
        across = edge - across * edge.dot(dual);
        dual = across * across.inverse_square();
        turn = turn + dual * (rate - turn.dot(edge));
    }
    turn
}

/// The least s >= 0 at which `height + slope * s - bend * s²` is no longer positive, for a `bend`
/// of zero or more. It is 0 if any input is NaN.
#[inline(always)]
fn first_root<L: Lanes>(height: Floats<L>, slope: Floats<L>, bend: Floats<L>) -> Floats<L> {
    let spread = (slope * slope + bend * height * 4.0).sqrt() + slope.abs();
    let falls = slope.le(0.0);
    (falls.select(height * 2.0, spread) / falls.select(spread, bend * 2.0))
        .greater(0.0)
        .only(height.gt(0.0))
}
