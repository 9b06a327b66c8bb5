//! Every kernel, in every mode.

use std::fmt::Debug;

use collide8::{Batch, BitMask, ColumnVec, Element, Meets, Moving, Pair, ResultElement, Results};

use crate::draw::Draw;

/// Not a multiple of eight, so that there is a tail.
const COUNT: usize = 1003;

pub fn report<const D: usize>(draw: &mut Draw<D>) {
    let aabb = |draw: &mut Draw<D>| draw.aabb(1.0);
    let ball = |draw: &mut Draw<D>| draw.ball(1.0);
    let ray = |draw: &mut Draw<D>| draw.ray(2.0);
    let moving_aabb = |draw: &mut Draw<D>| Moving::new(draw.aabb(2.0), draw.vector(2.0));
    let moving_ball = |draw: &mut Draw<D>| Moving::new(draw.ball(2.0), draw.vector(2.0));

    kernel(draw, "box-box", aabb, aabb, |batch| filled(|out| batch.contacts(out)));
    kernel(draw, "ball-ball", ball, ball, |batch| filled(|out| batch.contacts(out)));
    kernel(draw, "ball-box", ball, aabb, |_| ());
    kernel(draw, "box-ray", aabb, ray, |batch| filled(|out| batch.hits(out)));
    kernel(draw, "ball-ray", ball, ray, |batch| filled(|out| batch.hits(out)));
    kernel(draw, "swept boxes", moving_aabb, moving_aabb, |batch| {
        filled(|out| batch.hits(1.0, out))
    });
    kernel(draw, "swept balls", moving_ball, moving_ball, |batch| {
        filled(|out| batch.hits(1.0, out))
    });
}

fn filled<T: ResultElement>(fill: impl FnOnce(&mut Results<T>)) -> Results<T> {
    let mut results = Results::new();
    fill(&mut results);
    results
}

fn kernel<const D: usize, A: Element + Meets<B>, B: Element, T: Debug>(
    draw: &mut Draw<D>,
    name: &str,
    a: impl Fn(&mut Draw<D>) -> A,
    b: impl Fn(&mut Draw<D>) -> B,
    in_full: impl Fn(&Batch<A, B>) -> T,
) {
    let many_a: ColumnVec<A> = draw.many(COUNT, &a).into_iter().collect();
    let many_b: ColumnVec<B> = draw.many(COUNT, &b).into_iter().collect();
    let index = |draw: &mut Draw<D>| draw.random.below(COUNT) as u32;
    let pairs = draw.many(COUNT, |draw| Pair::new(index(draw), index(draw)));
    let batches = [
        Batch::zip(&many_a, &many_b),
        Batch::one_to_many(a(draw), &many_b),
        Batch::many_to_one(&many_a, b(draw)),
        Batch::indexed(&many_a, &many_b, &pairs),
    ];
    let answers = batches.map(|batch| {
        let (batch, mut mask, mut list) =
            (batch.expect("the lengths agree"), BitMask::new(), Vec::new());
        batch.mask(&mut mask);
        batch.list(&mut list);
        (mask, list, in_full(&batch))
    });
    draw.report(&format!("kernel {name}"), &answers);
}
