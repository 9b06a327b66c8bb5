//! The memory of owned columns.

use alloc::vec::Vec;
use core::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x8;

use crate::buffer::array_at_mut;
use crate::lanes::{Fields, LANES, Lanes, MAX_FIELDS, Record, fields_of, from_fields};

/// A growable list of records, as one aligned column for each of their fields.
#[derive(Clone)]
pub struct Store<T> {
    /// The columns one after another, each `capacity` floats long.
    blocks: Vec<f32x8>,
    capacity: usize,
    len: usize,
    record: PhantomData<T>,
}

impl<T: Record> Store<T> {
    pub const fn new() -> Self {
        Self { blocks: Vec::new(), capacity: 0, len: 0, record: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn push(&mut self, record: T) {
        self.reserve(1);
        self.len += 1;
        self.set(self.len - 1, record);
    }

    #[inline]
    pub fn set(&mut self, index: usize, record: T) -> Option<T> {
        let old = self.get(index)?;
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for (k, &value) in fields_of(&record).iter().enumerate() {
            floats[k * self.capacity + index] = value;
        }
        Some(old)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        (index < self.len).then(|| from_fields(|k| self.column(k)[index]))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> {
        let columns = self.columns();
        (0..self.len).map(move |index| from_fields(|k| columns[k][index]))
    }

    /// Those past the record's own are empty.
    #[inline]
    pub fn columns(&self) -> [&[f32]; MAX_FIELDS] {
        core::array::from_fn(|k| if k < T::FIELDS { self.column(k) } else { &[] })
    }

    #[inline]
    pub fn column(&self, field: usize) -> &[f32] {
        &cast_slice(&self.blocks)[field * self.capacity..][..self.len]
    }

    /// Adds the lanes whose bits are set.
    #[inline(always)]
    pub fn push_lanes<L: Lanes>(&mut self, bits: u8, fields: &Fields<L>) {
        self.reserve(LANES);
        let (len, capacity) = (self.len, self.capacity);
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for k in 0..T::FIELDS {
            *array_at_mut(floats, k * capacity + len) = fields[k].packed(bits).to_array();
        }
        self.len = len + bits.count_ones() as usize;
    }

    pub fn extend_from(&mut self, other: &Self) {
        self.reserve(other.len);
        let floats: &mut [f32] = cast_slice_mut(&mut self.blocks);
        for k in 0..T::FIELDS {
            floats[k * self.capacity + self.len..][..other.len].copy_from_slice(other.column(k));
        }
        self.len += other.len;
    }

    #[inline(always)]
    pub fn reserve(&mut self, extra: usize) {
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
