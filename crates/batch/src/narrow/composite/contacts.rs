//! The manifolds of bodies with levels.

use collide8_geometry::{Manifold, Pose};
use collide8_scalar::{Dim, Dimension};

use super::filter::{Level, Welded, for_each_selection};
use super::prefetch::{CompositePairs, prefetched};
use crate::lanes::InstructionSet;
use crate::narrow::query::Answer;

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
    let levels = &mut prefetched(set, pairs)
        .map(|(position, pair)| (position, Level::of_pair(set, pair), margin));
    for_each_selection(set, margin, levels, &mut |position, selection| match selection {
        Ok(selection) => selection.for_each_member(&mut |_, _, found| report(position, Ok(found))),
        Err(error) => report(position, Err(error)),
    });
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
        Ok(selection) => selection.for_each_member(&mut |number, touches, found| {
            report(position, Ok((number, touches, found)))
        }),
        Err(error) => report(position, Err(error)),
    });
}
