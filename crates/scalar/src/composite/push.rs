//! The shortest translation that satisfies some contacts.
//!
//! Each contact is a half-space `normal · x >= depth`, and the answer is the point of their
//! intersection that is nearest to the origin. Seidel's incremental method finds it: where the
//! answer so far breaks the next half-space, the new answer lies on that one's boundary.

use crate::precise::vector::Wide;

/// Boundaries that meet at a smaller sine than this are taken not to meet.
const LEAST_SINE: f64 = 1e-3;

/// The least push for half-spaces, each a unit normal and a depth. Of those that contradict each
/// other, it satisfies the later.
pub fn least_push<const D: usize>(half_spaces: &[(Wide<D>, f64)]) -> Wide<D> {
    least_push_within(half_spaces, Wide::ZERO, [Wide::ZERO; D], 0)
}

/// The same within the flat through `nearest` that is normal to the first `count` of `fixed`.
fn least_push_within<const D: usize>(
    half_spaces: &[(Wide<D>, f64)],
    nearest: Wide<D>,
    mut fixed: [Wide<D>; D],
    count: usize,
) -> Wide<D> {
    let mut push = nearest;
    for (earlier, &(normal, depth)) in half_spaces.iter().enumerate() {
        if count == D || push.dot(normal) >= depth {
            continue;
        }
        let free = fixed[..count].iter().fold(normal, |rest, &axis| rest - axis * rest.dot(axis));
        let sine = free.length();
        if sine > LEAST_SINE {
            fixed[count] = free / sine;
            let on_boundary = nearest + fixed[count] * ((depth - nearest.dot(normal)) / sine);
            push = least_push_within(&half_spaces[..earlier], on_boundary, fixed, count + 1);
        }
    }
    push
}
