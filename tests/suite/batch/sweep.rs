//! The sweep finds what brute force finds, in one order.

use std::array::from_fn;

use collide8::scalar::{aabb, ball, broad};
use collide8::{Aabb, Ball, Filter, InstructionSet, Pair, SweepAndPrune};
use collide8_benches::{Layout, Random, Scene};

use super::{on_threads, sorted};

/// Boxes on a coarse grid, so that many touch, with flat, huge, infinite and invalid ones among them.
fn hostile<const D: usize>(count: usize, seed: u64) -> Vec<Aabb<D>> {
    let random = &mut Random::new(seed);
    let side = (count as f32).powf(1.0 / D as f32) * 2.0;
    let odd =
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e10, -1e10, -0.0, 1e-40];
    let one = |_| {
        let mut min: [f32; D] = from_fn(|_| random.range(-side, side).round() / 2.0);
        let mut max = min.map(|x| x + random.below(3) as f32 / 2.0);
        while random.below(20) == 0 {
            let (axis, value) = (random.below(D), odd[random.below(odd.len())]);
            match random.below(3) {
                0 => min[axis] = value,
                1 => max[axis] = value,
                _ => (min[axis], max[axis]) = (value, value),
            }
        }
        Aabb::new(min, max)
    };
    (0..count).map(one).collect()
}

fn check_within_and_between<const D: usize>(sweep: &mut SweepAndPrune<D>, boxes: &[Aabb<D>]) {
    let expected = broad::brute_force(boxes);
    assert_eq!(sorted(sweep.pairs(boxes).unwrap()), expected);
    let invalid = |boxes: &[Aabb<D>]| -> Vec<u32> {
        (0..).zip(boxes).filter(|(_, aabb)| !aabb.is_valid()).map(|(i, _)| i).collect()
    };
    assert_eq!(sweep.skipped(), invalid(boxes));
    for split in [boxes.len() / 2, boxes.len() / 100, boxes.len().saturating_sub(1)] {
        let (first, second) = boxes.split_at(split);
        let across = expected.iter().filter(|p| (p.a as usize) < split && p.b as usize >= split);
        let across: Vec<Pair> = across.map(|p| Pair::new(p.a, p.b - split as u32)).collect();
        assert_eq!(sorted(sweep.pairs_between(first, second).unwrap()), across);
        assert_eq!(
            (sweep.skipped(), sweep.skipped_second()),
            (&invalid(first)[..], &invalid(second)[..])
        );
    }
}

fn every_layout<const D: usize>() {
    let mut sweep = SweepAndPrune::<D>::new();
    for layout in Layout::all() {
        check_within_and_between(&mut sweep, Scene::<D>::new(layout, 2500, 1).boxes());
    }
    for count in (0..70).chain([500, 9000]) {
        check_within_and_between(&mut sweep, &hostile(count, count as u64));
    }
}

#[test]
fn sweep_equals_brute_force_in_2d() {
    every_layout::<2>();
}

#[test]
fn sweep_equals_brute_force_in_3d() {
    every_layout::<3>();
}

#[test]
fn boxes_one_float_apart_are_no_pair_however_coarse_the_spans() {
    // Neighbours on this lattice touch along x, and miss by the least gap on the other axes.
    let tile = |index: u32| {
        let min = [index % 12, index / 12 % 12, index / 144].map(|x| x as f32);
        Aabb::new(min, [min[0] + 1.0, (min[1] + 1.0).next_down(), (min[2] + 1.0).next_down()])
    };
    let expected: Vec<_> = (0..1728).filter(|i| i % 12 < 11).map(|i| Pair::new(i, i + 1)).collect();
    for outliers in [0, 400] {
        let far = (1..=outliers).map(|i| Aabb::from_center([i as f32 * -1e9; 3], [1.0; 3]));
        let boxes: Vec<_> = (0..1728).map(tile).chain(far).collect();
        assert_eq!(sorted(SweepAndPrune::new().pairs(&boxes).unwrap()), expected);
    }
}

