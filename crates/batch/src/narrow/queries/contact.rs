//! How deeply shapes overlap, and where they rest on each other.
//!
//! There are two ways to the contact's normal: a search, if the cores are apart, and separating axes,
//! if they overlap. A pair tries the likelier first. Either way, its patches must bear the normal out.

use core::marker::PhantomData;

use collide8_geometry::{Manifold, PairCache, Penetration, Pose};
use collide8_scalar::{Dim, Dimension};

use crate::lanes::{Floats, Ints, LaneManifolds, LanePenetrations, Lanes, Mask, Vectors, Whole};
use crate::narrow::axes::{Axis, widest_axis};
use crate::narrow::block::Block;
use crate::narrow::hull_axes::HullAxes;
use crate::narrow::job::{Job, Queue, Verdict, write_results};
use crate::narrow::manifold::{Patches, Touches, touch_of_segments};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};
use crate::narrow::route::Sat;
use crate::narrow::search::{Goal, Search};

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
    dyn FnMut(&Block<'_, L, D>, &Vectors<L, D>, &Touches<L, D>, usize) + 'w;

/// What the stages are asked for.
struct Request<'w, L: Lanes, const D: usize> {
    margin: f32,
    /// The most points wanted. If that is one, the witness of the nearest points will do.
    points: usize,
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
        let write: &mut Write<'_, L, D> = &mut |block, normal, touches, _| {
            L::enter(
                #[inline(always)]
                || write_penetrations(block, *normal, touches, answers),
            );
        };
        find_contacts(&mut Request { margin: 0.0, points: 1, write }, job, queue);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Self::Answer {
        collide8_scalar::penetration(a.0, a.1, b.0, b.1)
    }
}

#[inline(always)]
fn write_penetrations<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    normal: Vectors<L, D>,
    touches: &Touches<L, D>,
    answers: &mut [Answer<Option<Penetration<D>>>],
) {
    let depth = block.radii - touches.gaps[0];
    let on_a = touches.middles[0] + normal * (block.a.radius - touches.gaps[0] * 0.5);
    let [offset_a, offset_b] = block.world_offsets(on_a, on_a - normal * depth);
    let (normal, origin) = (block.world_normal(normal), block.origin);
    let penetrations =
        LanePenetrations { normal, depth, origin, offset_a, offset_b, parts: [Whole, Whole] };
    write_results(
        block,
        touches.is_found,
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
        let (margin, points) = (self.margin, 2 * (D - 1));
        let write: &mut Write<'_, L, D> = &mut |block, normal, touches, most| {
            L::enter(
                #[inline(always)]
                || match most {
                    1 => write_manifolds(block, *normal, touches, (margin, 1), answers),
                    _ => write_manifolds(block, *normal, touches, (margin, 2 * (D - 1)), answers),
                },
            );
        };
        find_contacts(&mut Request { margin, points, write }, job, queue);
    }

    fn in_scalar(
        &self,
        _: usize,
        [a, b]: Placed<'_, D, Pose<D>>,
        _: &mut PairCache<D>,
    ) -> Self::Answer {
        A::of(collide8_scalar::manifold(a.0, a.1, b.0, b.1, self.margin))
    }
}

