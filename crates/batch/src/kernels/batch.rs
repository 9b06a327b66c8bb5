//! The public API of the kernels.

use alloc::vec::Vec;

use collide8_geometry::{Aabb, Ball, Moving, Pair, Ray};

use super::kernel::{Cast, CastRay, Kernel, Overlap, Touch};
use super::output::{Output, Verdicts};
use super::run::{Operands, Run};
use crate::columns::{BitMask, Columns, Contacts, Element, Hits, ResultElement, Results};
use crate::error::{BatchError, check_count, check_length, check_pairs};
use crate::lanes::InstructionSet;
use crate::precompiled;

/// Many tests of an `A` against a `B`, run eight at a time on the calling thread.
///
/// First say which meets which, then ask a question. Each answer replaces what its buffer held, and
/// equals that of the scalar crate's `aabb` or `ball` module bit for bit. A shape that is not valid
/// hits nothing.
///
/// | `A` | `B` | [`mask`](Self::mask), [`list`](Self::list) | In full |
/// | --- | --- | --- | --- |
/// | `Aabb` | `Aabb` | overlap | `contacts` |
/// | `Ball` | `Ball` | overlap | `contacts` |
/// | `Ball` | `Aabb` | overlap | |
/// | `Aabb` or `Ball` | `Ray` | the ray hits | `hits` |
/// | `Moving<Aabb>` or `Moving<Ball>` | the same | they touch by fraction 1 | `hits` |
///
/// ```
/// # use {collide8_batch::{Batch, ColumnVec, Hits}, collide8_geometry::{Ball, Ray}};
/// let targets: ColumnVec<_> = (0..100).map(|i| Ball::new([5.0, i as f32], 0.25)).collect();
/// let mut hits = Hits::new();
/// Batch::many_to_one(&targets, Ray::new([0.0, 7.0], [10.0, 0.0]))?.hits(&mut hits);
/// assert_eq!((hits.pairs()[0].a, hits.fractions()), (7, &[0.475][..]));
/// # Ok::<(), collide8_batch::BatchError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Batch<'a, A, B> {
    operands: Operands<'a, A, B>,
    instruction_set: InstructionSet,
}

impl<'a, A: Element, B: Element> Batch<'a, A, B> {
    /// Each `A` against the `B` at the same index. Unequal lengths are an error.
    pub fn zip(
        a: impl Into<Columns<'a, A>>,
        b: impl Into<Columns<'a, B>>,
    ) -> Result<Self, BatchError> {
        let (a, b) = (a.into(), b.into());
        check_length("the second list", b.len(), a.len())?;
        Self::new(Operands::Zipped(a, b))
    }

    /// One `A` against each `B`. Like every batch, it holds fewer than 2^32 tests.
    pub fn one_to_many(a: A, b: impl Into<Columns<'a, B>>) -> Result<Self, BatchError> {
        Self::new(Operands::OneToMany(a, b.into()))
    }

    /// Each `A` against one `B`.
    pub fn many_to_one(a: impl Into<Columns<'a, A>>, b: B) -> Result<Self, BatchError> {
        Self::new(Operands::ManyToOne(a.into(), b))
    }

    /// The `A` and the `B` that each pair names. An index out of range is an error.
    ///
    /// A shape in columns is spread over several cache lines, so [`indexed_slices`](Self::indexed_slices)
    /// is quicker if you have the choice.
    pub fn indexed(
        a: impl Into<Columns<'a, A>>,
        b: impl Into<Columns<'a, B>>,
        pairs: &'a [Pair],
    ) -> Result<Self, BatchError> {
        let (a, b) = (a.into(), b.into());
        check_pairs(pairs, a.len(), b.len())?;
        Self::new(Operands::Indexed(a, b, pairs))
    }

    /// As [`indexed`](Self::indexed), for plain slices of shapes, such as those that a sweep was given.
    ///
    /// ```
    /// # use {collide8_batch::{Batch, SweepAndPrune}, collide8_geometry::Ball};
    /// let balls = [[0.0, 0.0], [1.5, 1.5], [3.0, 1.5]].map(|center| Ball::new(center, 1.0));
    /// let (mut sweep, mut touching) = (SweepAndPrune::new(), Vec::new());
    /// let pairs = sweep.pairs(&balls.map(|ball| ball.bounds()))?;
    /// Batch::indexed_slices(&balls, &balls, pairs)?.list(&mut touching);
    /// assert_eq!((pairs.len(), touching.len()), (2, 1));
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn indexed_slices(a: &'a [A], b: &'a [B], pairs: &'a [Pair]) -> Result<Self, BatchError> {
        check_pairs(pairs, a.len(), b.len())?;
        Self::new(Operands::IndexedSlices(a, b, pairs))
    }

    fn new(operands: Operands<'a, A, B>) -> Result<Self, BatchError> {
        check_count(operands.len(), u32::MAX as usize)?;
        Ok(Self { operands, instruction_set: InstructionSet::best() })
    }

    /// The same batch, to be run in other instructions than the best.
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// Sets a bit for each test that hits.
    pub fn mask(&self, mask: &mut BitMask)
    where
        A: Meets<B>,
    {
        A::find_verdicts(self, &mut Verdicts::Bits(mask.overwrite(self.operands.len())));
    }

