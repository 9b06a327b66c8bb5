//! Reading and writing the caller's memory, with every check that a pointer allows.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::{ptr, slice};

use crate::status::{Failure, Outcome, c8Status, guarded};

/// No list of the library is longer, so a larger count is a mistake, such as a negative one.
const MAX_COUNT: usize = 1 << 30;

/// Items that lie a fixed way apart, such as one field of your own structs. They need no alignment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Strided {
    /// The first.
    pub data: *const c_void,
    /// The bytes from one to the next, or 0 if they are packed.
    pub stride: usize,
}

/// Your array, for a call to fill with the structs that it names. See `C8_OUTPUT`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Output {
    /// It may be null if the capacity is 0, to learn the count.
    pub items: *mut c_void,
    /// The `sizeof` of one.
    pub item_size: usize,
    /// How many fit.
    pub capacity: usize,
    /// The call sets this to how many there are, even if they do not fit.
    pub count: usize,
}

pub unsafe fn object<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    unsafe { list(pointer, 1, name).map(|it| &it[0]) }
}

pub unsafe fn object_mut<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    check(pointer, 1, name)?;
    Ok(unsafe { &mut *pointer })
}

/// Somewhere to put a result, which need not hold a value yet.
pub struct Place<T>(*mut T);

impl<T> Place<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Outcome<Self> {
        check(pointer, 1, name).map(|()| Self(pointer))
    }

    pub fn put(self, value: T) -> Outcome {
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// Puts a new object at `out`, or null if it cannot be made.
pub unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> c8Status {
    guarded(|| {
        unsafe { Place::new(out, "the place for the new object") }?.put(ptr::null_mut())?;
        Place(out).put(Box::into_raw(Box::new(make()?)))
    })
}

pub unsafe fn destroy<T>(pointer: *mut T) {
    if !pointer.is_null() {
        drop(unsafe { Box::from_raw(pointer) });
    }
}

fn check<T>(pointer: *const T, count: usize, name: &str) -> Outcome {
    // Only the bytes of a snapshot can be more.
    let limit = if size_of::<T>() == 1 { isize::MAX as usize } else { MAX_COUNT };
    if count > limit {
        Err(Failure::invalid(format!("{count} is too large a count for {name}")))
    } else if pointer.is_null() {
        Err(Failure::null(name))
    } else if !pointer.is_aligned() {
        Err(Failure::invalid(format!("{name} is not aligned")))
    } else {
        Ok(())
    }
}

/// An empty list may be null.
pub unsafe fn list<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count, name)?;
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

impl c8Strided {
    /// Its items, which must be plain numbers.
    #[inline]
    pub(crate) unsafe fn read<T: Copy>(
        self,
        count: usize,
        name: &str,
    ) -> Outcome<impl ExactSizeIterator<Item = T> + Clone + use<T>> {
        let stride = if self.stride == 0 { size_of::<T>() } else { self.stride };
        if count > 0 {
            check(self.data.cast::<u8>(), count, name)?;
        }
        if stride < size_of::<T>() || stride.saturating_mul(count) > isize::MAX as usize {
            return Err(Failure::invalid(format!("{stride} is no stride for {name}")));
        }
        let item = move |index: usize| unsafe {
            self.data.byte_add(index * stride).cast::<T>().read_unaligned()
        };
        Ok((0..count).map(item))
    }
}

/// A struct that may grow at its end.
pub trait Grows: Copy {
    /// Its size in the first version. When it grows, give the old size here, and put no field in the old padding.
    const FIRST_SIZE: usize = size_of::<Self>();
}

/// Writes as much of a struct as the caller's version of it has, and zeros for what only that has.
#[inline(always)]
unsafe fn write_sized<T: Grows>(place: *mut u8, size: usize, value: T) {
    unsafe {
        if size == size_of::<T>() {
            return place.cast::<T>().write_unaligned(value);
        }
        place.write_bytes(0, size);
        place.copy_from_nonoverlapping((&raw const value).cast(), size.min(size_of::<T>()));
    }
}

/// A later version's struct may be larger. A size far beyond that is taken for one that was never set.
fn check_size<T: Grows>(size: usize, name: &str) -> Outcome {
    let is_possible = (T::FIRST_SIZE..=16 * T::FIRST_SIZE.max(64)).contains(&size);
    let wrong = || Failure::invalid(format!("{size} is not the size of the struct for {name}"));
    is_possible.then_some(()).ok_or_else(wrong)
}

/// Options, whose first field is their size as a `size_t`.
pub trait Options: Grows {
    const DEFAULT: Self;
}

