//! Which pairs matter.

/// The layers that something is on (its category) and the layers that it meets (its mask).
///
/// ```
/// # use collide8_geometry::Filter;
/// let (bullet, target) = (Filter::new(0b01, 0b10), Filter::new(0b10, 0b11));
/// assert!(bullet.matches(&target));
/// assert!(!bullet.matches(&bullet));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    category: u64,
    mask: u64,
}

impl Filter {
    /// On every layer, and meeting every layer. This is the default.
    pub const ALL: Self = Self::new(u64::MAX, u64::MAX);

    /// A filter with one bit for each layer.
    #[inline]
    pub const fn new(category: u64, mask: u64) -> Self {
        Self { category, mask }
    }

    /// The layers that this is on.
    #[inline]
    pub const fn category(&self) -> u64 {
        self.category
    }

    /// The layers that this meets.
    #[inline]
    pub const fn mask(&self) -> u64 {
        self.mask
    }

    /// Whether each one's category meets the other's mask.
    #[inline]
    pub const fn matches(&self, other: &Self) -> bool {
        (self.category & other.mask != 0) & (other.category & self.mask != 0)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}
