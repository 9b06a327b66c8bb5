//! All the manifolds of some pairs, as one list.

use alloc::vec::Vec;

use collide8_geometry::{Manifold, Pair, PairCache, Pose, QueryError};
use collide8_scalar::{Dim, Dimension};

use super::composite::all_manifolds;
use super::convex::answer_convex;
use super::queries::{ManifoldAnswer, Manifolds};
use super::query::Answer;
use super::table::ColliderPairs;
use crate::lanes::InstructionSet;

/// A pair that touches with one of its manifolds, or one that may with the reason why that is not
/// known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairManifold<const D: usize> {
    pair: Pair,
    /// Lanes write it in place. A pair that misses is taken out of the list before a user sees it.
    answer: Answer<Option<Manifold<D>>>,
}

impl<const D: usize> PairManifold<D> {
    /// The indices of A and B.
    #[inline]
    pub fn pair(&self) -> Pair {
        self.pair
    }

    /// The manifold, or why the pair's query failed.
    #[inline]
    pub fn manifold(&self) -> Result<Manifold<D>, QueryError> {
        self.answer?.ok_or(QueryError::NotConverged)
    }
}

impl<const D: usize> ManifoldAnswer<D> for PairManifold<D> {
    const MISS: Self = Self { pair: Pair { a: 0, b: 0 }, answer: Ok(None) };

    #[inline(always)]
    fn of(answer: Answer<Option<Manifold<D>>>) -> Self {
        Self { answer, ..Self::MISS }
    }
}

/// Appends the manifolds of one job, whose colliders exist and have shapes.
///
/// The answers of a job are too large for the stack, so the end of the list holds them until those
/// of the pairs that miss are taken out.
pub fn append_manifolds<const D: usize>(
    set: InstructionSet,
    source: &ColliderPairs<'_, D, Pose<D>>,
    caches: Option<&mut [PairCache<D>]>,
    margin: f32,
    found: &mut Vec<PairManifold<D>>,
) where
    Dim<D>: Dimension<D>,
{
    let (pairs, start) = (source.pairs, found.len());
    found.resize(start + pairs.len(), PairManifold::MISS);
    let composite =
        answer_convex(set, &Manifolds::new(margin), source, caches, &mut found[start..])
            .expect("the indices have been checked");
    let is_miss = |listed: &PairManifold<D>| matches!(listed.answer, Ok(None));
    if composite.is_empty() {
        let mut end = start;
        for (place, &pair) in (start..).zip(pairs) {
            if !is_miss(&found[place]) {
                found[end] = PairManifold { pair, ..found[place] };
                end += 1;
            }
        }
        return found.truncate(end);
    }

    // A composite pair can have several manifolds, so the list is made after the answers.
    let mut listed = 0;
    let mut list_convex_up_to = |end: usize, found: &mut Vec<PairManifold<D>>| {
        for position in core::mem::replace(&mut listed, end)..end {
            if !is_miss(&found[start + position]) {
                found.push(PairManifold { pair: pairs[position], ..found[start + position] });
            }
        }
    };
    all_manifolds(set, &mut composite.pairs_of(source), margin, &mut |position, answer| {
        list_convex_up_to(position, found);
        let of_pair = |answer| PairManifold { pair: pairs[position], answer };
        match answer {
            Ok(manifolds) => found.extend(manifolds.iter().map(|&one| of_pair(Ok(Some(one))))),
            Err(error) => found.push(of_pair(Err(error))),
        }
    });
    list_convex_up_to(pairs.len(), found);
    found.drain(start..start + pairs.len());
}