fn one_order<const D: usize>() {
    let scenes = Layout::all().map(|layout| Scene::<D>::new(layout, 25_000, 2).boxes().to_vec());
    let mut used = SweepAndPrune::new();
    for boxes in scenes.chain([hostile(25_000, 3)]) {
        let run = |sweep: &mut SweepAndPrune<D>| {
            let within = sweep.pairs(&boxes).unwrap().to_vec();
            (within, sweep.pairs_between(&boxes[..9000], &boxes[9000..]).unwrap().to_vec())
        };
        let expected = on_threads(1, || run(&mut SweepAndPrune::new()));
        // Testing a sample of the boxes against all keeps brute force affordable.
        let of_sample = sorted(&expected.0).into_iter().take_while(|pair| pair.a < 300);
        let brute_force = broad::brute_force_between(&boxes[..300], &boxes);
        assert!(of_sample.eq(brute_force.into_iter().filter(|pair| pair.a < pair.b)));
        for (threads, set) in [2, 8].into_iter().zip(InstructionSet::available().cycle()) {
            used.set_instruction_set(set);
            assert!(on_threads(threads, || run(&mut used)) == expected, "{threads} threads, {set}");
        }
    }
}

#[test]
fn order_is_the_same_on_every_pool_and_instruction_set_in_2d() {
    one_order::<2>();
}

#[test]
fn order_is_the_same_on_every_pool_and_instruction_set_in_3d() {
    one_order::<3>();
}

#[test]
fn filters_keep_the_pairs_that_match_both_ways() {
    let random = &mut Random::new(4);
    let scene = Scene::<2>::new(Layout::Pile, 3000, 4);
    let boxes = scene.boxes();
    let layers = [1, 2, 1 << 63, 3 << 62, 0, u64::MAX];
    let filters: Vec<_> = boxes
        .iter()
        .map(|_| Filter::new(layers[random.below(6)], layers[random.below(6)]))
        .collect();
    let meets =
        |a: &Filter, b: &Filter| a.category() & b.mask() != 0 && b.category() & a.mask() != 0;
    let mut sweep = SweepAndPrune::new();

    let mut expected = broad::brute_force(boxes);
    expected.retain(|p| meets(&filters[p.a as usize], &filters[p.b as usize]));
    assert_eq!(sorted(sweep.pairs_filtered(boxes, &filters).unwrap()), expected);
    assert_eq!(sorted(sweep.contacts_filtered(boxes, &filters).unwrap().pairs()), expected);

    let ((first, second), (of_first, of_second)) = (boxes.split_at(1000), filters.split_at(1000));
    let mut expected = broad::brute_force_between(first, second);
    expected.retain(|p| meets(&of_first[p.a as usize], &of_second[p.b as usize]));
    assert_eq!(
        sorted(sweep.pairs_between_filtered(first, of_first, second, of_second).unwrap()),
        expected
    );
    assert!(sweep.pairs_filtered(boxes, of_first).is_err());
}

#[test]
fn contacts_are_those_of_the_scalar_crate_on_any_pool() {
    let scene = Scene::<3>::new(Layout::Uniform, 40_000, 5);
    let (boxes, mut balls) = (scene.boxes(), scene.balls(0.5));
    (balls[3], balls[9]) = (Ball::new([1.0; 3], -1.0), Ball::new([f32::NAN; 3], 1.0));
    let mut sweep = SweepAndPrune::new();
    let bounds: Vec<_> = balls.iter().map(Ball::bounds).collect();
    let of_boxes =
        |&p: &Pair| Some((p, aabb::contact(&boxes[p.a as usize], &boxes[p.b as usize])?));
    let of_balls =
        |&p: &Pair| Some((p, ball::contact(&balls[p.a as usize], &balls[p.b as usize])?));
    let box_contacts: Vec<_> = sweep.pairs(boxes).unwrap().iter().filter_map(of_boxes).collect();
    let ball_contacts: Vec<_> = sweep.pairs(&bounds).unwrap().iter().filter_map(of_balls).collect();
    for threads in [1, 2, 8] {
        on_threads(threads, || {
            assert!(sweep.contacts(boxes).unwrap().iter().eq(box_contacts.iter().copied()));
            assert!(sweep.contacts(&balls).unwrap().iter().eq(ball_contacts.iter().copied()));
            assert_eq!(sweep.skipped(), [3, 9]);
        });
    }
}

