//! Feeding a kernel: loading its lanes, finishing the tail, and storing what it finds.

use alloc::vec::Vec;

use collide8_geometry::Pair;

use super::kernel::Kernel;
use crate::buffer::first_lanes;
use crate::columns::{Columns, Element, Results};
use crate::lanes::{
    Fields, Floats, Ints, LANES, Lanes, MAX_FIELDS, Pairs, Rows, Selection, Task, fields_of,
    prefetch,
};

/// Which `A` meets which `B`. Lengths and indices have been checked.
#[derive(Clone, Copy, Debug)]
pub enum Operands<'a, A, B> {
    Zipped(Columns<'a, A>, Columns<'a, B>),
    OneToMany(A, Columns<'a, B>),
    ManyToOne(Columns<'a, A>, B),
    Indexed(Columns<'a, A>, Columns<'a, B>, &'a [Pair]),
    IndexedSlices(&'a [A], &'a [B], &'a [Pair]),
}

impl<A: Element, B: Element> Operands<'_, A, B> {
    pub fn len(&self) -> usize {
        match self {
            Self::Zipped(many, _) | Self::ManyToOne(many, _) => many.len(),
            Self::OneToMany(_, many) => many.len(),
            Self::Indexed(_, _, pairs) | Self::IndexedSlices(_, _, pairs) => pairs.len(),
        }
    }
}

/// Where a kernel's findings go.
pub trait Output {
    /// Takes the tests from `first` on, of which those with a bit set hit.
    fn store<L: Lanes>(&mut self, first: usize, bits: u8, pairs: Pairs<L>, values: &Fields<L>);
}

/// Which tests hit. One type serves both forms, so that each kernel is compiled once for them.
pub enum Verdicts<'a> {
    Bits(&'a mut [u8]),
    List(&'a mut Vec<u32>),
}

impl Output for Verdicts<'_> {
    #[inline(always)]
    fn store<L: Lanes>(&mut self, first: usize, bits: u8, _: Pairs<L>, _: &Fields<L>) {
        match self {
            Self::Bits(bytes) => bytes[first / LANES] = bits,
            Self::List(list) => {
                let len = list.len() + bits.count_ones() as usize;
                list.extend_from_slice(
                    &Ints::<L>::counting_from(first as u32).packed(bits).to_array(),
                );
                list.truncate(len);
            }
        }
    }
}

impl<T: Element> Output for Results<T> {
    #[inline(always)]
    fn store<L: Lanes>(&mut self, _: usize, bits: u8, pairs: Pairs<L>, values: &Fields<L>) {
        // Sparse hits skip the stores, and whatever only they need. Dense ones predict well too.
        if bits != 0 {
            self.push_lanes(bits, pairs, values);
        }
    }
}

/// One kernel over all of its operands.
pub struct Run<'a, A, B, K, O> {
    pub operands: &'a Operands<'a, A, B>,
    pub kernel: K,
    pub output: &'a mut O,
}

impl<A: Element, B: Element, K: Kernel<A, B>, O: Output> Task for Run<'_, A, B, K, O> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { operands, kernel, output } = self;
        let len = operands.len();
        let (a, b, strides) = match operands {
            Operands::Zipped(a, b) => {
                whole_blocks::<L, A, B>(len, a, b, kernel, output);
                (*a, *b, [1, 1])
            }
            Operands::OneToMany(a, b) => {
                whole_blocks::<L, A, B>(len, &One(*a), b, kernel, output);
                (Columns::of_one(a), *b, [0, 1])
            }
            Operands::ManyToOne(a, b) => {
                whole_blocks::<L, A, B>(len, a, &One(*b), kernel, output);
                (*a, Columns::of_one(b), [1, 0])
            }
            Operands::Indexed(a, b, pairs) => {
                return by_index::<L, A, B>(0, pairs, a, b, kernel, output);
            }
            Operands::IndexedSlices(a, b, pairs) => {
                return by_index::<L, A, B>(0, pairs, *a, *b, kernel, output);
            }
        };
        // The last few go by index, which reads nothing past the ends of the columns.
        let first = len - len % LANES;
        let tail: [Pair; LANES] = core::array::from_fn(|lane| {
            let index = (first + lane) as u32;
            Pair { a: index * strides[0], b: index * strides[1] }
        });
        by_index::<L, A, B>(first, &tail[..len - first], &a, &b, kernel, output);
    }
}

/// One side of a batch that is read from start to end.
trait Sequence: Copy {
    /// The same, with every column cut to `len`, so that loads need no further checks.
    fn cut_to(&self, len: usize) -> Self;
    fn block<L: Lanes>(&self, block: usize) -> Fields<L>;
    fn indices<L: Lanes>(first: usize) -> Ints<L>;
}

#[derive(Clone, Copy)]
struct One<T>(T);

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
    fn is_far(&self) -> bool {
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
    fn is_far(&self) -> bool {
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
    let mut fields = [Floats::zero(); MAX_FIELDS];
    for k in 0..T::FIELDS {
        fields[k] = field(k);
    }
    fields
}

fn whole_blocks<L: Lanes, A, B>(
    len: usize,
    a: &impl Sequence,
    b: &impl Sequence,
    kernel: impl Kernel<A, B>,
    output: &mut impl Output,
) {
    #[inline(always)]
    fn pairs<L: Lanes, SA: Sequence, SB: Sequence>(_: &SA, _: &SB, first: usize) -> Pairs<L> {
        Pairs { a: SA::indices(first), b: SB::indices(first) }
    }
    L::enter(
        #[inline(always)]
        || {
            let (a, b) = (a.cut_to(len), b.cut_to(len));
            for block in 0..len / LANES {
                let (hits, values) = kernel.test::<L>(&a.block(block), &b.block(block));
                output.store(block * LANES, hits.bits(), pairs(&a, &b, block * LANES), &values);
            }
        },
    );
}

/// Runs a kernel on the `A` and the `B` that each pair names, as the tests from `first` on.
pub fn by_index<L: Lanes, A, B>(
    first: usize,
    pairs: &[Pair],
    a: &(impl Indexable + ?Sized),
    b: &(impl Indexable + ?Sized),
    kernel: impl Kernel<A, B>,
    output: &mut impl Output,
) {
    let Some(&last) = pairs.last() else { return };
    let (whole, rest) = pairs.as_chunks::<LANES>();
    let mut tail = [last; LANES];
    tail[..rest.len()].copy_from_slice(rest);
    L::enter(
        #[inline(always)]
        || {
            for block in 0..pairs.len().div_ceil(LANES) {
                let (eight, done) = (whole.get(block).unwrap_or(&tail), block * LANES);
                if a.is_far() || b.is_far() {
                    for pair in whole.get(block + 2).unwrap_or(eight) {
                        a.prefetch(pair.a as usize);
                        b.prefetch(pair.b as usize);
                    }
                }
                let a = a.pick::<L>(
                    #[inline(always)]
                    |lane| eight[lane].a as usize,
                );
                let b = b.pick::<L>(
                    #[inline(always)]
                    |lane| eight[lane].b as usize,
                );
                let (hits, values) = kernel.test(&a, &b);
                let bits = hits.bits() & first_lanes(pairs.len() - done);
                output.store(first + done, bits, Pairs::new(eight), &values);
            }
        },
    );
}
