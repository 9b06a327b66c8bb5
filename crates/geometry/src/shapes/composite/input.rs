//! Checking the data of composite shapes.

use alloc::sync::Arc;

use crate::math::vector::Vector;
use crate::shapes::error::ShapeError;

/// Checks that there are from one to `limit` pieces.
pub fn check_count(count: usize, limit: usize) -> Result<(), ShapeError> {
    match count {
        0 => Err(ShapeError::Empty),
        _ if count > limit => Err(ShapeError::TooManyPieces { limit }),
        _ => Ok(()),
    }
}

/// Whether an iterator is known to have more than `limit` items, before any is read.
pub fn promises_more(items: &impl Iterator, limit: usize) -> bool {
    items.size_hint().0 > limit
}

/// The items, unless there are more than `limit`. It reads no further than it takes to tell.
pub fn collect_up_to<T>(items: impl Iterator<Item = T>, limit: usize) -> Option<Arc<[T]>> {
    if promises_more(&items, limit) {
        return None;
    }
    let all: Arc<[T]> = items.take(limit.saturating_add(1)).collect();
    (all.len() <= limit).then_some(all)
}

/// The vertices, if all are in range. More than `limit` are the error `too_many`.
pub fn checked_vertices<const D: usize>(
    vertices: impl IntoIterator<Item = impl Into<[f32; D]>>,
    limit: usize,
    too_many: ShapeError,
) -> Result<Arc<[[f32; D]]>, ShapeError> {
    let vertices = collect_up_to(vertices.into_iter().map(Into::into), limit).ok_or(too_many)?;
    match vertices.iter().position(|&vertex| !Vector(vertex).is_in_range()) {
        Some(vertex) => Err(ShapeError::InvalidVertex { vertex }),
        None => Ok(vertices),
    }
}