#[test]
fn balls_that_touch_only_by_rounding_are_not_lost_to_their_bounds() {
    let random = &mut Random::new(6);
    let (mut sweep, mut touching) = (SweepAndPrune::new(), 0);
    for _ in 0..5000 {
        let (a, b) = (random.range(0.0, 3.0), random.range(0.0, 3.0));
        let x = random.range(-4.0, 0.0);
        let balls = [Ball::new([x, 0.0], a), Ball::new([(x + (a + b)).next_up(), 0.0], b)];
        let expected = usize::from(ball::overlap(&balls[0], &balls[1]));
        assert_eq!(sweep.contacts(&balls).unwrap().len(), expected);
        touching += expected;
    }
    assert!(touching > 100);
}

#[test]
fn points_in_one_place_all_touch() {
    let points = [Ball::new([0.0; 2], 0.0); 20];
    assert_eq!(SweepAndPrune::new().contacts(&points).unwrap().len(), 20 * 19 / 2);
}

fn particles<const D: usize>() {
    let random = &mut Random::new(7);
    let mut sweep = SweepAndPrune::new();
    let side = if D == 2 { 150.0 } else { 30.0 };
    // Scattered, exactly touching on a lattice, far from the origin, in a thin strip, and with a clump.
    for style in 0..5 {
        let ball = |index: usize| {
            let center: [f32; D] = random.vector(0.0, side);
            match style {
                0 => Ball::new(center, random.range(0.3, 0.5)),
                1 => Ball::new(center.map(f32::round), 0.5),
                2 => Ball::new(center.map(|x| x - 1e5), 0.5),
                3 => Ball::new(
                    from_fn(|k| if k == 0 { 40.0 * center[k] } else { center[k] / 50.0 }),
                    0.4,
                ),
                _ => Ball::new(
                    center.map(|x| if index.is_multiple_of(50) { x / 200.0 } else { x }),
                    0.5,
                ),
            }
        };
        let balls: Vec<_> = (0..25_003).map(ball).collect();
        let bounds: Vec<_> = balls.iter().map(Ball::bounds).collect();
        let touch =
            |&p: &Pair| Some((p, ball::contact(&balls[p.a as usize], &balls[p.b as usize])?));
        let expected: Vec<_> =
            sorted(sweep.pairs(&bounds).unwrap()).iter().filter_map(touch).collect();
        let mut found: Vec<_> = on_threads(1, || sweep.contacts(&balls).unwrap().iter().collect());
        for (threads, set) in [2, 8].into_iter().zip(InstructionSet::available().cycle()) {
            sweep.set_instruction_set(set);
            assert!(on_threads(threads, || sweep
                .contacts(&balls)
                .unwrap()
                .iter()
                .eq(found.iter().copied())));
        }
        found.sort_by_key(|(pair, _)| *pair);
        assert!(
            found == expected && found.len() > 5000,
            "style {style}: {} of {}",
            found.len(),
            expected.len()
        );
        sweep.set_pair_limit(expected.len() - 1);
        assert!(sweep.contacts(&balls).is_err());
        sweep.set_pair_limit(usize::MAX);
    }
}

#[test]
fn balls_of_one_size_have_the_same_contacts_as_any_others() {
    particles::<2>();
    particles::<3>();
}
