//! Lists that grow well ahead of need, so that a scene that changes a little does not allocate.

use alloc::vec::Vec;

/// Makes sure that `more` items can be added.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        grow(list, more);
    }
}

/// Empties a list, and makes sure that `len` items can be added.
#[inline]
pub fn empty_with_room<T>(list: &mut Vec<T>, len: usize) {
    list.clear();
    make_room(list, len);
}

/// Small counts swing more, in proportion, than large ones.
#[cold]
fn grow<T>(list: &mut Vec<T>, more: usize) {
    let len = list.len() + more;
    list.reserve_exact(more + len / 2 + len.min(1024) + 16);
}
