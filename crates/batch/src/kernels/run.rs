//! Running a kernel over its operands, eight at a time and then the tail.

use collide8_geometry::Pair;

use super::input::{Indexable, One, Sequence};
use super::kernel::Kernel;
use super::output::Output;
use crate::buffer::first_lanes;
use crate::columns::{Columns, Element};
use crate::lanes::{LANES, Lanes, Pairs, Task};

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
#[inline(never)]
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
                if a.is_worth_prefetching() || b.is_worth_prefetching() {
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
