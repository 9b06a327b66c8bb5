//! The sets of colliders that are swept against each other.

use crate::world::state::{FilterGroups, Tag};

/// Colliders of one filter group that are all fixed or not, and all escaped or not.
#[derive(Clone, Copy)]
pub struct Set(pub usize);

impl Set {
    pub const COUNT: usize = 4 * FilterGroups::COUNT;
    const FIXED: usize = 1;
    const RESTING: usize = 2;

    #[inline]
    pub fn of(filter_groups: &FilterGroups, tag: Tag, is_resting: bool) -> Self {
        let role = usize::from(tag.has(Tag::FIXED)) * Self::FIXED
            + usize::from(is_resting) * Self::RESTING;
        Self(4 * filter_groups.of(tag.layer) + role)
    }

    #[inline]
    pub fn filter_group(self) -> usize {
        self.0 / 4
    }

    pub fn is_fixed(self) -> bool {
        self.0 & Self::FIXED != 0
    }

    pub fn is_resting(self) -> bool {
        self.0 & Self::RESTING != 0
    }

    pub fn is_mixed(self, filter_groups: &FilterGroups) -> bool {
        filter_groups.is_mixed(self.filter_group())
    }

    /// Whether an update looks for pairs between the two.
    #[inline]
    pub fn meets(self, other: Self, filter_groups: &FilterGroups) -> bool {
        self.0 & other.0 & (Self::FIXED | Self::RESTING) == 0
            && filter_groups.may_meet(self.filter_group(), other.filter_group())
    }
}

/// A slot below a bit that says it is not fixed. Of a pair's two, the greater is its B.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u32);

impl Rank {
    const MOVABLE: u32 = 1 << 31;

    #[inline]
    pub fn new(slot: u32, is_fixed: bool) -> Self {
        Self(if is_fixed { slot } else { slot | Self::MOVABLE })
    }

    #[inline]
    pub fn slot(self) -> u32 {
        self.0 & !Self::MOVABLE
    }
}
