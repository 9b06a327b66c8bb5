//! How deeply shapes overlap, and where they rest on each other.
//!
//! There are two ways to the contact's normal: a search, if the cores are apart, and separating axes,
//! if they overlap. A pair tries the likelier first. Either way, its patches must bear the normal out.

use collide8_geometry::{Manifold, PairCache, Penetration, Pose, ShapeRef};
use collide8_scalar::{Dim, Dimension};

use crate::lanes::{Lanes, Mask, Vectors, Words};
use crate::narrow::axes::{Axis, axes_decide, widest_axis};
use crate::narrow::block::Block;
use crate::narrow::hull_axes::HullAxes;
use crate::narrow::job::{Answer, Job, Query, Queue, Verdict, write_records};
use crate::narrow::manifold::{Patches, Touches, touch_of_segments};
use crate::narrow::search::{Goal, Search, Shortcuts};
use crate::narrow::shape::Class;

pub struct Penetrations;

pub struct Manifolds {
    pub margin: f32,
}

/// What the two queries make of a contact.
trait Report<const D: usize> {
    type Found;
    /// The most points wanted. If that is one, a search's witness will do.
    const POINTS: usize;

    fn margin(&self) -> f32;

    /// Writes the lanes that are found, none of which has more than `most` points.
    fn write<L: Lanes>(
        &self,
        block: &Block<'_, L, D>,
        normal: Vectors<L, D>,
        touches: &Touches<L, D>,
        most: usize,
        answers: &mut [Answer<Option<Self::Found>>],
    );
}

