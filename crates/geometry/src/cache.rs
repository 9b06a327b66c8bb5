//! What a pair remembers between queries.

use crate::math::vector::Vector;

/// Where the last query on a pair ended, so that the next can start there.
///
/// Keep one for each pair. A stale cache, or that of another pair, costs time but never gives a
/// wrong answer.
///
/// ```
/// # use collide8_geometry::PairCache;
/// let caches = vec![PairCache::<3>::default(); 100];
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct PairCache<const D: usize>(CacheFields<D>);

/// The inside of a [`PairCache`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct CacheFields<const D: usize> {
    /// How many entries of `vertices` are in use.
    pub count: u32,
    /// The last simplex, as the index of a vertex of A and of one of B.
    pub vertices: [[u32; 2]; D],
    /// The last direction from A to B, in A's frame; zero if there is none.
    pub direction: Vector<D>,
}

impl<const D: usize> Default for PairCache<D> {
    #[inline]
    fn default() -> Self {
        Self(CacheFields { count: 0, vertices: [[0; 2]; D], direction: Vector::ZERO })
    }
}

/// The inside of a cache.
#[inline]
pub fn cache_fields<const D: usize>(cache: &PairCache<D>) -> &CacheFields<D> {
    &cache.0
}

/// The cache with this inside.
#[inline]
pub fn pair_cache<const D: usize>(fields: CacheFields<D>) -> PairCache<D> {
    PairCache(fields)
}
