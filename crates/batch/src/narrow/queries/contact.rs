//! How deeply shapes overlap, and where they rest on each other.
//!
//! There are two ways to the contact's normal: the nearest points, if the cores are apart, and the
//! SAT, if they overlap. A pair tries the likelier first. Either way, its contact points must then
//! confirm the normal. With a cache, a hull goes on from its last contact, even if the cores overlap.
//! A curved core takes EPA in place of the SAT, and proves its normal by a witness.

use core::cell::Cell;
use core::marker::PhantomData;

use collide8_geometry::internal::results::{CacheFields, cache_fields, pair_cache};
use collide8_geometry::{Manifold, PairCache, Penetration, Pose};
use collide8_scalar::internal::{find_manifold, find_penetration};
use collide8_scalar::{Dim, Dimension};

use crate::lanes::{
    Floats, Ints, LANES, LaneManifolds, LanePenetrations, Lanes, Mask, Vectors, Whole, set_bits,
};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Queue, Verdict, write_results};
use crate::narrow::manifold::{ContactPoints, ManifoldBuilder, clip_curved, contact_of_segments};
use crate::narrow::nearest::{NearestSolver, Resting, Termination};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};
use crate::narrow::route::{Axes, Sat};
use crate::narrow::sat::{Axis, CurvedContacts, HullSat, curved_tolerance, widest_axis};

pub struct Penetrations;

/// Finds manifolds, as answers of the type `A`.
pub struct Manifolds<A> {
    pub margin: f32,
    answer: PhantomData<A>,
}

impl<A> Manifolds<A> {
    pub fn new(margin: f32) -> Self {
        Self { margin, answer: PhantomData }
    }
}

/// Finds manifolds, and for the pairs that lanes find too far apart for one, their clearances: lower
/// bounds on how far they are past the margin. Other clearances are left alone, or become zero.
pub struct ManifoldsOrClearances<'c> {
    pub margin: f32,
    pub clearances: &'c [Cell<f32>],
}

/// What a list of manifolds holds for each pair.
pub trait ManifoldAnswer<const D: usize>: Copy + Send {
    const MISS: Self;

    fn of(answer: Answer<Option<Manifold<D>>>) -> Self;
}

impl<const D: usize> ManifoldAnswer<D> for Answer<Option<Manifold<D>>> {
    const MISS: Self = Ok(None);

    #[inline(always)]
    fn of(answer: Self) -> Self {
        answer
    }
}

/// Writes the answers of the lanes that are found, given their normals and points. It is dynamic, so
/// that the queries share their stages.
type Write<'w, L, const D: usize> =
    dyn FnMut(&Block<'_, L, D>, &Vectors<L, D>, &ContactPoints<L, D>, usize) + 'w;

/// What the stages are asked for.
struct Request<'w, L: Lanes, const D: usize> {
    margin: f32,
    /// The most points wanted. If that is one, the witness of the nearest points will do.
    max_points: usize,
    /// For each pair, or empty.
    clearances: &'w [Cell<f32>],
    /// Its last argument is a count of points that no lane exceeds.
    write: &'w mut Write<'w, L, D>,
}

impl<const D: usize> Query<D> for Penetrations
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<Option<Penetration<D>>>;
    const BLANK: Self::Answer = Ok(None);
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = true;

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    ) {
        let write: &mut Write<'_, L, D> = &mut |block, normal, points, _| {
            L::enter(
                #[inline(always)]
                || write_penetrations(block, *normal, points, answers),
            );
        };
        find_contacts(
            &mut Request { margin: 0.0, max_points: 1, clearances: &[], write },
            job,
            queue,
        );
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Self::Answer {
        find_penetration(a.0.into(), a.1, b.0.into(), b.1)
    }
}

