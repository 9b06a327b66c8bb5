//! Why a batch was refused.

use collide8_geometry::Pair;

/// A fault in a batch as a whole. A bad shape is not one: it spoils only its own results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// Two slices that run side by side differ in length.
    #[error("{what} has length {found}, but {expected} is needed")]
    #[non_exhaustive]
    UnequalLengths {
        /// The slice that does not fit.
        what: &'static str,
        /// The length of the others.
        expected: usize,
        /// Its own length.
        found: usize,
    },
    /// A pair refers to something that is not there.
    #[error("pair {pair} refers to index {index}, but there are only {len}")]
    #[non_exhaustive]
    IndexOutOfRange {
        /// The pair's position in its list.
        pair: usize,
        /// The index that is too large.
        index: u32,
        /// How many things there are to refer to.
        len: usize,
    },
    /// A collider refers to a shape that is not there.
    #[error("collider {collider} refers to shape {index}, but there are only {len}")]
    #[non_exhaustive]
    ShapeOutOfRange {
        /// The collider.
        collider: u32,
        /// Its index, which is too large.
        index: u32,
        /// How many shapes there are.
        len: usize,
    },
    /// The margin of a sweep's manifolds is negative or NaN.
    #[error("the margin is negative or NaN")]
    InvalidMargin,
    /// The input is longer than indices can count.
    #[error("{len} items are more than the {limit} that one call takes")]
    #[non_exhaustive]
    TooManyItems {
        /// How many were given.
        len: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// More pairs overlap than [`set_pair_limit`](crate::SweepAndPrune::set_pair_limit) allows.
    #[error("more than {limit} pairs overlap, which is the pair limit")]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force.
        limit: usize,
    },
}

pub fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), BatchError> {
    if found == expected {
        Ok(())
    } else {
        Err(BatchError::UnequalLengths { what, expected, found })
    }
}

pub fn check_count(len: usize, limit: usize) -> Result<(), BatchError> {
    if len <= limit { Ok(()) } else { Err(BatchError::TooManyItems { len, limit }) }
}

/// Checks that each pair's `a` is below `len_a` and its `b` below `len_b`.
pub fn check_pairs(pairs: &[Pair], len_a: usize, len_b: usize) -> Result<(), BatchError> {
    // Without an early exit this loop vectorises, so the search below runs only on failure.
    let limit = |len: usize| u32::try_from(len).unwrap_or(u32::MAX);
    let (limit_a, limit_b) = (limit(len_a), limit(len_b));
    let is_bad = |pair: &Pair| (pair.a >= limit_a) | (pair.b >= limit_b);
    if pairs.iter().fold(0, |any, pair| any | u32::from(is_bad(pair)).wrapping_neg()) == 0 {
        return Ok(());
    }
    let pair = pairs.iter().take_while(|pair| !is_bad(pair)).count();
    let Pair { a, b } = pairs[pair];
    let (index, len) = if a >= limit_a { (a, len_a) } else { (b, len_b) };
    Err(BatchError::IndexOutOfRange { pair, index, len })
}
