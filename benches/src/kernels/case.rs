//! One kernel in one mode, with its input in the layout that suits each side.

use std::hint::black_box;

use collide8::{Batch, ColumnVec, Pair};

use super::outputs::{Output, TESTS};
use super::samples::Sample;
use crate::random::Random;

/// A batch kernel and a plain loop over the scalar crate, which make the same [`TESTS`] tests.
pub trait KernelCase {
    /// Draws a new input, so that the branch predictor cannot learn it.
    fn refresh(&mut self);

    /// Runs the kernel.
    fn run_batch(&mut self);

    /// Runs the loop.
    fn run_scalar(&mut self);

    /// Runs both. If their outputs are equal, returns how many of the tests hit.
    fn check(&mut self) -> Option<usize>;
}

#[derive(Clone, Copy)]
pub enum Mode {
    Zip,
    OneToMany,
    /// Against a single `B`, which is how one ray meets many shapes.
    ManyToOne,
    IndexedColumns,
    IndexedSlices,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::OneToMany | Self::ManyToOne => "one-many",
            Self::IndexedColumns => "indexed columns",
            Self::IndexedSlices => "indexed slices",
        }
    }
}

/// The same elements as structs for the loop, and as columns for the kernel.
struct Operand<T> {
    structs: Vec<T>,
    columns: ColumnVec<T>,
}

impl<T: Sample> Operand<T> {
    fn new() -> Self {
        Self { structs: Vec::new(), columns: ColumnVec::new() }
    }

    fn refresh(&mut self, random: &mut Random) {
        self.structs.clear();
        self.structs.extend((0..TESTS).map(|_| T::sample(random)));
        self.columns.clear();
        self.columns.extend(self.structs.iter().copied());
    }
}

struct Case<A, B, O: Output, K, S> {
    mode: Mode,
    random: Random,
    a: Operand<A>,
    b: Operand<B>,
    pairs: Vec<Pair>,
    kernel: K,
    scalar: S,
    output: O,
    plain: O::Plain,
}

pub fn case<A: Sample, B: Sample, O: Output>(
    mode: Mode,
    kernel: impl Fn(&Batch<A, B>, &mut O) + 'static,
    scalar: impl Fn(&A, &B) -> O::Answer + 'static,
) -> Box<dyn KernelCase> {
    let (random, a, b, pairs) = (Random::new(1), Operand::new(), Operand::new(), Vec::new());
    let (output, plain) = Default::default();
    let mut case = Case { mode, random, a, b, pairs, kernel, scalar, output, plain };
    case.refresh();
    Box::new(case)
}

impl<A: Sample, B: Sample, O: Output, K, S> KernelCase for Case<A, B, O, K, S>
where
    K: Fn(&Batch<A, B>, &mut O),
    S: Fn(&A, &B) -> O::Answer,
{
    fn refresh(&mut self) {
        self.a.refresh(&mut self.random);
        self.b.refresh(&mut self.random);
        let mut index = || self.random.below(TESTS) as u32;
        self.pairs.clear();
        self.pairs.extend((0..TESTS).map(|_| Pair::new(index(), index())));
    }

    fn run_batch(&mut self) {
        let (a, b) = (&self.a.columns, &self.b.columns);
        let batch = match self.mode {
            Mode::Zip => Batch::zip(a, b),
            Mode::OneToMany => Batch::one_to_many(self.a.structs[0], b),
            Mode::ManyToOne => Batch::many_to_one(a, self.b.structs[0]),
            Mode::IndexedColumns => Batch::indexed(a, b, &self.pairs),
            Mode::IndexedSlices => {
                Batch::indexed_slices(&self.a.structs, &self.b.structs, &self.pairs)
            }
        };
        (self.kernel)(&batch.expect("the operands fit each other"), &mut self.output);
        black_box(&self.output);
    }

    fn run_scalar(&mut self) {
        // Slicing to a known length takes the bounds checks out of the loops.
        let (a, b) = (&self.a.structs[..TESTS], &self.b.structs[..TESTS]);
        let (pairs, plain) = (&self.pairs[..TESTS], &mut self.plain);
        let test =
            |i: usize, j: usize| (Pair::new(i as u32, j as u32), (self.scalar)(&a[i], &b[j]));
        match self.mode {
            Mode::Zip => O::fill(plain, |i| test(i, i)),
            Mode::OneToMany => O::fill(plain, |i| test(0, i)),
            Mode::ManyToOne => O::fill(plain, |i| test(i, 0)),
            Mode::IndexedColumns | Mode::IndexedSlices => {
                O::fill(plain, |i| test(pairs[i].a as usize, pairs[i].b as usize))
            }
        }
        black_box(plain);
    }

    fn check(&mut self) -> Option<usize> {
        self.run_batch();
        self.run_scalar();
        self.output.equals(&self.plain).then(|| self.output.hits())
    }
}