#[inline(always)]
fn write_penetrations<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    normal: Vectors<L, D>,
    points: &ContactPoints<L, D>,
    answers: &mut [Answer<Option<Penetration<D>>>],
) {
    let depth = block.radii - points.gaps[0];
    let on_a = points.middles[0] + normal * (block.a.radius - points.gaps[0] * 0.5);
    let [offset_a, offset_b] = block.world_offsets(on_a, on_a - normal * depth);
    let (normal, origin) = (block.world_normal(normal), block.origin);
    let penetrations =
        LanePenetrations { normal, depth, origin, offset_a, offset_b, parts: [Whole, Whole] };
    write_results(
        block,
        points.is_found,
        answers,
        &penetrations,
        #[inline(always)]
        |found| Ok(Some(found)),
    );
}

impl<const D: usize, A: ManifoldAnswer<D>> Query<D> for Manifolds<A>
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = A;
    const BLANK: A = A::MISS;
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = true;

    fn suits_lanes(&self) -> bool {
        self.margin >= 0.0
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    ) {
        find_manifolds(self.margin, &[], job, queue, answers);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Self::Answer {
        A::of(find_manifold(a.0.into(), a.1, b.0.into(), b.1, self.margin))
    }
}

impl<const D: usize> Query<D> for ManifoldsOrClearances<'_>
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Answer = Answer<Option<Manifold<D>>>;
    const BLANK: Self::Answer = Ok(None);
    const LEAVES_BLANKS: bool = true;
    const KEEPS_NOTES: bool = true;

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Self::Answer],
    ) {
        find_manifolds(self.margin, self.clearances, job, queue, answers);
    }

    fn in_scalar(
        &self,
        position: usize,
        pair: Placed<'_, D, Pose<D>>,
        cache: &mut PairCache<D>,
    ) -> Self::Answer {
        Manifolds::new(self.margin).in_scalar(position, pair, cache)
    }
}

fn find_manifolds<L: Lanes, const D: usize, A: ManifoldAnswer<D>>(
    margin: f32,
    clearances: &[Cell<f32>],
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    answers: &mut [A],
) where
    Dim<D>: Dimension<D>,
{
    let entries = job.entries;
    let write: &mut Write<'_, L, D> = &mut |block, normal, points, most| {
        if block.route.is_curved() {
            let mut keep = |position: usize, found| answers[position] = A::of(found);
            return clip_curved(block, entries, (normal, points), margin, &mut keep);
        }
        L::enter(
            #[inline(always)]
            || match most {
                1 => write_manifolds(block, *normal, points, (margin, 1), answers),
                _ => write_manifolds(block, *normal, points, (margin, 2 * (D - 1)), answers),
            },
        );
    };
    let max_points = if job.route().is_curved() { 1 } else { 2 * (D - 1) };
    find_contacts(&mut Request { margin, max_points, clearances, write }, job, queue);
}

#[inline(always)]
fn write_manifolds<L: Lanes, const D: usize, A: ManifoldAnswer<D>>(
    block: &Block<'_, L, D>,
    normal: Vectors<L, D>,
    points: &ContactPoints<L, D>,
    (margin, most): (f32, usize),
    answers: &mut [A],
) {
    let to_surfaces = normal * ((block.a.radius - block.b.radius) * 0.5);
    // Unused points are zero, so that equal manifolds have equal bits.
    let mut manifolds = LaneManifolds {
        normal: block.world_normal(normal),
        origin: block.origin,
        len: points.count,
        offsets: [Vectors::zero(); 4],
        separations: [Floats::zero(); 4],
        ids: [Ints::splat(0); 4],
        parts: [Whole, Whole],
    };
    for i in 0..most {
        let (is_used, id) = (points.count.to_floats().gt(i as f32), points.ids[i]);
        manifolds.offsets[i] = block.world_offset(points.middles[i] + to_surfaces).only(is_used);
        manifolds.separations[i] = (points.gaps[i] - block.radii).lesser(margin).only(is_used);
        manifolds.ids[i] = block.flipped.select_ints(id << 16 | id >> 16, id).only(is_used);
    }
    write_results(
        block,
        points.is_found,
        answers,
        &manifolds,
        #[inline(always)]
        |found| A::of(Ok(Some(found))),
    );
}

