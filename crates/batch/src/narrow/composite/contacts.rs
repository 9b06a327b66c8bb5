//! The manifolds of bodies with levels.

use arrayvec::ArrayVec;
use collide8_geometry::{Manifold, Pose};
use collide8_scalar::{Dim, Dimension, Manifolds};

use super::facets::{Found, manifolds_on_facets};
use super::filter::{Level, Queue, Selection, Welded, for_each_selection};
use super::half_space::{half_space_pair, has_half_space};
use super::prefetch::{CompositePairs, prefetched};
use crate::lanes::InstructionSet;
use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;

/// The most manifolds that wait for those of earlier pairs.
const MAX_EARLY: usize = 48;

/// Takes the position of a body. With that comes the number of a welded collider that is within the
/// margin, whether the two touch, and their manifolds.
pub type ReportWelded<'r, const D: usize> =
    dyn FnMut(usize, Answer<(u32, bool, &[Manifold<D>])>) + 'r;

/// Reports the manifolds of each pair that has any, in order.
pub fn all_manifolds<const D: usize>(
    set: InstructionSet,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    margin: f32,
    report: &mut dyn FnMut(usize, Answer<&[Manifold<D>]>),
) where
    Dim<D>: Dimension<D>,
{
    let mut filters = Filters {
        set,
        margin,
        queue: Queue::new(set, margin),
        output: InOrder { report, early: ArrayVec::new(), ends: ArrayVec::new(), reported: 0 },
    };
    let mut children = core::mem::take(&mut filters.queue.scratch.children);
    for (position, pair) in prefetched(set, pairs) {
        if !children.push(set, position, pair, margin) {
            filters.answer(position, pair, None);
        } else if children.is_full() {
            children.settle(set, margin, &mut |at, pair, found| filters.answer(at, pair, found));
        }
    }
    children.settle(set, margin, &mut |at, pair, found| filters.answer(at, pair, found));
    let Filters { queue, output, .. } = &mut filters;
    queue.settle(&mut |position, it| output.take(position, it));
    queue.scratch.children = children;
    output.release(usize::MAX);
}

/// The filter on facets, and the general one behind it.
struct Filters<'a, 'o, const D: usize> {
    set: InstructionSet,
    margin: f32,
    queue: Queue<'a, D>,
    output: InOrder<'o, D>,
}

impl<'a, const D: usize> Filters<'a, '_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Takes the next pair, whose manifolds may be `known` already.
    #[inline(never)]
    fn answer(
        &mut self,
        position: usize,
        pair: Placed<'a, D, Pose<D>>,
        known: Option<&[Manifold<D>]>,
    ) {
        let Self { set, margin, ref mut queue, ref mut output } = *self;
        let (scratch, mut manifolds) =
            ((&mut queue.triangles, &mut queue.scratch.facets), Found::new());
        let mut error = None;
        let found = known.or_else(|| {
            if has_half_space(pair) {
                error = on_half_space(pair, margin, &mut manifolds).err();
                return error.is_none().then_some(&manifolds[..]);
            }
            manifolds_on_facets(set, pair, margin, scratch, &mut manifolds).map(|()| &manifolds[..])
        });
        match found {
            Some([]) => return,
            Some(found) if queue.is_empty() => return (output.report)(position, Ok(found)),
            Some(found) => output.hold(position, found),
            None => {
                let level = error.map_or_else(|| Level::of_pair(set, pair), Err);
                queue.push(position, level, margin, &mut |position, it| output.take(position, it));
            }
        }
        if output.is_full() && !queue.is_empty() {
            queue.settle(&mut |position, it| output.take(position, it));
        }
        if queue.is_empty() {
            output.release(usize::MAX);
        }
    }
}

#[inline(never)]
fn on_half_space<const D: usize>(
    pair: Placed<'_, D, Pose<D>>,
    margin: f32,
    found: &mut Found<D>,
) -> Answer<()> {
    found.extend(half_space_pair(pair)?.manifolds(margin)?);
    Ok(())
}

/// Holds the answers of the fast filters until the general one has answered the earlier pairs.
struct InOrder<'o, const D: usize> {
    report: &'o mut dyn FnMut(usize, Answer<&[Manifold<D>]>),
    early: ArrayVec<Manifold<D>, MAX_EARLY>,
    /// The position of each pair, and where its manifolds end.
    ends: ArrayVec<(usize, usize), MAX_EARLY>,
    reported: usize,
}

impl<const D: usize> InOrder<'_, D>
where
    Dim<D>: Dimension<D>,
{
    fn is_full(&self) -> bool {
        self.early.remaining_capacity() < Manifolds::<D>::MAX
    }

    fn hold(&mut self, position: usize, found: &[Manifold<D>]) {
        self.early.extend(found.iter().copied());
        self.ends.push((position, self.early.len()));
    }

    /// Reports those that come before a position.
    fn release(&mut self, before: usize) {
        while let Some(&(position, end)) = self.ends.get(self.reported).filter(|it| it.0 < before) {
            let start = self.reported.checked_sub(1).map_or(0, |last| self.ends[last].1);
            (self.report)(position, Ok(&self.early[start..end]));
            self.reported += 1;
        }
        if self.reported == self.ends.len() {
            self.early.clear();
            self.ends.clear();
            self.reported = 0;
        }
    }

    /// Reports an answer of the general filter.
    fn take(&mut self, position: usize, selection: Answer<&mut Selection<'_, '_, D>>) {
        self.release(position);
        match selection {
            Ok(selection) => {
                selection.report_members(&mut |_, _, found| (self.report)(position, Ok(found)))
            }
            Err(error) => (self.report)(position, Err(error)),
        }
    }
}

/// Reports the contacts of the first `count` bodies with the colliders that are welded, in order.
pub fn welded_manifolds<const D: usize>(
    set: InstructionSet,
    welded: &dyn Welded<D>,
    count: usize,
    margin: f32,
    report: &mut ReportWelded<'_, D>,
) where
    Dim<D>: Dimension<D>,
{
    let levels =
        &mut (0..count).map(|position| (position, Level::welded(set, welded, position), margin));
    for_each_selection(set, margin, levels, &mut |position, selection| match selection {
        Ok(selection) => selection.report_members(&mut |number, touches, found| {
            report(position, Ok((number, touches, found)))
        }),
        Err(error) => report(position, Err(error)),
    });
}
