//! The sweep and the tree.

use std::ops::ControlFlow::Continue;

use collide8::{Ball, Bvh, CastGoal, Filter, Moving, SweepAndPrune};

use crate::draw::Draw;

/// Enough for the sweep to cut tiles and to use threads, where there are any.
const COUNT: usize = 20_001;
const SEARCHES: usize = 500;

/// Of a room in which each box meets about one other.
const fn reach<const D: usize>() -> f32 {
    if D == 2 { 140.0 } else { 27.0 }
}

pub fn report_sweep<const D: usize>(draw: &mut Draw<D>) {
    let boxes = draw.many(COUNT, |draw| draw.aabb(reach::<D>()));
    let balls = draw.many(COUNT, |draw| draw.ball(reach::<D>()));
    let equal_balls = draw.many(COUNT, |draw| Ball::new(draw.vector(reach::<D>()), 0.5));
    let filters = draw.many(COUNT, |draw| Filter::new(1 << draw.random.below(3), 0b011));
    let ((first, second), (first_filters, second_filters)) =
        (boxes.split_at(7000), filters.split_at(7000));

    let mut sweep = SweepAndPrune::new();
    draw.report("sweep pairs", &sweep.pairs(&boxes));
    draw.report("sweep skipped", &sweep.skipped());
    draw.report("sweep filtered", &sweep.pairs_filtered(&boxes, &filters));
    draw.report("sweep between", &sweep.pairs_between(first, second));
    let between = sweep.pairs_between_filtered(first, first_filters, second, second_filters);
    draw.report("sweep between filtered", &between);
    draw.report("sweep contacts of boxes", &sweep.contacts_filtered(&boxes, &filters));
    draw.report("sweep contacts of balls", &sweep.contacts(&balls));
    draw.report("sweep contacts of equal balls", &sweep.contacts(&equal_balls));
}

pub fn report_tree<const D: usize>(draw: &mut Draw<D>) {
    let [boxes, moved] = [(); 2].map(|()| draw.many(COUNT, |draw| draw.aabb(reach::<D>())));
    let probes = draw.many(SEARCHES, |draw| draw.aabb(reach::<D>()));
    let rays = draw.many(SEARCHES, |draw| draw.ray(reach::<D>()));
    let mut tree = Bvh::new(&boxes).expect("the boxes are few");

    let (mut overlapping, mut ordered) = (Vec::new(), Vec::new());
    for (probe, ray) in probes.iter().zip(&rays) {
        let _ = tree.overlapping(probe, |index| {
            overlapping.push(index);
            Continue(())
        });
        let mut note = |index, at: f32| {
            ordered.push((index, at));
            Continue(2.0 * at + 0.01)
        };
        let _ = tree.along_ray(ray, &mut note);
        let _ = tree.along_cast(&Moving::new(*probe, ray.translation()), 1.0, &mut note);
        let _ = tree.near(probe, 3.0, &mut note);
    }
    draw.report("tree overlapping", &overlapping);
    draw.report("tree along rays, along casts and near", &ordered);

    let mut hits = [Vec::new(), Vec::new()];
    tree.cast_rays(&rays, CastGoal::Closest, &mut hits[0]);
    tree.cast_rays(&rays, CastGoal::Any, &mut hits[1]);
    draw.report("tree rays", &hits);

    let (other, mut pairs) = (Bvh::new(&probes).expect("the boxes are few"), Vec::new());
    tree.refit(&moved).expect("there are as many boxes");
    let _ = tree.overlapping_pairs(&other, |pair| {
        pairs.push(pair);
        Continue(())
    });
    draw.report("tree pairs after a refit", &pairs);
}
