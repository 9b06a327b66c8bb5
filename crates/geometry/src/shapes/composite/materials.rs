//! The materials of a surface's triangles, cells or segments.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::input::promises_more;
use crate::part::MAX_PIECES;
use crate::shapes::error::ShapeError;

/// A material for each element, or none.
#[derive(Clone, Debug, Default)]
pub struct Materials(Option<Arc<[u16]>>);

/// None is the same as all 0, and is what those are saved as.
impl PartialEq for Materials {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(only), None) | (None, Some(only)) => only.iter().all(|&material| material == 0),
            (own, other) => own == other,
        }
    }
}

impl Materials {
    pub fn new(
        materials: impl IntoIterator<Item = u16>,
        expected: usize,
    ) -> Result<Self, ShapeError> {
        let mut materials = materials.into_iter().fuse();
        let len = if promises_more(&materials, expected) {
            materials.size_hint().0
        } else {
            let kept: Vec<u16> = materials.by_ref().take(expected).collect();
            // The rest are only counted, and an endless list must not hang.
            match kept.len() + materials.take(MAX_PIECES).count() {
                len if len == expected => return Ok(Self(Some(kept.into()))),
                len => len,
            }
        };
        Err(ShapeError::WrongMaterialCount { len, expected })
    }

    #[inline]
    pub fn are_given(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn get(&self, index: u32) -> u16 {
        self.0.as_ref().and_then(|all| all.get(index as usize)).copied().unwrap_or(0)
    }
}
