//! How deeply shapes overlap, and where they rest on each other.

use core::cell::Cell;
use core::marker::PhantomData;

use collide8_geometry::{Manifold, PairCache, Penetration, Pose};
use collide8_scalar::internal::{find_manifold, find_penetration};
use collide8_scalar::{Dim, Dimension};

use super::contact_stages::{Request, Write, find_contacts};
use crate::lanes::{Floats, Ints, LaneManifolds, LanePenetrations, Lanes, Vectors, Whole};
use crate::narrow::block::Block;
use crate::narrow::job::{Job, Queue, write_results};
use crate::narrow::manifold::{ContactPoints, clip_curved};
use crate::narrow::pairs::Placed;
use crate::narrow::query::{Answer, Query};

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
