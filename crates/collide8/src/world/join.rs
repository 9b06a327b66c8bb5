//! Joining what many threads have found, on many threads.

use alloc::vec::Vec;

use collide8_batch::internal::{plain_workers, share};

use super::room::make_room;

const BYTES_WORTH_A_THREAD: usize = 1 << 17;

/// Makes `whole` all the `runs` in a row.
pub fn join<'a, T: Copy + Send + Sync + 'a>(
    whole: &mut Vec<T>,
    runs: impl Iterator<Item = &'a [T]> + Clone + Send,
) {
    let len: usize = runs.clone().map(<[_]>::len).sum();
    let Some(&filler) = runs.clone().find_map(<[_]>::first) else { return whole.clear() };
    // What the list held last time is about as long, and spares filling it.
    make_room(whole, len.saturating_sub(whole.len()));
    whole.resize(len, filler);
    let mut rest = &mut whole[..];
    let jobs = runs.map_while(move |run| Some((rest.split_off_mut(..run.len())?, run)));
    let workers = &mut plain_workers(len * size_of::<T>(), BYTES_WORTH_A_THREAD);
    share(workers, jobs, |(), (place, run)| place.copy_from_slice(run));
}
