//! The stages of a ray or shape cast.
//!
//! Unrounded polygons and boxes sweep their separating axes, and balls solve a quadratic. The rest go
//! by conservative advancement, as in van den Bergen's GJK ray cast. If B moves by v, and the cores are
//! g apart along n, they cannot touch for a time of
//!
//! ```text
//! (g - radii) / -(n . v)
//! ```
//!
//! Taking that step along the normal of the nearest points is Newton's method on the distance. The
//! distance is convex in time, so no step goes too far.

use collide8_geometry::Pose;
use collide8_geometry::internal::math::Vector;

use super::advancement::meet_balls;
use super::capsule_cast::{normal_of_edges, normal_of_face};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Notes, Queue, Verdict};
use crate::narrow::manifold::ManifoldBuilder;
use crate::narrow::nearest::{NearestSolver, Termination};
use crate::narrow::route::{Axes, CastStart};
use crate::narrow::sat::{Axis, for_each_axis};

/// A block takes this many steps, and then the pairs that need more are packed together again.
const STEPS_IN_A_PASS: usize = 5;
const MAX_PASSES: usize = 5;
/// A step is taken as soon as it would cover a share of the distance: 1 / (1 + this).
const SLACK: f32 = 3.0;
/// A miss must clear by this times the tolerance: both the gap and the way that closes it are rounded.
const CLEARANCE: f32 = 4.0;

/// A first touch, in world axes. The normal is zero for a start in overlap.
pub struct Touch<const D: usize> {
    /// That of the pair in its job.
    pub position: usize,
    pub normal: Vector<D>,
    pub fraction: f32,
    pub origin: Vector<D>,
    pub offset: Vector<D>,
    pub iterations: u32,
}

/// Eight of those, a lane to a column.
pub struct Touches<const D: usize> {
    positions: [u32; LANES],
    normals: [[f32; LANES]; D],
    fractions: [f32; LANES],
    origins: [[f32; LANES]; D],
    offsets: [[f32; LANES]; D],
    iterations: [u32; LANES],
}

impl<const D: usize> Touches<D> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Touch<D> {
        let lane = lane % LANES;
        let vector = |axes: &[[f32; LANES]; D]| Vector(core::array::from_fn(|k| axes[k][lane]));
        Touch {
            position: self.positions[lane] as usize,
            normal: vector(&self.normals),
            fraction: self.fractions[lane],
            origin: vector(&self.origins),
            offset: vector(&self.offsets),
            iterations: self.iterations[lane],
        }
    }
}

/// What ray casts and shape casts differ in. It is dynamic, so that they share their stages.
pub trait Caster<const D: usize> {
    /// The translation and then the maximum fraction of the pairs at these positions.
    fn motions(&self, positions: &[u32; LANES]) -> [[f32; 4]; LANES];
    /// Whether a start in overlap is simply a hit at fraction 0.
    fn reports_start(&self) -> bool;
    /// Writes the hit of each lane whose bit is set.
    fn write(&mut self, touches: &Touches<D>, lanes: u8);
}