    /// Lists the tests that hit, by their positions in the batch, in order.
    pub fn list(&self, list: &mut Vec<u32>)
    where
        A: Meets<B>,
    {
        list.clear();
        A::find_verdicts(self, &mut Verdicts::List(list));
    }

    fn collect<T: ResultElement>(&self, kernel: impl Kernel<A, B>, results: &mut Results<T>) {
        results.clear();
        self.run(kernel, results);
    }

    fn run(&self, kernel: impl Kernel<A, B>, output: &mut impl Output) {
        self.instruction_set.run(Run { operands: &self.operands, kernel, output });
    }
}

impl<const D: usize> Batch<'_, Aabb<D>, Aabb<D>> {
    /// The contact of each pair of boxes that overlap.
    pub fn contacts(&self, contacts: &mut Contacts<D>) {
        precompiled!(|batch: &Batch<'_, Aabb<D>, Aabb<D>>, contacts: &mut Contacts<D>| {
            batch.collect(Touch, contacts);
        })(self, contacts);
    }
}

impl<const D: usize> Batch<'_, Ball<D>, Ball<D>> {
    /// The contact of each pair of balls that overlap.
    pub fn contacts(&self, contacts: &mut Contacts<D>) {
        precompiled!(|batch: &Batch<'_, Ball<D>, Ball<D>>, contacts: &mut Contacts<D>| {
            batch.collect(Touch, contacts);
        })(self, contacts);
    }
}

impl<const D: usize> Batch<'_, Aabb<D>, Ray<D>> {
    /// Where each ray that hits its box first touches it.
    pub fn hits(&self, hits: &mut Hits<D>) {
        precompiled!(|batch: &Batch<'_, Aabb<D>, Ray<D>>, hits: &mut Hits<D>| {
            batch.collect(CastRay, hits);
        })(self, hits);
    }
}

impl<const D: usize> Batch<'_, Ball<D>, Ray<D>> {
    /// Where each ray that hits its ball first touches it.
    pub fn hits(&self, hits: &mut Hits<D>) {
        precompiled!(|batch: &Batch<'_, Ball<D>, Ray<D>>, hits: &mut Hits<D>| {
            batch.collect(CastRay, hits);
        })(self, hits);
    }
}

impl<const D: usize> Batch<'_, Moving<Aabb<D>, D>, Moving<Aabb<D>, D>> {
    /// The first touch of each pair of boxes that meet by `max_fraction`.
    pub fn hits(&self, max_fraction: f32, hits: &mut Hits<D>) {
        precompiled!(|batch: &Batch<'_, Moving<Aabb<D>, D>, Moving<Aabb<D>, D>>,
                      cast: Cast,
                      hits: &mut Hits<D>| {
            batch.collect(cast, hits);
        })(self, Cast { max_fraction }, hits);
    }
}

impl<const D: usize> Batch<'_, Moving<Ball<D>, D>, Moving<Ball<D>, D>> {
    /// The first touch of each pair of balls that meet by `max_fraction`.
    pub fn hits(&self, max_fraction: f32, hits: &mut Hits<D>) {
        precompiled!(|batch: &Batch<'_, Moving<Ball<D>, D>, Moving<Ball<D>, D>>,
                      cast: Cast,
                      hits: &mut Hits<D>| {
            batch.collect(cast, hits);
        })(self, Cast { max_fraction }, hits);
    }
}

/// The pairs in the table of [`Batch`]. The trait is sealed.
pub trait Meets<B>: sealed::YesOrNo<B> {}

impl<A: sealed::YesOrNo<B>, B> Meets<B> for A {}

mod sealed {
    use super::{Batch, Verdicts};

    /// A shape that has a kernel to say whether it meets a `B`.
    pub trait YesOrNo<B>: Sized {
        fn find_verdicts(batch: &Batch<'_, Self, B>, verdicts: &mut Verdicts<'_>);
    }
}

/// Names the kernel that says whether an `A` meets a `B`.
macro_rules! meets {
    ($a:ty, $b:ty, $kernel:expr) => {
        impl<const D: usize> sealed::YesOrNo<$b> for $a {
            fn find_verdicts(batch: &Batch<'_, Self, $b>, verdicts: &mut Verdicts<'_>) {
                precompiled!(|batch: &Batch<'_, $a, $b>, verdicts: &mut Verdicts<'_>| {
                    batch.run($kernel, verdicts);
                })(batch, verdicts);
            }
        }
    };
}

meets!(Aabb<D>, Aabb<D>, Overlap);
meets!(Ball<D>, Ball<D>, Overlap);
meets!(Ball<D>, Aabb<D>, Overlap);
meets!(Aabb<D>, Ray<D>, CastRay);
meets!(Ball<D>, Ray<D>, CastRay);
meets!(Moving<Aabb<D>, D>, Moving<Aabb<D>, D>, Cast { max_fraction: 1.0 });
meets!(Moving<Ball<D>, D>, Moving<Ball<D>, D>, Cast { max_fraction: 1.0 });
