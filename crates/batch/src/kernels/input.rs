//! Loading one side of a batch into lanes.

use bytemuck::Zeroable;

use crate::columns::{Columns, Element};
use crate::lanes::{Fields, Floats, Ints, Lanes, Rows, Selection, fields_of, prefetch};

/// One side of a batch that is read from start to end.
pub trait Sequence: Copy {
    /// The same, with every column cut to `len`, so that loads need no further checks.
    fn cut_to(&self, len: usize) -> Self;
    fn block<L: Lanes>(&self, block: usize) -> Fields<L>;
    fn indices<L: Lanes>(first: usize) -> Ints<L>;
}

/// The same element in every lane.
#[derive(Clone, Copy)]
pub struct One<T>(pub T);

impl<T: Element> Sequence for One<T> {
    #[inline(always)]
    fn cut_to(&self, _: usize) -> Self {
        *self
    }
    #[inline(always)]
    fn block<L: Lanes>(&self, _: usize) -> Fields<L> {
        each_field::<L, T>(
            #[inline(always)]
            |k| Floats::splat(fields_of(&self.0)[k]),
        )
    }

    #[inline(always)]
    fn indices<L: Lanes>(_: usize) -> Ints<L> {
        Ints::splat(0)
    }
}

impl<T: Element> Sequence for Columns<'_, T> {
    #[inline(always)]
    fn cut_to(&self, len: usize) -> Self {
        let mut cut = *self;
        for k in 0..T::FIELDS {
            cut.fields[k] = &self.fields[k][..len];
        }
        cut
    }
    #[inline(always)]
    fn block<L: Lanes>(&self, block: usize) -> Fields<L> {
        each_field::<L, T>(
            #[inline(always)]
            |k| Floats::new(self.fields[k].as_chunks().0[block]),
        )
    }

    #[inline(always)]
    fn indices<L: Lanes>(first: usize) -> Ints<L> {
        Ints::counting_from(first as u32)
    }
}

/// One side of a batch that is read by index.
pub trait Indexable {
    fn pick<L: Lanes>(&self, index: impl Fn(usize) -> usize) -> Fields<L>;
    /// Whether it is worth asking for elements before they are needed.
    #[inline(always)]
    fn is_worth_prefetching(&self) -> bool {
        false
    }
    #[inline(always)]
    fn prefetch(&self, _index: usize) {}
}

impl<T: Element> Indexable for Columns<'_, T> {
    #[inline(always)]
    fn pick<L: Lanes>(&self, index: impl Fn(usize) -> usize) -> Fields<L> {
        let selection = Selection::new(self.len(), index);
        each_field::<L, T>(
            #[inline(always)]
            |k| selection.gather(self.fields[k]),
        )
    }
}

impl<T: Element> Indexable for [T] {
    #[inline(always)]
    fn is_worth_prefetching(&self) -> bool {
        size_of_val(self) > 1 << 18
    }

    #[inline(always)]
    fn prefetch(&self, index: usize) {
        prefetch(self.as_ptr().wrapping_add(index));
    }

    #[inline(always)]
    fn pick<L: Lanes>(&self, index: impl Fn(usize) -> usize) -> Fields<L> {
        Rows::from_fn(
            #[inline(always)]
            |lane| fields_of(&self[index(lane)]),
        )
        .fields()
    }
}

#[inline(always)]
fn each_field<L: Lanes, T: Element>(field: impl Fn(usize) -> Floats<L>) -> Fields<L> {
    let mut fields = Fields::zeroed();
    for k in 0..T::FIELDS {
        fields[k] = field(k);
    }
    fields
}
