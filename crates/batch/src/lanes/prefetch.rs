//! Asking for memory before it is needed.

/// Starts to bring `items[index]` into cache, where the platform has a way. Any index will do.
#[inline(always)]
pub fn prefetch_item<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..size_of::<T>().div_ceil(64) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let address = items.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(64 * line);
        // SAFETY: every x86-64 has SSE, and a prefetch of any address reads nothing and cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
