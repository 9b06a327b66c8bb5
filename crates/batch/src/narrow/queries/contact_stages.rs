//! The stages that find the normal and the points of a contact.
//!
//! There are two ways to the contact's normal: the nearest points, if the cores are apart, and the
//! SAT, if they overlap. A pair tries the likelier first. Either way, its contact points must then
//! confirm the normal. With a cache, a hull goes on from its last contact, even if the cores overlap.
//! A curved core takes EPA in place of the SAT, and proves its normal by a witness.

use core::cell::Cell;

use collide8_geometry::Pose;
use collide8_geometry::internal::results::{CacheFields, cache_fields, pair_cache};

use crate::lanes::{Floats, LANES, Lanes, Mask, Vectors, set_bits};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Queue, Verdict};
use crate::narrow::manifold::{ContactPoints, ManifoldBuilder, contact_of_segments};
use crate::narrow::nearest::{NearestSolver, Resting, Termination};
use crate::narrow::route::{Axes, Sat};
use crate::narrow::sat::{Axis, CurvedContacts, HullSat, curved_tolerance, widest_axis};

/// Writes the answers of the lanes that are found, given their normals and points. It is dynamic, so
/// that the queries share their stages.
pub type Write<'w, L, const D: usize> =
    dyn FnMut(&Block<'_, L, D>, &Vectors<L, D>, &ContactPoints<L, D>, usize) + 'w;

/// What the stages are asked for.
pub struct Request<'w, L: Lanes, const D: usize> {
    pub margin: f32,
    /// The most points wanted. If that is one, the witness of the nearest points will do.
    pub max_points: usize,
    /// For each pair, or empty.
    pub clearances: &'w [Cell<f32>],
    /// Its last argument is a count of points that no lane exceeds.
    pub write: &'w mut Write<'w, L, D>,
}

/// Takes the pairs of a queue through the stages of their route.
pub fn find_contacts<L: Lanes, const D: usize>(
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