pub unsafe fn write_default<T: Options>(options: *mut T, size: usize) -> c8Status {
    guarded(|| unsafe {
        check(options, 1, "options")?;
        check_size::<T>(size, "options")?;
        write_sized(options.cast(), size, T::DEFAULT);
        Place(options.cast::<usize>()).put(size)
    })
}

/// The caller's options, with defaults for those that its version lacks, or for all if they are null.
pub unsafe fn read_options<T: Options>(options: *const T) -> Outcome<T> {
    let mut all = T::DEFAULT;
    if !options.is_null() {
        let size = *unsafe { object(options.cast::<usize>(), "options") }?;
        check_size::<T>(size, "options, which need their default call")?;
        let known = size.min(size_of::<T>());
        unsafe { (&raw mut all).cast::<u8>().copy_from_nonoverlapping(options.cast(), known) };
    }
    Ok(all)
}

/// Fills an output, and counts on when it is full.
pub struct Writer<'a, T> {
    /// A copy of the output, whose count runs ahead of the caller's until `report`.
    own: c8Output,
    count: &'a mut usize,
    name: &'a str,
    item: PhantomData<T>,
}

impl<'a, T: Grows> Writer<'a, T> {
    pub unsafe fn new(output: *mut c8Output, name: &'a str) -> Outcome<Self> {
        let output = unsafe { object_mut(output, name) }?;
        output.count = 0;
        if output.capacity > 0 {
            check(output.items.cast::<u8>(), 1, name)?;
            check_size::<T>(output.item_size, name)?;
        }
        if output.capacity.saturating_mul(output.item_size) > isize::MAX as usize {
            return Err(Failure::invalid(format!(
                "{} is too large a capacity for {name}",
                output.capacity
            )));
        }
        Ok(Self { own: *output, count: &mut output.count, name, item: PhantomData })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.own.count
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        let c8Output { items, item_size, capacity, count } = self.own;
        if count < capacity {
            unsafe { write_sized(items.cast::<u8>().add(count * item_size), item_size, item) };
        }
        self.own.count += 1;
    }

    /// Fails at once unless so many will fit.
    pub fn require_room(mut self, count: usize) -> Outcome<Self> {
        if count > self.own.capacity {
            self.own.count = count;
            self.report()?;
        }
        Ok(self)
    }

    /// Tells the caller the count, and fails if that is above the capacity.
    pub fn report(&mut self) -> Outcome {
        let (c8Output { count, capacity, .. }, name) = (self.own, self.name);
        *self.count = count;
        if count <= capacity { Ok(()) } else { Err(Failure::short_buffer(name, capacity, count)) }
    }

    #[inline]
    pub fn write_all(mut self, items: impl Iterator<Item = T>) -> Outcome {
        items.for_each(|item| self.push(item));
        self.report()
    }

    /// Writes an item for each answer, and a blank one for each error. The first of those is the outcome.
    #[inline]
    pub fn write_answers<A, E: Into<Failure>>(
        self,
        kind: &str,
        answers: impl IntoIterator<Item = Result<A, E>>,
        convert: impl Fn(A) -> T,
    ) -> Outcome
    where
        T: Default,
    {
        let mut first = Ok(());
        self.write_all(answers.into_iter().enumerate().map(|(index, answer)| {
            answer.map(&convert).unwrap_or_else(|error| {
                if first.is_ok() {
                    first = Err(error.into().at(kind, index));
                }
                T::default()
            })
        }))?;
        first
    }
}

impl Grows for bool {}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct as a later version would have it.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown([usize; 3]);

    impl Grows for Grown {
        const FIRST_SIZE: usize = size_of::<[usize; 2]>();
    }

    impl Options for Grown {
        const DEFAULT: Self = Self([0, 5, 6]);
    }

    #[test]
    fn a_program_with_the_older_struct_keeps_working() {
        let (size, mut old) = (Grown::FIRST_SIZE, [9usize; 5]);
        assert_eq!(
            unsafe { write_default(old.as_mut_ptr().cast::<Grown>(), size) },
            c8Status::C8_OK
        );
        assert_eq!(old, [size, 5, 9, 9, 9]);
        old[1] = 7;
        assert_eq!(unsafe { read_options(old.as_ptr().cast()) }.ok(), Some(Grown([size, 7, 6])));

        let mut output =
            c8Output { items: old.as_mut_ptr().cast(), item_size: size, capacity: 2, count: 0 };
        let writer = unsafe { Writer::new(&mut output, "items") }.ok().unwrap();
        assert!(writer.write_all([Grown([1, 2, 3]), Grown([4, 5, 6])].into_iter()).is_ok());
        assert_eq!((old, output.count), ([1, 2, 4, 5, 9], 2));
    }
}
