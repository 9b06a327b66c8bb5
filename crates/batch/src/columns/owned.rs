//! Columns that own their memory.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x8;

use super::borrowed::{Columns, Element};
use crate::buffer::window_mut;
use crate::lanes::{Fields, LANES, Lanes, fields_of};

/// A growable list of shapes, stored as one aligned column for each of their numbers.
///
/// ```
/// # use {collide8_batch::ColumnVec, collide8_geometry::Ball};
/// let mut balls: ColumnVec<_> = (0..3).map(|i| Ball::new([i as f32, 0.0], 0.5)).collect();
/// balls.set(2, Ball::new([9.0, 0.0], 1.0));
/// assert_eq!(balls.get(2).unwrap().radius(), 1.0);
/// ```
#[derive(Clone)]
pub struct ColumnVec<T> {
    /// The columns one after another, each `capacity` floats long.
    blocks: Vec<f32x8>,
    capacity: usize,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Element> ColumnVec<T> {
    /// An empty list.
    pub const fn new() -> Self {
        Self { blocks: Vec::new(), capacity: 0, len: 0, element: PhantomData }
    }

    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes every element, and keeps the memory.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds an element at the end.
    #[inline]
    pub fn push(&mut self, element: T) {
        self.reserve(1);
        self.len += 1;
        self.set(self.len - 1, element);
    }

    /// Replaces the element at `index` and returns it; `None`, with no change, if there is none.
    #[inline]
    pub fn set(&mut self, index: usize, element: T) -> Option<T> {
        let old = self.get(index)?;
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for (k, &value) in fields_of(&element).iter().enumerate() {
            floats[k * self.capacity + index] = value;
        }
        Some(old)
    }

    /// The element at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        self.columns().get(index)
    }

    /// Every element, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> {
        self.columns().iter()
    }

    /// Borrows the columns.
    #[inline]
    pub fn columns(&self) -> Columns<'_, T> {
        Columns::from_equal(core::array::from_fn(
            |k| if k < T::FIELDS { self.column(k) } else { &[] },
        ))
    }

    #[inline]
    pub(crate) fn column(&self, field: usize) -> &[f32] {
        &cast_slice(&self.blocks)[field * self.capacity..][..self.len]
    }

    /// Adds the lanes whose bits are set.
    #[inline(always)]
    pub(crate) fn push_lanes<L: Lanes>(&mut self, bits: u8, fields: &Fields<L>) {
        self.reserve(LANES);
        let (len, capacity) = (self.len, self.capacity);
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for k in 0..T::FIELDS {
            *window_mut(floats, k * capacity + len) = fields[k].packed(bits).to_array();
        }
        self.len = len + bits.count_ones() as usize;
    }

    pub(crate) fn extend_from(&mut self, other: &Self) {
        self.reserve(other.len);
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for k in 0..T::FIELDS {
            floats[k * self.capacity + self.len..][..other.len].copy_from_slice(other.column(k));
        }
        self.len += other.len;
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, extra: usize) {
        if self.len + extra > self.capacity {
            self.grow(self.len + extra);
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        // An odd count of cache lines keeps the columns from competing for the same cache sets.
        let capacity = 16 * ((needed + needed / 2).div_ceil(16) | 1);
        let blocks = capacity / LANES * T::FIELDS;
        self.blocks.reserve_exact(blocks - self.blocks.len());
        self.blocks.resize(blocks, f32x8::ZERO);
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for k in (1..T::FIELDS).rev() {
            floats.copy_within(k * self.capacity..k * self.capacity + self.len, k * capacity);
        }
        self.capacity = capacity;
    }
}

impl<T: Element> Default for ColumnVec<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Element> Extend<T> for ColumnVec<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, elements: I) {
        elements.into_iter().for_each(|element| self.push(element));
    }
}

impl<T: Element> FromIterator<T> for ColumnVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let mut list = Self::new();
        list.extend(elements);
        list
    }
}

impl<'a, T: Element> From<&'a ColumnVec<T>> for Columns<'a, T> {
    fn from(list: &'a ColumnVec<T>) -> Self {
        list.columns()
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for ColumnVec<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
