//! One kept pair.

use core::hint::select_unpredictable;
use core::ops::Range;

/// Two colliders that are near each other. It is a contact if it [`matters`](Self::matters).
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Entry {
    /// The slot of A.
    pub a: u32,
    /// The slot of B.
    pub b: u32,
    /// Where its record starts among some words. Without one, the bits of its clearance: how much
    /// nearer the colliders can come and be sure to have no contact.
    pub at: u32,
    /// The words in its record, which is empty without manifolds.
    pub len: u16,
    /// The points in all its manifolds.
    pub points: u8,
    /// The constants below.
    pub flags: u8,
}

impl Entry {
    /// The shapes share a point.
    pub const TOUCHING: u8 = 1;
    /// A swept pair touched during its motion, but is apart now. It ends at the next update.
    pub const PASSED: u8 = 1 << 1;
    /// Either collider is a sensor.
    pub const SENSOR: u8 = 1 << 2;
    /// No query could answer for it.
    pub const FAILED: u8 = 1 << 3;
    /// Within an update, that the broad phase no longer finds the pair.
    pub const LOST: u8 = 1 << 4;
    /// From the broad phase to the [`cull`](super::cull()), that the pair has just been found.
    pub const FOUND: u8 = 1 << 5;

    /// The flags that make a contact of a pair without manifolds.
    pub(super) const MATTERING: u8 = Self::TOUCHING | Self::PASSED | Self::FAILED;

    /// A pair of which nothing is known.
    #[inline]
    pub fn blank(a: u32, b: u32) -> Self {
        Self { a, b, ..Self::default() }
    }

    /// What pairs are sorted by.
    #[inline]
    pub fn key(&self) -> u64 {
        u64::from(self.b) << 32 | u64::from(self.a)
    }

    /// Whether it has any of these flags.
    #[inline]
    pub fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// Whether it is a contact.
    #[inline]
    pub fn matters(&self) -> bool {
        (self.len > 0) | self.has(Self::MATTERING)
    }

    /// Its last three fields as one word, for lanes.
    #[inline(always)]
    pub(super) fn status(&self) -> u32 {
        u32::from(self.len) | u32::from(self.points) << 16 | u32::from(self.flags) << 24
    }

    /// Where its record is.
    #[inline]
    pub fn words(&self) -> Range<usize> {
        let start = select_unpredictable(self.len > 0, self.at as usize, 0);
        start..start + usize::from(self.len)
    }
}