/// The motion of a block's B, relative to its A.
struct Motion<L: Lanes, const D: usize> {
    start: Vectors<L, D>,
    velocity: Vectors<L, D>,
    end: Floats<L>,
    /// How this frame moves in the world, where it is the caller's B.
    drift: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> Motion<L, D> {
    #[inline(always)]
    fn load(caster: &dyn Caster<D>, block: &mut Block<'_, L, D>) -> Self {
        let motion = Self::in_world_axes(caster, block);
        Self { velocity: block.frame.unrotate(motion.velocity), ..motion }
    }

    #[inline(always)]
    fn in_world_axes(caster: &dyn Caster<D>, block: &mut Block<'_, L, D>) -> Self {
        let columns = Floats::to_columns(caster.motions(&block.positions()));
        let (translation, end) = (Vectors::read(&columns), columns[3]);
        block.live = block.live & translation.is_in_range() & end.ge(0.0);
        Self {
            start: block.translation,
            velocity: translation.negated_where(block.flipped),
            end: end.lesser(f32::MAX),
            drift: translation.only(block.flipped),
        }
    }

    /// Whether the `gap` at `time`, which shrinks at the rate `closing`, surely lasts to the end.
    #[inline(always)]
    fn clears(
        &self,
        block: &Block<'_, L, D>,
        gap: Floats<L>,
        closing: Floats<L>,
        time: Floats<L>,
    ) -> Mask<L> {
        (gap - block.tolerance * CLEARANCE).gt(closing.greater(0.0) * (self.end - time))
    }

    #[inline(always)]
    fn move_to(&self, time: Floats<L>, block: &mut Block<'_, L, D>) {
        block.translation = self.start + self.velocity * time;
    }
}

/// The touches of a block, in its frame.
struct BlockHits<L: Lanes, const D: usize> {
    lanes: Mask<L>,
    normal: Vectors<L, D>,
    time: Floats<L>,
    point: Vectors<L, D>,
    iterations: Ints<L>,
}

impl<L: Lanes, const D: usize> BlockHits<L, D> {
    #[inline(always)]
    fn write(&self, block: &Block<'_, L, D>, motion: &Motion<L, D>, caster: &mut dyn Caster<D>) {
        if !self.lanes.any() {
            return;
        }
        let normal = block.world_normal(self.normal).only(self.time.gt(0.0));
        let offset = block.world_offset(self.point) + motion.drift * self.time;
        let touches = Touches {
            positions: block.positions(),
            normals: to_arrays(normal),
            fractions: self.time.to_array(),
            origins: to_arrays(block.origin),
            offsets: to_arrays(offset),
            iterations: self.iterations.to_array(),
        };
        caster.write(&touches, self.lanes.bits());
    }
}

#[inline(always)]
fn to_arrays<L: Lanes, const D: usize>(vectors: Vectors<L, D>) -> [[f32; LANES]; D] {
    let mut arrays = [[0.0; LANES]; D];
    for k in 0..D {
        arrays[k] = vectors[k].to_array();
    }
    arrays
}

/// Answers what it can of the pairs in `queue`, and leaves the rest there.
pub fn cast<L: Lanes, const D: usize>(
    caster: &mut dyn Caster<D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let (route, mut under_way) = (job.route(), Queue::new());
    skip_ahead(caster, job, queue);
    if let Some(axes) = route.deciding_axes() {
        queue.take_from(job.passed);
        skip_ahead_by_sat(caster, job, queue, axes);
        under_way.take_from(job.passed);
        if !route.has_point() {
            find_touches_by_clipping(caster, job, &mut under_way);
        }
    } else {
        under_way.take_from(job.passed);
    }
    advance_in_passes(caster, job, queue, &mut under_way);
}

/// Settles the sure misses, and passes on a time before which the others do not touch. Pairs that
/// start too close for that stay in `queue`.
#[inline(never)]
fn skip_ahead<L: Lanes, const D: usize>(
    caster: &dyn Caster<D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    match job.route().cast_start::<D>() {
        CastStart::Balls => job.run(
            queue,
            #[inline(always)]
            |block, notes| {
                let motion = Motion::load(caster, block);
                sweep_balls(block, &motion).pass_on(block, notes)
            },
        ),
        CastStart::Capsules => job.run(
            queue,
            #[inline(always)]
            |block, notes| {
                let motion = Motion::load(caster, block);
                sweep_capsules(block, &motion).pass_on(block, notes)
            },
        ),
        CastStart::BoundingBalls => job.run_on_balls(
            queue,
            #[inline(always)]
            |block, notes| {
                let motion = Motion::in_world_axes(caster, block);
                // Stopping well short leaves GJK a clear gap to measure.
                let reach = block.a.reach + block.b.reach + block.radii + block.tolerance * 64.0;
                let (meets, time, _) = meet_balls(motion.start, motion.velocity, reach, motion.end);
                Skip { misses: !meets, time, normal: Vectors::zero() }.pass_on(block, notes)
            },
        ),
        CastStart::None => {}
    }
}

/// The same by sweeping the separating axes, which gives the time of the touch itself.
#[inline(never)]
fn skip_ahead_by_sat<L: Lanes, const D: usize>(
    caster: &dyn Caster<D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    axes: Axes,
) {
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let motion = Motion::load(caster, block);
            let skip = sweep_axes(block, axes, &motion);
            let verdict = skip.pass_on(block, notes);
            Verdict { passed: verdict.passed & skip.time.le(motion.end), ..verdict }
        },
    );
}

