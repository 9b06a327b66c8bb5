//! Columns that own their memory.

use core::fmt;

use super::borrowed::{Columns, Element};
use super::store::Store;

/// A growable list of shapes, stored as one aligned column for each of their numbers.
///
/// ```
/// # use {collide8_batch::ColumnVec, collide8_geometry::Ball};
/// let mut balls: ColumnVec<_> = (0..3).map(|i| Ball::new([i as f32, 0.0], 0.5)).collect();
/// balls.set(2, Ball::new([9.0, 0.0], 1.0));
/// assert_eq!(balls.get(2).unwrap().radius(), 1.0);
/// ```
#[derive(Clone)]
pub struct ColumnVec<T>(Store<T>);

impl<T: Element> ColumnVec<T> {
    /// An empty list.
    pub const fn new() -> Self {
        Self(Store::new())
    }

    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every element, and keeps the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds an element at the end.
    #[inline]
    pub fn push(&mut self, element: T) {
        self.0.push(element);
    }

    /// Replaces the element at `index` and returns it; `None`, with no change, if there is none.
    #[inline]
    pub fn set(&mut self, index: usize, element: T) -> Option<T> {
        self.0.set(index, element)
    }

    /// The element at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        self.0.get(index)
    }

    /// Every element, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> {
        self.0.iter()
    }

    /// Borrows the columns.
    #[inline]
    pub fn columns(&self) -> Columns<'_, T> {
        Columns::from_equal(self.0.columns())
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
