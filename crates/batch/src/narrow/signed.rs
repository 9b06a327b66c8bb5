//! Signed distances: the gaps of some pairs, and then the depths of those that touch.

use arrayvec::ArrayVec;
use collide8_geometry::internal::results::{of_gap, of_overlap};
use collide8_geometry::{Distance, DistanceOptions, PairCache, Pose, SignedDistance};
use collide8_scalar::internal::signed_distance_of_parts;
use collide8_scalar::{Dim, Dimension};

use super::dispatch::answer_short;
use super::pairs::{MAX_SHORT, Placed};
use super::queries::{DistancesWith, Penetrations};
use super::query::Answer;
use crate::lanes::InstructionSet;

/// Composite pairs need much of the stack themselves, so fewer answers wait on it with them.
const COMPOSITE_RUN: usize = 16;

type Signed<const D: usize> = Answer<Option<SignedDistance<D>>>;

/// Answers up to [`MAX_SHORT`] pairs.
pub fn signed_gaps<const D: usize>(
    set: InstructionSet,
    pairs: &[Placed<'_, D, Pose<D>>],
    caches: Option<&mut [PairCache<D>]>,
    cutoff: f32,
    answers: &mut [Signed<D>],
) where
    Dim<D>: Dimension<D>,
{
    if !pairs.as_flattened().iter().any(|(shape, _)| shape.is_composite()) {
        return answer_run::<D, MAX_SHORT>(set, pairs, caches, cutoff, answers);
    }
    let mut caches = caches.map(|caches| caches.chunks_mut(COMPOSITE_RUN));
    for (pairs, answers) in pairs.chunks(COMPOSITE_RUN).zip(answers.chunks_mut(COMPOSITE_RUN)) {
        let caches = caches.as_mut().and_then(Iterator::next);
        answer_run::<D, COMPOSITE_RUN>(set, pairs, caches, cutoff, answers);
    }
}

#[inline(never)]
fn answer_run<const D: usize, const N: usize>(
    set: InstructionSet,
    pairs: &[Placed<'_, D, Pose<D>>],
    caches: Option<&mut [PairCache<D>]>,
    cutoff: f32,
    answers: &mut [Signed<D>],
) where
    Dim<D>: Dimension<D>,
{
    let mut gaps = ArrayVec::<Answer<Option<Distance<D>>>, N>::new();
    gaps.extend(pairs.iter().map(|_| Ok(None)));
    let query = DistancesWith(DistanceOptions::default().with_cutoff(cutoff));
    answer_short(set, &query, pairs, caches, &mut gaps);

    let (mut positions, mut touching) = (ArrayVec::<usize, N>::new(), ArrayVec::<_, N>::new());
    for (position, (gap, answer)) in gaps.iter().zip(&mut *answers).enumerate() {
        *answer = gap.map(|gap| gap.and_then(of_gap));
        if matches!((gap, answer), (Ok(Some(_)), Ok(None))) {
            positions.push(position);
            touching.push(pairs[position]);
        }
    }
    if touching.is_empty() {
        return;
    }
    let mut depths = ArrayVec::<_, N>::new();
    depths.extend(touching.iter().map(|_| Ok(None)));
    answer_short(set, &Penetrations, &touching, None, &mut depths);
    for (&position, depth) in positions.iter().zip(&depths) {
        answers[position] = match (depth, &gaps[position]) {
            (Ok(None), Ok(Some(touch))) => {
                let shapes = pairs[position].map(|(shape, pose)| (shape.into(), pose));
                signed_distance_of_parts(shapes, touch, cutoff)
            }
            _ => depth.map(|depth| depth.map(of_overlap)),
        };
    }
}
