//! Pairs of indices.

/// Two indices. Within one set `a < b`; between two sets `a` indexes the first and `b` the second.
///
/// ```
/// # use collide8_geometry::Pair;
/// let mut pairs = [Pair { a: 1, b: 2 }, Pair { a: 0, b: 3 }];
/// pairs.sort();
/// assert_eq!(pairs[0], Pair::new(0, 3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Pair {
    /// The first index.
    pub a: u32,
    /// The second index.
    pub b: u32,
}

impl Pair {
    /// The pair of `a` and `b`, in that order.
    #[inline]
    pub const fn new(a: u32, b: u32) -> Self {
        Self { a, b }
    }
}