fn find_contacts<L: Lanes, const D: usize>(
    request: &mut Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let route = job.route();
    if route.is_curved() {
        find_normals_by_distance(request, job, queue, false);
        return find_curved_depths(request, job, queue);
    }
    let ways: &[Way] = if route.contacts_start_with_sat() {
        &[Way::Sat, Way::Distance]
    } else if job.has_caches() && route.resumes_contacts::<D>() {
        &[Way::Resumed, Way::Sat, Way::Distance]
    } else {
        &[Way::Distance, Way::Sat]
    };
    for &way in ways {
        if queue.is_empty() {
            break;
        } else if let (Way::Sat, Sat::AcrossPairs(axes)) = (way, route.sat) {
            find_contacts_by_sat(request, job, queue, axes);
        } else if way == Way::Sat {
            find_normals_of_hulls(request, job, queue);
        } else {
            find_normals_by_distance(request, job, queue, way == Way::Resumed);
        }
        if !job.passed.is_empty() {
            find_points(request, job, queue);
        }
    }
}

/// A way to the normal of a contact.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Sat,
    Distance,
    /// By the distance, or else from the last contact.
    Resumed,
}

impl<L: Lanes, const D: usize> Request<'_, L, D> {
    /// Answers the pairs that their widest axis parts by more than the margin, and passes those in contact.
    #[inline(always)]
    fn judge_axis(&self, block: &Block<'_, L, D>, &Axis { gap, .. }: &Axis<L, D>) -> Verdict<L> {
        let cutoff = block.radii + self.margin;
        let mut passed = block.live & gap.lt(cutoff - block.tolerance) & gap.gt(f32::NEG_INFINITY);
        if block.route.has_point() {
            // No clipping will check the normal of a point, so it must be well inside.
            passed = passed & gap.lt(-block.tolerance);
        }
        let beyond = block.live & gap.gt(cutoff + block.tolerance);
        self.note_clearances(block, gap, beyond);
        Verdict { answered: beyond, passed }
    }

    /// Notes how far past the margin the pairs are, whose cores have at least this gap in `lanes`.
    #[inline(always)]
    fn note_clearances(&self, block: &Block<'_, L, D>, gap: Floats<L>, lanes: Mask<L>) {
        if !self.clearances.is_empty() && lanes.any() {
            // This query and a later one may each be off by four tolerances.
            let clearance = gap - (block.radii + self.margin) - block.tolerance * 12.0;
            let clearances = clearance.greater(0.0).only(lanes).to_array();
            // Padding repeats a lane, which goes last.
            for lane in (0..LANES).rev() {
                self.clearances[block.position(lane)].set(clearances[lane]);
            }
        }
    }
}

/// Finds the contact points of the pairs that were passed on with a normal.
#[inline(never)]
fn find_points<L: Lanes, const D: usize>(
    request: &mut Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let most = request.max_points.min(job.route().max_contact_points::<D>());
    let mut builder = ManifoldBuilder::new();
    job.run_on_passed(
        queue,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let (normal, gap) = notes.read(block);
            let points =
                builder.build(block, &Axis { normal, gap }, block.radii + request.margin, most);
            (request.write)(block, &normal, points, most);
            Verdict::answered(points.is_found)
        },
    );
}

/// Settles the pairs that an axis parts by more than the margin, and passes on the best axis of the others.
/// A block in which most are in contact gets its points at once, which spares loading it again.
#[inline(never)]
fn find_contacts_by_sat<L: Lanes, const D: usize>(
    request: &mut Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    axes: Axes,
) {
    const MOST_IDLE: u32 = 1;
    let most = request.max_points.min(job.route().max_contact_points::<D>());
    let (mut builder, is_only_block) = (ManifoldBuilder::new(), queue.len() <= LANES);
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let axis = widest_axis(block, axes);
            let Verdict { answered: beyond, passed } = request.judge_axis(block, &axis);
            if passed.bits().count_zeros() > MOST_IDLE && !(is_only_block && passed.any()) {
                notes.write(block, axis.normal, axis.gap);
                return Verdict { answered: beyond, passed };
            }
            block.live = passed;
            let points = builder.build(block, &axis, block.radii + request.margin, most);
            (request.write)(block, &axis.normal, points, most);
            Verdict::answered(beyond | points.is_found)
        },
    );
}

