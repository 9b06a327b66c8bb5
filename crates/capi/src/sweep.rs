//! The broad phase on its own.

use collide8::{Aabb, Filter, Pair, SweepAndPrune};

use crate::dimension::{Either, make, with};
use crate::executor::{self, c8Executor};
use crate::memory::{Place, c8Strided, create, destroy, object, object_mut};
use crate::status::{Failure, Outcome, c8Status, guarded};
use crate::values::{c8Filter, c8Pair};

/// Finds the pairs that overlap among boxes. Keep it between frames, for its memory.
pub struct c8Sweep(Either<Sweeper<2>, Sweeper<3>>);

#[derive(Default)]
struct Sweeper<const D: usize> {
    sweep: SweepAndPrune<D>,
    sets: [BoxSet<D>; 2],
}

/// A packed copy of the caller's boxes. It has no filters unless the call is filtered.
#[derive(Default)]
struct BoxSet<const D: usize> {
    boxes: Vec<Aabb<D>>,
    filters: Vec<Filter>,
}

/// Boxes in your own structs.
#[repr(C)]
pub struct c8Boxes {
    /// The lowest corners, each a float for each dimension.
    pub mins: c8Strided,
    /// The highest.
    pub maxs: c8Strided,
    /// A `c8Filter` for each. With null data, all meet everything.
    pub filters: c8Strided,
    /// How many there are.
    pub count: usize,
}

impl c8Boxes {
    unsafe fn read<const D: usize>(
        &self,
        BoxSet { boxes, filters }: &mut BoxSet<D>,
        is_filtered: bool,
    ) -> Outcome {
        let mins = unsafe { self.mins.read::<[f32; D]>(self.count, "mins") }?;
        let maxs = unsafe { self.maxs.read::<[f32; D]>(self.count, "maxs") }?;
        boxes.clear();
        boxes.extend(mins.zip(maxs).map(|(min, max)| Aabb::new(min, max)));
        filters.clear();
        if !self.filters.data.is_null() {
            filters.extend(
                unsafe { self.filters.read::<c8Filter>(self.count, "filters") }?.map(Filter::from),
            );
        } else if is_filtered {
            filters.resize(self.count, Filter::ALL);
        }
        Ok(())
    }
}

/// A sweep that works on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_sweep_create(dimension: u32, out: *mut *mut c8Sweep) -> c8Status {
    unsafe {
        create(out, || {
            let mut made = make!(dimension, Sweeper::<D>::default());
            with!(&mut made, it => it.sweep.set_executor(Some(executor::none())));
            Ok(c8Sweep(made))
        })
    }
}

/// Destroys a sweep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_sweep_destroy(sweep: *mut c8Sweep) {
    unsafe { destroy(sweep) }
}

/// Shares out its work on your threads. With null, that stays on the calling one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_sweep_set_executor(
    sweep: *mut c8Sweep,
    executor: *const c8Executor,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(sweep, "the sweep")?.0, it => it.sweep.set_executor(Some(executor::read(executor)?)));
        Ok(())
    })
}

/// Finds the pairs within `first`, or if `second` is not null, those of one box from each. The pairs belong to
/// the sweep, and last until its next call. A box that is NaN or inverted is in no pair, and makes the call fail
/// after the others have been found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_sweep_pairs(
    sweep: *mut c8Sweep,
    first: *const c8Boxes,
    second: *const c8Boxes,
    pairs: *mut *const c8Pair,
    count: *mut usize,
) -> c8Status {
    guarded(|| unsafe {
        let put = |found: &[Pair]| {
            Place::new(count, "count")?.put(found.len())?;
            Place::new(pairs, "pairs")?.put(found.as_ptr().cast())
        };
        put(&[])?;
        let second = (!second.is_null()).then(|| object(second, "second")).transpose()?;
        with!(&mut object_mut(sweep, "the sweep")?.0, it => it.find(object(first, "first")?, second, put))
    })
}

impl<const D: usize> Sweeper<D> {
    unsafe fn find(
        &mut self,
        first: &c8Boxes,
        second: Option<&c8Boxes>,
        put: impl Fn(&[Pair]) -> Outcome,
    ) -> Outcome {
        let inputs = || [first].into_iter().chain(second);
        let is_filtered = inputs().any(|it| !it.filters.data.is_null());
        inputs()
            .zip(&mut self.sets)
            .try_for_each(|(it, set)| unsafe { it.read(set, is_filtered) })?;
        let Self { sweep, sets: [a, b] } = self;
        put(match (second.is_some(), is_filtered) {
            (false, false) => sweep.pairs(&a.boxes),
            (false, true) => sweep.pairs_filtered(&a.boxes, &a.filters),
            (true, false) => sweep.pairs_between(&a.boxes, &b.boxes),
            (true, true) => {
                sweep.pairs_between_filtered(&a.boxes, &a.filters, &b.boxes, &b.filters)
            }
        }?)?;
        let skipped = [("box", sweep.skipped()), ("second box", sweep.skipped_second())];
        let bad =
            skipped.iter().find_map(|(kind, indices)| Some((kind, *indices.first()? as usize)));
        bad.map_or(Ok(()), |(kind, index)| {
            Err(Failure::invalid("it is NaN or inverted").at(kind, index))
        })
    }
}
