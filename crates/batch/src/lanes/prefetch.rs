//! Asking for memory before it is needed.

/// Starts to bring the line at `address` into cache, where the platform has a way. Any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch of any address reads nothing and cannot fault.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// The same for all of `items[index]`. Any index will do.
#[inline(always)]
pub fn prefetch_item<T>(items: &[T], index: usize) {
    for line in 0..size_of::<T>().div_ceil(64) {
        prefetch(items.as_ptr().wrapping_add(index).wrapping_byte_add(64 * line));
    }
}

/// The same for all of an item, however it lies across lines.
#[inline(always)]
pub fn prefetch_all<T: ?Sized>(item: &T) {
    let start = core::ptr::from_ref(item).cast::<u8>();
    for line in 0..=size_of_val(item).div_ceil(64) {
        prefetch(start.wrapping_add(64 * line));
    }
}