/// Answers the pairs that touch at the time and along the normal that the SAT found.
#[inline(never)]
fn find_touches_by_clipping<L: Lanes, const D: usize>(
    caster: &mut dyn Caster<D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let mut builder = ManifoldBuilder::new();
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            let (motion, (normal, time)) = (Motion::load(caster, block), notes.read(block));
            motion.move_to(time, block);
            block.load_normals();
            let axis = Axis { normal, gap: Floats::zero() };
            let touches = builder.build(block, &axis, block.tolerance * 2.0, 1);
            let (lanes, point) = (touches.is_found, touches.middles[0]);
            BlockHits { lanes, normal, time, point, iterations: Ints::splat(0) }
                .write(block, &motion, caster);
            Verdict::answered(lanes)
        },
    );
}

/// Advances the pairs of `queue` from their start, and those `under_way` from their notes. Those that
/// get no answer end up in `queue`.
#[inline(never)]
fn advance_in_passes<L: Lanes, const D: usize>(
    caster: &mut dyn Caster<D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    under_way: &mut Queue,
) {
    let (mut solver, reports_start) =
        (NearestSolver::new(job.route().nearest), caster.reports_start());
    for pass in 0..MAX_PASSES {
        let is_fresh = pass == 0;
        job.run(
            if is_fresh { &mut *queue } else { &mut *under_way },
            #[inline(always)]
            |block, notes| {
                let motion = Motion::load(caster, block);
                let from =
                    if is_fresh { (Vectors::zero(), Floats::zero()) } else { notes.read(block) };
                let (hits, verdict) =
                    advance(block, notes, &mut solver, &motion, from, reports_start);
                hits.write(block, &motion, caster);
                verdict
            },
        );
        if !is_fresh {
            queue.take_from(under_way);
        }
        under_way.take_from(job.passed);
    }
    queue.take_from(under_way);
}

/// How far a cast can skip ahead.
struct Skip<L: Lanes, const D: usize> {
    /// The lanes that surely never touch.
    misses: Mask<L>,
    /// For the others, a time before which they do not; 0 if they start too close to tell.
    time: Floats<L>,
    /// The axis that parts them until then, or zero.
    normal: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> Skip<L, D> {
    #[inline(always)]
    fn pass_on(&self, block: &Block<'_, L, D>, notes: &mut Notes<'_, D>) -> Verdict<L> {
        notes.write(block, self.normal, self.time);
        let passed = block.live & !self.misses & self.time.gt(0.0);
        Verdict { answered: block.live & self.misses, passed }
    }
}

/// The swept SAT: along each axis the cores overlap for an interval of time, and they touch when the
/// last interval begins, unless another has ended by then.
#[inline(always)]
fn sweep_axes<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    axes: Axes,
    motion: &Motion<L, D>,
) -> Skip<L, D> {
    let (mut time, mut normal) = (Floats::zero(), Vectors::zero());
    // While every gap is within the clearance, a hit cannot be ruled out.
    let (mut earliest, mut latest, clearance) =
        (Floats::zero(), motion.end, block.tolerance * CLEARANCE);
    for_each_axis(
        block,
        axes,
        #[inline(always)]
        |axis| {
            let speed = axis.normal.dot(motion.velocity);
            let (closes, per_gap) = (speed.lt(0.0), Floats::splat(1.0) / speed.abs());
            let (enters, crosses) =
                ((axis.gap * per_gap).only(closes), (axis.gap - clearance) * per_gap);
            normal = Vectors::select(enters.gt(time), axis.normal, normal);
            time = enters.greater(time);
            earliest = crosses.only(closes).greater(earliest);
            latest = (-crosses).nan_where(closes).lesser(latest);
        },
    );
    Skip { misses: earliest.gt(latest), time: time.only(earliest.gt(0.0)), normal }
}

