//! The pairs to ask about, with or without their caches.

use alloc::vec::Vec;

use collide8_geometry::{Pair, PairCache};

use crate::error::{BatchError, check_length};

/// The pairs that a query of [`Colliders`](crate::Colliders) answers. A slice, array or `Vec` of
/// pairs converts to one, so it is only named to add caches.
///
/// ```
/// # use {collide8_batch::PairList, collide8_geometry::{Pair, PairCache}};
/// let (pairs, mut caches) = ([Pair::new(0, 1)], [PairCache::<3>::default()]);
/// let warm = PairList::cached(&pairs, &mut caches);
/// ```
#[derive(Debug)]
pub struct PairList<'a, const D: usize> {
    pub(super) pairs: &'a [Pair],
    pub(super) caches: Option<&'a mut [PairCache<D>]>,
}

impl<'a, const D: usize> PairList<'a, D> {
    /// Pairs with a cache each, which GJK starts from and updates.
    ///
    /// A warm start takes fewer steps. Its answer is as right as a cold one's, but may differ in
    /// the last bits, so caches are part of the state of a game that must replay exactly.
    pub fn cached(pairs: &'a [Pair], caches: &'a mut [PairCache<D>]) -> Self {
        Self { pairs, caches: Some(caches) }
    }

    /// The list in runs of `size` pairs.
    pub(super) fn chunks(self, size: usize) -> impl ExactSizeIterator<Item = Self> + Send {
        let mut caches = self.caches.map(|caches| caches.chunks_mut(size));
        let chunks = self.pairs.chunks(size);
        chunks.map(move |pairs| Self { pairs, caches: caches.as_mut().and_then(Iterator::next) })
    }

    pub(super) fn check_caches(&self) -> Result<(), BatchError> {
        let Some(caches) = &self.caches else { return Ok(()) };
        check_length("the list of caches", caches.len(), self.pairs.len())
    }
}

impl<'a, const D: usize> From<&'a [Pair]> for PairList<'a, D> {
    fn from(pairs: &'a [Pair]) -> Self {
        Self { pairs, caches: None }
    }
}

impl<'a, const D: usize, const N: usize> From<&'a [Pair; N]> for PairList<'a, D> {
    fn from(pairs: &'a [Pair; N]) -> Self {
        pairs.as_slice().into()
    }
}

impl<'a, const D: usize> From<&'a Vec<Pair>> for PairList<'a, D> {
    fn from(pairs: &'a Vec<Pair>) -> Self {
        pairs.as_slice().into()
    }
}