/// The same where A is a hull, whose axis is also kept for the next time.
#[inline(never)]
fn find_normals_of_hulls<L: Lanes, const D: usize>(
    request: &Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let (route, mut hull_sat) = (job.route(), HullSat::new());
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let axis = hull_sat.widest_axis(block);
            notes.write(block, axis.normal, axis.gap);
            let verdict = request.judge_axis(block, &axis);
            if let Some(caches) = notes.caches.as_mut().filter(|_| route.resumes_contacts::<D>()) {
                for lane in set_bits(verdict.passed.bits()) {
                    let cache = &mut caches[block.position(lane)];
                    let direction = axis.normal.lane(lane);
                    *cache = pair_cache(CacheFields { direction, ..*cache_fields(cache) });
                }
            }
            verdict
        },
    );
}

/// Settles the pairs with a curved core that overlaps the other, or nearly does.
#[inline(never)]
fn find_curved_depths<L: Lanes, const D: usize>(
    request: &mut Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let mut witness = ContactPoints::new();
    job.run(
        queue,
        #[inline(always)]
        |block, _| {
            let CurvedContacts { normal, gap, on_a } = CurvedContacts::of(block);
            let (cutoff, slack) = (block.radii + request.margin, curved_tolerance(block));
            // Whether shapes that are this close touch is left to the scalar crate, which rounds less.
            let is_clear = (gap - block.radii).abs().gt(slack * 2.0);
            witness.is_found = block.live & is_clear & gap.lt(cutoff - slack * 2.0);
            (witness.gaps[0], witness.middles[0]) = (gap, on_a + normal * (gap * 0.5));
            (request.write)(block, &normal, &witness, 1);
            Verdict::answered(witness.is_found | (block.live & gap.gt(cutoff + slack)))
        },
    );
}

/// Settles the pairs that are farther apart than the margin, and passes on the normal of those
/// whose cores are apart by less.
#[inline(never)]
fn find_normals_by_distance<L: Lanes, const D: usize>(
    request: &mut Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    is_resumed: bool,
) {
    let (mut solver, mut witness) = (NearestSolver::new(job.route().nearest), ContactPoints::new());
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            let cutoff = block.radii + request.margin;
            let termination = Termination {
                beyond: cutoff + block.tolerance,
                within: block.tolerance,
                slack: 0.0,
            };
            solver.start(block, notes);
            let resting = if D == 3 && is_resumed {
                solver.run_resting(block, &termination)
            } else {
                solver.run(block, block.live, &termination);
                Resting { is_proven: Mask::none(), gap: cutoff, has_bounds: block.live }
            };
            let bounds = if request.max_points > 1 {
                solver.prove(block, notes)
            } else {
                solver.finish(block, notes)
            };
            let lower = resting.is_proven.select(resting.gap, bounds.lower);
            let beyond = (resting.has_bounds | resting.is_proven) & lower.gt(termination.beyond);
            request.note_clearances(block, lower, beyond);
            let gap = resting.is_proven.select(resting.gap, bounds.upper);
            let is_near = gap.lt(cutoff - block.tolerance);
            let near: Mask<L> = resting.has_bounds & bounds.is_exact(block) & is_near;
            let axis = Axis { normal: bounds.normal, gap };
            if request.max_points == 1 {
                (witness.is_found, witness.gaps[0]) = (near, axis.gap);
                witness.middles[0] = bounds.on_a + axis.normal * (axis.gap * 0.5);
            } else if block.route.is_linear() {
                contact_of_segments(block, &axis, bounds.on_a, near, &mut witness);
            }
            if witness.is_found.any() {
                (request.write)(block, &axis.normal, &witness, 1);
            }
            let passed = (near & !witness.is_found) | (resting.is_proven & is_near);
            if passed.any() {
                notes.write(block, axis.normal, axis.gap);
            }
            Verdict { answered: beyond | witness.is_found, passed }
        },
    );
}