/// As [`sweep_axes`], along the normals that are likeliest for two capsules.
#[inline(always)]
fn sweep_capsules<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    motion: &Motion<L, D>,
) -> Skip<L, D> {
    let (mut misses, mut time, mut normal) = (Mask::none(), Floats::zero(), Vectors::zero());
    let mut guesses = [normal_of_edges(block, motion.velocity); 2];
    if D == 3 {
        guesses[1] = normal_of_face(block, motion.velocity);
    }
    for &guess in &guesses[..D - 1] {
        let gap = block.extent_of_b(guess)[0] - block.a.extent(guess)[1] - block.radii;
        let closing = -guess.dot(motion.velocity);
        misses = misses | motion.clears(block, gap, closing, Floats::zero());
        let enters = motion.end.lesser(gap / closing).only(gap.gt(block.tolerance * 2.0));
        normal = Vectors::select(enters.gt(time), guess, normal);
        time = enters.greater(time);
    }
    Skip { misses, time, normal }
}

/// The same for two balls, as a ray against one.
#[inline(always)]
fn sweep_balls<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    motion: &Motion<L, D>,
) -> Skip<L, D> {
    // Balls that are wider by the clearance decide a miss, and the true ones give the time if they meet.
    let start = block.place_point(block.b.points[0]) - block.a.points[0];
    let (may_meet, early, normal) =
        meet_balls(start, motion.velocity, block.radii + block.tolerance * CLEARANCE, motion.end);
    let (meet, time, _) = meet_balls(start, motion.velocity, block.radii, motion.end);
    Skip { misses: !may_meet, time: (meet & early.gt(0.0)).select(time, early), normal }
}

/// Steps on from a time, and from the normal that led there. Lanes that need more steps are passed.
#[inline(always)]
fn advance<L: Lanes, const D: usize>(
    block: &mut Block<'_, L, D>,
    notes: &mut Notes<'_, D>,
    solver: &mut NearestSolver<L, D>,
    motion: &Motion<L, D>,
    (mut normal, mut time): (Vectors<L, D>, Floats<L>),
    reports_start: bool,
) -> (BlockHits<L, D>, Verdict<L>) {
    motion.move_to(time, block);
    solver.start(block, notes);
    solver.aim(normal);
    let (mut live, mut misses, mut arrived) = (block.live, Mask::none(), Mask::none());
    let near = block.radii + block.tolerance * 1.5;
    // Round shapes take their normal from the last nearest points, so GJK must not stop short.
    let termination = Termination {
        beyond: f32::INFINITY.into(),
        within: (block.radii - block.tolerance * 2.0).greater(block.tolerance * 1.5),
        slack: SLACK,
    };
    for _ in 0..STEPS_IN_A_PASS {
        let bounds = solver.run(block, live, &termination);
        let (gap, closing) = (bounds.lower - block.radii, -bounds.normal.dot(motion.velocity));
        arrived = arrived | (live & bounds.upper.le(near));
        live = live & !arrived & gap.gt(0.0);
        let escapes = live & motion.clears(block, gap, closing, time);
        (misses, live) = (misses | escapes, live & !escapes & closing.gt(0.0));
        if !live.any() {
            break;
        }
        let next = live.select((time + gap / closing).lesser(motion.end), time);
        normal = Vectors::select(live, bounds.normal, normal);
        let before = block.translation;
        motion.move_to(next, block);
        solver.shift(block.translation - before, live);
        time = next;
    }
    notes.write(block, normal, time);

    let bounds = solver.finish(block, notes);
    let is_round = bounds.is_exact(block) & block.radii.gt(0.0);
    let is_in_time = time.gt(0.0)
        & (block.radii.eq(0.0) | (is_round & bounds.upper.ge(block.radii - block.tolerance * 2.0)));
    let normal = Vectors::select(is_round, bounds.normal, normal);
    // A graze that has only just gone past is left to the scalar crate.
    let mut lanes =
        arrived & bounds.is_within(near) & is_in_time & normal.dot(motion.velocity).lt(0.0);
    if reports_start {
        lanes = lanes
            | (arrived & time.eq(0.0) & bounds.is_within(Termination::touch(block, near).within));
    }
    let point = block.shared_point(bounds.on_a, bounds.step);
    let hits = BlockHits { lanes, normal, time, point, iterations: solver.iterations() };
    (hits, Verdict { answered: lanes | misses, passed: live })
}
