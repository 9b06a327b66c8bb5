//! The one-way colliders that a character is on its way through.

use arrayvec::ArrayVec;

use crate::world::handle::Handle;

const MAX_COLLIDERS: usize = 4;

/// Any other one-way collider that it overlaps has come to it, as a lift does, and may raise it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passing {
    colliders: ArrayVec<Handle, MAX_COLLIDERS>,
    /// Whether every one counts, as they are too many to list.
    is_all: bool,
}

impl Passing {
    pub const ALL: Self = Self { colliders: ArrayVec::new_const(), is_all: true };

    pub fn of(handles: impl IntoIterator<Item = Handle>) -> Self {
        let mut passing = Self::default();
        for handle in handles {
            if !passing.has(handle) && passing.colliders.try_push(handle).is_err() {
                return Self::ALL;
            }
        }
        passing
    }

    pub fn has(&self, handle: Handle) -> bool {
        self.is_all || self.colliders.contains(&handle)
    }

    pub fn is_any(&self) -> bool {
        self.is_all || !self.colliders.is_empty()
    }

    /// There are none if every one counts.
    #[cfg(feature = "serde")]
    pub fn colliders(&self) -> Option<&[Handle]> {
        (!self.is_all).then_some(&self.colliders)
    }
}