#[inline(always)]
fn write_manifolds<L: Lanes, const D: usize, A: ManifoldAnswer<D>>(
    block: &Block<'_, L, D>,
    normal: Vectors<L, D>,
    touches: &Touches<L, D>,
    (margin, most): (f32, usize),
    answers: &mut [A],
) {
    let to_surfaces = normal * ((block.a.radius - block.b.radius) * 0.5);
    // Unused points are zero, so that equal manifolds have equal bits.
    let mut manifolds = LaneManifolds {
        normal: block.world_normal(normal),
        origin: block.origin,
        len: touches.count,
        offsets: [Vectors::zero(); 4],
        separations: [Floats::zero(); 4],
        ids: [Ints::splat(0); 4],
        parts: [Whole, Whole],
    };
    for i in 0..most {
        let (is_used, id) = (touches.count.to_floats().gt(i as f32), touches.ids[i]);
        manifolds.offsets[i] = block.world_offset(touches.middles[i] + to_surfaces).only(is_used);
        manifolds.separations[i] = (touches.gaps[i] - block.radii).lesser(margin).only(is_used);
        manifolds.ids[i] = block.flipped.select_ints(id << 16 | id >> 16, id).only(is_used);
    }
    write_results(
        block,
        touches.is_found,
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
    let axes_first = job.route().contacts_start_with_sat();
    for by_axes in [axes_first, !axes_first] {
        if by_axes {
            pass_by_axes(job, queue, request.margin, !axes_first);
        } else {
            pass_by_search(request, job, queue);
        }
        if !job.passed.is_empty() {
            find_points(request, job, queue);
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
    let most = request.points.min(job.route().max_contact_points::<D>());
    let (mut patches, mut found) = (Patches::new(), Queue::new());
    found.take_from(&mut job.passed);
    job.run(
        &mut found,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let (normal, gap) = notes.read(block);
            let touches =
                patches.touches(block, &Axis { normal, gap }, block.radii + request.margin, most);
            (request.write)(block, &normal, touches, most);
            Verdict::answered(touches.is_found)
        },
    );
    queue.take_from(&mut found);
}

/// Settles the pairs that an axis parts by more than the margin, and passes on the best axis of
/// the others. If `are_close`, a search has already failed to part the cores.
#[inline(never)]
fn pass_by_axes<L: Lanes, const D: usize>(
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    margin: f32,
    are_close: bool,
) {
    let (route, mut hull_axes) = (job.route(), None);
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let Axis { normal, gap } = match route.sat {
                Sat::AcrossPairs(axes) => widest_axis(block, axes),
                Sat::HullAndSmall | Sat::Hulls => {
                    hull_axes.get_or_insert_with(HullAxes::new).widest_axis(block)
                }
            };
            notes.write(block, normal, gap);
            let cutoff = block.radii + margin;
            let mut passed = block.live & gap.lt(cutoff - block.noise) & gap.gt(f32::NEG_INFINITY);
            if are_close && route.has_point() {
                // No patch will check a point, so it must be well inside.
                passed = passed & gap.lt(-block.noise);
            }
            Verdict { answered: block.live & gap.gt(cutoff + block.noise), passed }
        },
    );
}

/// Settles the pairs that are farther apart than the margin, and passes on the normal of those
/// whose cores are apart by less.
#[inline(never)]
fn pass_by_search<L: Lanes, const D: usize>(
    request: &mut Request<'_, L, D>,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
) {
    let (mut search, mut witness) = (Search::new(job.route().nearest), Touches::new());
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            let cutoff = block.radii + request.margin;
            let goal = Goal { beyond: cutoff + block.noise, within: block.noise, slack: 0.0 };
            search.start(block, notes);
            search.run(block, block.live, &goal);
            let reading = if request.points > 1 {
                search.prove(block, notes)
            } else {
                search.finish(block, notes)
            };
            let beyond = block.live & reading.lower.gt(goal.beyond);
            let near: Mask<L> = reading.is_exact(block) & reading.upper.lt(cutoff - block.noise);
            let axis = Axis { normal: reading.normal, gap: reading.upper };
            if request.points == 1 {
                (witness.is_found, witness.gaps[0]) = (near, axis.gap);
                witness.middles[0] = reading.on_a + axis.normal * (axis.gap * 0.5);
            } else if block.route.is_linear() {
                touch_of_segments(block, &axis, reading.on_a, near, &mut witness);
            }
            if witness.is_found.any() {
                (request.write)(block, &axis.normal, &witness, 1);
            }
            let passed = near & !witness.is_found;
            if passed.any() {
                notes.write(block, axis.normal, axis.gap);
            }
            Verdict { answered: beyond | witness.is_found, passed }
        },
    );
}