impl<const D: usize> Query<D> for Penetrations
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Output = Option<Penetration<D>>;
    const BLANK: Answer<Self::Output> = Ok(None);

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<Self::Output>],
    ) {
        find_contacts(self, job, queue, answers);
    }

    fn alone(
        &self,
        _: usize,
        a: (ShapeRef<'_, D>, &Pose<D>),
        b: (ShapeRef<'_, D>, &Pose<D>),
        _: &mut PairCache<D>,
    ) -> Answer<Self::Output> {
        collide8_scalar::penetration(a.0, a.1, b.0, b.1)
    }
}

impl<const D: usize> Report<D> for Penetrations {
    type Found = Penetration<D>;
    const POINTS: usize = 1;

    #[inline(always)]
    fn margin(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn write<L: Lanes>(
        &self,
        block: &Block<'_, L, D>,
        normal: Vectors<L, D>,
        touches: &Touches<L, D>,
        _: usize,
        answers: &mut [Answer<Option<Penetration<D>>>],
    ) {
        let depth = block.radii - touches.gaps[0];
        let on_a = touches.middles[0] + normal * (block.a.radius - touches.gaps[0] * 0.5);
        let (offsets, normal) =
            (block.world_offsets(on_a, on_a - normal * depth), block.world_normal(normal));
        let mut words = Words::<L, Penetration<D>>::new();
        words
            .vector(normal)
            .number(depth)
            .vector(block.origin)
            .vector(offsets[0])
            .vector(offsets[1]);
        write_records(block, touches.is_found, answers, words.whole_parts());
    }
}

impl<const D: usize> Query<D> for Manifolds
where
    Dim<D>: Dimension<D>,
{
    type Placement = Pose<D>;
    type Output = Option<Manifold<D>>;
    const BLANK: Answer<Self::Output> = Ok(None);

    fn suits_lanes(&self) -> bool {
        self.margin >= 0.0
    }

    fn in_lanes<L: Lanes>(
        &self,
        job: &mut Job<'_, '_, L, D, Pose<D>>,
        queue: &mut Queue,
        answers: &mut [Answer<Self::Output>],
    ) {
        find_contacts(self, job, queue, answers);
    }

    fn alone(
        &self,
        _: usize,
        a: (ShapeRef<'_, D>, &Pose<D>),
        b: (ShapeRef<'_, D>, &Pose<D>),
        _: &mut PairCache<D>,
    ) -> Answer<Self::Output> {
        collide8_scalar::manifold(a.0, a.1, b.0, b.1, self.margin)
    }
}

impl<const D: usize> Report<D> for Manifolds {
    type Found = Manifold<D>;
    const POINTS: usize = 2 * (D - 1);

    #[inline(always)]
    fn margin(&self) -> f32 {
        self.margin
    }

    #[inline(always)]
    fn write<L: Lanes>(
        &self,
        block: &Block<'_, L, D>,
        normal: Vectors<L, D>,
        touches: &Touches<L, D>,
        most: usize,
        answers: &mut [Answer<Option<Manifold<D>>>],
    ) {
        let to_surfaces = normal * ((block.a.radius - block.b.radius) * 0.5);
        let mut words = Words::<L, Manifold<D>>::new();
        words
            .vector(block.world_normal(normal))
            .vector(block.origin)
            .number(touches.count.as_floats());
        // Unused points are zero, so that equal manifolds have equal bits.
        let mut is_used = [Mask::from_bits(0); 4];
        for i in 0..most {
            is_used[i] = touches.count.to_floats().gt(i as f32);
        }
        for i in 0..4 {
            words.vector(block.world_offset(touches.middles[i] + to_surfaces).only(is_used[i]));
        }
        for i in 0..4 {
            words.number((touches.gaps[i] - block.radii).lesser(self.margin).only(is_used[i]));
        }
        for (i, &id) in touches.ids.iter().enumerate() {
            words.number(
                block.flipped.select_ints(id << 16 | id >> 16, id).only(is_used[i]).as_floats(),
            );
        }
        write_records(block, touches.is_found, answers, words.whole_parts());
    }
}

fn find_contacts<L: Lanes, const D: usize, R: Report<D>>(
    report: &R,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    answers: &mut [Answer<Option<R::Found>>],
) {
    let [a, b] = job.classes();
    let axes_first = axes_decide::<D>([a, b]) && b != Class::Point;
    let most =
        if a <= Class::Segment || b <= Class::Segment { R::POINTS.min(2) } else { R::POINTS };
    let (mut patches, mut found) = (Patches::new(), Queue::new());
    for by_axes in [axes_first, !axes_first] {
        if by_axes {
            pass_by_axes(job, queue, report.margin(), !axes_first);
        } else {
            pass_by_search(report, job, queue, answers);
        }
        found.take_from(&mut job.passed);
        job.run(
            &mut found,
            #[inline(always)]
            |block, notes| {
                block.load_normals();
                let (normal, gap) = notes.read(block);
                let touches = patches.touches(
                    block,
                    &Axis { normal, gap },
                    block.radii + report.margin(),
                    most,
                );
                report.write(block, normal, touches, R::POINTS, answers);
                Verdict::answered(touches.is_found)
            },
        );
        queue.take_from(&mut found);
    }
}

/// Settles the pairs that an axis parts by more than the margin, and passes on the best axis of
/// the others. If `are_close`, a search has already failed to part the cores.
fn pass_by_axes<L: Lanes, const D: usize>(
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    margin: f32,
    are_close: bool,
) {
    let [a, b] = job.classes();
    let mut hull_axes = (a == Class::Hull && !queue.is_empty()).then(HullAxes::new);
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            block.load_normals();
            let Axis { normal, gap } = match &mut hull_axes {
                Some(hull_axes) => hull_axes.widest_axis(block),
                None => widest_axis(block),
            };
            notes.write(block, normal, gap);
            let cutoff = block.radii + margin;
            let mut passed = block.live & gap.lt(cutoff - block.noise) & gap.gt(f32::NEG_INFINITY);
            if are_close && b == Class::Point {
                // No patch will check a point, so it must be well inside.
                passed = passed & gap.lt(-block.noise);
            }
            Verdict { answered: block.live & gap.gt(cutoff + block.noise), passed }
        },
    );
}

/// Settles the pairs that are farther apart than the margin, and passes on the normal of those
/// whose cores are apart by less.
fn pass_by_search<L: Lanes, const D: usize, R: Report<D>>(
    report: &R,
    job: &mut Job<'_, '_, L, D, Pose<D>>,
    queue: &mut Queue,
    answers: &mut [Answer<Option<R::Found>>],
) {
    let (mut search, mut witness) = (Search::new(Shortcuts::Exact), Touches::new());
    job.run(
        queue,
        #[inline(always)]
        |block, notes| {
            let cutoff = block.radii + report.margin();
            let goal = Goal { beyond: cutoff + block.noise, within: block.noise, slack: 0.0 };
            search.start(block, notes);
            search.run(block, block.live, &goal);
            let reading = if R::POINTS > 1 {
                search.prove(block, notes)
            } else {
                search.finish(block, notes)
            };
            let beyond = block.live & reading.lower.gt(goal.beyond);
            let near: Mask<L> = reading.is_exact(block) & reading.upper.lt(cutoff - block.noise);
            let axis = Axis { normal: reading.normal, gap: reading.upper };
            if R::POINTS == 1 {
                (witness.is_found, witness.gaps[0]) = (near, axis.gap);
                witness.middles[0] = reading.on_a + axis.normal * (axis.gap * 0.5);
            } else if block.a.class <= Class::Segment {
                touch_of_segments(block, &axis, reading.on_a, near, &mut witness);
            }
            if witness.is_found.any() {
                report.write(block, axis.normal, &witness, 1, answers);
            }
            let passed = near & !witness.is_found;
            if passed.any() {
                notes.write(block, axis.normal, axis.gap);
            }
            Verdict { answered: beyond | witness.is_found, passed }
        },
    );
}
