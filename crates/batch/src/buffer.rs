//! Scratch memory that is reused from frame to frame.

use alloc::vec::Vec;

/// The first `len` items of `buffer`, which grows if it must. They hold whatever was left there.
#[inline(always)]
pub fn reserved<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        grow(buffer, len);
    }
    &mut buffer[..len]
}

#[cold]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    // Some to spare, so that a scene that changes a little does not allocate again.
    let len = len + len / 2;
    buffer.reserve_exact(len - buffer.len());
    buffer.resize(len, T::default());
}

/// The first `len` items of a list of reusable things, which grows if it must.
pub fn at_least<T: Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    if items.len() < len {
        items.resize_with(len, T::default);
    }
    &mut items[..len]
}

/// The `N` items from `start` on.
#[inline(always)]
pub fn array_at<T, const N: usize>(items: &[T], start: usize) -> &[T; N] {
    &items[start..start + N].as_chunks().0[0]
}

/// The `N` items from `start` on.
#[inline(always)]
pub fn array_at_mut<T, const N: usize>(items: &mut [T], start: usize) -> &mut [T; N] {
    &mut items[start..start + N].as_chunks_mut().0[0]
}

/// A bit for each of the first `count` lanes; all eight if there are more.
#[inline(always)]
pub fn first_lanes(count: usize) -> u8 {
    ((1u32 << count.min(8)) - 1) as u8
}

/// Leaves a quarter to spare in a list that has just outgrown `old_capacity`, so that the next
/// frames need not grow it again for a few items more.
pub fn leave_headroom<T>(items: &mut Vec<T>, old_capacity: usize) {
    if items.capacity() > old_capacity {
        items.reserve_exact(items.len() / 4);
    }
}

/// Reserves `extra` more items, and an eighth to spare. Doubling would waste too much memory.
pub fn reserve_tightly<T>(items: &mut Vec<T>, extra: usize) {
    if items.len() + extra > items.capacity() {
        items.reserve_exact(extra + (items.len() + extra) / 8);
    }
}

/// Makes sure that `more` items can be added. The list grows well ahead of need, so that a scene
/// that changes a little does not allocate.
#[inline]
pub fn reserve_ahead<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        grow_ahead(list, more);
    }
}

/// Empties a list, and makes sure that `len` items can be added.
#[inline]
pub fn clear_and_reserve<T>(list: &mut Vec<T>, len: usize) {
    list.clear();
    reserve_ahead(list, len);
}

/// Small counts swing more, in proportion, than large ones.
#[cold]
fn grow_ahead<T>(list: &mut Vec<T>, more: usize) {
    let len = list.len() + more;
    list.reserve_exact(more + len / 2 + len.min(1024) + 16);
}

/// An empty list in the memory of another, whose items differ only in what they borrow.
#[cfg(feature = "std")]
pub fn recycled<T, U>(list: Vec<T>) -> Vec<U> {
    list.into_iter().filter_map(|_| None).collect()
}

/// Lends `work` memory that this thread keeps, as its last user left it. Calls may nest.
#[cfg(feature = "std")]
pub fn with_scratch<T: Default + 'static, R>(work: impl FnOnce(&mut T) -> R) -> R {
    use alloc::boxed::Box;
    use core::any::Any;
    use core::cell::RefCell;

    std::thread_local! {
        static KEPT: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
    }
    let take = |kept: &RefCell<Vec<Box<dyn Any>>>| {
        let place = kept.borrow().iter().rposition(|it| it.is::<T>())?;
        kept.borrow_mut().swap_remove(place).downcast::<T>().ok()
    };
    let mut scratch = KEPT.try_with(take).ok().flatten().unwrap_or_default();
    let output = work(&mut scratch);
    let _ = KEPT.try_with(|kept| kept.borrow_mut().push(scratch));
    output
}

/// Lends `work` new memory, since there is no thread to keep any.
#[cfg(not(feature = "std"))]
pub fn with_scratch<T: Default + 'static, R>(work: impl FnOnce(&mut T) -> R) -> R {
    work(&mut T::default())
}
